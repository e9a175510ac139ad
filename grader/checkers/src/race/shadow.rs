//! The race checker's shadow memory: the recent accesses to each part of a buffer.

use crate::Mode;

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

/// The cells of one buffer. A cell covers as many bytes as every access so far allows, so floats cost a quarter.
pub struct Shadow {
    cells: Vec<Cell>,
    /// A cell covers `1 << shift` bytes. Until the first access there are no cells, and any shift is smaller.
    shift: u32,
    /// The most bytes that a cell may cover, which is a power of two.
    widest_cell: usize,
    len: usize,
}

impl Shadow {
    pub fn new(len: usize, widest_cell: usize) -> Self {
        Self { cells: Vec::new(), shift: u32::MAX, widest_cell, len }
    }

    /// The cells of an access, or nothing if making them would take more than `budget` bytes.
    #[inline]
    pub fn cells(&mut self, offset: usize, size: usize, budget: &mut usize) -> Option<&mut [Cell]> {
        let shift = (offset | size | self.widest_cell).trailing_zeros();
        if shift < self.shift {
            self.refine(shift, budget)?;
        }
        Some(&mut self.cells[offset >> self.shift..(offset + size) >> self.shift])
    }

    /// Splits each cell into smaller ones that hold the same records.
    #[cold]
    fn refine(&mut self, shift: u32, budget: &mut usize) -> Option<()> {
        let count = self.len.div_ceil(1 << shift);
        *budget = budget.checked_sub((count - self.cells.len()) * size_of::<Cell>())?;
        let mut cells = vec![Cell::default(); count];
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| **cell != Cell::default()) {
            let parts = 1 << (self.shift - shift);
            cells[index * parts..count.min((index + 1) * parts)].fill(*cell);
        }
        (self.cells, self.shift) = (cells, shift);
        Some(())
    }

    pub fn clear(&mut self) {
        self.cells.fill(Cell::default());
    }
}
