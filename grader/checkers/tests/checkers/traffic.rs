//! Requests, sectors and bank conflicts.

use crate::executor::*;
use grader_checkers::{Options, WARP};
use grader_protocol::{Count, Operation, Traffic};

fn counts(events: &[Event]) -> Vec<Count> {
    let counting = Setup { options: Options { counts_traffic: true, ..CHECKED.options }, ..CHECKED };
    run(counting, events).outcome.counts.unwrap()
}

/// The traffic of one line on which each lane of a warp makes one access.
#[track_caller]
fn traffic(access: impl Fn(usize) -> Event) -> Traffic {
    let events: Vec<_> = (0..WARP).map(|lane| access(lane).line(7)).collect();
    let counts = counts(&events);
    assert_eq!(counts.len(), 1);
    counts[0].traffic
}

#[test]
fn a_request_touches_as_many_sectors_as_its_lanes_spread_over() {
    let coalesced = Traffic { accesses: 32, requests: 1, word_requests: 1, sectors: 4, conflicts: 0 };
    assert_eq!(traffic(|lane| read(lane, GLOBAL + 4 * lane)), coalesced);
    assert_eq!(traffic(|lane| read(lane, GLOBAL + 4 + 4 * lane)).sectors, 5);
    assert_eq!(traffic(|lane| read(lane, GLOBAL + 32 * lane)).sectors, 32);
    assert_eq!(traffic(|lane| read(lane, GLOBAL)).sectors, 1);
}

#[test]
fn lanes_conflict_only_on_different_words_of_one_bank() {
    assert_eq!(traffic(|lane| write(lane, SHARED + 8 * lane)).conflicts, 1);
    assert_eq!(traffic(|lane| write(lane, SHARED + 32 * lane)).conflicts, 7);
    assert_eq!(traffic(|lane| write(lane, SHARED + 28 * lane)).conflicts, 0);
    assert_eq!(traffic(|lane| read(lane, SHARED)).conflicts, 0);
    assert_eq!(traffic(|lane| write(lane, SHARED + 16 * lane).size(16)).conflicts, 0);
}

#[test]
fn a_struct_moves_in_pieces_as_wide_as_its_alignment() {
    let of_bytes = traffic(|lane| read(lane, GLOBAL + 3 * lane).size(3));
    assert_eq!((of_bytes.requests, of_bytes.accesses), (3, 96));
    let vector = traffic(|lane| read(lane, GLOBAL + 16 * lane).size(16));
    assert_eq!((vector.requests, vector.word_requests), (1, 4));
}

#[test]
fn lanes_meet_again_after_a_loop_of_unequal_length() {
    let mut events = Vec::new();
    for lane in 0..WARP {
        for _ in 0..lane % 3 {
            events.extend([event(Kind::BasicBlock, lane, 0).line(2), read(lane, GLOBAL + 4 * lane).line(3)]);
        }
        events.extend([event(Kind::BasicBlock, lane, 0).line(4), write(lane, OTHER + 4 * lane).line(5)]);
    }
    let counts = counts(&events);
    let found: Vec<_> = counts.iter().map(|count| (count.trace[0], count.operation, count.traffic.requests)).collect();
    assert_eq!(found, [(3, Operation::GlobalLoad, 2), (5, Operation::GlobalStore, 1)]);
}

#[test]
fn no_request_spans_two_warps_a_barrier_or_two_blocks() {
    let load = |thread| read(thread, GLOBAL).line(7);
    let requests = |events: &[Event]| counts(events)[0].traffic.requests;
    assert_eq!(requests(&[load(0), load(31)]), 1);
    assert_eq!(requests(&[load(0), load(32)]), 2);
    assert_eq!(requests(&[load(0), barrier(), load(1)]), 2);
    assert_eq!(requests(&[load(0), block(1), load(1)]), 2);
}

#[test]
fn reads_of_variables_and_arguments_are_not_traffic() {
    assert!(counts(&[read(0, VARIABLE), read(0, ARGUMENTS)]).is_empty());
    assert_eq!(counts(&[atomic(0, VARIABLE)])[0].operation, Operation::GlobalAtomic);
}
