//! Outputs that are not the kernel's work at all: never written, the input again, or different every time.

use super::view::{View, share};
use grader_model::finding::pattern::{Pattern, Untouched};

pub fn not_written(view: &View) -> Option<Pattern> {
    if view.written().next().is_none() {
        return Some(Pattern::NotWritten(Untouched::Unwritten));
    }
    let all_zero = view.zero_is_unsure && view.actual.iter().all(|&value| value == 0.0);
    all_zero.then_some(Pattern::NotWritten(Untouched::Zero))
}

pub fn unchanged(view: &View) -> Option<Pattern> {
    // Only the values that should have changed tell.
    let telling =
        view.written().filter(|&index| view.input.get(index).is_some_and(|&input| input != view.expected[index]));
    let kept = |index: usize| view.actual[index] == view.input[index];
    let centre = telling.clone().filter(|&index| view.is_inside(index, view.margin()));
    let all_kept = telling.clone().all(kept) && telling.clone().count() > 0;
    let kept_but_for_a_rim = || share(centre, kept) == 1.0 && share(telling, kept) > 0.8 && is_only_rimmed(view);
    (all_kept || kept_but_for_a_rim()).then_some(Pattern::Unchanged)
}

/// Whether what changed is no work done right along one edge, which would be partial coverage.
fn is_only_rimmed(view: &View) -> bool {
    share(view.written().filter(|&index| view.actual[index] != view.input[index]), |index| view.wrong[index]) > 0.5
}

pub fn unstable(view: &View) -> Option<Pattern> {
    let differing = share(view.unstable.chunks(view.shape.channels), |pixel| pixel.contains(&true));
    (differing > 0.0).then_some(Pattern::Unstable { fraction: differing })
}
