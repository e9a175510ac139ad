//! What the judge concludes.

use crate::{
    Build, Data, Located, MachineFault, Obstacle, Output, Run, Shape, Tolerance, Tool, TrafficLine, Unsupported,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// A judgement of the student's work. Grades are made from this type alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    /// Its notes are followed by those of the runs.
    pub build: Build,
    /// The index of the stage whose symptom shows.
    pub stage: Option<usize>,
    /// The first is the one to act on.
    pub findings: Vec<Located>,
    /// The findings as the stages' rules see them, before repeats and consequences are folded away.
    pub unfolded: Vec<Located>,
    /// What is legal but probably unmeant.
    #[serde(default)]
    pub remarks: Vec<Located>,
    pub cases: Vec<CaseResult>,
    pub checkers: Vec<CheckerCoverage>,
    pub traffic: Vec<CaseTraffic>,
    /// The start of what the student's code printed.
    pub printed: String,
    /// For a goal that concerns a single case, the target's runs of it, without any warm-up.
    pub runs: Vec<Run>,
}

/// Why there is no verdict. None of these is the student's fault, so none can be stored as a grade.
#[derive(Clone, Debug)]
pub enum Unjudged {
    Unsupported(Unsupported),
    /// The CPU device is too slow for this case, and nothing was wrong so far.
    TooSlow {
        case: String,
    },
    Unmeasured {
        case: String,
        obstacle: Obstacle,
    },
    /// A whole program ended without running its exit handlers.
    NoExitRecord,
    Machine(MachineFault),
    /// Saved evidence lacks a run that the judge needs.
    IncompleteEvidence,
}

/// This is for developers. Users get the words that the `report` crate has for it.
impl std::fmt::Display for Unjudged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self:?}")
    }
}

impl std::error::Error for Unjudged {}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    /// A case that did not need to run has neither this nor `correct`.
    pub passed: Option<bool>,
    /// The share of its pixels or elements that are right.
    pub correct: Option<f64>,
    pub inputs: Vec<Shape>,
    pub parameters: BTreeMap<String, f64>,
    /// A program exercise's.
    #[serde(default)]
    pub arguments: Option<Vec<String>>,
    /// Of its first wrong output, or else of its first.
    #[serde(skip)]
    pub comparison: Option<Comparison>,
}

/// A case's output beside its reference.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// It is empty for a host's lone output.
    pub name: String,
    pub output: Arc<Output>,
    pub expected: Arc<Data>,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CheckerCoverage {
    pub name: Tool,
    /// Whether it saw everything, so that its silence counts.
    pub complete: bool,
}

/// The memory traffic of one case, or of a whole program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseTraffic {
    pub case: Option<String>,
    /// The number of values in the case's output.
    pub outputs: Option<usize>,
    pub lines: Vec<TrafficLine>,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.findings.is_empty()
    }

    /// The run that has the outputs, for a goal that asks for them.
    pub fn clean_run(&self) -> Option<&Run> {
        self.runs.first().filter(|run| self.passed() && run.has_output())
    }

    /// The index of the case whose wrong output goes with the findings.
    pub fn shown_case(&self) -> Option<usize> {
        let index = |found: &Located| self.cases.iter().position(|case| Some(&case.name) == found.case.as_ref());
        let has_wrong_output =
            |case: &CaseResult| case.comparison.is_some() && case.passed == Some(false) && case.correct != Some(1.0);
        let mut candidates = self.findings.iter().filter_map(index).chain(0..self.cases.len());
        candidates.find(|&case| has_wrong_output(&self.cases[case]))
    }
}
