//! Outputs that are not the kernel's work at all: never written, the input again, or different every time.

use super::view::{View, share};
use crate::{
    diagnose::{Finding, Kind},
    words::percent,
};

pub fn not_written(view: &View) -> Option<Finding> {
    let advice = "Does a store to the output exist, and does any thread reach it? Look for a guard that is always true, a result left in a local variable, or a host that copies back another buffer.";
    let (message, untouched) = if view.written().next().is_none() {
        ("nothing was written to the output".into(), "unwritten")
    } else if view.zero_is_unsure && view.actual.iter().all(|&value| value == 0.0) {
        (
            format!("the whole output is {} or was never written", if view.is_picture() { "black" } else { "zero" }),
            "zero",
        )
    } else {
        return None;
    };
    Some(Finding::new(Kind::NotWritten, message).advise(advice).measure("untouched", untouched))
}

pub fn unchanged(view: &View) -> Option<Finding> {
    // Only the values that should have changed tell.
    let telling =
        view.written().filter(|&index| view.input.get(index).is_some_and(|&input| input != view.expected[index]));
    let kept = |index: usize| view.actual[index] == view.input[index];
    let centre = telling.clone().filter(|&index| view.is_inside(index, view.margin()));
    let advice = "The input reaches the output untouched. Look for a result that is computed and not stored, a loop that runs once or not at all, an index that ignores the loop's counter, or a host that copies back the input.";
    (telling.clone().all(kept) && telling.clone().count() > 0
        || share(centre, kept) == 1.0 && share(telling, kept) > 0.8 && is_only_rimmed(view))
    .then(|| Finding::new(Kind::Unchanged, "the output is the same as the input").advise(advice))
}

/// Whether what changed is no work done right along one edge, which would be partial coverage.
fn is_only_rimmed(view: &View) -> bool {
    share(view.written().filter(|&index| view.actual[index] != view.input[index]), |index| view.wrong[index]) > 0.5
}

pub fn unstable(view: &View) -> Option<Finding> {
    let differing = share(view.unstable.chunks(view.shape.channels), |pixel| pixel.contains(&true));
    let advice = "The result depends on timing or on what memory held before. Look for a missing barrier or atomic, a buffer that is read and written in one launch, or memory that is read or added to before it is set.";
    let message = format!(
        "the output differs between two runs on the same input, in {} of its {}s",
        percent(differing),
        view.noun()
    );
    (differing > 0.0).then(|| Finding::new(Kind::Unstable, message).advise(advice).measure("fraction", differing))
}
