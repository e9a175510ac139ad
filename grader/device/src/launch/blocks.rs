//! Hands out a launch's blocks in order, and decides how many workers they are worth.

use crate::{
    crew::{self, MAX_WORKERS},
    executor::STACK_BYTES,
    memory,
};
use grader_checkers::Grid;
use std::{
    ops::Range,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

/// A launch has one worker for at least this long, which shows how long a block takes.
const TRIAL: Duration = Duration::from_micros(200);
/// Starting a worker takes a good part of this, so each must have this much to do.
const WORTH_A_WORKER: Duration = Duration::from_millis(1);
/// A worker takes blocks for about this long at a time, so that workers seldom meet in one page.
const BATCH: Duration = Duration::from_micros(200);
/// A worker leaves once it has waited for others this long, if that is a third of its time.
const LONG_WAIT: Duration = Duration::from_millis(2);

/// Each thread that waits has a stack of two mappings, and Linux allows a process 65,530 of those.
const MOST_STACKS: usize = 1 << 14;
/// The address space that a worker needs besides, for its own stack and its heap.
const WORKER_BYTES: usize = 160 << 20;

pub fn most_workers(grid: &Grid) -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    static ADDRESS_SPACE: LazyLock<usize> = LazyLock::new(|| memory::address_space() / 5);
    let threads = grid.threads_per_block();
    let affordable = *ADDRESS_SPACE / (WORKER_BYTES + threads * STACK_BYTES);
    CORES.min(MAX_WORKERS).min(MOST_STACKS / threads).min(affordable).max(1)
}

pub struct BlockQueue {
    next: AtomicU64,
    /// The index of the first block that failed, or the end of the blocks.
    end: AtomicU64,
    /// How many blocks are taken at a time.
    batch: AtomicU64,
}

impl BlockQueue {
    pub fn new(blocks: Range<u64>) -> Self {
        Self { next: AtomicU64::new(blocks.start), end: AtomicU64::new(blocks.end), batch: AtomicU64::new(1) }
    }

    pub fn take(&self) -> Option<Range<u64>> {
        // A block that waits for the earlier ones would wait for a whole batch.
        let batch = if crew::keeps_order() { 1 } else { self.batch.load(SeqCst) };
        let first = self.next.fetch_add(batch, SeqCst);
        Some(first..self.end().min(first + batch)).filter(|blocks| !blocks.is_empty() && !crew::is_abandoned())
    }

    pub fn end(&self) -> u64 {
        self.end.load(SeqCst)
    }

    pub fn fail_at(&self, block: u64) {
        self.end.fetch_min(block, SeqCst);
    }

    /// How many workers the other blocks are worth, once one worker has shown that. It has run from block 0 on.
    pub fn workers_wanted(&self, taken: Duration) -> Option<usize> {
        let done = self.next.load(SeqCst);
        let (each, left) = ((taken.as_nanos() / u128::from(done)).max(1), self.end().saturating_sub(done));
        (taken >= TRIAL).then(|| {
            self.batch.store((BATCH.as_nanos() / each).max(1) as u64, SeqCst);
            (each * u128::from(left) / WORTH_A_WORKER.as_nanos()).min(left.into()).min(MAX_WORKERS as u128) as usize
        })
    }
}

/// Whether the blocks wait for one another so much that this worker is of no use.
pub fn is_in_the_way(waited: Duration, taken: impl FnOnce() -> Duration) -> bool {
    waited >= LONG_WAIT && 3 * waited >= taken()
}
