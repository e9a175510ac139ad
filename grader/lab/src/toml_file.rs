//! Reads the lab's TOML files, with errors that name the file, the line and the nearest valid spelling.

use crate::suggestion;
use anyhow::{Error, Result};
use grader_model::{Phrase, phrase};
use grader_sys::{files, pattern};
use serde::{Deserialize, de::DeserializeOwned};
use std::{ops::Range, path::Path};
use toml::Spanned;

pub const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

/// serde's words, and a manifest's for the same.
const WORDS: [(&str, &str); 11] = [
    ("missing field", "missing key"),
    ("invalid type:", "wrong type: this is"),
    ("expected f64", "expected a number, without quotes"),
    ("expected u32", "expected a whole number"),
    ("expected u64", "expected a whole number"),
    ("expected usize", "expected a whole number"),
    ("expected a sequence", "expected a list in [ ], or a [[table]] with two brackets"),
    ("expected a string", "expected text in quotes"),
    ("expected a boolean", "expected true or false"),
    ("expected a map", "expected a table in { }"),
    ("expected struct", "expected a table in { }, for a"),
];

pub struct TomlFile {
    name: String,
    text: String,
}

#[derive(Deserialize)]
struct Versioned {
    format: Option<Spanned<u32>>,
}

impl TomlFile {
    pub fn read<T: DeserializeOwned>(path: &Path) -> Result<(T, Self)> {
        let name = files::shown(path);
        anyhow::ensure!(path.metadata().map_or(0, |file| file.len()) <= MAX_BYTES, phrase!("toml-too-large", name));
        let file = Self { name, text: files::read_text(path)? };
        // A newer format may have keys that this version does not know, so the version is read first.
        match file.parse::<Versioned>()?.format {
            Some(format) if *format.get_ref() > FORMAT => {
                Err(file.error(format.span(), phrase!("toml-newer-format", format, known = FORMAT)))
            }
            Some(format) if *format.get_ref() == FORMAT => Ok((file.parse()?, file)),
            _ => Err(file.error(0..0, phrase!("toml-no-format", format = FORMAT))),
        }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let pasted = self
                .text
                .get(span.start..)
                .is_some_and(|rest| rest.starts_with(['\u{a0}', '\u{202f}', '“', '”', '‘', '’', '«']));

            self.error(span, if pasted { phrase!("toml-typographic") } else { explain(error.message()) })
        })
    }

    pub fn line(&self, span: Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    /// Where a text first stands, for a value that keeps no span of its own.
    pub fn find(&self, text: &str, from: usize) -> Range<usize> {
        self.text.get(from..).and_then(|rest| rest.find(text)).map_or(from..from, |at| from + at..from + at)
    }

    pub fn error(&self, span: Range<usize>, message: Phrase) -> Error {
        phrase!("toml-at-line", file = self.name, line = self.line(span), message).into()
    }
}

/// Turns serde's list of every valid name into the nearest one.
fn explain(message: &str) -> Phrase {
    let unknown = pattern(r"^unknown (field|variant) `(.*?)`, expected (.*)").captures(message);
    let Some(parts) = unknown else {
        let plain = |message: String, (theirs, ours): (&str, &str)| message.replace(theirs, ours);
        let message = WORDS.into_iter().fold(message.trim().replace('\n', "; "), plain);
        return phrase!("toml-parser", message);
    };
    let suggestion = suggestion(&parts[2], parts[3].split('`').skip(1).step_by(2));
    phrase!("toml-unknown", is_key = &parts[1] == "field", name = parts[2], suggestion)
}
