//! Counts memory traffic as a GPU has it: by the requests of whole warps.
//!
//! Lanes run one after another here. So each notes the basic blocks that it enters and the accesses that it
//! makes, and the warp is replayed in lockstep: the lanes that are earliest in the code go first, together.
//! In unoptimised code that makes them meet again after a branch or a loop, as they do on a GPU.

use super::{Checker, Hit, Log, Space};
use crate::executor::{Grid, Step, WARP};
use grader_protocol::{Action, Buffer, Count, Event, Gap, Operation, Traffic};
use std::collections::BTreeMap;

const SECTOR: usize = 32;
const WORD: usize = 4;
const BANKS: usize = 32;
/// The widest value that one instruction moves.
const WIDEST: usize = 16;
/// How many marks one warp may leave between two barriers.
const MOST_MARKS: usize = 1 << 22;

/// The calls that led somewhere, outermost first, so that places compare in the order of the code.
type Place = [u32; 6];

#[derive(Clone, Copy)]
struct Mark {
    place: Place,
    /// Nothing for the start of a basic block.
    operation: Option<Operation>,
    size: u32,
    address: usize,
}

#[derive(Default)]
pub struct Counter {
    warp: usize,
    lanes: [Vec<Mark>; WARP],
    marks: usize,
    overflowed: bool,
    counts: BTreeMap<(Place, Operation), Traffic>,
}

fn place(grid: &Grid, frame: usize) -> Place {
    let (mut place, mut depth) = (Place::default(), 0);
    for site in grid.module.calls(frame).take(place.len()) {
        (place[depth], depth) = (site as u32, depth + 1);
    }
    place[..depth].reverse();
    place
}

/// The sectors that these values lie in.
fn sectors(addresses: impl Iterator<Item = usize>) -> usize {
    let mut sectors: Vec<_> = addresses.map(|address| address / SECTOR).collect();
    sectors.sort_unstable();
    sectors.dedup();
    sectors.len()
}

/// Shared memory serves 128 bytes a turn, so wide values go by half or quarter warps. Lanes may share a word.
fn conflicts(lanes: &[(usize, usize)], width: usize) -> usize {
    let together = WARP * WORD / width.max(WORD);
    let turns = |part: &[(usize, usize)]| {
        let mut words: Vec<_> = part.iter().map(|(_, address)| address / WORD).collect();
        words.sort_unstable();
        words.dedup();
        let mut wanted = [0; BANKS];
        words.iter().for_each(|word| wanted[word % BANKS] += 1);
        wanted.into_iter().max().unwrap_or(1)
    };
    lanes.chunk_by(|a, b| a.0 / together == b.0 / together).map(|part| turns(part) - 1).sum()
}

/// What it costs when these lanes make one access. A struct goes in pieces, each as wide as its size and place allow.
fn cost(operation: Operation, group: &[(usize, Mark)]) -> Traffic {
    let bits = group.iter().fold(WIDEST, |bits, (_, mark)| bits | mark.address | mark.size as usize);
    let (width, mut traffic) = (1 << bits.trailing_zeros(), Traffic::default());
    for offset in (0..group.iter().map(|(_, mark)| mark.size as usize).max().unwrap_or(0)).step_by(width) {
        let reaching = group.iter().filter(|(_, mark)| offset < mark.size as usize);
        let lanes: Vec<_> = reaching.map(|(lane, mark)| (*lane, mark.address + offset)).collect();
        let banked = matches!(operation, Operation::SharedLoad | Operation::SharedStore);
        traffic += Traffic {
            accesses: lanes.len() as u64,
            requests: 1,
            word_requests: width.div_ceil(WORD) as u64,
            sectors: if operation.is_shared() { 0 } else { sectors(lanes.iter().map(|lane| lane.1)) as u64 },
            conflicts: if banked { conflicts(&lanes, width) as u64 } else { 0 },
        };
    }
    traffic
}

impl Counter {
    fn note(&mut self, thread: usize, mark: Mark) {
        self.overflowed |= self.marks == MOST_MARKS;
        if thread / WARP != self.warp || self.marks == MOST_MARKS {
            self.replay();
            self.warp = thread / WARP;
        }
        self.lanes[thread % WARP].push(mark);
        self.marks += 1;
    }

    fn replay(&mut self) {
        let (mut next, mut group) = ([0; WARP], Vec::new());
        let head = |lane: usize, next: &[usize; WARP]| self.lanes[lane].get(next[lane]).copied();
        let key = |mark: Mark| (mark.place, mark.operation);
        while let Some(earliest) = (0..WARP).filter_map(|lane| head(lane, &next)).map(key).min() {
            group.clear();
            group.extend(
                (0..WARP).filter_map(|lane| Some((lane, head(lane, &next).filter(|&mark| key(mark) == earliest)?))),
            );
            group.iter().for_each(|&(lane, _)| next[lane] += 1);
            if let (place, Some(operation)) = earliest {
                *self.counts.entry((place, operation)).or_default() += cost(operation, &group);
            }
        }
        self.lanes.iter_mut().for_each(Vec::clear);
        self.marks = 0;
    }

    pub fn finish(mut self) {
        self.replay();
        if self.overflowed {
            Event::Limited(Gap::WarpTooLong).emit();
        }
        let count = |((place, operation), traffic): ((Place, Operation), Traffic)| {
            let trace = place.into_iter().rev().filter(|&site| site != 0).map(u64::from).collect();
            Count { trace, operation, traffic }
        };
        Event::Counted(self.counts.into_iter().map(count).collect()).emit();
    }
}

impl Checker for Counter {
    fn access(&mut self, &Hit { access, region, .. }: &Hit, log: &mut Log) {
        let operation = match (region.space, &region.buffer, access.mode.action()) {
            (Space::Shared, _, Action::Read) => Operation::SharedLoad,
            (Space::Shared, _, Action::Write) => Operation::SharedStore,
            (Space::Shared, _, Action::Atomic) => Operation::SharedAtomic,
            // These may be `__constant__`, which has a cache of its own.
            (_, Buffer::Variable { .. }, Action::Read) => return,
            (.., Action::Read) => Operation::GlobalLoad,
            (.., Action::Write) => Operation::GlobalStore,
            (.., Action::Atomic) => Operation::GlobalAtomic,
        };
        let (place, size) = (place(log.grid, access.frame), access.size as u32);
        self.note(access.who.thread, Mark { place, operation: Some(operation), size, address: access.address });
    }

    fn step(&mut self, step: &Step, log: &mut Log) {
        match *step {
            Step::Enters(at) => self
                .note(at.who.thread, Mark { place: place(log.grid, at.frame), operation: None, size: 0, address: 0 }),
            Step::BlockStarts(_) | Step::Barrier(_) => self.replay(),
            _ => {}
        }
    }
}
