//! One report. The terminal, JSON and HTML only render it.

mod comparison;
mod counts;
pub mod html;
pub mod plot;
mod preview;
mod table;
pub mod terminal;

pub use comparison::Comparison;
pub use counts::Counts;
pub use table::table;

use crate::{
    diagnose::Finding,
    lab::{
        Exercise, Sources,
        progress::{self, Outcome},
    },
    process::End,
    words,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Error,
    Skipped,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub exercise: Option<String>,
    pub title: Option<String>,
    #[serde(skip_deserializing)]
    pub device: Option<DeviceReport>,
    /// The compilers that ran, with the flags that matter.
    pub built_with: Option<String>,
    pub verdict: Verdict,
    /// Why the grader could not judge.
    pub error: Option<String>,
    pub stage: Option<StageReport>,
    /// The ids of all stages, in order.
    pub stages: Vec<String>,
    pub findings: Vec<Finding>,
    /// The findings as rules see them, before any is folded away.
    #[serde(skip)]
    pub evidence: Vec<Finding>,
    pub cases: Vec<CaseReport>,
    #[serde(skip_deserializing)]
    pub checkers: Vec<Checker>,
    /// For each case that was held to a budget.
    pub counts: Vec<Counts>,
    /// What was not checked, and why.
    pub notes: Vec<String>,
    /// The start of what the student's code printed.
    pub printed: String,
    /// Nothing had changed, so this is the last check's report.
    pub repeated: bool,
    #[serde(skip_deserializing)]
    pub saved: Option<Saved>,
    #[serde(flatten, skip_deserializing)]
    pub program: Option<ProgramReport>,
}

#[derive(Serialize)]
pub struct DeviceReport {
    pub kind: &'static str,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct StageReport {
    pub id: String,
    pub number: usize,
    pub of: usize,
    /// Nothing in a course that gives no hints.
    pub hint: Option<String>,
    pub hint_number: usize,
    pub hints: usize,
}

#[derive(Serialize, Deserialize)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    /// The share of its pixels or elements that are right.
    pub correct: Option<f64>,
    pub input: String,
    pub parameters: BTreeMap<String, f64>,
    #[serde(skip)]
    pub comparison: Option<Comparison>,
}

#[derive(Serialize)]
pub struct Checker {
    pub name: &'static str,
    /// Whether its silence counts.
    pub complete: bool,
}

impl Checker {
    pub const CPU_DEVICE: &str = "cpu-device";
}

#[derive(Serialize)]
pub struct Saved {
    pub output: PathBuf,
    pub difference: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct ProgramReport {
    pub stdout: String,
    pub stderr: String,
    pub exit_status: Option<i32>,
}

impl Report {
    /// A report with no verdict yet.
    pub fn new(exercise: Option<&Exercise>, device: impl Into<Option<DeviceReport>>) -> Self {
        Self {
            format: FORMAT,
            exercise: exercise.map(|exercise| exercise.name.clone()),
            title: exercise.map(|exercise| exercise.manifest.title.clone()),
            device: device.into(),
            built_with: None,
            verdict: Verdict::Error,
            error: None,
            stage: None,
            stages: exercise
                .iter()
                .flat_map(|exercise| &exercise.manifest.stages)
                .map(|stage| stage.id().into())
                .collect(),
            findings: Vec::new(),
            evidence: Vec::new(),
            cases: Vec::new(),
            checkers: Vec::new(),
            counts: Vec::new(),
            notes: Vec::new(),
            printed: String::new(),
            repeated: false,
            saved: None,
            program: None,
        }
    }

    pub fn reach(&mut self, exercise: &Exercise, index: usize) {
        let stage = &exercise.manifest.stages[index];
        let (id, hint, hints) = (stage.id().into(), stage.hints.first().cloned(), stage.hints.len());
        self.stage =
            Some(StageReport { id, number: index + 1, of: self.stages.len(), hint, hint_number: hints.min(1), hints });
    }

    /// Shows a later hint of the stage that was reached, counted from 1.
    pub fn show_hint(&mut self, exercise: &Exercise, number: usize) {
        if let Some(stage) = self.stage.as_mut().filter(|stage| stage.hints > 0) {
            stage.hint_number = number.clamp(1, stage.hints);
            stage.hint = exercise.manifest.stages[stage.number - 1].hints.get(stage.hint_number - 1).cloned();
        }
    }

    pub fn outcome(&self, sources: &Sources) -> Outcome {
        Outcome {
            passed: self.verdict == Verdict::Pass,
            stage: self.stage.as_ref().map(|stage| stage.id.clone()),
            digest: progress::digest(sources),
        }
    }

    pub fn ran(&mut self, stdout: String, stderr: String, end: Option<End>) {
        let exit_status = if let Some(End::Exited(status)) = end { Some(status) } else { None };
        self.program = Some(ProgramReport { stdout, stderr, exit_status });
    }

    /// `tp0 · box blur · NVIDIA H100 · nvcc 13.0.88 -g -G`.
    pub fn heading(&self) -> String {
        let parts = [
            self.exercise.as_ref(),
            self.title.as_ref(),
            self.device.as_ref().map(|device| &device.name),
            self.built_with.as_ref(),
        ];
        parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" · ")
    }

    pub fn case(&self, finding: &Finding) -> Option<&CaseReport> {
        self.cases.iter().find(|case| Some(&case.name) == finding.case.as_ref())
    }

    /// The traffic of the first finding's case, or else of the first that was counted.
    pub fn shown_counts(&self) -> Option<&Counts> {
        let lead = self.findings.first().map(|finding| &finding.case);
        self.counts.iter().find(|counts| Some(&counts.case) == lead).or(self.counts.first())
    }

    /// The wrong output that goes with the findings.
    pub fn shown_case(&self) -> Option<(&CaseReport, &Comparison)> {
        let mut named = self.findings.iter().filter_map(|finding| self.case(finding)).chain(&self.cases);
        named.find_map(|case| {
            Some((
                case,
                case.comparison.as_ref().filter(|_| case.verdict == Verdict::Fail && case.correct != Some(1.0))?,
            ))
        })
    }

    /// Each stage with whether it is cleared, as far as that is known.
    pub fn progress(&self) -> Vec<(&str, Option<bool>)> {
        let state = |number: usize| match &self.stage {
            Some(stage) => (number <= stage.number).then_some(number < stage.number),
            None => (self.verdict == Verdict::Pass).then_some(true),
        };
        self.stages.iter().zip(1..).map(|(id, number)| (id.as_str(), state(number))).collect()
    }

    /// The verdict in a sentence, where no stage says it.
    pub fn conclusion(&self) -> Option<String> {
        let complete = self.checkers.iter().filter(|checker| checker.complete);
        let names: Vec<_> = complete
            .map(|checker| if checker.name == Checker::CPU_DEVICE { "the CPU device's checkers" } else { checker.name })
            .collect();
        let checked = if names.is_empty() {
            "no checker could run".into()
        } else {
            format!("{} found nothing", words::list(&names))
        };
        match (self.verdict, self.exercise.is_some()) {
            (Verdict::Pass, true) => {
                let budget = if self.counts.is_empty() { "" } else { " and within the budget" };
                Some(format!("Pass: {} right{budget}, and {checked}.", words::count(self.cases.len(), "case")))
            }
            (Verdict::Pass, false) => Some(format!("No findings: the program ran to its end, and {checked}.")),
            (Verdict::Fail, true) if self.stage.is_none() && !self.stages.is_empty() => {
                Some("This fits none of the exercise's stages, so there is no hint. This is what was seen:".into())
            }
            (Verdict::Fail, _) if self.stage.is_none() => {
                Some(format!("{}:", words::count(self.findings.len(), "finding")))
            }
            _ => self.error.as_deref().map(words::sentence),
        }
    }
}

impl CaseReport {
    /// `451×300 RGB pixels, level 1, radius 2`.
    pub fn setting(&self) -> String {
        let parameters = self.parameters.iter().map(|(name, value)| format!("{name} {}", words::value(*value)));
        [self.input.clone()]
            .into_iter()
            .chain(parameters)
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(", ")
    }
}
