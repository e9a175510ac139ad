//! Data races. Threads 0 to 31 are one warp, and 32 to 63 another.

use crate::executor::*;
use grader_checkers::Mode::{CompareAndSwap, ConditionalAtomic, VolatileRead, VolatileWrite};
use grader_protocol::{Action, Problem};

#[test]
fn unordered_accesses_race_if_one_changes_the_bytes() {
    for (earlier, later) in [
        (write as fn(usize, usize) -> Event, write as fn(usize, usize) -> Event),
        (write, read),
        (read, write),
        (atomic, read),
        (read, atomic),
        (atomic, write),
        (write, atomic),
    ] {
        assert_eq!(findings(&[earlier(0, GLOBAL), later(1, GLOBAL)]), ["Race at 2 with 1"]);
        assert_silent(&[earlier(0, GLOBAL), later(0, GLOBAL)]);
        assert_silent(&[earlier(0, GLOBAL), later(1, GLOBAL + 4)]);
        assert_silent(&[earlier(0, GLOBAL), barrier(), later(40, GLOBAL)]);
    }
    assert_silent(&[read(0, GLOBAL), read(1, GLOBAL), atomic(0, OTHER), atomic(1, OTHER)]);
}

#[test]
fn a_race_names_both_threads() {
    let faults = run(CHECKED, &[block(1), write(5, GLOBAL + 8), block(2), read(7, GLOBAL + 8)]).outcome.faults;
    let Problem::Race { touch, earlier, earlier_action, .. } = &faults[0].fault.problem else { panic!("{faults:?}") };
    let (first, second) = (earlier.thread.unwrap(), faults[0].fault.by.thread.unwrap());
    assert_eq!([first.block[0], first.thread[0], second.block[0], second.thread[0]], [1, 5, 2, 7]);
    assert_eq!((*earlier_action, touch.action, touch.offset), (Action::Write, Action::Read, 8));
}

#[test]
fn a_pair_of_lines_is_reported_once() {
    let events: Vec<_> = (0..THREADS).map(|thread| write(thread, GLOBAL).line(7)).collect();
    assert_eq!(findings(&events), ["Race at 7 with 7"]);
}

#[test]
fn only_bytes_that_overlap_race() {
    assert_silent(&[write(0, GLOBAL).size(3), write(1, GLOBAL + 3).size(3), write(2, GLOBAL + 6).size(1)]);
    assert_eq!(findings(&[write(0, GLOBAL + 16).size(16), read(1, GLOBAL + 31).size(1)]), ["Race at 2 with 1"]);
    assert_silent(&[write(0, GLOBAL + 16).size(16), read(1, GLOBAL + 32).size(1), read(1, GLOBAL + 15).size(1)]);
}

#[test]
fn a_barrier_does_not_order_blocks() {
    assert_eq!(findings(&[write(0, GLOBAL), barrier(), block(1), barrier(), read(0, GLOBAL)]), ["Race at 5 with 1"]);
}

#[test]
fn each_block_has_its_own_shared_memory() {
    assert_eq!(findings(&[write(0, SHARED), write(1, SHARED)]), ["Race at 2 with 1"]);
    assert_silent(&[write(0, SHARED), block(1), write(1, SHARED)]);
}

#[test]
fn a_meeting_orders_its_own_lanes_and_those_that_they_have_met() {
    let after = |meetings: &[Event]| findings(&[&[write(0, SHARED)], meetings, &[read(2, SHARED).line(9)]].concat());
    assert_eq!(after(&[meet(0, 0b101)]), [""; 0]);
    assert_eq!(after(&[meet(0, 0b011), meet(0, 0b110)]), [""; 0]);
    assert_eq!(after(&[meet(0, 0b110), meet(0, 0b011)]), ["Race at 9 with 1"]);
    assert_eq!(after(&[meet(1, u32::MAX)]), ["Race at 9 with 1"]);
    let across_warps = [write(0, SHARED), meet(0, u32::MAX), meet(1, u32::MAX), read(32, SHARED)];
    assert_eq!(findings(&across_warps), ["Race at 4 with 1"]);
}

#[test]
fn a_write_races_with_any_of_many_readers() {
    assert_eq!(findings(&[read(0, GLOBAL), read(1, GLOBAL), write(1, GLOBAL)]), ["Race at 3 with 1"]);
    assert_eq!(findings(&[read(0, GLOBAL), read(1, GLOBAL), write(0, GLOBAL)]), ["Race at 3 with 2"]);
}

#[test]
fn a_read_does_not_hide_an_atomic_of_the_same_thread() {
    assert_eq!(findings(&[atomic(0, GLOBAL), read(0, GLOBAL), read(1, GLOBAL)]), ["Race at 3 with 1"]);
}

#[test]
fn unordered_writes_are_excused_only_if_all_have_one_value() {
    let set = |thread, value| write(thread, GLOBAL).value(value).line(7);
    assert_silent(&[set(0, 1), set(1, 1), set(2, 1)]);
    assert_eq!(findings(&[set(0, 1), set(1, 2), set(2, 2)]), ["Race at 7 with 7"]);
    assert_eq!(findings(&[set(0, 1), set(1, 1), set(2, 2)]), ["Race at 7 with 7"]);
}

#[test]
fn the_value_of_a_struct_copy_is_compared_after_its_store() {
    let copy = |thread, value| event(Kind::CopyFrom(PINNED), thread, GLOBAL).size(3).value(value);
    assert_silent(&[copy(0, 1), copy(1, 1)]);
    assert_eq!(findings(&[copy(0, 1), copy(1, 2)]), ["Race at 2 with 1"]);
}

#[test]
fn a_read_may_prime_a_conditional_atomic_on_its_own_address() {
    let twice = |body: fn(usize) -> Vec<Event>| findings(&[body(0), body(1)].concat());
    assert_eq!(twice(|thread| vec![read(thread, GLOBAL).line(1), access(CompareAndSwap, thread, GLOBAL)]), [""; 0]);
    assert_eq!(
        twice(|thread| vec![read(thread, GLOBAL).line(1), access(ConditionalAtomic, thread, GLOBAL)]),
        ["Remark at 1"]
    );
    assert_ne!(twice(|thread| vec![read(thread, GLOBAL).line(1), atomic(thread, GLOBAL)]), [""; 0]);
    let elsewhere = [read(0, GLOBAL), access(ConditionalAtomic, 0, GLOBAL + 4), access(ConditionalAtomic, 1, GLOBAL)];
    assert_eq!(findings(&elsewhere), ["Race at 3 with 1"]);
    let by_another_thread = [read(0, GLOBAL), access(ConditionalAtomic, 1, GLOBAL)];
    assert_eq!(findings(&by_another_thread), ["Race at 2 with 1"]);
}

#[test]
fn reads_of_other_buffers_may_come_between_a_priming_read_and_its_atomic() {
    let maximum = |thread| {
        let (peek, update) = (read(thread, SHARED).line(1), access(CompareAndSwap, thread, SHARED).line(2));
        vec![peek, read(thread, INPUT), read(thread, OTHER), update]
    };
    assert_silent(&[vec![write(0, SHARED), barrier()], maximum(0), maximum(1)].concat());
}

#[test]
fn a_fenced_flag_hands_data_to_another_block() {
    let (data, flag) = (write(0, GLOBAL), atomic(0, OTHER));
    let handoff = |sender: &[Event], receiver: &[Event]| {
        findings(&[std::slice::from_ref(&data), sender, &[block(1)], receiver, &[read(3, GLOBAL).line(9)]].concat())
    };
    let fenced = [fence(0), flag.clone()];
    assert_eq!(handoff(&fenced, &[atomic(3, OTHER)]), [""; 0]);
    assert_eq!(handoff(&fenced, &[atomic(0, OTHER), barrier()]), [""; 0]);
    assert_eq!(handoff(&[fence(0), access(VolatileWrite, 0, OTHER)], &[access(VolatileRead, 3, OTHER)]), [""; 0]);
    assert_eq!(handoff(&[flag], &[atomic(3, OTHER)]), ["Race at 9 with 1"]);
    assert_eq!(handoff(&fenced, &[atomic(3, OTHER + 4)]), ["Race at 9 with 1"]);
    assert_eq!(handoff(&fenced, &[atomic(0, OTHER)]), ["Race at 9 with 1"]);
}

#[test]
fn volatile_alone_does_not_order_lanes() {
    let lockstep = [access(VolatileWrite, 0, SHARED), access(VolatileRead, 1, SHARED)];
    assert_eq!(findings(&lockstep), ["Race at 2 with 1"]);
    assert_silent(&[lockstep[0].clone(), meet(0, u32::MAX), lockstep[1].clone()]);
}

#[test]
fn a_write_that_changes_a_repeated_value_races_with_the_other_writers() {
    let resets = [write(0, SHARED).value(0).line(1), write(1, SHARED).value(0).line(1)];
    assert_eq!(findings(&[&resets[..], &[write(1, SHARED).value(1).line(2)]].concat()), ["Race at 2 with 1"]);
    assert_eq!(findings(&[&resets[..], &[atomic(1, SHARED).line(2)]].concat()), ["Race at 2 with 1"]);
    assert_silent(&[&resets[..], &[read(1, SHARED), write(1, SHARED).value(0), barrier(), write(1, SHARED)]].concat());
}
