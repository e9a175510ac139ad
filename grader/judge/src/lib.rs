//! Decides which runs are still needed, and what the evidence means.
//!
//! This crate is pure: it starts no process, reads no file or clock, and holds no wording. The same exercise and the
//! same evidence always give the same verdict.
//!
//! Each procedure is written as if it could run things itself. When it asks for something that the evidence lacks, it
//! halts with that request. The caller adds the answer, and the procedure starts again from the top.

#![forbid(unsafe_code)]

mod assessment;
mod cases;
mod findings;
mod inquiry;
mod lead;
pub mod patterns;
mod procedure;
mod text;
pub mod trial;

use assessment::{Assessment, Assessments};
use grader_model::{Case, Evidence, Exercise, Expected, Located, Request, Run, Unjudged, Verdict};
use inquiry::Halt;

/// The share of one of a run's outputs that is right, unless all of it is.
pub fn share_if_wrong(expected: &Expected, run: &Run) -> Option<f64> {
    let assessment = Assessment::of_one_run(expected, run);
    assessment.is_wrong.then(|| assessment.correct())
}

/// Whether the run has every one of these outputs right.
pub fn is_right(expected: &[Expected], run: &Run) -> bool {
    expected.iter().all(|expected| !Assessment::of_one_run(expected, run).is_wrong)
}

/// What is wrong with the first of a case's outputs that the run has wrong.
pub fn first_difference(case: &Case, run: &Run) -> Option<Located> {
    let wrong = case.expected.iter().map(|expected| Assessment::of_one_run(expected, run)).find(|it| it.is_wrong)?;
    wrong.findings(case).next()
}

pub struct Judge<'a> {
    exercise: &'a Exercise,
    assessments: Assessments,
}

impl<'a> Judge<'a> {
    pub fn new(exercise: &'a Exercise) -> Self {
        Self { exercise, assessments: Assessments::default() }
    }

    /// The requests to answer next, which may run side by side. There are none once the evidence is enough.
    pub fn next(&self, evidence: &Evidence) -> Option<Vec<Request>> {
        match procedure::follow(self.exercise, evidence, &self.assessments) {
            Err(Halt::Needs(requests)) => Some(requests),
            Ok(_) | Err(Halt::Unjudged(_)) => None,
        }
    }

    pub fn verdict(&self, evidence: &Evidence) -> Result<Verdict, Unjudged> {
        procedure::follow(self.exercise, evidence, &self.assessments).map_err(|halt| match halt {
            Halt::Needs(_) => Unjudged::IncompleteEvidence,
            Halt::Unjudged(reason) => reason,
        })
    }
}
