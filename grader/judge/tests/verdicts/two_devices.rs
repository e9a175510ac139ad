//! Checks on a target without the checkers, such as a GPU.

use crate::script::*;
use grader_model::{
    finding::SanitizerError,
    protocol::{Action, Actor, Problem},
    *,
};

const FEW_ELEMENTS: &str = "kind = 'partial-coverage'";
const REFUSED: &str = "kind = 'driver-error'";

/// The launch is refused for the short case, and at most `written` values are written in the others.
fn refused_when_short(machine: &Machine, exercise: &Exercise, written: usize) -> Judged {
    machine.judge(exercise, |batch, turn| match turn.case {
        SHORT => refused_launch(batch.role),
        _ => partly_written(exercise, turn, written),
    })
}

#[test]
fn a_pass_needs_the_checkers_the_target_and_the_sanitizer() {
    let exercise = exercise(&[]);
    let judged = Machine::gpu().judge(&exercise, |_, turn| right(&exercise, turn));
    assert!(
        judged.verdict().passed()
            && [Role::Checkers, Role::Target, Role::Sanitizer].iter().all(|&role| judged.used(role))
    );
    assert_eq!(judged.verdict().checkers.iter().filter(|checker| checker.complete).count(), 3);
}

#[test]
fn the_outputs_of_the_target_are_the_ones_that_count() {
    let exercise = exercise(&[]);
    let wrong_on = |role: Role| {
        let written = |batch: &Batch| if batch.role == role { 100 } else { 9999 };
        Machine::gpu().judge(&exercise, |batch, turn| partly_written(&exercise, turn, written(batch))).kinds()
    };
    assert_eq!((wrong_on(Role::Target), wrong_on(Role::Checkers)), (vec![Kind::PartialCoverage], vec![]));
}

#[test]
fn a_failed_case_hides_neither_those_after_it_nor_the_hint() {
    let exercise = exercise(&[FEW_ELEMENTS, REFUSED]);
    for machine in [Machine::cpu(), Machine::gpu()] {
        for (written, stage) in [(100, 0), (9999, 1)] {
            let judged = refused_when_short(&machine, &exercise, written);
            assert_eq!(judged.verdict().stage, Some(stage));
            assert!(judged.verdict().findings[0].shows_stage);
            // The checkers saw all that the target ran, so the sanitizer is spared.
            assert!(!judged.used(Role::Sanitizer) && judged.verdict().checkers[0].complete);
        }
    }
}

#[test]
fn a_grade_counts_the_same_cases_on_both_devices() {
    let exercise = Exercise { goal: Goal::Check { every_case: true }, ..exercise(&[REFUSED]) };
    for machine in [Machine::cpu(), Machine::gpu()] {
        assert_eq!(refused_when_short(&machine, &exercise, 9999).passed(), [false, true, true, true, true].map(Some));
    }
}

#[test]
fn a_refused_call_gets_its_reason_from_the_checkers() {
    let judged = refused_when_short(&Machine::gpu(), &exercise(&[]), 9999);
    assert!(matches!(&judged.verdict().findings[0].finding, Finding::DriverError(error) if error.reason.is_some()));
}

#[test]
fn the_sanitizer_does_not_repeat_a_refused_call() {
    let exercise = exercise(&[REFUSED]);
    let failed_call = SanitizerError::FailedCall { call: "cuLaunchKernel".into(), text: "invalid".into() };
    let machine = Machine { sanitizer: vec![Finding::Sanitizer(failed_call).into()], ..Machine::gpu() };
    // One case fails under the checkers alone, so the sanitizer runs and its reports count.
    let judged = machine.judge(&exercise, |batch, turn| match (turn.case, batch.role) {
        (SHORT, role) => refused_launch(role),
        (EVEN, Role::Checkers) => stopped(Stop::Student(Failure::Signalled(11))),
        _ => right(&exercise, turn),
    });
    assert!(judged.used(Role::Sanitizer) && !judged.verdict().checkers[0].complete);
    assert!(judged.verdict().stage == Some(0) && judged.verdict().unfolded.iter().all(|found| found.line.is_some()));
}

#[test]
fn a_kernel_that_may_hang_stays_off_the_target() {
    let exercise = exercise(&[]);
    let endless = Machine::gpu().judge(&exercise, |_, _| out_of_time());
    assert!(!endless.used(Role::Target) && endless.verdict().build.notes == [Note::EndlessKernelKeptOffGpu]);
    let faults = vec![fault(Problem::Divergence { other: Actor::default(), in_warp: false }, 8)];
    let divergent = Machine::gpu().judge(&exercise, |_, turn| Run { faults: faults.clone(), ..right(&exercise, turn) });
    assert!(!divergent.used(Role::Target) && divergent.kinds() == [Kind::BarrierDivergence]);
}

#[test]
fn one_timeout_on_a_shared_target_proves_nothing() {
    let exercise = exercise(&[]);
    let slow_until = |attempts: u8| {
        let is_slow =
            |batch: &Batch, turn: Turn| batch.role == Role::Target && turn.case == HUGE && batch.attempt < attempts;
        let judged = Machine::gpu()
            .judge(&exercise, |batch, turn| if is_slow(batch, turn) { out_of_time() } else { right(&exercise, turn) });
        judged.kinds()
    };
    assert_eq!((slow_until(1), slow_until(2)), (vec![], vec![Kind::Timeout]));
}

#[test]
fn a_race_from_the_sanitizer_counts_only_where_the_checkers_could_not_look() {
    let exercise = exercise(&[]);
    let race = Finding::Sanitizer(SanitizerError::Race { first: Action::Write, second: Action::Write }).at(place(7));
    let mut machine = Machine { sanitizer: vec![race], ..Machine::gpu() };
    let judged = machine.judge(&exercise, |_, turn| right(&exercise, turn));
    assert!(judged.verdict().passed() && matches!(judged.verdict().build.notes[..], [Note::FalseAlarm { .. }]));

    machine.build.unsupported = Some(Feature::InlinePtx.into());
    let judged = machine.judge(&exercise, |_, turn| right(&exercise, turn));
    assert!(judged.kinds() == [Kind::Race] && !judged.used(Role::Checkers));
}

#[test]
fn a_budget_that_cannot_be_measured_costs_only_a_note() {
    let mut exercise = exercise(&[]);
    exercise.cases[LARGE].budget = Some(manifest::Budget::default());
    let script = |batch: &Batch, turn| match batch.mode {
        Mode::Measured { .. } => lacking(Feature::InlinePtx),
        _ => right(&exercise, turn),
    };
    let judged = Machine::gpu().judge(&exercise, script);
    assert!(judged.verdict().passed() && matches!(judged.verdict().build.notes[..], [Note::Unmeasured { .. }]));
    assert!(matches!(Machine::cpu().judge(&exercise, script).result, Err(Unjudged::Unmeasured { .. })));
}
