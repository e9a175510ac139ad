//! The race checker's shadow memory: the recent accesses to each part of a buffer.

use crate::Mode;
use std::ops::Range;

const MODES: [Mode; 7] = [
    Mode::Read,
    Mode::Write,
    Mode::VolatileRead,
    Mode::VolatileWrite,
    Mode::Atomic,
    Mode::ConditionalAtomic,
    Mode::CompareAndSwap,
];

/// A site in the code and the mode of its access, in one word.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instruction(u32);

impl Instruction {
    #[inline]
    pub fn new(site: u64, mode: Mode) -> Self {
        Self((site as u32) << 3 | mode as u32)
    }

    pub fn site(self) -> u64 {
        u64::from(self.0 >> 3)
    }

    #[inline]
    pub fn mode(self) -> Mode {
        MODES[(self.0 & 7) as usize]
    }
}

/// One access. An empty slot reads as a plain read at time 0.
#[derive(Clone, Copy)]
pub struct Record {
    /// The thread's launch-wide number.
    pub thread: u32,
    pub time: u32,
    pub instruction: Instruction,
}

/// The slot of the last write, which may be volatile.
pub const WRITE: usize = 0;
/// The two slots of reads and atomics. The second is used when the first holds one that must be kept. It also takes a
/// write that an unordered one has repeated, as a later change of the value races with both.
pub const FIRST: usize = 1;
pub const SECOND: usize = 2;

/// Three records. They are bare integers because only then does `vec!` get zeroed pages, which cost nothing untouched.
pub type Cell = [[u32; 3]; 3];

#[inline]
pub fn load(cell: &Cell, slot: usize) -> Record {
    let [thread, time, instruction] = cell[slot];
    Record { thread, time, instruction: Instruction(instruction) }
}

#[inline]
pub fn store(cell: &mut Cell, slot: usize, record: Record) {
    cell[slot] = [record.thread, record.time, record.instruction.0];
}

/// Whether the two slots of reads and atomics hold nothing but plain reads.
#[inline]
pub fn has_only_plain_reads(cell: &Cell) -> bool {
    (load(cell, FIRST).instruction.0 | load(cell, SECOND).instruction.0) & 7 == Mode::Read as u32
}

/// Cells are made for this many bytes at a time.
pub const STRETCH: usize = 512;

/// What a stretch has in place of the index of its cells, which counts from 1.
const UNTOUCHED: u32 = 0;
const POSTPONED: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// A cell covers as many bytes as every access to its stretch so far allows, so floats cost a quarter.
struct Stretch {
    cells: Vec<Cell>,
    /// A cell covers `1 << shift` bytes.
    shift: u32,
}

impl Stretch {
    /// Splits each cell into smaller ones that hold the same records.
    #[cold]
    fn refine(&mut self, shift: u32, budget: &mut usize) {
        let parts = 1 << (self.shift - shift);
        *budget = budget.saturating_sub(size_of_val(&self.cells[..]) * (parts - 1));
        self.cells = self.cells.iter().flat_map(|&cell| std::iter::repeat_n(cell, parts)).collect();
        self.shift = shift;
    }
}

/// The cells of one buffer.
pub struct Shadow {
    /// This is empty until the first access.
    indices: Vec<u32>,
    stretches: Vec<Stretch>,
    /// The most bytes that a cell may cover, which is a power of two.
    widest_cell: usize,
    len: usize,
    /// Whether its stretches get cells whatever the budget, as those of shared memory do.
    is_small: bool,
    /// Whether a stretch has been left for another attempt.
    pub has_postponed: bool,
}

impl Shadow {
    pub fn new(len: usize, widest_cell: usize, is_small: bool) -> Self {
        Self { indices: Vec::new(), stretches: Vec::new(), widest_cell, len, is_small, has_postponed: false }
    }

    /// The cells of some offsets in a stretch, unless that is another attempt's. New cells are paid for from `budget`.
    #[inline]
    pub fn cells(&mut self, stretch: usize, offsets: Range<usize>, budget: &mut usize) -> Option<&mut [Cell]> {
        let shift = (offsets.start | offsets.end | self.widest_cell).trailing_zeros();
        if self.indices.get(stretch).is_none_or(|&index| index == UNTOUCHED) {
            self.add(stretch, shift, budget);
        }
        let stretch = self.stretches.get_mut(self.indices[stretch] as usize - 1)?;
        if shift < stretch.shift {
            stretch.refine(shift, budget);
        }
        Some(&mut stretch.cells[offsets.start >> stretch.shift..offsets.end >> stretch.shift])
    }

    #[cold]
    fn add(&mut self, stretch: usize, shift: u32, budget: &mut usize) {
        if self.indices.is_empty() {
            self.indices = vec![UNTOUCHED; self.len.div_ceil(STRETCH)];
        }
        if *budget == 0 && !self.is_small {
            (self.indices[stretch], self.has_postponed) = (POSTPONED, true);
            return;
        }
        let cells = vec![Cell::default(); STRETCH.min(self.len - stretch * STRETCH).div_ceil(1 << shift)];
        if !self.is_small {
            *budget = budget.saturating_sub(size_of_val(&cells[..]));
        }
        self.stretches.push(Stretch { cells, shift });
        self.indices[stretch] = self.stretches.len() as u32;
    }

    pub fn clear(&mut self) {
        self.stretches.iter_mut().for_each(|stretch| stretch.cells.fill(Cell::default()));
    }

    /// Leaves only the postponed stretches to be checked.
    pub fn start_again(&mut self) {
        self.indices.iter_mut().for_each(|index| *index = if *index == POSTPONED { UNTOUCHED } else { DONE });
        (self.stretches, self.has_postponed) = (Vec::new(), false);
    }
}
