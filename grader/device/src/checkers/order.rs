//! Which earlier accesses are ordered before the running thread's.
//!
//! A checked launch runs one thread at a time, so one counter can stamp every access. An access is
//! ordered if it is the thread's own, or older than a barrier of its block, a meeting of the two
//! lanes, or a fenced atomic that the thread has read.

use crate::executor::{Step, WARP, Who};
use std::collections::BTreeMap;

pub struct Order {
    pub now: u32,
    /// Some thread of the launch has executed a fence.
    pub fenced: bool,
    threads: u32,
    /// The launch-wide number of the block's thread 0.
    first: u32,
    last_barrier: u32,
    block_fenced: bool,
    /// For each thread, when it last met each lane of its warp, directly or through another lane.
    meetings: Vec<[u32; WARP]>,
    /// For each thread, the time before which everything is ordered by what it has acquired.
    horizons: Vec<u32>,
    /// For each address, when it was last released.
    releases: BTreeMap<usize, u32>,
}

impl Order {
    pub fn new(threads: usize) -> Self {
        Self {
            now: 1,
            fenced: false,
            threads: threads as u32,
            first: 0,
            last_barrier: 0,
            block_fenced: false,
            meetings: vec![[0; WARP]; threads],
            horizons: vec![0; threads],
            releases: BTreeMap::new(),
        }
    }

    /// The launch-wide number of a thread of the running block.
    #[inline]
    pub fn number(&self, thread: usize) -> u32 {
        self.first.wrapping_add(thread as u32)
    }

    pub fn who(&self, number: u32) -> Who {
        Who { block: u64::from(number / self.threads), thread: (number % self.threads) as usize }
    }

    pub fn same_warp(&self, number: u32, thread: usize) -> bool {
        let other = number.wrapping_sub(self.first);
        other < self.threads && other as usize / WARP == thread / WARP
    }

    /// Whether what thread `number` did at `time` comes before what `thread` of this block does now.
    #[inline]
    pub fn precedes(&self, number: u32, time: u32, thread: usize) -> bool {
        let other = number.wrapping_sub(self.first) as usize;
        other == thread
            || time < self.horizons[thread]
            || other < self.threads as usize
                && (time < self.last_barrier
                    || other / WARP == thread / WARP && time < self.meetings[thread][other % WARP])
    }

    /// An atomic or volatile access. Acquiring orders everything older than the release, which is
    /// more than CUDA promises: it can miss a race in a kernel with fences, but invents none.
    pub fn communicate(&mut self, thread: usize, address: usize, reads: bool, writes: bool) {
        if let Some(&released) = self.releases.get(&address).filter(|_| reads) {
            self.horizons[thread] = self.horizons[thread].max(released);
        }
        if writes && self.block_fenced {
            let now = self.tick();
            self.releases.insert(address, now);
        }
    }

    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }

    pub fn step(&mut self, step: &Step) {
        match *step {
            Step::BlockStarts(block) => {
                // The earlier block's meetings are all older than this block's accesses, so they can stay.
                self.tick();
                self.first = (block as u32).wrapping_mul(self.threads);
                self.block_fenced = false;
                self.horizons.fill(0);
            }
            Step::Barrier(_) => {
                self.last_barrier = self.tick();
                let horizon = self.horizons.iter().copied().max().unwrap_or(0);
                self.horizons.fill(horizon);
            }
            Step::WarpMeets { warp, lanes } => {
                let now = self.tick();
                let members = || (0..WARP).filter(|lane| lanes >> lane & 1 == 1).map(|lane| warp * WARP + lane);
                let (mut known, mut horizon) = ([0; WARP], 0);
                for thread in members() {
                    known.iter_mut().zip(&self.meetings[thread]).for_each(|(known, &met)| *known = met.max(*known));
                    known[thread % WARP] = now;
                    horizon = self.horizons[thread].max(horizon);
                }
                members().for_each(|thread| (self.meetings[thread], self.horizons[thread]) = (known, horizon));
            }
            Step::Fence => (self.fenced, self.block_fenced) = (true, true),
            _ => {}
        }
    }
}
