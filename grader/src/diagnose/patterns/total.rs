//! Totals and counts that are too low.

use super::view::View;
use crate::{
    diagnose::{Finding, Kind},
    words::{number, percent, value},
};

/// Beyond this, an array is taken for one result for each input rather than for a set of totals.
const MOST_TOTALS: usize = 4096;

pub fn find(view: &View) -> Option<Finding> {
    let totals = view.is_flat() && view.input.is_empty() && view.actual.len() <= MOST_TOTALS;
    let short = |index: usize| (0.0..view.expected[index]).contains(&view.actual[index]);
    let (found, wanted): (f64, f64) =
        (view.written().map(|index| view.actual[index]).sum(), view.written().map(|index| view.expected[index]).sum());
    if !totals || !view.miswritten().all(short) || found >= wanted {
        return None;
    }
    let shown = |total: f64| if total.fract() == 0.0 && total < 1e15 { number(total) } else { value(total) };
    let amount = format!("{} in place of {} ({} of it)", shown(found), shown(wanted), percent(found / wanted));
    let message = match view.actual.len() {
        1 => format!("the total is too low: {amount}"),
        len => format!(
            "{} of the {} totals are too low and none is too high: they add up to {amount}",
            number(view.miswritten().count()),
            number(len)
        ),
    };
    let advice = "Some terms are lost. Look for `+=` by several threads without an atomic, a last partial block or an odd element that is left out, or one block's result overwriting another's.";
    Some(Finding::new(Kind::LowTotal, message).advise(advice).measure("fraction", found / wanted))
}
