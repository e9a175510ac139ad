//! The nouns that the other crates share. This crate reads no file, starts no process and holds no wording.
//!
//! The judge looks at an [`Exercise`] and the [`Evidence`] so far, and makes a [`Request`]. A back end answers with an
//! [`Observation`]. When nothing more is needed, the judge gives a [`Verdict`], which lists each [`Finding`].

#![forbid(unsafe_code)]

pub mod data;
mod evidence;
mod exercise;
pub mod finding;
mod language;
mod machine;
pub mod manifest;
pub mod mistake;
mod note;
mod output;
mod phrase;
pub mod picture;
mod request;
pub mod sizes;
mod sources;
mod stop;
pub mod text;
mod verdict;

pub use data::{Data, Tolerance};
pub use evidence::*;
pub use exercise::*;
pub use finding::{Finding, Kind, Located, Place, Related, Source};
pub use grader_protocol::{self as protocol, Element, Shape};
pub use language::{ByLanguage, Language};
pub use machine::*;
pub use note::*;
pub use output::*;
pub use phrase::Phrase;
pub use request::*;
pub use sources::*;
pub use stop::*;
pub use verdict::*;

/// Text from a student's program, with nothing left that a terminal would obey.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| if letter.is_control() && !matches!(letter, '\n' | '\t') { '\u{fffd}' } else { letter };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_sequences_do_not_survive() {
        assert_eq!(super::printable("a\x1b[2Jb\r\n\u{9b}"), "a\u{fffd}[2Jb\n\u{fffd}");
    }
}
