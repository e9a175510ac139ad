//! Totals and counts that are too low.

use super::view::View;
use grader_model::finding::Pattern;

/// Beyond this, an array is taken for one result for each input rather than for a set of totals.
const MOST_TOTALS: usize = 4096;

pub fn find(view: &View) -> Option<Pattern> {
    let totals = view.is_flat() && view.input.is_empty() && view.actual.len() <= MOST_TOTALS;
    let short = |index: usize| (0.0..view.expected[index]).contains(&view.actual[index]);
    let (found, wanted): (f64, f64) =
        (view.written().map(|index| view.actual[index]).sum(), view.written().map(|index| view.expected[index]).sum());
    if !totals || !view.miswritten().all(short) || found >= wanted {
        return None;
    }
    Some(Pattern::LowTotal { found, wanted, wrong: view.miswritten().count() })
}
