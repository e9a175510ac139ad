//! A finding in words, as the JSON report gives it.

use crate::{
    catalogue::Message,
    wording::{Wording, say, wording_of},
};
use grader_model::{Kind, Located, Place, Related, finding::Measurement, printable, protocol::Relation};
use serde::Serialize;
use std::collections::BTreeMap;

const QUOTED_CHARACTERS: usize = 240;

#[derive(Clone, Debug, Serialize)]
pub struct FindingReport {
    pub kind: Kind,
    /// What was seen, as a sentence without its capital and its full stop.
    pub message: String,
    pub case: Option<String>,
    /// The name of the output that is wrong, where the case has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The text of that line.
    pub source: Option<String>,
    /// The other side of a race or of a divergence.
    pub other: Option<QuotedPlace>,
    /// The host's lines that lie behind it.
    pub related: Vec<RelatedPlace>,
    /// The usual causes.
    pub advice: Option<String>,
    /// What the cases that fail have in common.
    pub clues: Vec<String>,
    /// Preformatted text: a compiler's messages, or the values around a wrong one.
    pub detail: Option<String>,
    /// The driver's name for the error.
    pub error: Option<String>,
    pub block: Option<[u32; 3]>,
    pub thread: Option<[u32; 3]>,
    pub measurements: BTreeMap<&'static str, Measurement>,
    /// The typed finding, which is what code should match on.
    #[serde(skip)]
    pub located: Located,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QuotedPlace {
    pub file: String,
    pub line: u32,
    /// The text of that line.
    pub source: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RelatedPlace {
    pub role: Relation,
    #[serde(flatten)]
    pub place: QuotedPlace,
}

impl QuotedPlace {
    /// `text_of` gives the text of a source file.
    pub fn new(Place { file, line }: Place, text_of: &dyn Fn(&str) -> Option<String>) -> Self {
        let source = text_of(&file).and_then(|text| {
            let text = text.lines().nth(line.checked_sub(1)? as usize)?;
            Some(printable(text.trim()).chars().take(QUOTED_CHARACTERS).collect())
        });
        Self { file, line, source }
    }
}

impl RelatedPlace {
    /// The words that stand before the place.
    pub fn label(&self) -> String {
        role_label(self.role)
    }
}

pub fn role_label(role: Relation) -> String {
    Message::of_variant("role", &role).text()
}

impl FindingReport {
    /// `text_of` gives the text of a source file, for quoting its lines.
    pub fn new(found: &Located, text_of: &dyn Fn(&str) -> Option<String>) -> Self {
        let quote = |place: Place| QuotedPlace::new(place, text_of);
        let related = |Related { role, place }: &Related| RelatedPlace { role: *role, place: quote(place.clone()) };
        let Wording { message, advice, detail } = wording_of(found);
        Self {
            kind: found.kind(),
            message,
            case: found.case.clone(),
            output: found.output.clone(),
            file: found.file.clone(),
            line: found.line,
            source: found.place().and_then(|place| quote(place).source),
            other: found.other.clone().map(quote),
            related: found.related.iter().map(related).collect(),
            advice,
            clues: found.clues.iter().map(say).collect(),
            detail,
            error: found.finding.error().map(String::from),
            block: found.thread.map(|at| at.block),
            thread: found.thread.map(|at| at.thread),
            measurements: found.measurements(),
            located: found.clone(),
        }
    }

    /// The message after its place, on one line.
    pub fn summary(&self) -> String {
        crate::summary(&self.located)
    }

    /// Its own line, and then the other side's.
    pub fn places(&self) -> Vec<QuotedPlace> {
        let own =
            self.located.place().map(|Place { file, line }| QuotedPlace { file, line, source: self.source.clone() });
        own.into_iter().chain(self.other.clone()).collect()
    }

    /// The usual causes are left out where a hint is to teach them.
    pub fn shown_advice(&self) -> Option<&str> {
        self.advice.as_deref().filter(|_| !self.located.shows_stage)
    }
}
