//! Turns the model's typed values into words, by choosing a message of the catalogue and filling in its variables.

mod address;
mod findings;
mod hosts;
mod notes;
mod outputs;
mod patterns;
pub(crate) mod threads;

use crate::{
    catalogue::{Message, message},
    words,
};
use grader_model::{
    Located, MachineFault, Phrase, Shape, Unjudged,
    data::is_picture,
    finding::{Clue, Measurement, Quantity},
};
use std::error::Error;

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

impl Worded for Phrase {
    fn words(&self) -> String {
        Message::from(self).text()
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
        (true, 4, _) => "shape-with-alpha",
        (true, ..) => "shape-grey",
        (_, 1, 1) => "shape-array",
        (_, 1, _) => "shape-matrix",
        _ => "shape-volume",
    };
    message!(id, width, height, channels, element).text()
}

/// An error and its causes on one line, as `{:#}` gives them, with the typed ones in words.
pub fn describe_error(error: &anyhow::Error) -> String {
    let word = |cause| {
        let fault = || words_of_cause::<MachineFault>(error, cause);
        let unjudged = || words_of_cause::<Unjudged>(error, cause);
        words_of_cause::<Phrase>(error, cause).or_else(fault).or_else(unjudged).unwrap_or_else(|| cause.to_string())
    };
    error.chain().map(word).collect::<Vec<_>>().join(": ")
}

/// The words of one link in the error's chain, if it is a `T`.
fn words_of_cause<T>(error: &anyhow::Error, cause: &(dyn Error + 'static)) -> Option<String>
where
    T: Worded + Error + Send + Sync + 'static,
{
    // A value that was attached as context hides its type in the chain, and is known there by how it prints.
    let as_context = || error.downcast_ref::<T>().filter(|context| context.to_string() == cause.to_string());
    cause.downcast_ref().or_else(as_context).map(say)
}
