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

use assessment::Assessments;
use grader_model::{Evidence, Exercise, Request, Unjudged, Verdict};
use inquiry::Halt;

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
