//! The runs that each goal needs, in the order in which it needs them.

mod check;
mod measured;
mod one_device;
mod program;
mod single;
mod two_devices;
mod unearned;

use crate::{
    assessment::Assessments,
    cases::{CaseState, Cases},
    findings::remarks,
    inquiry::{Inquiry, Step, ask},
    lead::{self, Decision},
};
use grader_model::{Build, Evidence, Exercise, Finding, Goal, Observation, Request, Unjudged, Verdict};

pub fn follow(exercise: &Exercise, evidence: &Evidence, assessments: &Assessments) -> Step<Verdict> {
    let Observation::Built(build) = ask(evidence, Request::Build)? else {
        return Err(Unjudged::IncompleteEvidence.into());
    };
    let mut inquiry = Inquiry {
        exercise,
        evidence,
        build,
        cases: Cases::new(exercise, assessments),
        findings: build.refusals.iter().map(|refusal| Finding::CompileError(refusal.clone()).into()).collect(),
        notes: build.notes.clone(),
        checkers: Vec::new(),
        traffic: Vec::new(),
        printed: String::new(),
        runs: Vec::new(),
    };
    if let Some(unsupported) = &build.unsupported {
        inquiry.do_without_checkers(unsupported)?;
    }
    if build.refusals.is_empty() {
        match exercise.goal {
            Goal::Check { every_case } => inquiry.check(every_case)?,
            Goal::Grade => {
                inquiry.check(false)?;
                inquiry.look_for_unearned_outputs()?;
            }
            Goal::Program { .. } => inquiry.check_program()?,
            Goal::Output => inquiry.compute_output()?,
            Goal::Timing => inquiry.time()?,
            Goal::Writer { byte } => inquiry.follow_byte(byte)?,
        }
    }
    conclude(inquiry)
}

fn conclude(inquiry: Inquiry) -> Step<Verdict> {
    let Decision { stage, findings, unfolded } = lead::decide(&inquiry.cases, inquiry.all_findings());
    let Inquiry { exercise, evidence, build, cases, notes, checkers, traffic, printed, runs, .. } = inquiry;
    let judges_cases = matches!(exercise.goal, Goal::Check { .. } | Goal::Grade);
    // A lack of findings is a pass only if every case was seen to pass.
    if judges_cases && findings.is_empty() && !cases.all_passed() {
        return Err(Unjudged::IncompleteEvidence.into());
    }
    let cases = if judges_cases { cases.all.iter().map(CaseState::result).collect() } else { Vec::new() };
    let remarks = if exercise.remarks_fail { Vec::new() } else { remarks::all(build, evidence) };
    let build = Build { notes, ..build.clone() };
    Ok(Verdict { build, stage, findings, unfolded, remarks, cases, checkers, traffic, printed, runs })
}
