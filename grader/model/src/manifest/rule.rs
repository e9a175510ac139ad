//! A stage's `when` rule: the symptom, as conditions that one finding must all meet.

use crate::{Kind, Located, Source, finding::Measurement};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub kind: Option<Kind>,
    /// Any kind that comes from the build, the run, the checkers or the output.
    pub source: Option<Source>,
    /// The case that the finding is about.
    pub case: Option<String>,
    /// The file that the finding points at.
    pub file: Option<String>,
    /// The driver's name for the error.
    pub error: Option<String>,
    /// Conditions on the finding's measurements. One that the finding lacks counts as the word `none`.
    #[serde(default)]
    pub measured: BTreeMap<String, Condition>,
    /// Every case with these parameter values must pass.
    pub passing: Option<BTreeMap<String, f64>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a word, a list of words, a number, or a range such as [0.3, 0.4]")]
pub enum Condition {
    Word(String),
    Number(f64),
    /// Both ends are included.
    Between([f64; 2]),
    /// Any of these.
    Words(Vec<String>),
}

impl Condition {
    fn holds(&self, measurement: &Measurement) -> bool {
        match (self, measurement) {
            (Self::Word(wanted), Measurement::Word(word)) => wanted == word,
            (Self::Words(wanted), Measurement::Word(word)) => wanted.contains(word),
            (Self::Number(wanted), Measurement::Number(number)) => wanted == number,
            (Self::Between([min, max]), Measurement::Number(number)) => (min..=max).contains(&number),
            _ => false,
        }
    }
}

impl Rule {
    /// Whether the finding meets every condition but `passing`, which is about other cases.
    pub fn describes(&self, found: &Located) -> bool {
        let agrees = |wanted: &Option<String>, found: Option<&str>| wanted.is_none() || wanted.as_deref() == found;
        let measures_up = || {
            let measurements = found.measurements();
            let absent = Measurement::Word("none".into());
            self.measured.iter().all(|(name, wanted)| wanted.holds(measurements.get(name.as_str()).unwrap_or(&absent)))
        };
        self.kind.is_none_or(|kind| kind == found.kind())
            && self.source.is_none_or(|source| source == found.source())
            && agrees(&self.case, found.case.as_deref())
            && agrees(&self.file, found.file.as_deref())
            && agrees(&self.error, found.finding.error())
            && measures_up()
    }

    /// Whether a case with these parameters must pass.
    pub fn needs_passing(&self, parameters: &BTreeMap<String, f64>) -> bool {
        self.passing
            .as_ref()
            .is_some_and(|wanted| wanted.iter().all(|(name, value)| parameters.get(name) == Some(value)))
    }
}
