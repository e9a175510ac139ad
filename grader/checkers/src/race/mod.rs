//! Data races: two threads touch the same bytes, one of them changes them, and nothing orders the two.
//!
//! This is a happens-before detector with shadow memory, in the manner of ThreadSanitizer. Each cell of the shadow
//! memory holds the last write and two reads or atomics, each with its thread and its time. A new access is compared
//! with those three, and `happens_before` says which of them are ordered before it.
//!
//! Three kinds of unordered access are excused:
//!
//! - a write that repeats the value of an unordered write, such as a flag that many threads set;
//! - a plain read that primes a conditional atomic on the same address, which earns a remark unless it is `atomicCAS`;
//! - volatile and atomic accesses to a flag, once the kernel has used a fence.
//!
//! Only one schedule is run, so a race on a path that this schedule does not take is missed. A cell holds only two
//! reads, so a write that is ordered after both can hide a race with a third.
//!
//! The shadow memory has a budget. What it does not reach is postponed, and the launch runs again for that part.

mod happens_before;
mod shadow;

use crate::{
    CallStack, Entry, Grid, Map, Memory, Mode, Options, Region, Space, Step, ThreadId, log::Log, map::Hit,
    pages::pieces,
};
use grader_protocol::{Action, Actor, Fault, Problem, Remark};
use happens_before::HappensBefore;
use shadow::{Cell, FIRST, Instruction, Record, SECOND, STRETCH, Shadow, WRITE};
use std::{collections::BTreeMap, ops::Range};

/// A cell need not be wider than the widest value that one instruction moves. Without shortcuts, each byte has one.
const WIDEST_CELL: usize = 16;

/// The earlier and the later instruction of a race.
type Pair = (Instruction, Instruction);

/// An earlier access that conflicts with the running one.
struct Conflict {
    earlier: Record,
    /// The offsets of the bytes whose value decides, if the conflict is excused when they do not change.
    unless_unchanged: Option<Range<usize>>,
}

/// A write that is a race only if it changes the value, which shows once the store has happened.
struct PendingWrite {
    region: usize,
    offsets: Range<usize>,
    before: Vec<u8>,
    pair: Pair,
    entry: Entry,
}

/// A read that may turn out to prime a conditional atomic.
#[derive(Clone, Copy, Default)]
struct RecentRead {
    offset: usize,
    instruction: Instruction,
    turn: u32,
}

/// What is remembered of one region.
struct History {
    shadow: Shadow,
    /// The last two reads. They are kept by region, so that it makes no difference which other reads are skipped.
    recent_reads: [RecentRead; 2],
}

pub struct Races {
    order: HappensBefore,
    histories: Vec<History>,
    /// The indices of the shared regions.
    shared: Vec<usize>,
    budget: usize,
    has_fast_path: bool,
    /// Changes whenever the running thread pauses or synchronises.
    turn: u32,
    pending: Vec<PendingWrite>,
    /// The first race of each pair, with how many were found before it.
    found: BTreeMap<Pair, (usize, Entry)>,
    /// Each with the mode of the atomic that it primes.
    priming_reads: BTreeMap<Instruction, Mode>,
    on_found: fn(&Fault),
}

impl Races {
    pub fn new(grid: &Grid, map: &Map, &Options { shortcuts, on_found, shadow_bytes, .. }: &Options) -> Self {
        let regions = map.regions();
        let widest_cell = if shortcuts { WIDEST_CELL } else { 1 };
        let history = |region: &Region| History {
            shadow: Shadow::new(region.len, widest_cell, region.space == Space::Shared),
            recent_reads: Default::default(),
        };
        Self {
            order: HappensBefore::new(grid.threads_per_block()),
            histories: regions.iter().map(history).collect(),
            shared: (0..regions.len()).filter(|&index| regions[index].space == Space::Shared).collect(),
            budget: shadow_bytes,
            has_fast_path: shortcuts,
            turn: 1,
            pending: Vec::new(),
            found: BTreeMap::new(),
            priming_reads: BTreeMap::new(),
            on_found,
        }
    }

    /// For a write that meets an unordered one, returns the thread that made that.
    #[inline]
    pub fn check(&mut self, hit: &Hit<impl CallStack>, memory: &impl Memory, log: &Log) -> Option<ThreadId> {
        let &Hit { access, index, offset, .. } = hit;
        let (thread, mode, action) = (access.by.id.thread, access.mode, hit.action());
        // At a read the last write may not be stored yet: a struct copy announces its write, then its read.
        if action != Action::Read {
            self.resolve_pending(memory);
        }
        let instruction = Instruction::new(access.by.stack.origin(), mode);
        let current = Record { thread: self.order.number(thread), time: self.order.now, instruction };
        let recent_reads = &mut self.histories[index].recent_reads;
        if action == Action::Read {
            *recent_reads = [RecentRead { offset, instruction, turn: self.turn }, recent_reads[0]];
        } else if matches!(mode, Mode::ConditionalAtomic | Mode::CompareAndSwap) {
            let priming = recent_reads.iter().filter(|read| read.turn == self.turn && read.offset == offset);
            self.priming_reads.extend(priming.map(|read| (read.instruction, mode)));
        }
        if !mode.is_plain() {
            self.order.synchronize(thread, access.address, action);
        }
        let mut earlier_writer = None;
        for (stretch, offsets) in pieces(hit.offsets(), STRETCH) {
            earlier_writer = self.check_stretch(hit, current, stretch, offsets, memory, log).or(earlier_writer);
        }
        earlier_writer
    }

    #[inline]
    fn check_stretch(
        &mut self,
        hit: &Hit<impl CallStack>,
        current: Record,
        stretch: usize,
        offsets: Range<usize>,
        memory: &impl Memory,
        log: &Log,
    ) -> Option<ThreadId> {
        let (region, thread, mode, action) = (hit.region, hit.access.by.id.thread, hit.access.mode, hit.action());
        let (offset, size) = (stretch * STRETCH + offsets.start, offsets.len());
        let cells = self.histories[hit.index].shadow.cells(stretch, offsets, &mut self.budget)?;
        let order = &self.order;
        let is_unordered = |cell: &Cell, slot| {
            let earlier = shadow::load(cell, slot);
            earlier.time != 0 && !order.precedes(earlier.thread, earlier.time, thread)
        };
        // By far the commonest case is a plain read of what others have at most read.
        if let (Mode::Read, [cell]) = (mode, &mut *cells)
            && self.has_fast_path
            && !is_unordered(cell, WRITE)
            && shadow::has_only_plain_reads(cell)
        {
            shadow::store(cell, if is_unordered(cell, FIRST) { SECOND } else { FIRST }, current);
            return None;
        }
        let (parts, mut conflicts, mut earlier_writer) = (cells.len(), Vec::new(), None);
        for (part, cell) in cells.iter_mut().enumerate() {
            let unordered = [is_unordered(cell, WRITE), is_unordered(cell, FIRST), is_unordered(cell, SECOND)];
            for slot in (0..unordered.len()).filter(|&slot| unordered[slot]) {
                let earlier = shadow::load(cell, slot);
                // Without a fence, or in shared memory within a warp, `volatile` only assumes lockstep.
                let may_signal = || {
                    order.launch_has_fenced
                        && (region.space == Space::Global || !order.same_warp(earlier.thread, thread))
                };
                let was_repeated = slot != WRITE && earlier.instruction.mode().action() == Action::Write;
                if was_repeated && action == Action::Read {
                    continue;
                }
                if modes_conflict(earlier.instruction.mode(), mode, may_signal) {
                    // Repeating an unordered write changes nothing, for its writer or for any reader since.
                    let may_repeat = action == Action::Write && (unordered[WRITE] || was_repeated);
                    let width = size / parts;
                    let start = offset + part * width;
                    conflicts.push(Conflict { earlier, unless_unchanged: may_repeat.then_some(start..start + width) });
                }
            }
            if action == Action::Write && unordered[WRITE] {
                earlier_writer = Some(order.id(shadow::load(cell, WRITE).thread));
                shadow::store(cell, SECOND, shadow::load(cell, WRITE));
            }
            shadow::store(cell, slot_for(action, cell, unordered[FIRST]), current);
        }
        for conflict in conflicts {
            self.report(hit, current.instruction, conflict, memory, log);
        }
        earlier_writer
    }

    pub fn step<S>(&mut self, step: &Step<S>, memory: &impl Memory, map: &Map) {
        self.end_turn(memory);
        self.order.step(step);
        if let Step::BlockStarts(_) = step {
            self.shared.iter().for_each(|&index| self.histories[index].shadow.clear());
        } else if let Step::Reuses(addresses) = step
            && let Some((index, region)) = map.find(addresses.start, addresses.len())
        {
            for (stretch, offsets) in pieces(addresses.start - region.start..addresses.end - region.start, STRETCH) {
                let cells = self.histories[index].shadow.cells(stretch, offsets, &mut self.budget);
                cells.into_iter().for_each(|cells| cells.fill(Cell::default()));
            }
        }
    }

    #[inline]
    pub fn end_turn(&mut self, memory: &impl Memory) {
        self.resolve_pending(memory);
        self.turn = self.turn.wrapping_add(1);
    }

    /// Whether some bytes have gone unchecked for want of shadow memory.
    pub fn has_postponed(&self) -> bool {
        self.histories.iter().any(|history| history.shadow.has_postponed)
    }

    /// For another attempt, which checks the postponed bytes. What has been found stays.
    pub fn start_again(&mut self, grid: &Grid, options: &Options) {
        (self.order, self.budget) = (HappensBefore::new(grid.threads_per_block()), options.shadow_bytes);
        self.histories.iter_mut().for_each(|history| history.shadow.start_again());
    }

    /// Adds the races to the log, in the order in which they were found.
    pub fn finish(self, log: &mut Log) {
        let primed = |read, other: Instruction| {
            self.priming_reads.get(&read).copied().filter(|_| other.mode().action() == Action::Atomic)
        };
        let mut races: Vec<_> = self.found.into_iter().collect();
        races.sort_by_key(|&(_, (rank, _))| rank);
        for ((earlier, later), (_, mut entry)) in races {
            match (primed(earlier, later), primed(later, earlier)) {
                (None, None) => log.entries.push(entry),
                (_, Some(Mode::ConditionalAtomic)) => {
                    entry.fault.problem = Problem::Remark(Remark::ReadBesideAtomic);
                    log.entries.push(entry);
                }
                _ => {}
            }
        }
    }

    #[cold]
    fn report(
        &mut self,
        hit: &Hit<impl CallStack>,
        instruction: Instruction,
        Conflict { earlier, unless_unchanged }: Conflict,
        memory: &impl Memory,
        log: &Log,
    ) {
        let pair = (earlier.instruction, instruction);
        let is_across_blocks = self.order.id(earlier.thread).block != hit.access.by.id.block;
        if let Some((_, Entry { fault: Fault { problem: Problem::Race { spans_blocks, .. }, .. }, .. })) =
            self.found.get_mut(&pair)
        {
            *spans_blocks |= is_across_blocks;
            return;
        }
        if log.has_control_fault {
            return;
        }
        let thread = log.grid.thread(self.order.id(earlier.thread));
        let problem = Problem::Race {
            touch: hit.touch(),
            earlier: Actor { thread: Some(thread), trace: vec![earlier.instruction.site()] },
            earlier_action: earlier.instruction.mode().action(),
            spans_blocks: is_across_blocks,
        };
        let entry = log.entry(hit.access.by, problem);
        match unless_unchanged {
            Some(offsets) => {
                let before = memory.bytes(hit.index, offsets.clone()).to_vec();
                self.pending.push(PendingWrite { region: hit.index, offsets, before, pair, entry });
            }
            None => self.keep(pair, entry),
        }
    }

    fn keep(&mut self, pair: Pair, entry: Entry) {
        let rank = self.found.len();
        let actions = [pair.0, pair.1].map(|instruction| instruction.mode().action());
        let may_be_excused = actions.contains(&Action::Read) && actions.contains(&Action::Atomic);
        if !may_be_excused && !self.found.contains_key(&pair) {
            (self.on_found)(&entry.fault);
        }
        self.found.entry(pair).or_insert((rank, entry));
    }

    /// Must be called only when the running thread's last write has been stored.
    #[inline]
    fn resolve_pending(&mut self, memory: &impl Memory) {
        if !self.pending.is_empty() {
            self.keep_changing_writes(memory);
        }
    }

    #[cold]
    fn keep_changing_writes(&mut self, memory: &impl Memory) {
        while let Some(PendingWrite { region, offsets, before, pair, entry }) = self.pending.pop() {
            if *memory.bytes(region, offsets) != before {
                self.keep(pair, entry);
            }
        }
    }
}

/// Whether two unordered accesses by different threads conflict.
#[inline]
fn modes_conflict(earlier: Mode, later: Mode, may_signal: impl FnOnce() -> bool) -> bool {
    match (earlier.action(), later.action()) {
        (Action::Read, Action::Read) | (Action::Atomic, Action::Atomic) => false,
        _ => earlier.is_plain() || later.is_plain() || !may_signal(),
    }
}

/// Chooses a slot so that the oldest unordered access stays, as a later thread is likeliest to race with that.
#[inline]
fn slot_for(action: Action, cell: &Cell, first_is_unordered: bool) -> usize {
    let first_is_atomic = || shadow::load(cell, FIRST).instruction.mode().action() == Action::Atomic;
    match action {
        Action::Write => WRITE,
        Action::Read | Action::Atomic if first_is_unordered => SECOND,
        // A thread's read must not displace its own atomic, which later plain accesses race with.
        Action::Read if first_is_atomic() => SECOND,
        Action::Read | Action::Atomic => FIRST,
    }
}
