//! The order between streams, held against a plain model in which every piece of work lists all that it follows.

use crate::differential::Random;
use grader_checkers::{Clock, DEFAULT_STREAM, Footprint, Pending, Timeline};
use grader_protocol::{Action, Work};
use std::{collections::BTreeSet, ops::Range};

const BLOCKING: [usize; 2] = [16, 17];
const NON_BLOCKING: usize = 18;
const STREAMS: [usize; 4] = [DEFAULT_STREAM, BLOCKING[0], BLOCKING[1], NON_BLOCKING];

fn timeline() -> Timeline {
    let mut timeline = Timeline::new();
    STREAMS[1..].iter().for_each(|&stream| timeline.create_stream(stream, stream == NON_BLOCKING));
    timeline
}

fn footprint(action: Action, range: Range<usize>) -> Footprint {
    let mut footprint = Footprint::default();
    match action {
        Action::Read => footprint.reads.push(range),
        Action::Write => footprint.writes.push(range),
        Action::Atomic => footprint.atomics.push(range),
    }
    footprint
}

/// Adds work, and returns whether it races.
fn races(timeline: &mut Timeline, stream: usize, footprint: Footprint, changes: bool) -> bool {
    let moment = timeline.enqueue(stream);
    let races = timeline.conflict(moment, &footprint, |_| changes).is_some();
    timeline.add(Pending { moment, work: Work::Launch, trace: Vec::new(), footprint });
    races
}

#[test]
fn unordered_work_races_only_if_it_changes_a_shared_byte() {
    use Action::*;
    for (first, second, start, changes, expected) in [
        (Write, Read, 3, true, true),
        (Write, Read, 4, true, false),
        (Read, Read, 0, true, false),
        (Atomic, Atomic, 0, true, false),
        (Atomic, Read, 0, true, true),
        (Write, Write, 0, true, true),
        (Write, Write, 0, false, false),
    ] {
        let mut timeline = timeline();
        races(&mut timeline, BLOCKING[0], footprint(first, 0..4), true);
        let found = races(&mut timeline, BLOCKING[1], footprint(second, start..start + 4), changes);
        assert_eq!(found, expected, "{first:?}, then {second:?} at {start}");
    }
}

#[test]
fn the_host_may_use_the_bytes_between_those_of_pending_work() {
    let mut timeline = timeline();
    races(
        &mut timeline,
        DEFAULT_STREAM,
        Footprint { reads: vec![20..30, 90..95], writes: vec![0..10, 50..60], atomics: Vec::new() },
        true,
    );
    assert_eq!(timeline.safe_for_host(Action::Read, 40, 0..100), 10..50);
    assert_eq!(timeline.safe_for_host(Action::Write, 40, 0..100), 30..50);
}

/// Pieces of work are known by their indices.
#[derive(Default)]
struct Model {
    work: Vec<(Action, usize)>,
    /// What each stream's next work follows anyway, and what the host has waited for.
    streams: [BTreeSet<usize>; 4],
    host: BTreeSet<usize>,
}

impl Model {
    fn enqueue(&mut self, stream: usize) {
        let followed: &[usize] = [&[1, 2][..], &[0], &[0], &[]][stream];
        followed.iter().for_each(|&other| self.streams[stream].extend(self.streams[other].clone()));
    }

    fn races(&self, action: Action, byte: usize, followed: &BTreeSet<usize>) -> bool {
        let clashes = |&(other, at): &(Action, usize)| at == byte && (action, other) != (Action::Read, Action::Read);
        (0..self.work.len()).any(|it| !self.host.contains(&it) && !followed.contains(&it) && clashes(&self.work[it]))
    }
}

#[test]
fn random_calls_race_exactly_where_the_plain_model_says() {
    let mut seen = [0; 2];
    for seed in 0..2000 {
        let (mut random, mut timeline, mut model) = (Random(seed), timeline(), Model::default());
        let mut events: [(Clock, BTreeSet<usize>); 2] = Default::default();
        for _ in 0..24 {
            let (stream, event, byte) = (random.below(4), random.below(2), random.below(3));
            let (handle, action) = (STREAMS[stream], random.pick(&[Action::Read, Action::Write]));
            match random.below(12) {
                0..5 => {
                    model.enqueue(stream);
                    let expected = model.races(action, byte, &model.streams[stream]);
                    assert_eq!(
                        races(&mut timeline, handle, footprint(action, byte..byte + 1), true),
                        expected,
                        "seed {seed}"
                    );
                    model.streams[stream].insert(model.work.len());
                    model.work.push((action, byte));
                    seen[usize::from(expected)] += 1;
                }
                5 | 6 => {
                    model.enqueue(stream);
                    timeline.enqueue(handle);
                    events[event] = (timeline.end_of(handle), model.streams[stream].clone());
                }
                7 | 8 => {
                    model.enqueue(stream);
                    model.streams[stream].extend(&events[event].1);
                    timeline.stream_waits_for(handle, &events[event].0);
                }
                9 => {
                    model.host.extend(&events[event].1);
                    timeline.host_waits_for(&events[event].0);
                }
                10 => {
                    let awaited = if handle == DEFAULT_STREAM { 0..3 } else { stream..stream + 1 };
                    model.host.extend(model.streams[awaited].iter().flatten());
                    timeline.host_waits_for(&timeline.end_of(handle));
                }
                _ => {
                    let expected = model.races(action, byte, &BTreeSet::new());
                    assert_eq!(timeline.host_conflict(action, byte..byte + 1).is_some(), expected, "seed {seed}");
                }
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 2000), "{seen:?}");
}
