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
    cases::Cases,
    findings::remarks,
    inquiry::{Inquiry, Step, ask},
    lead::{self, Decision},
};
use grader_model::{
    Batch, Build, Evidence, Exercise, Finding, Goal, Mode, Observation, Request, Role, Turn, Unjudged, Verdict,
};

pub fn follow(exercise: &Exercise, evidence: &Evidence, assessments: &Assessments) -> Step<Verdict> {
    let Observation::Built(build) = ask(evidence, Request::Build)? else {
        return Err(Unjudged::IncompleteEvidence.into());
    };
    let mut inquiry = Inquiry {
        exercise,
        evidence,
        build,
        cases: Cases::new(exercise, build, assessments),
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
            Goal::Check { every_case } => {
                inquiry.check(every_case)?;
                inquiry.look_for_idle_kernels()?;
            }
            Goal::Grade => {
                inquiry.check(false)?;
                inquiry.look_for_idle_kernels()?;
                inquiry.look_for_unearned_outputs()?;
            }
            Goal::Program { .. } => inquiry.check_program()?,
            Goal::Output => inquiry.compute_output(Batch::new(Role::Target, Mode::Unhurried, [Turn::default()]))?,
            Goal::CheckedOutput => {
                inquiry.compute_output(Batch::new(Role::Checkers, Mode::Judged, [Turn::first(0, true)]))?
            }
            Goal::Timing => inquiry.time()?,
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
    let leading_case = findings.first().and_then(|first| first.case.as_ref());
    let printed =
        printed + cases.all.iter().find(|it| Some(&it.case.name) == leading_case).map_or("", |it| &it.printed);
    let cases =
        if judges_cases { cases.all.iter().map(|state| state.result(exercise.form)).collect() } else { Vec::new() };
    let mut remarks = remarks::beside(&findings, build, evidence);
    if !exercise.remarks_fail {
        remarks.extend(remarks::all(build, evidence));
    }
    remarks.retain(|remark| findings.iter().all(|found| found.finding != remark.finding));
    let build = Build { notes, ..build.clone() };
    Ok(Verdict { build, stage, findings, unfolded, remarks, cases, checkers, traffic, printed, runs })
}
