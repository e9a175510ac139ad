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

use grader_model::{Data, Finding, Kind, Output, Tolerance, data::is_tiny, finding::Pattern};
use view::View;

type Detector = fn(&View) -> Option<Pattern>;

/// These need no more than a few values.
const PLAIN: [Detector; 5] = [whole::unstable, mismatch::not_finite, whole::unchanged, coverage::find, rounding::find];
/// Where several fit, the earlier one says more: exact ones come before fitted ones.
const SUBTLE: [Detector; 12] = [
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

/// A wrong output, with all that it is compared with.
pub struct WrongOutput<'a> {
    pub input: Option<&'a Data>,
    pub expected: &'a Data,
    pub output: &'a Output,
    pub tolerance: Tolerance,
}

fn claims_of<'a>(view: &'a View) -> impl Iterator<Item = Pattern> + 'a {
    let subtle = SUBTLE.iter().filter(|_| !is_tiny(view.shape));
    let detectors = PLAIN.iter().chain(subtle).chain([&(total::find as Detector)]);
    detectors.filter_map(|detect| detect(view))
}

/// The kind of every pattern that fits, for measuring how far they exclude each other.
pub fn claims(wrong: &WrongOutput) -> Vec<Kind> {
    let view = View::new(wrong);
    whole::not_written(&view)
        .map_or_else(|| claims_of(&view).map(|pattern| pattern.kind()).collect(), |pattern| vec![pattern.kind()])
}

/// The patterns know nothing of alpha, which is looked at only once the colours are right.
fn explain_colours(&WrongOutput { input, expected, output, tolerance }: &WrongOutput) -> Vec<Finding> {
    let colours = |data: &Data| 0..data.shape.channels.min(3);
    let (right, yours) = (expected.with_channels(colours(expected)), output.with_channels(colours(expected)));
    if yours.wrong_values(&right, tolerance).contains(&true) {
        let input = input.map(|input| input.with_channels(colours(input)));
        return explain(&WrongOutput { input: input.as_ref(), expected: &right, output: &yours, tolerance });
    }
    let wrong = output.wrong_values(expected, tolerance).into_iter().filter(|&wrong| wrong).count();
    vec![Finding::WrongAlpha { wrong, is_unwritten: output.has_unwritten() }]
}

/// One finding; or two, when part is never written and the rest has a fault of its own. The output must be wrong.
pub fn explain(wrong: &WrongOutput) -> Vec<Finding> {
    let shape = wrong.output.data.shape;
    if shape != wrong.expected.shape {
        return vec![Finding::WrongShape { shape, expected: wrong.expected.shape }];
    }
    if shape.channels == 4 || wrong.input.is_some_and(|input| input.shape.channels == 4) {
        return explain_colours(wrong);
    }
    let view = View::new(wrong);
    let found = whole::not_written(&view).or_else(|| claims_of(&view).next());
    let pattern = found.unwrap_or_else(|| mismatch::describe(&view));
    let first = view.wrong.iter().position(|&wrong| wrong).unwrap_or(0) / shape.channels;
    let first = [first % shape.width, first / shape.width];
    let finding = |pattern, unwritten| Finding::WrongOutput { pattern, shape, first, unwritten };
    let unwritten = view.unwritten.iter().filter(|&&unwritten| unwritten).count() as f64 / shape.values() as f64;
    if unwritten == 0.0 || pattern.untouched().is_some() {
        return vec![finding(pattern, None)];
    }
    // A fault in the values leaves them in their places, so what is missing is a second fault.
    let leaves_in_place = match pattern.kind() {
        Kind::Rounding | Kind::Brightness | Kind::Overflow | Kind::Window | Kind::Border | Kind::Seams => true,
        Kind::Channel | Kind::Unchanged | Kind::Mismatch => unwritten > 0.05,
        _ => false,
    };
    match coverage::of_unwritten(&view).filter(|_| leaves_in_place) {
        Some(missing) => vec![finding(missing, None), finding(pattern, None)],
        None => vec![finding(pattern, Some(unwritten))],
    }
}
