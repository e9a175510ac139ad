//! How a file differs from an earlier version of it. Indentation, blank lines and comments make no difference.

use crate::{Code, Edit};
use grader_model::{mistake::Idea, significant_lines};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use std::collections::BTreeSet;

/// A longer stretch is a rewrite, and no slip.
const LONGEST_REVERSAL: usize = 3;

/// The lines of code of two versions, each with its number, and the stretches in which they agree or differ.
struct Difference {
    old: Vec<(u32, String)>,
    new: Vec<(u32, String)>,
    stretches: Vec<DiffOp>,
}

impl Difference {
    fn of(earlier: &str, text: &str) -> Self {
        let (old, new) = (significant_lines(earlier), significant_lines(text));
        let [before, after] = [&old, &new].map(|lines| lines.iter().map(|(_, code)| code).collect::<Vec<_>>());
        Self { stretches: capture_diff_slices(Algorithm::Myers, &before, &after), old, new }
    }

    fn changes(&self) -> impl Iterator<Item = &DiffOp> {
        self.stretches.iter().filter(|stretch| stretch.tag() != DiffTag::Equal)
    }

    /// The line of the new version that comes before this position in its code.
    fn line_before(&self, position: usize) -> u32 {
        position.checked_sub(1).map_or(0, |before| self.new[before].0)
    }
}

/// The lines of `text` that are new. Where lines were deleted, that is the line after the code before them.
pub fn changed_lines(earlier: &str, text: &str) -> BTreeSet<u32> {
    let difference = Difference::of(earlier, text);
    let mut lines = BTreeSet::new();
    for stretch in difference.changes() {
        lines.extend(difference.new[stretch.new_range()].iter().map(|(line, _)| line));
        if stretch.old_range().len() > stretch.new_range().len() {
            lines.insert(difference.line_before(stretch.new_range().end) + 1);
        }
    }
    lines
}

/// The line of `other` that corresponds to this line of `text`, unless the code around it has been rewritten.
pub fn line_in(other: &str, text: &str, line: u32) -> Option<u32> {
    let difference = Difference::of(other, text);
    let position = difference.new.partition_point(|&(number, _)| number < line);
    let is_code = difference.new.get(position).is_some_and(|&(number, _)| number == line);
    let is_deletion = |stretch: &&DiffOp| {
        stretch.tag() == DiffTag::Delete && difference.line_before(stretch.new_range().start) + 1 == line
    };
    let deleted = difference.stretches.iter().find(is_deletion).filter(|_| !is_code);
    let stretch = deleted.or(difference.stretches.iter().find(|stretch| stretch.new_range().contains(&position)))?;
    let (old, new) = (stretch.old_range(), stretch.new_range());
    let is_kept = stretch.tag() == DiffTag::Equal || !old.is_empty() && old.len().max(new.len()) <= LONGEST_REVERSAL;
    is_kept.then(|| difference.old[(old.start + position - new.start).min(old.end - 1)].0)
}

/// Adds the edits that each put one line back as it was in the earlier version.
///
/// Where one of the edits does just that already, it gets the cost instead, as it knows the kind of the mistake.
pub fn add_reversals(edits: &mut Vec<Edit>, earlier: &str, code: &Code, cost: f64) {
    let result = |edit: &Edit| {
        significant_lines(&crate::apply(&code.text, [edit])).into_iter().map(|(_, code)| code).collect::<String>()
    };
    for reversal in reversals(earlier, code, cost) {
        let wanted = result(&reversal);
        match edits.iter_mut().find(|edit| edit.line == reversal.line && result(edit) == wanted) {
            Some(known) => known.cost = known.cost.min(cost),
            // A proposed edit that does as well tells more of the mistake.
            None => edits.push(Edit { cost: cost + 1.0, ..reversal }),
        }
    }
}

fn reversals(earlier: &str, code: &Code, cost: f64) -> Vec<Edit> {
    let (difference, old_lines) = (Difference::of(earlier, &code.text), Vec::from_iter(earlier.lines()));
    let old_code = |line: u32| old_lines[line as usize - 1].split("//").next().unwrap_or_default().trim();
    let mut edits = Vec::new();
    for stretch in difference.changes() {
        let (old, new) = (&difference.old[stretch.old_range()], &difference.new[stretch.new_range()]);
        if old.len().max(new.len()) > LONGEST_REVERSAL {
            continue;
        }
        let reversal =
            |range, text: &str, line, idea| Edit { range, text: text.into(), line, idea, cost, fills_gap: false };
        for &(line, _) in new {
            let Some(range) = code.span_of_line(line) else { continue };
            edits.extend(old.iter().map(|&(was, _)| reversal(range.clone(), old_code(was), line, Idea::Change)));
            edits.extend((new.len() > old.len()).then(|| reversal(range, "", line, Idea::ExtraStatement)));
        }
        let before = difference.line_before(stretch.new_range().end);
        if let Some(span) = code.span_of_line(before).filter(|_| old.len() > new.len()) {
            let lost: Vec<_> = old[new.len()..].iter().map(|&(was, _)| old_code(was)).collect();
            let restored = reversal(span.end..span.end, &format!("\n{}", lost.join(" ")), before + 1, Idea::Change);
            edits.push(Edit { fills_gap: true, ..restored });
        }
    }
    edits
}
