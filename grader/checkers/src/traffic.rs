//! Memory traffic as a GPU has it: the requests of whole warps, their sectors (coalescing) and their bank conflicts.
//!
//! Lanes run one after another here. So each notes the basic blocks that it enters and the accesses that it makes, and
//! the warp is replayed in lockstep: the lanes that are earliest in the code go first, together. This is known as
//! min-PC reconvergence. In unoptimised code it makes lanes meet again after a branch or a loop, as they do on a GPU.
//!
//! The counts are those of the source as written: no cache is modelled, and no access is merged or optimised away.
//! Only the six innermost calls tell places apart. A warp that runs very long between barriers is replayed in parts,
//! which is reported as a gap.

use crate::{CallStack, Position, Space, WARP, map::Hit};
use grader_protocol::{Action, Buffer, Count, Gap, Operation, Traffic};
use std::collections::BTreeMap;

const SECTOR: usize = 32;
const WORD: usize = 4;
const BANKS: usize = 32;
/// The widest value that one instruction moves.
const WIDEST: usize = 16;
/// How many marks one warp may leave between two barriers.
const MOST_MARKS: usize = 1 << 22;

/// The calls that led somewhere, outermost first, so that places compare in the order of the code.
pub type Place = [u32; 6];

/// One access of a lane, or its entry into a basic block.
#[derive(Clone, Copy)]
struct Mark {
    place: Place,
    /// The start of a basic block has no operation.
    operation: Option<Operation>,
    size: u32,
    address: usize,
    /// The access's number in a trace.
    number: u32,
}

/// One lane's part in a request.
struct LaneAccess {
    lane: usize,
    address: usize,
}

#[derive(Default)]
pub struct Counter {
    /// The warp whose marks are in `lanes`.
    warp: usize,
    lanes: [Vec<Mark>; WARP],
    marks: usize,
    overflowed: bool,
    counts: BTreeMap<(Place, Operation), Traffic>,
    /// For a trace: the cost of each group of accesses that a warp makes together, and their numbers.
    requests: Option<Vec<(Traffic, Vec<u32>)>>,
}

impl Counter {
    pub fn listing_requests() -> Self {
        Self { requests: Some(Vec::new()), ..Self::default() }
    }

    pub fn into_requests(self) -> Vec<(Traffic, Vec<u32>)> {
        self.requests.unwrap_or_default()
    }

    pub fn access(&mut self, &Hit { access, region, .. }: &Hit<impl CallStack>, number: u32) {
        let operation = match (region.space, &region.buffer, access.mode.action()) {
            (Space::Shared, _, Action::Read) => Operation::SharedLoad,
            (Space::Shared, _, Action::Write) => Operation::SharedStore,
            (Space::Shared, _, Action::Atomic) => Operation::SharedAtomic,
            // A variable may be `__constant__`, which has a cache of its own.
            (_, Buffer::Variable { .. }, Action::Read) => return,
            (.., Action::Read) => Operation::GlobalLoad,
            (.., Action::Write) => Operation::GlobalStore,
            (.., Action::Atomic) => Operation::GlobalAtomic,
        };
        let (place, size) = (place(access.by.stack), access.size as u32);
        self.note(
            access.by.id.thread,
            Mark { place, operation: Some(operation), size, address: access.address, number },
        );
    }

    pub fn enter_basic_block(&mut self, at: Position<impl CallStack>) {
        self.note(at.id.thread, Mark { place: place(at.stack), operation: None, size: 0, address: 0, number: 0 });
    }

    #[inline]
    fn note(&mut self, thread: usize, mark: Mark) {
        self.overflowed |= self.marks == MOST_MARKS;
        if thread / WARP != self.warp || self.marks == MOST_MARKS {
            self.replay();
            self.warp = thread / WARP;
        }
        self.lanes[thread % WARP].push(mark);
        self.marks += 1;
    }

    /// Counts the marks so far, and forgets them.
    pub fn replay(&mut self) {
        let mut remaining = self.lanes.each_ref().map(Vec::as_slice);
        let mut group = Vec::new();
        let key = |mark: &Mark| (mark.place, mark.operation);
        while let Some(earliest) = remaining.iter().filter_map(|marks| marks.first()).map(key).min() {
            group.clear();
            for (lane, marks) in remaining.iter_mut().enumerate() {
                if let [mark, rest @ ..] = *marks
                    && key(mark) == earliest
                {
                    group.push((lane, *mark));
                    *marks = rest;
                }
            }
            if let (place, Some(operation)) = earliest {
                let cost = cost(operation, &group);
                match &mut self.requests {
                    Some(requests) => requests.push((cost, group.iter().map(|(_, mark)| mark.number).collect())),
                    None => *self.counts.entry((place, operation)).or_default() += cost,
                }
            }
        }
        self.lanes.iter_mut().for_each(Vec::clear);
        self.marks = 0;
    }

    pub fn finish(mut self, gaps: &mut Vec<Gap>) -> Vec<Count> {
        self.replay();
        gaps.extend(self.overflowed.then_some(Gap::WarpTooLong));
        let count = |((place, operation), traffic): ((Place, Operation), Traffic)| {
            let trace = place.into_iter().rev().filter(|&site| site != 0).map(u64::from).collect();
            Count { trace, operation, traffic }
        };
        self.counts.into_iter().map(count).collect()
    }
}

pub fn place(stack: impl CallStack) -> Place {
    let (mut place, mut depth) = (Place::default(), 0);
    for site in stack.calls().take(place.len()) {
        place[depth] = site as u32;
        depth += 1;
    }
    place[..depth].reverse();
    place
}

/// What it costs when these lanes make one access. A struct goes in pieces, each as wide as its size and place allow.
fn cost(operation: Operation, group: &[(usize, Mark)]) -> Traffic {
    let low_bits = group.iter().fold(WIDEST, |bits, (_, mark)| bits | mark.address | mark.size as usize);
    let width = 1 << low_bits.trailing_zeros();
    let largest = group.iter().map(|(_, mark)| mark.size as usize).max().unwrap_or(0);
    let is_banked = matches!(operation, Operation::SharedLoad | Operation::SharedStore);
    let mut traffic = Traffic::default();
    for offset in (0..largest).step_by(width) {
        let reaching = group.iter().filter(|(_, mark)| offset < mark.size as usize);
        let request: Vec<_> =
            reaching.map(|&(lane, mark)| LaneAccess { lane, address: mark.address + offset }).collect();
        traffic += Traffic {
            accesses: request.len() as u64,
            requests: 1,
            word_requests: width.div_ceil(WORD) as u64,
            sectors: if operation.is_shared() { 0 } else { distinct_units::<SECTOR>(&request).len() as u64 },
            conflicts: if is_banked { conflicts(&request, width) as u64 } else { 0 },
        };
    }
    traffic
}

/// The numbers of the sectors or words that a request touches.
fn distinct_units<const BYTES: usize>(request: &[LaneAccess]) -> Vec<usize> {
    let mut units: Vec<_> = request.iter().map(|access| access.address / BYTES).collect();
    units.sort_unstable();
    units.dedup();
    units
}

/// Shared memory serves 128 bytes a turn, so wide values go by half or quarter warps. Lanes may share a word.
fn conflicts(request: &[LaneAccess], width: usize) -> usize {
    let lanes_per_phase = WARP * WORD / width.max(WORD);
    let turns = |phase: &[LaneAccess]| {
        let mut words_in_bank = [0; BANKS];
        distinct_units::<WORD>(phase).iter().for_each(|word| words_in_bank[word % BANKS] += 1);
        words_in_bank.into_iter().max().unwrap_or(1)
    };
    let phases = request.chunk_by(|a, b| a.lane / lanes_per_phase == b.lane / lanes_per_phase);
    phases.map(|phase| turns(phase) - 1).sum()
}
