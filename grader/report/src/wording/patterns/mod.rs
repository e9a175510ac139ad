//! Chooses the message for each pattern of a wrong output.

mod coverage;
mod mismatch;
mod places;
mod values;

use super::{Wording, outputs};
use crate::{
    catalogue::{Message, message},
    text,
};
use grader_model::{Shape, data::is_picture, finding::Pattern};
use std::ops::Range;

/// `unwritten` is a share of the output that the pattern does not mention. `first` is its first wrong place.
pub fn of(pattern: &Pattern, shape: Shape, unwritten: Option<f64>, output: Option<&str>, first: [usize; 2]) -> Wording {
    let whole = |message: Message| Wording::from(message.about(shape));
    let mut wording = match *pattern {
        Pattern::NotWritten(untouched) => whole(message!("not-written", untouched)),
        Pattern::Unchanged => whole(message!("unchanged")),
        Pattern::Unstable { fraction } => whole(message!("unstable", fraction)),
        Pattern::Coverage(ref coverage) => whole(coverage::of(coverage, shape)),
        Pattern::UntouchedChannels { ref channels, untouched } => {
            whole(values::untouched_channels(channels, untouched))
        }
        Pattern::Channel(ref fault) => whole(values::channel(fault)),
        Pattern::Border { bands, width, tone } => {
            whole(places::band("border", bands, shape).with("width", width).with("tone", tone))
        }
        Pattern::UntouchedBorder { bands, untouched } => {
            whole(places::band("untouched-border", bands, shape).with("untouched", untouched))
        }
        Pattern::Seams(ref seams) => whole(places::seams(seams, shape)),
        Pattern::Shift { dx, dy } => whole(places::shift(dx, dy, shape)),
        Pattern::Flip { columns, rows, channels, displaced } => {
            whole(message!("flip", displaced, mirror = places::mirror(columns, rows, channels, shape)))
        }
        Pattern::Stride { step, layout, .. } => whole(message!("stride", step, layout = places::layout(layout, shape))),
        Pattern::Scrambled => whole(message!("scrambled")),
        Pattern::Window(ref window) => values::window(window, shape),
        Pattern::Rounding { fault, fraction } => values::rounding(fault, fraction),
        Pattern::Brightness(brightness) => whole(values::brightness(brightness)),
        Pattern::Overflow(overflow) => whole(values::overflow(overflow)),
        Pattern::LowTotal { found, wanted, wrong } => whole(values::low_total(found, wanted, wrong, shape)),
        Pattern::Mismatch(ref facts) => mismatch::of(facts, shape, output),
    };
    let names_a_place = matches!(pattern, Pattern::Mismatch(_) | Pattern::NotWritten(_));
    if let Some(place) = outputs::element(output, shape, first).filter(|_| !names_a_place) {
        wording.add_clause(text!("first-in-output", place));
    }
    match unwritten {
        Some(share) => Wording { message: text!("partly-unwritten", pattern = wording.message, share), ..wording },
        None => wording,
    }
}

impl Message {
    /// Adds the variables that every pattern's message has.
    fn about(self, shape: Shape) -> Self {
        self.with("picture", is_picture(shape)).with("flat", is_flat(shape)).with("noun", noun(shape))
    }
}

impl Wording {
    fn add_clause(&mut self, clause: String) {
        self.message = text!("clauses", first = self.message, second = clause);
    }
}

fn is_flat(shape: Shape) -> bool {
    shape.height == 1 && !is_picture(shape)
}

/// The catalogue's key for what one place of the output is called.
fn noun(shape: Shape) -> &'static str {
    if is_picture(shape) { "pixel" } else { "element" }
}

/// `row 3`, `rows 0–99`.
fn span(noun: &str, range: &Range<usize>) -> String {
    text!("span", noun, count = range.len(), first = range.start, last = range.end.saturating_sub(1))
}

/// With a true minus sign.
fn signed(number: i64) -> String {
    number.to_string().replace('-', "−")
}
