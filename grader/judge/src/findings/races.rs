//! What kind of race each is, as only some are cured by a barrier.

use grader_model::{
    Finding, Kind, Located, Run,
    finding::{Cause, Racers},
    protocol::{Action, Problem, Remark},
};

/// The two actions of a race whose sides are on one line.
fn on_one_line(found: &Located) -> Option<[Action; 2]> {
    let Finding::Race { access, earlier_action, .. } = &found.finding else { return None };
    (found.line.is_some() && found.place() == found.other).then_some([*earlier_action, access.touch.action])
}

/// Adds the causes that the races of one run show when they are taken together.
pub fn explain(findings: &mut Vec<Located>, run: &Run) {
    blame_a_skipped_barrier(findings, run);
    let causes: Vec<_> = findings.iter().map(|found| cause(found, findings)).collect();
    for (found, cause) in findings.iter_mut().zip(causes) {
        let is_told_already = found.cause == Some(Cause::AcrossBlocks) && found.racers() == Some(Racers::Blocks);
        found.cause = match found.cause {
            Some(Cause::AcrossBlocks) | None if cause.is_some() || is_told_already => cause,
            known => known,
        };
    }
}

fn cause(found: &Located, all: &[Located]) -> Option<Cause> {
    on_one_line(found)?;
    let beside = || all.iter().filter(|other| other.place() == found.place() && other.launch == found.launch);
    let any = |wanted: [Action; 2]| beside().filter_map(on_one_line).any(|actions| actions == wanted);
    let reads_too = any([Action::Write, Action::Read]) || any([Action::Read, Action::Write]);
    any([Action::Write; 2]).then_some(if reads_too { Cause::LostUpdate } else { Cause::SameElement })
}

/// A barrier that some threads go round is only a remark, until shared memory lacks the order that it was to give.
fn blame_a_skipped_barrier(findings: &mut Vec<Located>, run: &Run) {
    let is_on_shared_memory = |found: &Located| match &found.finding {
        Finding::Race { access, .. } | Finding::UninitializedRead { access, .. } => access.is_shared(),
        _ => false,
    };
    let Some(skipped) = run.faults.iter().find(|fault| fault.problem == Problem::Remark(Remark::SkippedBarrier)) else {
        return;
    };
    let follows = |found: &Located| found.launch == skipped.launch && is_on_shared_memory(found);
    let Some(position) = findings.iter().position(|found| follows(found) && found.kind() == Kind::Race) else { return };
    let barrier = Finding::Remark(Remark::SkippedBarrier).at(skipped.place.clone());
    findings[position] = Located { launch: skipped.launch, thread: skipped.thread, ..barrier };
    findings.retain(|found| !follows(found));
}
