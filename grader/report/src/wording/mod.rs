//! Turns the model's typed values into words, by choosing a message of the catalogue and filling in its variables.

mod address;
mod findings;
mod notes;
mod patterns;
mod threads;

use crate::{
    catalogue::{Message, message},
    words,
};
use grader_model::{
    Located, MachineFault, Shape, Unjudged,
    data::is_picture,
    finding::{Clue, Measurement, Quantity},
};

pub(crate) use findings::of as wording_of;

/// Something that can be put into words.
pub trait Worded {
    /// A phrase with no capital and no full stop.
    fn words(&self) -> String;
}

pub fn say(subject: &impl Worded) -> String {
    subject.words()
}

/// All that is said about one finding.
pub(crate) struct Wording {
    pub message: String,
    pub advice: Option<String>,
    pub detail: Option<String>,
}

impl From<Message> for Wording {
    fn from(message: Message) -> Self {
        Self { message: message.text(), advice: message.attribute("advice"), detail: None }
    }
}

impl Worded for Located {
    fn words(&self) -> String {
        wording_of(self).message
    }
}

impl Worded for Measurement {
    fn words(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Number(number) => words::value(*number),
        }
    }
}

impl Worded for Clue {
    fn words(&self) -> String {
        let message = Message::of_variant("clue", self);
        match self {
            Self::Above { quantity, bound } | Self::Below { quantity, bound } => {
                let is_size = !matches!(quantity, Quantity::Parameter { .. });
                message.with("bound", if is_size { words::number(bound) } else { words::value(*bound) }).text()
            }
            _ => message.text(),
        }
    }
}

/// A finding's message after its place, on one line.
pub fn summary(found: &Located) -> String {
    match found.places().next() {
        Some(place) => format!("{place}: {}", say(found)),
        None => say(found),
    }
}

/// `451×300 RGB pixels`, `1,000 f32 values`.
pub fn describe(shape: Shape) -> String {
    let Shape { width, height, channels, element } = shape;
    let id = match (is_picture(shape), channels, height) {
        (true, 3, _) => "shape-colour",
        (true, ..) => "shape-grey",
        (_, 1, 1) => "shape-array",
        (_, 1, _) => "shape-matrix",
        _ => "shape-volume",
    };
    message!(id, width, height, channels, element).text()
}

/// An error and its causes on one line, as `{:#}` gives them, with the typed ones in words.
pub fn describe_error(error: &anyhow::Error) -> String {
    let word = |cause: &(dyn std::error::Error + 'static)| {
        let shown = cause.to_string();
        // A value that was attached as context hides its type in the chain, and is known there by how it prints.
        let fault = error.downcast_ref::<MachineFault>().filter(|fault| fault.to_string() == shown);
        let unjudged = error.downcast_ref::<Unjudged>().filter(|unjudged| unjudged.to_string() == shown);
        let fault = cause.downcast_ref().or(fault).map(say);
        let unjudged = cause.downcast_ref().or(unjudged).map(say);
        fault.or(unjudged).unwrap_or(shown)
    };
    error.chain().map(word).collect::<Vec<_>>().join(": ")
}
