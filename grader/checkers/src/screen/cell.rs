//! One word that says who has used a few bytes, and whether another use could be a race.
//!
//! An *epoch* is the time between two barriers of a block. Each epoch has a run of *stamps*: one for each thread, one
//! for several readers, and one for atomics. A cell holds the stamp of its latest use, and three flags.
//!
//! Only barriers order anything here. What is ordered by a fence or within a warp is left to the race checker.

use grader_protocol::Action;
use std::ops::Range;

pub const UNTOUCHED: u32 = 0;
/// These two flags last for the whole launch.
pub const READ: u32 = 1;
pub const WRITTEN: u32 = 2;
/// The stamp's thread has written it in the stamp's epoch.
const OWNED: u32 = 4;
const FLAG_BITS: u32 = 3;

/// No block has the stamp 0, so these two states of global memory belong to none.
pub const READ_BY_BLOCKS: u32 = READ;
pub const ONLY_ATOMICS: u32 = WRITTEN;

/// All the stamps that there are. The last is left out, so that no cell ever has all its bits set.
pub const STAMPS: Range<u32> = 1..u32::MAX >> FLAG_BITS;

/// The stamps of the running block.
pub struct Stamps {
    /// The first stamp of the block, and that of the epoch.
    block: u32,
    epoch: u32,
    threads: u32,
    end: u32,
}

impl Stamps {
    /// `supply` must be this worker's alone, and must be enough for one epoch.
    pub fn new(supply: Range<u32>, threads: usize) -> Self {
        Self { block: supply.start, epoch: supply.start, threads: threads as u32, end: supply.end }
    }

    /// Returns whether there are stamps left for it.
    #[inline]
    pub fn next_epoch(&mut self) -> bool {
        self.epoch += self.threads + 2;
        self.epoch + self.threads + 2 <= self.end
    }

    /// The epoch must be unused.
    pub fn start_block(&mut self) {
        self.block = self.epoch;
    }

    pub fn left(&self) -> u32 {
        self.end - self.epoch
    }

    /// The state in which a thread's plain accesses change nothing, as it has written and read the cell in this epoch.
    #[inline]
    pub fn own(&self, thread: usize) -> u32 {
        (self.epoch + thread as u32) << FLAG_BITS | OWNED | WRITTEN | READ
    }

    /// The state in which no read changes a cell of shared memory, as several threads have read it in this epoch.
    #[inline]
    pub fn read_by_threads(&self) -> u32 {
        (self.epoch + self.threads) << FLAG_BITS | WRITTEN | READ
    }

    /// The next state of a cell of global memory, unless this access could be a race.
    #[inline]
    pub fn in_global(&self, cell: u32, thread: usize, action: Action) -> Option<u32> {
        match action {
            Action::Atomic => matches!(cell, UNTOUCHED | ONLY_ATOMICS).then_some(ONLY_ATOMICS),
            Action::Write => self.after_write(cell, thread),
            Action::Read => self.after_read(cell, thread).or((cell & WRITTEN == 0).then_some(READ_BY_BLOCKS)),
        }
    }

    /// The same for shared memory, where it is also a fault to use what this block has not written.
    #[inline]
    pub fn in_shared(&self, cell: u32, thread: usize, action: Action) -> Option<u32> {
        let (is_fresh, atomics) = (cell >> FLAG_BITS < self.block, self.epoch + self.threads + 1);
        match action {
            Action::Write => self.after_write(if is_fresh { UNTOUCHED } else { cell }, thread),
            _ if is_fresh => None,
            Action::Read => self.after_read(cell, thread),
            Action::Atomic => {
                (self.is_ordered(cell) || cell >> FLAG_BITS == atomics).then_some(atomics << FLAG_BITS | WRITTEN)
            }
        }
    }

    /// Whether all its uses are this block's, from before the last barrier.
    #[inline]
    fn is_ordered(&self, cell: u32) -> bool {
        cell == UNTOUCHED || (self.block..self.epoch).contains(&(cell >> FLAG_BITS))
    }

    #[inline]
    fn after_write(&self, cell: u32, thread: usize) -> Option<u32> {
        let own = self.epoch + thread as u32;
        (cell >> FLAG_BITS == own || self.is_ordered(cell)).then_some(own << FLAG_BITS | OWNED | WRITTEN | cell & READ)
    }

    #[inline]
    fn after_read(&self, cell: u32, thread: usize) -> Option<u32> {
        let (stamp, own, several) = (cell >> FLAG_BITS, self.epoch + thread as u32, self.epoch + self.threads);
        if stamp == own {
            Some(cell | READ)
        } else if self.is_ordered(cell) {
            Some(own << FLAG_BITS | cell & WRITTEN | READ)
        } else {
            let has_only_readers = (self.epoch..=several).contains(&stamp) && cell & OWNED == 0;
            has_only_readers.then_some(several << FLAG_BITS | cell & WRITTEN | READ)
        }
    }
}
