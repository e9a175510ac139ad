//! One thing that is wrong with the student's work.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In the order in which findings of one launch are listed: causes before their consequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    CompileError,
    NoDebugInfo,
    MissingKernel,
    Signature,
    OutOfBounds,
    Misaligned,
    BarrierDivergence,
    Race,
    UninitializedRead,
    Arithmetic,
    InputModified,
    Uncoalesced,
    BankConflict,
    TooSlow,
    Assert,
    DriverError,
    Crash,
    Timeout,
    ExitStatus,
    HostMisuse,
    NotWritten,
    Unchanged,
    PartialCoverage,
    Channel,
    Border,
    Seams,
    Shift,
    Flip,
    Stride,
    Window,
    Rounding,
    Brightness,
    Overflow,
    LowTotal,
    Unstable,
    Mismatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Build,
    Run,
    Checkers,
    Output,
}

impl Kind {
    /// Whether it is about a budget, and so about work whose output is right.
    pub fn is_of_speed(self) -> bool {
        (Self::Uncoalesced..=Self::TooSlow).contains(&self)
    }

    pub fn source(self) -> Source {
        match self {
            _ if self <= Self::NoDebugInfo => Source::Build,
            _ if (Self::OutOfBounds..=Self::TooSlow).contains(&self) => Source::Checkers,
            _ if self < Self::NotWritten => Source::Run,
            _ => Source::Output,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Measurement {
    Word(String),
    Number(f64),
}

impl std::fmt::Display for Measurement {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Word(word) => word.fmt(formatter),
            Self::Number(number) => crate::words::value(*number).fmt(formatter),
        }
    }
}

impl From<&str> for Measurement {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl From<f64> for Measurement {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Measurement {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

/// A second line that a finding is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// The text of that line.
    pub source: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// What was seen, as a sentence without its capital and its full stop.
    pub message: String,
    pub case: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The text of that line.
    pub source: Option<String>,
    /// The other side of a race or of a divergence.
    pub other: Option<Place>,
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
    pub measurements: BTreeMap<String, Measurement>,
    /// How many launches of its run came before.
    #[serde(skip)]
    pub launch: u32,
    /// It follows from a launch that left memory unwritten.
    #[serde(skip)]
    pub inherited: bool,
    /// It is the symptom that chose the stage.
    #[serde(skip)]
    pub shows_stage: bool,
    /// A simpler case has the pattern that leads, so this one is listed only if it chooses the stage.
    #[serde(skip)]
    pub for_rules_only: bool,
}

impl Finding {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            case: None,
            file: None,
            line: None,
            source: None,
            other: None,
            advice: None,
            clues: Vec::new(),
            detail: None,
            error: None,
            block: None,
            thread: None,
            measurements: BTreeMap::new(),
            launch: u32::MAX,
            inherited: false,
            shows_stage: false,
            for_rules_only: false,
        }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub fn at(self, place: Option<(String, u32)>) -> Self {
        let (file, line) = place.unzip();
        Self { file, line, ..self }
    }

    pub fn and_at(self, place: Option<(String, u32)>) -> Self {
        Self { other: place.map(|(file, line)| Place { file, line, source: None }), ..self }
    }

    pub fn measure(mut self, name: &str, value: impl Into<Measurement>) -> Self {
        self.measurements.insert(name.into(), value.into());
        self
    }

    pub fn lines(&self) -> impl Iterator<Item = (&str, u32)> {
        self.file
            .as_deref()
            .zip(self.line)
            .into_iter()
            .chain(self.other.as_ref().map(|other| (other.file.as_str(), other.line)))
    }

    /// The message after its place, on one line.
    pub fn summary(&self) -> String {
        format!(
            "{}{}",
            self.lines().next().map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default(),
            self.message
        )
    }

    /// Whether it comes from the measured run, which only right and sound work gets.
    pub fn is_measured(&self) -> bool {
        self.kind.is_of_speed() || self.kind == Kind::HostMisuse && self.measurements.contains_key("fault")
    }

    pub fn shares_a_line(&self, other: &Self) -> bool {
        self.lines().any(|line| other.lines().any(|theirs| theirs == line))
    }

    /// Fills in the text of its lines.
    pub fn quote(&mut self, text_of: impl Fn(&str) -> Option<String>) {
        let line_of = |file: &str, line: u32| {
            let text = text_of(file)?;
            Some(
                crate::words::printable(text.lines().nth(line.checked_sub(1)? as usize)?.trim())
                    .chars()
                    .take(240)
                    .collect(),
            )
        };
        self.source = self.file.as_deref().zip(self.line).and_then(|(file, line)| line_of(file, line));
        if let Some(other) = &mut self.other {
            other.source = line_of(&other.file, other.line);
        }
    }
}
