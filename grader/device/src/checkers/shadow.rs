//! Remembers the recent accesses to each part of a buffer.

use crate::executor::Mode;

/// One access: the thread's launch-wide number, the time, and the code site above the mode.
/// All zero is no access, so that untouched shadow memory costs no pages.
pub type Record = [u32; 3];

/// The last plain write, then two reads or atomics that are not ordered with each other.
pub type Cell = [Record; 3];

const MODES: [Mode; 6] =
    [Mode::Read, Mode::Write, Mode::VolatileRead, Mode::VolatileWrite, Mode::Atomic, Mode::ConditionalAtomic];

pub fn record(number: u32, time: u32, site: u64, mode: Mode) -> Record {
    [number, time, (site as u32) << 3 | mode as u32]
}

pub fn mode(record: &Record) -> Mode {
    MODES[(record[2] & 7) as usize]
}

/// Whether each is a plain read, or no access at all.
#[inline]
pub fn are_reads(first: &Record, second: &Record) -> bool {
    (first[2] | second[2]) & 7 == Mode::Read as u32
}

pub fn site(record: &Record) -> u64 {
    u64::from(record[2] >> 3)
}

/// A cell covers as many bytes as every access so far allows, so arrays of floats cost a quarter.
#[derive(Default)]
pub struct Shadow {
    cells: Vec<Cell>,
    /// A cell covers `1 << shift` bytes.
    pub shift: u32,
}

impl Shadow {
    /// The cells of an access to a buffer of `len` bytes, or nothing if they would exceed `budget` bytes.
    #[inline]
    pub fn cells(&mut self, len: usize, offset: usize, size: usize, budget: &mut usize) -> Option<&mut [Cell]> {
        let shift = (offset | size | 16).trailing_zeros();
        if self.cells.is_empty() || shift < self.shift {
            self.refine(len, shift, budget)?;
        }
        Some(&mut self.cells[offset >> self.shift..(offset + size) >> self.shift])
    }

    #[cold]
    fn refine(&mut self, len: usize, shift: u32, budget: &mut usize) -> Option<()> {
        let count = len.div_ceil(1 << shift);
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
