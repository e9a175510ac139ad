//! Races: two threads touch the same bytes, one of them changes them, and nothing orders the two.

use super::{
    Checker, Entry, Hit, Log, Map, Space,
    order::Order,
    shadow::{self, Cell, Record, Shadow},
};
use crate::executor::{Grid, Mode, Step};
use grader_protocol::{Action, Actor, Event, Gap, Problem};
use std::collections::{BTreeMap, BTreeSet};

/// The most that one launch may spend on shadow cells.
const BUDGET: usize = 3 << 30;

/// A write that is a race only if it changes the value, which shows once the store has happened.
struct Doubt {
    address: usize,
    before: Vec<u8>,
    hit: (Record, Record),
    entry: Entry,
}

pub struct Races {
    order: Order,
    shadows: Vec<Shadow>,
    shared: Vec<usize>,
    budget: usize,
    over_budget: bool,
    doubts: Vec<Doubt>,
    /// The first race between each pair of code sites, with its turn.
    found: BTreeMap<(u32, u32), (usize, Entry)>,
    /// Plain reads that only prime or spare a conditional atomic, as in the `atomicCAS` loop.
    peeks: BTreeSet<u32>,
    /// The address and site of the running thread's latest plain reads.
    last_reads: [(usize, u32); 2],
}

/// Whether two unordered accesses by different threads conflict.
fn conflict(earlier: Mode, later: Mode, may_signal: impl FnOnce() -> bool) -> bool {
    match (earlier.action(), later.action()) {
        (Action::Read, Action::Read) | (Action::Atomic, Action::Atomic) => false,
        // Volatile flags are how fenced code signals. Without a fence, volatile only assumes lockstep.
        _ => earlier.is_plain() || later.is_plain() || !may_signal(),
    }
}

impl Races {
    pub fn new(grid: &Grid, map: &Map) -> Self {
        Self {
            order: Order::new(grid.threads_per_block()),
            shadows: map.regions.iter().map(|_| Shadow::default()).collect(),
            shared: (0..map.regions.len()).filter(|&index| map.regions[index].space == Space::Shared).collect(),
            budget: BUDGET,
            over_budget: false,
            doubts: Vec::new(),
            found: BTreeMap::new(),
            peeks: BTreeSet::new(),
            last_reads: [(0, 0); 2],
        }
    }

    pub fn finish(self, log: &mut Log) {
        if self.over_budget {
            Event::Limited(Gap::BufferTooLarge).emit();
        }
        let is_atomic = |site: u32| shadow::mode(&[0, 0, site]).action() == Action::Atomic;
        let excused = |read, other| self.peeks.contains(&read) && is_atomic(other);
        let mut races: Vec<_> =
            self.found.into_iter().filter(|&((a, b), _)| !excused(a, b) && !excused(b, a)).collect();
        races.sort_by_key(|(_, (turn, _))| *turn);
        log.entries.extend(races.into_iter().map(|(_, (_, entry))| entry));
    }

    fn keep(&mut self, (earlier, later): (Record, Record), entry: Entry) {
        let turn = self.found.len();
        self.found.entry((earlier[2], later[2])).or_insert((turn, entry));
    }

    #[inline]
    pub fn pause(&mut self) {
        self.settle();
        self.last_reads = [(0, 0); 2];
    }

    /// Called once the running thread's last write has certainly been stored.
    #[inline]
    fn settle(&mut self) {
        if !self.doubts.is_empty() {
            self.resolve();
        }
    }

    #[cold]
    fn resolve(&mut self) {
        while let Some(Doubt { address, before, hit, entry }) = self.doubts.pop() {
            // SAFETY: the bounds checker let these bytes through.
            if unsafe { std::slice::from_raw_parts(address as *const u8, before.len()) } != before {
                self.keep(hit, entry);
            }
        }
    }

    #[cold]
    fn suspect(&mut self, hit: &Hit, pair: (Record, Record), same_value_excuses: Option<(usize, usize)>, log: &Log) {
        if log.derailed || self.found.contains_key(&(pair.0[2], pair.1[2])) {
            return;
        }
        let earlier =
            Actor { thread: Some(log.grid.thread(self.order.who(pair.0[0]))), trace: vec![shadow::site(&pair.0)] };
        let touch = hit.region.touch(hit.access.mode.action(), hit.access.address, hit.access.size);
        let problem = Problem::Race { touch, earlier, earlier_action: shadow::mode(&pair.0).action() };
        let entry = log.entry(hit.access.into(), problem);
        match same_value_excuses {
            Some((address, size)) => {
                // SAFETY: these bytes are part of the access, which the bounds checker let through.
                let before = unsafe { std::slice::from_raw_parts(address as *const u8, size) }.to_vec();
                self.doubts.push(Doubt { address, before, hit: pair, entry });
            }
            None => self.keep(pair, entry),
        }
    }
}

impl Checker for Races {
    #[inline]
    fn access(&mut self, hit: &Hit, log: &mut Log) {
        let &Hit { access, region, index, offset } = hit;
        let (thread, mode, action) = (access.who.thread, access.mode, access.mode.action());
        // A struct copy announces its write, then its read, and only then stores.
        if action != Action::Read {
            self.settle();
        }
        let site = log.grid.module.origin(access.frame);
        let mine = shadow::record(self.order.number(thread), self.order.now, site, mode);
        if action == Action::Read {
            self.last_reads = [(access.address, mine[2]), self.last_reads[0]];
        } else if mode == Mode::ConditionalAtomic {
            self.peeks.extend(self.last_reads.iter().filter(|read| read.0 == access.address).map(|read| read.1));
        }
        if !mode.is_plain() {
            self.order.communicate(thread, access.address, action != Action::Write, action != Action::Read);
        }
        let Some(cells) = self.shadows[index].cells(region.len, offset, access.size, &mut self.budget) else {
            self.over_budget = true;
            return;
        };
        let order = &self.order;
        let unordered = |record: &Record| record[1] != 0 && !order.precedes(record[0], record[1], thread);
        // By far the commonest case: a plain read of what others have at most read.
        if let (Mode::Read, [cell]) = (mode, &mut *cells)
            && !unordered(&cell[0])
            && shadow::are_reads(&cell[1], &cell[2])
        {
            cell[1 + usize::from(unordered(&cell[1]))] = mine;
            return;
        }
        let (parts, mut suspects) = (cells.len(), Vec::new());
        for (part, cell) in cells.iter_mut().enumerate() {
            let open = [unordered(&cell[0]), unordered(&cell[1]), unordered(&cell[2])];
            for earlier in (0..cell.len()).filter(|&slot| open[slot]).map(|slot| cell[slot]) {
                let may_signal =
                    || order.fenced && (region.space == Space::Global || !order.same_warp(earlier[0], thread));
                if conflict(shadow::mode(&earlier), mode, may_signal) {
                    // Repeating an unordered write changes nothing, for its writer or for any reader since.
                    let width = access.size / parts;
                    let repeats = action == Action::Write && open[0];
                    suspects.push((earlier, repeats.then_some((access.address + part * width, width))));
                }
            }
            remember(cell, open, mine, action);
        }
        for (earlier, excuse) in suspects {
            self.suspect(hit, (earlier, mine), excuse, log);
        }
    }

    fn step(&mut self, step: &Step, _: &mut Log) {
        self.pause();
        self.order.step(step);
        if let Step::BlockStarts(_) = step {
            self.shared.iter().for_each(|&index| self.shadows[index].clear());
        }
    }
}

/// Keeps the oldest access that is still unordered, as a later thread is likeliest to race with that.
#[inline]
fn remember(cell: &mut Cell, open: [bool; 3], mine: Record, action: Action) {
    let slot = match action {
        Action::Write => 0,
        // A thread's read must not displace its own atomic, which later plain accesses race with.
        _ if open[1] || (action == Action::Read && shadow::mode(&cell[1]).action() == Action::Atomic) => 2,
        _ => 1,
    };
    cell[slot] = mine;
}
