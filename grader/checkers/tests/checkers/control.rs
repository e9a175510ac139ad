//! Barrier divergence, deadlocks and traps.

use crate::executor::*;
use grader_protocol::Problem;

#[test]
fn threads_at_one_barrier_do_not_diverge_even_if_others_have_returned() {
    assert_silent(&[barrier_at(&[5; THREADS]), barrier_at(&[9; 3]), barrier_at(&[5])]);
}

#[test]
fn divergence_is_reported_at_the_barrier_that_comes_first_in_the_code() {
    assert_eq!(findings(&[barrier_at(&[5, 5, 9])]), ["Divergence at 5 with 9"]);
    assert_eq!(findings(&[barrier_at(&[9, 5, 9])]), ["Divergence at 5 with 9"]);
}

#[test]
fn what_may_follow_from_divergence_is_not_reported() {
    let consequences = [write(0, GLOBAL), write(1, GLOBAL), read(0, SHARED), barrier_at(&[9, 12])];
    assert_eq!(findings(&consequences).len(), 3);
    let events = [&[barrier_at(&[5, 9])], &consequences[..], &[read(0, GLOBAL + LEN)]].concat();
    assert_eq!(findings(&events), ["Divergence at 5 with 9", "OutOfBounds at 6"]);
}

#[test]
fn a_deadlock_in_a_warp_ends_the_launch() {
    let events = [event(Kind::Deadlock(3), 0, 0), write(0, INPUT)];
    assert_eq!(findings(&events), ["Divergence at 1 with 2"]);
    assert!(matches!(problem(&events), Problem::Divergence { in_warp: true, .. }));
}

#[test]
fn a_failed_assertion_ends_the_launch() {
    let ran = run(CHECKED, &[trap(0, Problem::Assert { condition: "n > 0".into() }), write(1, INPUT)]);
    assert_eq!(ran.findings(), ["Assert at 1"]);
    assert!(ran.outcome.faults[0].is_fatal);
}

#[test]
fn a_bad_cast_is_reported_once_and_hides_nothing() {
    let cast = |thread| trap(thread, Problem::CastOutOfRange { value: "300".into(), target: "char".into() }).line(7);
    assert_eq!(findings(&[cast(0), cast(1), read(1, SHARED)]), ["CastOutOfRange at 7", "Uninitialized at 3"]);
}

#[test]
fn a_division_by_zero_loses_its_thread_but_not_the_launch() {
    let events = [trap(0, Problem::DivisionByZero), read(1, SHARED), write(1, INPUT)];
    assert_eq!(findings(&events), ["DivisionByZero at 1", "InputModified at 3"]);
}
