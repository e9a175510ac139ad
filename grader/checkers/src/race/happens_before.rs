//! The happens-before relation: which earlier accesses are ordered before the running thread's.
//!
//! A checked launch runs one thread at a time, so one logical clock can stamp every access. An access is ordered if it
//! is the thread's own, or is older than one of these:
//!
//! - the latest barrier over the whole grid;
//! - the latest barrier, if both threads are in one block;
//! - the latest meeting of the two lanes, if both are in one warp. Each thread has a vector clock over its warp;
//! - a release that the thread has acquired. A release is an atomic or a volatile write after a fence in its block.
//!
//! Acquiring orders everything older than the release, whoever did it, and all fences count as device-wide. That is
//! more than CUDA promises, so a race can be missed in a kernel with fences, but none is invented.

use crate::{Step, ThreadId, WARP};
use grader_protocol::Action;
use std::collections::BTreeMap;

pub struct HappensBefore {
    /// The logical clock. It starts at 1, so that 0 can mean "never".
    pub now: u32,
    pub launch_has_fenced: bool,
    block_has_fenced: bool,
    threads_per_block: u32,
    /// The launch-wide number of the running block's thread 0.
    first_in_block: u32,
    last_barrier: u32,
    last_grid_barrier: u32,
    /// For each thread, when it last met each lane of its warp, directly or through another lane.
    vector_clocks: Vec<[u32; WARP]>,
    /// For each thread, the time of the latest release that it has acquired.
    acquired: Vec<u32>,
    /// For each address, the time of its latest release.
    releases: BTreeMap<usize, u32>,
}

impl HappensBefore {
    pub fn new(threads_per_block: usize) -> Self {
        Self {
            now: 1,
            launch_has_fenced: false,
            block_has_fenced: false,
            threads_per_block: threads_per_block as u32,
            first_in_block: 0,
            last_barrier: 0,
            last_grid_barrier: 0,
            vector_clocks: vec![[0; WARP]; threads_per_block],
            acquired: vec![0; threads_per_block],
            releases: BTreeMap::new(),
        }
    }

    /// The launch-wide number of a thread of the running block.
    #[inline]
    pub fn number(&self, thread: usize) -> u32 {
        self.first_in_block.wrapping_add(thread as u32)
    }

    pub fn id(&self, number: u32) -> ThreadId {
        ThreadId {
            block: u64::from(number / self.threads_per_block),
            thread: (number % self.threads_per_block) as usize,
        }
    }

    #[inline]
    pub fn same_warp(&self, number: u32, thread: usize) -> bool {
        let other = number.wrapping_sub(self.first_in_block);
        other < self.threads_per_block && other as usize / WARP == thread / WARP
    }

    /// Whether what thread `number` did at `time` happens before what `thread` of the running block does now.
    #[inline]
    pub fn precedes(&self, number: u32, time: u32, thread: usize) -> bool {
        let other = number.wrapping_sub(self.first_in_block) as usize;
        if other == thread || time < self.acquired[thread] {
            return true;
        }
        let same_block = other < self.threads_per_block as usize;
        let lanes_have_met = || other / WARP == thread / WARP && time < self.vector_clocks[thread][other % WARP];
        same_block && (time < self.last_barrier || lanes_have_met())
    }

    /// Takes note of an atomic or a volatile access, which acquires if it reads and releases if it writes.
    pub fn synchronize(&mut self, thread: usize, address: usize, action: Action) {
        if action != Action::Write
            && let Some(&released) = self.releases.get(&address)
        {
            self.acquired[thread] = self.acquired[thread].max(released);
        }
        if action != Action::Read && self.block_has_fenced {
            let now = self.tick();
            self.releases.insert(address, now);
        }
    }

    pub fn step<S>(&mut self, step: &Step<S>) {
        match *step {
            Step::BlockStarts(block) => {
                // The vector clocks can stay, as all their times are older than this block's accesses.
                self.tick();
                self.first_in_block = (block as u32).wrapping_mul(self.threads_per_block);
                self.block_has_fenced = false;
                self.acquired.fill(self.last_grid_barrier);
            }
            Step::Barrier(_) => {
                self.last_barrier = self.tick();
                let latest = self.acquired.iter().copied().max().unwrap_or(0);
                self.acquired.fill(latest);
            }
            Step::WarpMeets { warp, lanes } => self.meet(warp, lanes),
            Step::Fence => (self.launch_has_fenced, self.block_has_fenced) = (true, true),
            Step::GridBarrier => self.last_grid_barrier = self.tick(),
            _ => {}
        }
    }

    /// Gives each of the lanes the join of their vector clocks, and the latest release that any has acquired.
    fn meet(&mut self, warp: usize, lanes: u32) {
        let now = self.tick();
        let members = || (0..WARP).filter(|lane| lanes >> lane & 1 == 1).map(|lane| warp * WARP + lane);
        let (mut joined, mut acquired) = ([0; WARP], 0);
        for thread in members() {
            for (joined, &met) in joined.iter_mut().zip(&self.vector_clocks[thread]) {
                *joined = met.max(*joined);
            }
            joined[thread % WARP] = now;
            acquired = self.acquired[thread].max(acquired);
        }
        for thread in members() {
            self.vector_clocks[thread] = joined;
            self.acquired[thread] = acquired;
        }
    }

    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }
}
