//! The checkers that need only an address: bounds, alignment and modified input.

use crate::executor::*;
use grader_protocol::{Action, Buffer, Problem, Touch};

#[track_caller]
fn blamed(event: Event) -> (Buffer, i64) {
    match problem(&[event]) {
        Problem::OutOfBounds(touch) => (touch.buffer, touch.offset),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_first_and_the_last_bytes_are_in_bounds() {
    assert_silent(&[read(0, GLOBAL), write(0, GLOBAL + LEN - 4), read(0, GLOBAL + LEN - 1).size(1)]);
    assert_silent(&[write(0, SHARED).size(LEN), read(0, VARIABLE + LEN - 3).size(3), read(0, ARGUMENTS)]);
}

#[test]
fn an_access_that_straddles_the_end_is_out_of_bounds() {
    let buffer = Buffer::Allocation { parameter: Some((0, 0)) };
    let touch =
        Touch { action: Action::Write, buffer, offset: LEN as i64 - 2, size: 3, buffer_size: LEN, start: GLOBAL };
    assert_eq!(problem(&[write(0, GLOBAL + LEN - 2).size(3)]), Problem::OutOfBounds(touch));
}

#[test]
fn a_miss_is_blamed_on_the_nearest_buffer() {
    assert_eq!(blamed(read(0, OTHER - 4)), (Buffer::Allocation { parameter: None }, -4));
    assert_eq!(blamed(read(0, OTHER + (1 << 33))), (Buffer::Allocation { parameter: None }, 1 << 33));
    assert_eq!(blamed(read(0, SHARED + LEN)), (Buffer::DynamicShared, LEN as i64));
    assert_eq!(blamed(read(0, FREED + 8)), (Buffer::Freed, 8));
}

#[test]
fn a_miss_far_from_all_buffers_is_blamed_on_its_pointer() {
    assert_eq!(blamed(read(0, 400)).0, Buffer::Null);
    assert_eq!(blamed(read(0, HOST_POINTER + 400)).0, Buffer::Foreign { parameter: Some(1) });
    assert_eq!(blamed(read(0, HOST_POINTER - 400)).0, Buffer::Foreign { parameter: None });
    assert_eq!(blamed(read(0, SHARED + (1 << 20))).0, Buffer::Foreign { parameter: None });
}

#[test]
fn a_bad_address_ends_the_launch_even_after_a_window_has_opened() {
    for setup in [CHECKED, UNCHECKED] {
        for (address, finding) in [(GLOBAL + LEN, "OutOfBounds at 3"), (GLOBAL + 2, "Misaligned at 3")] {
            let ran = run(setup, &[read(0, GLOBAL), read(0, GLOBAL + 4), read(0, address), write(0, INPUT)]);
            assert_eq!(ran.findings(), [finding]);
            assert!(ran.outcome.faults[0].is_fatal);
            assert_eq!(ran.skipped, 1);
        }
    }
}

#[test]
fn a_value_must_lie_at_a_multiple_of_its_alignment() {
    assert!(matches!(problem(&[read(0, GLOBAL + 8).size(16)]), Problem::Misaligned { alignment: 16, .. }));
    assert_silent(&[read(0, GLOBAL + 16).size(16), read(0, GLOBAL + 2).size(2), read(0, GLOBAL + 1).size(3)]);
}

#[test]
fn an_input_may_be_read_but_not_changed() {
    assert_silent(&[read(0, INPUT), access(grader_checkers::Mode::VolatileRead, 1, INPUT), write(0, GLOBAL)]);
    for setup in [CHECKED, UNCHECKED] {
        let events = [read(0, INPUT), write(0, INPUT).value(0), write(0, INPUT + 4), atomic(0, INPUT + 8)];
        assert_eq!(run(setup, &events).findings(), ["InputModified at 2", "InputModified at 3", "InputModified at 4"]);
    }
}

#[test]
fn a_line_that_modifies_an_input_is_reported_once() {
    assert_eq!(findings(&[write(0, INPUT).line(7), write(1, INPUT + 4).line(7)]), ["InputModified at 7"]);
}
