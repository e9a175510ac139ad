//! The read-only assumption, and its rollback.

use crate::executor::*;

#[test]
fn a_buffer_that_is_only_read_is_checked_once() {
    let ran = run(CHECKED, &[read(0, INPUT), write(0, GLOBAL), read(1, INPUT + 4), read(2, INPUT)]);
    assert_eq!((ran.skipped, ran.attempts), (2, 1));
}

#[test]
fn a_late_write_rolls_the_launch_back_and_its_race_is_found() {
    for changed in [OTHER, LARGE + 5000, PINNED] {
        let ran = run(CHECKED, &[read(0, GLOBAL), atomic(0, changed).value(5), atomic(0, FRESH), write(1, GLOBAL)]);
        assert!(ran.attempts > 1);
        assert_eq!(ran.findings(), ["Uninitialized at 3", "Race at 4 with 1"]);
        assert_eq!(ran.byte(changed), 5);
    }
}

#[test]
fn a_buffer_that_is_changed_in_place_costs_the_others_nothing() {
    let ran = run(CHECKED, &[read(0, GLOBAL), read(0, INPUT), write(0, GLOBAL), read(1, INPUT)]);
    assert_eq!((ran.skipped, ran.attempts, ran.was_screened), (1, 2, true));
}
