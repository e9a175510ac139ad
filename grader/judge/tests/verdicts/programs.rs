//! Whole programs.

use crate::script::*;
use grader_model::{
    protocol::{Problem, Summary},
    *,
};

fn ends_well() -> Run {
    Run { summary: Some(Summary::default()), ..Run::default() }
}

fn judge(machine: Machine, on_target: Run, under_checkers: Run) -> Judged {
    let exercise = Exercise::of_one_case(Goal::Program { counts: false }, Case::default(), 300.0);
    machine.judge(&exercise, |batch, _| if batch.role == Role::Target { &on_target } else { &under_checkers }.clone())
}

fn on_cpu(run: Run) -> Judged {
    judge(Machine::cpu(), run, Run::default())
}

#[test]
fn silence_without_an_end_of_run_record_is_no_pass() {
    assert!(on_cpu(ends_well()).verdict().passed());
    assert!(matches!(on_cpu(Run::default()).result, Err(Unjudged::NoExitRecord)));
}

#[test]
fn a_fault_explains_the_exit_status() {
    let fails = stopped(Stop::Student(Failure::Exited(1)));
    assert_eq!(on_cpu(fails.clone()).kinds(), [Kind::ExitStatus]);
    assert_eq!(
        on_cpu(Run { faults: vec![fault(Problem::OutOfBounds(touch()), 3)], ..fails }).kinds(),
        [Kind::OutOfBounds]
    );
}

#[test]
fn what_was_found_before_an_unsupported_feature_still_counts() {
    assert!(matches!(on_cpu(lacking(Feature::InlinePtx)).result, Err(Unjudged::Unsupported(_))));
    let faults = vec![fault(Problem::OutOfBounds(touch()), 3)];
    assert_eq!(on_cpu(Run { faults, ..lacking(Feature::InlinePtx) }).kinds(), [Kind::OutOfBounds]);
}

#[test]
fn a_program_that_ends_on_the_target_is_not_failed_by_the_limits_of_the_checkers() {
    for under_checkers in [out_of_time(), Run { faults: vec![refusal()], ..ends_well() }] {
        let judged = judge(Machine::gpu(), ends_well(), under_checkers);
        assert!(judged.verdict().passed() && !judged.verdict().checkers[0].complete);
        assert_eq!(judged.verdict().build.notes.len(), 1);
    }
}

#[test]
fn a_program_that_does_not_end_on_the_target_runs_there_no_more() {
    let judged = judge(Machine::gpu(), out_of_time(), ends_well());
    let roles: Vec<_> = judged.batches.iter().map(|batch| batch.role).collect();
    assert_eq!((judged.kinds(), roles), (vec![Kind::Timeout], vec![Role::Target, Role::Checkers]));
}

#[test]
fn the_checkers_say_why_a_program_hangs_a_gpu() {
    let hangs = stopped(Stop::Student(Failure::Limit(Limit::ProgramTime { seconds: 300.0 })));
    let diverges = fault(Problem::Divergence { other: Default::default(), in_warp: false }, 3);
    let judged = judge(Machine::gpu(), hangs, Run { faults: vec![diverges], ..ends_well() });
    assert_eq!(judged.kinds(), [Kind::BarrierDivergence, Kind::Timeout]);
}
