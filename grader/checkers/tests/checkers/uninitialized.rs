//! Uninitialised reads.

use crate::executor::*;
use grader_protocol::Problem;

#[test]
fn unwritten_bytes_may_be_written_but_not_read() {
    for buffer in [FRESH, SHARED] {
        assert_eq!(findings(&[read(0, buffer)]), ["Uninitialized at 1"]);
        assert_eq!(findings(&[atomic(0, buffer), read(0, buffer)]), ["Uninitialized at 1"]);
        assert_eq!(findings(&[write(0, buffer), read(0, buffer + 4)]), ["Uninitialized at 2"]);
        assert_silent(&[write(0, buffer), read(0, buffer), read(0, buffer + 3).size(1), atomic(0, buffer)]);
    }
}

#[test]
fn a_partly_written_word_is_told_from_an_unwritten_one() {
    assert!(matches!(problem(&[write(0, FRESH).size(3), read(0, FRESH)]), Problem::Uninitialized { partly: true, .. }));
    let last_byte = problem(&[write(0, FRESH).size(3), read(0, FRESH + 3).size(1)]);
    assert!(matches!(last_byte, Problem::Uninitialized { partly: false, .. }));
    assert_silent(&[write(0, FRESH), read(0, FRESH).size(12)]);
}

#[test]
fn each_block_starts_with_its_shared_memory_unwritten() {
    assert_eq!(findings(&[write(0, SHARED), block(1), read(0, SHARED)]), ["Uninitialized at 3"]);
}

#[test]
fn memory_without_flags_counts_as_written() {
    assert_silent(&[read(0, PINNED), read(0, VARIABLE), read(0, ARGUMENTS)]);
}

#[test]
fn a_finding_says_whether_an_earlier_launch_left_the_bytes_unwritten() {
    assert!(matches!(problem(&[read(0, FRESH)]), Problem::Uninitialized { inherited: true, .. }));
    assert!(matches!(problem(&[read(0, SHARED)]), Problem::Uninitialized { inherited: false, .. }));
}

#[test]
fn a_line_is_reported_once() {
    assert_eq!(findings(&[read(0, FRESH).line(7), read(1, FRESH + 4).line(7)]), ["Uninitialized at 7"]);
}
