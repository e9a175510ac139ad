//! The read-only assumption, and its rollback.

use crate::executor::*;

#[test]
fn a_buffer_that_is_only_read_is_checked_once() {
    let ran = run(CHECKED, &[read(0, INPUT), write(0, GLOBAL), read(1, INPUT + 4), read(2, INPUT)]);
    assert_eq!((ran.skipped, ran.was_rolled_back), (2, false));
}

#[test]
fn nothing_is_assumed_of_a_buffer_that_is_unwritten_large_shared_or_pinned() {
    for buffer in [FRESH, LARGE, SHARED, PINNED] {
        let ran = run(CHECKED, &[read(0, buffer), read(0, buffer), write(0, buffer)]);
        assert_eq!((ran.skipped, ran.was_rolled_back), (0, false));
    }
}

#[test]
fn a_late_write_rolls_the_launch_back_and_its_race_is_found() {
    let ran = run(CHECKED, &[read(0, OTHER), atomic(0, GLOBAL).value(5), atomic(0, FRESH), write(1, OTHER)]);
    assert!(ran.was_rolled_back);
    assert_eq!(ran.findings(), ["Uninitialized at 3", "Race at 4 with 1"]);
    assert_eq!(ran.byte(GLOBAL), 5);
}

#[test]
fn a_write_that_cannot_be_undone_ends_the_speculation() {
    for buffer in [LARGE, PINNED] {
        let after_assuming = run(CHECKED, &[read(0, OTHER), atomic(0, buffer).value(5), write(1, OTHER)]);
        assert_eq!((after_assuming.was_rolled_back, after_assuming.byte(buffer)), (true, 5));
        let before_assuming = run(CHECKED, &[atomic(0, buffer).value(5), read(0, OTHER), write(1, OTHER)]);
        assert_eq!((before_assuming.was_rolled_back, before_assuming.byte(buffer)), (false, 5));
        assert_eq!(before_assuming.findings(), ["Race at 3 with 2"]);
    }
}
