//! Names the pattern of a wrong output, from the input, the expected output, the output and what was written.

mod border;
mod brightness;
mod channel;
mod coverage;
mod filter;
mod fit;
mod flip;
mod layout;
mod mismatch;
mod overflow;
mod rounding;
mod seams;
mod shift;
mod stride;
mod total;
mod view;
mod whole;
mod window;

use super::{
    Finding, Kind,
    output::{Output, is_tiny},
};
use crate::{
    data::{self, Data, Tolerance},
    words,
};
use view::View;

type Pattern = fn(&View) -> Option<Finding>;

/// These need no more than a few values.
const PLAIN: [Pattern; 4] = [whole::unstable, whole::unchanged, coverage::find, rounding::find];
/// Where several fit, the earlier one says more: exact ones come before fitted ones.
const SUBTLE: [Pattern; 12] = [
    border::find,
    seams::find,
    shift::find,
    flip::find,
    stride::stored,
    overflow::find,
    channel::find,
    brightness::find,
    stride::loaded,
    window::find,
    brightness::roughly,
    stride::scrambled,
];

pub struct Evidence<'a> {
    pub input: Option<&'a Data>,
    pub expected: &'a Data,
    pub output: &'a Output,
    pub tolerance: Tolerance,
}

fn claims_of<'a>(view: &'a View) -> impl Iterator<Item = Finding> + 'a {
    let subtle = SUBTLE.iter().filter(|_| !is_tiny(view.shape));
    let patterns = PLAIN.iter().chain(subtle).chain([&(total::find as Pattern)]);
    patterns.filter_map(|pattern| pattern(view))
}

/// The kind of every pattern that fits, for measuring how far they exclude each other.
pub fn claims(evidence: &Evidence) -> Vec<Kind> {
    let view = View::new(evidence);
    whole::not_written(&view)
        .map_or_else(|| claims_of(&view).map(|finding| finding.kind).collect(), |finding| vec![finding.kind])
}

/// One finding; or two, when part is never written and the rest has a fault of its own. The output must be wrong.
pub fn explain(evidence: &Evidence) -> Vec<Finding> {
    let (shape, wanted) = (evidence.output.data.shape, evidence.expected.shape);
    if shape != wanted {
        let message = format!("the output is {}, and should be {}", data::describe(shape), data::describe(wanted));
        return vec![
            Finding::new(Kind::Mismatch, message)
                .advise("Check the size that the host allocates, copies back and returns.")
                .measure("fault", "shape"),
        ];
    }
    let view = View::new(evidence);
    let found = whole::not_written(&view).or_else(|| claims_of(&view).next());
    let mut finding = found.unwrap_or_else(|| mismatch::describe(&view));
    let first = view.wrong.iter().position(|&wrong| wrong).unwrap_or(0) / shape.channels;
    let locate =
        |finding: Finding| finding.measure("first_x", first % shape.width).measure("first_y", first / shape.width);
    let unwritten = view.unwritten.iter().filter(|&&unwritten| unwritten).count() as f64 / shape.values() as f64;
    if unwritten > 0.0 && !finding.measurements.contains_key("untouched") {
        // A fault in the values leaves them in their places, so what is missing is a second fault.
        let in_place = matches!(
            finding.kind,
            Kind::Rounding | Kind::Brightness | Kind::Overflow | Kind::Window | Kind::Border | Kind::Seams
        ) || unwritten > 0.05
            && matches!(finding.kind, Kind::Channel | Kind::Unchanged | Kind::Mismatch);
        if let Some(missing) = coverage::of_unwritten(&view).filter(|_| in_place) {
            return vec![locate(missing), locate(finding)];
        }
        finding.message += &format!("; {} of the output was never written", words::percent(unwritten));
    }
    vec![locate(finding)]
}
