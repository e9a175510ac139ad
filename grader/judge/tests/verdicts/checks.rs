//! Checks on the device that has the checkers.

use crate::script::*;
use grader_model::{
    finding::{Clue, Misuse, Quantity},
    manifest::{Budget, HostRules},
    protocol::{Call, Gap, LaunchShape, Operation, Problem, Summary, Traffic},
    *,
};

#[test]
fn a_pass_runs_every_case() {
    let exercise = exercise(&[]);
    let judged = Machine::cpu().judge(&exercise, |_, turn| right(&exercise, turn));
    assert!(judged.verdict().passed() && judged.verdict().checkers[0].complete);
    assert_eq!(judged.passed(), [Some(true); 5]);
}

#[test]
fn once_the_stage_is_known_the_other_large_cases_are_spared() {
    let exercise = exercise(&["kind = 'race'", "kind = 'partial-coverage'"]);
    let judged = Machine::cpu().judge(&exercise, |_, turn| partly_written(&exercise, turn, 100));
    assert_eq!((judged.verdict().stage, judged.kinds()), (Some(1), vec![Kind::PartialCoverage]));
    assert_eq!(judged.passed(), [Some(true), Some(false), Some(false), Some(false), None]);
}

#[test]
fn the_cases_together_give_a_clue() {
    let exercise = exercise(&[]);
    let whole_blocks = |turn: Turn| exercise.cases[turn.case].inputs[0].shape.width / 256 * 256;
    let judged = Machine::cpu().judge(&exercise, |_, turn| partly_written(&exercise, turn, whole_blocks(turn)));
    assert_eq!(judged.verdict().findings[0].clues, [Clue::NotMultiple { quantity: Quantity::Size, step: 256 }]);
}

#[test]
fn a_cause_leads_and_its_consequences_are_folded_away() {
    let exercise = exercise(&[]);
    let faults = vec![
        fault(Problem::Uninitialized { touch: touch(), inherited: false, partly: false }, 9),
        fault(Problem::OutOfBounds(touch()), 9),
    ];
    let judged = Machine::cpu()
        .judge(&exercise, |_, _| Run { faults: faults.clone(), ..driver_error("CUDA_ERROR_ILLEGAL_ADDRESS", 30) });
    assert_eq!(judged.kinds(), [Kind::OutOfBounds]);
    assert_eq!(judged.verdict().findings[0].case.as_deref(), Some("ragged"));
    assert!(judged.verdict().unfolded.iter().any(|found| found.kind() == Kind::DriverError));
}

#[test]
fn a_mistake_that_no_stage_has_stays_before_the_finding_of_the_stage() {
    let exercise = exercise(&["kind = 'partial-coverage'"]);
    let faults = vec![fault(Problem::DivisionByZero, 4)];
    let judged = Machine::cpu()
        .judge(&exercise, |_, turn| Run { faults: faults.clone(), ..partly_written(&exercise, turn, 100) });
    assert_eq!((judged.verdict().stage, judged.kinds()), (Some(0), vec![Kind::Arithmetic, Kind::PartialCoverage]));
}

#[test]
fn a_case_that_runs_out_of_time_ends_the_check_and_is_told_where_it_was() {
    let judged = Machine::cpu()
        .judge(&exercise(&[]), |_, _| Run { faults: vec![fault(Problem::Interrupted, 12)], ..out_of_time() });
    let found = &judged.verdict().findings[0];
    assert!(matches!(found.finding, Finding::LimitReached { interrupted: true, .. }) && found.line == Some(12));
    assert_eq!(judged.batches.len(), 1);
}

#[test]
fn only_a_fault_of_the_student_gives_a_verdict() {
    let exercise = exercise(&[]);
    let with = |run: Run| {
        Machine::cpu()
            .judge(&exercise, |_, turn| if turn.case == EVEN { run.clone() } else { right(&exercise, turn) })
            .result
    };
    assert!(matches!(with(stopped(Stop::Machine(MachineFault::Killed))), Err(Unjudged::Machine(MachineFault::Killed))));
    assert!(matches!(with(lacking(Feature::InlinePtx)), Err(Unjudged::Unsupported(_))));
    assert!(
        matches!(with(lacking(Feature::Workload { seconds: 60.0, covered: None })), Err(Unjudged::TooSlow { case }) if case == "even")
    );
    assert!(with(stopped(Stop::Student(Failure::Signalled(11)))).is_ok_and(|verdict| !verdict.passed()));
    // A run that neither failed nor returned anything is no pass.
    assert!(matches!(with(Run::default()), Err(Unjudged::IncompleteEvidence)));
}

#[test]
fn a_gap_in_the_checkers_is_noted_and_their_silence_does_not_count() {
    let exercise = exercise(&[]);
    let gaps = |turn: Turn| if turn == Turn::first(EVEN, true) { vec![Gap::BufferTooLarge] } else { Vec::new() };
    let judged = Machine::cpu().judge(&exercise, |_, turn| Run { gaps: gaps(turn), ..right(&exercise, turn) });
    assert!(judged.verdict().passed() && !judged.verdict().checkers[0].complete);
    assert_eq!(
        judged.verdict().build.notes,
        [Note::CheckersLimited { case: Some("even".into()), gap: Gap::BufferTooLarge }]
    );
}

#[test]
fn a_host_must_launch_except_on_a_trivial_case() {
    let exercise = exercise(&[]);
    let idle_on = |case: usize| {
        let summary = |turn: Turn| Some(Summary { launches: u32::from(turn.case != case), ..Summary::default() });
        Machine::cpu().judge(&exercise, |_, turn| Run { summary: summary(turn), ..right(&exercise, turn) }).kinds()
    };
    assert_eq!((idle_on(SHORT), idle_on(RAGGED)), (vec![], vec![Kind::HostMisuse]));
}

#[test]
fn an_unset_local_is_named_only_if_it_changes_the_output() {
    let exercise = exercise(&[]);
    let unset_local = Some(UnsetLocal { name: "sum".into(), place: place(3).unwrap(), can_be_zeroed: true });
    let machine = Machine { unset_local, ..Machine::cpu() };
    let kinds = |zeroing_helps: bool| {
        let judged = machine.judge(&exercise, |batch, turn| match batch.mode {
            Mode::ZeroedLocals if zeroing_helps => right(&exercise, turn),
            _ => partly_written(&exercise, turn, 2),
        });
        judged.kinds()
    };
    assert_eq!((kinds(true), kinds(false)), (vec![Kind::UninitializedRead], vec![Kind::PartialCoverage]));
}

#[test]
fn a_budget_is_judged_on_the_sum_and_only_when_every_output_is_right() {
    let mut exercise = exercise(&[]);
    exercise.cases[EVEN].budget = Some(Budget { sectors_per_request: Some(5.0), ..Budget::default() });
    let line = |line: u32, word_requests: u64, each: u64| TrafficLine {
        file: Some(KERNEL.into()),
        line: Some(line),
        operation: Operation::GlobalLoad,
        traffic: Traffic { word_requests, sectors: word_requests * each, ..Traffic::default() },
    };
    let judge = |scattered: u64, written: usize| {
        let traffic = vec![line(5, 100, 4), line(6, scattered, 32)];
        Machine::cpu()
            .judge(&exercise, |_, turn| Run { traffic: traffic.clone(), ..partly_written(&exercise, turn, written) })
    };
    assert_eq!(judge(1, 9999).kinds(), []);
    let over = judge(50, 9999);
    assert_eq!((over.kinds(), over.verdict().findings[0].line), (vec![Kind::Uncoalesced], Some(6)));
    assert_eq!(judge(50, 100).kinds(), [Kind::PartialCoverage]);
}

#[test]
fn a_timer_must_hold_the_launch_and_be_waited_for() {
    let mut exercise = exercise(&[]);
    exercise.cases[EVEN].host_rules = Some(HostRules { timed: true, ..HostRules::default() });
    let shape =
        LaunchShape { kernel: "k".into(), blocks: 1, threads: 32, resident: 1, capacity: 32, multiprocessors: 1 };
    let misuses = |calls: &[Call]| {
        let calls: Vec<_> = calls.iter().map(|call| (call.clone(), None)).collect();
        let judged = Machine::cpu().judge(&exercise, |_, turn| Run { calls: calls.clone(), ..right(&exercise, turn) });
        judged.verdict().findings.iter().map(|found| found.finding.clone()).collect::<Vec<_>>()
    };
    let (launch, read) = (|| Call::Launch(shape.clone()), || Call::Elapsed { start: 1, stop: 2 });
    assert_eq!(misuses(&[Call::Record(1), launch(), Call::Record(2), Call::Wait(Some(2)), read()]), []);
    for (calls, misuse) in [
        ([Call::Record(1), launch(), Call::Record(2), Call::Wait(Some(1)), read()], Misuse::TimerBeforeStop),
        ([Call::Record(2), launch(), Call::Record(1), Call::Wait(None), read()], Misuse::ReversedEvents),
        ([Call::Record(1), Call::Record(2), launch(), Call::Wait(None), read()], Misuse::EmptyTimer),
    ] {
        assert_eq!(misuses(&calls), [Finding::HostMisuse(misuse)]);
    }
}

#[test]
fn code_that_does_not_build_runs_nothing() {
    let mut machine = Machine::cpu();
    machine.build.refusals.push(Refusal::default());
    let judged = machine.judge(&exercise(&["source = 'build'"]), |_, _| unreachable!());
    assert_eq!((judged.verdict().stage, judged.kinds()), (Some(0), vec![Kind::CompileError]));
}

#[test]
fn timing_leaves_out_the_warm_up_and_refuses_a_wrong_output() {
    let mut exercise = Exercise { goal: Goal::Timing, ..exercise(&[]) };
    exercise.cases.truncate(1);
    let judged = Machine::cpu().judge(&exercise, |_, turn| right(&exercise, turn));
    assert_eq!((judged.verdict().runs.len(), judged.batches[1].turns.len()), (10, 12));
    let wrong = Machine::cpu().judge(&exercise, |_, turn| partly_written(&exercise, turn, 1));
    assert!(matches!(wrong.verdict().findings[0].finding, Finding::WrongWhenOptimised { .. }));
}
