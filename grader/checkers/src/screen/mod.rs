//! The screen: a quick proof that a launch has nothing to find, for which its blocks may run on several cores at once.
//!
//! It keeps one word for each four bytes that are in use (`cell`), and knows no lines. It *doubts* every access that
//! the checkers could object to, and some harmless ones too. The launch is then undone and runs again under the
//! checkers, so the screen never decides a finding.
//!
//! In a launch that passes, no block has touched what another wrote, except by atomics. The executor does those in the
//! order of the blocks. So memory ends as if the blocks had run one after another, on any number of cores.

mod cell;
mod worker;

pub(crate) use worker::Screener;

use crate::{
    Footprint, OldBytes, Outcome, Plan, Region, Retry, Space,
    footprint::add_run,
    pages::{PAGE, Page},
    read_only::Assumption,
};
use cell::{ONLY_ATOMICS, READ, WRITTEN};
use std::sync::{
    OnceLock,
    atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed},
};

/// The most bytes that one launch may spend on cells.
const BUDGET: usize = 2 << 30;

#[derive(Clone, Copy)]
enum Doubt {
    /// Only the checkers can say whether something is wrong.
    Unclear,
    /// An access is smaller than the cells that an earlier one has chosen.
    CellsTooWide,
    /// The buffer at this address was assumed to be read-only.
    Written(usize),
}

/// The cells of a page or of a shared array.
struct Cells {
    /// Each covers `1 << shift` bytes.
    shift: u32,
    cells: Box<[AtomicU32]>,
}

impl Cells {
    fn new(len: usize, shift: u32) -> Self {
        Self { shift, cells: (0..len.div_ceil(1 << shift)).map(|_| AtomicU32::new(cell::UNTOUCHED)).collect() }
    }

    #[inline]
    fn of(&self, offsets: std::ops::Range<usize>) -> Result<&[AtomicU32], Doubt> {
        if (offsets.start | offsets.end).trailing_zeros() < self.shift {
            return Err(Doubt::CellsTooWide);
        }
        Ok(&self.cells[offsets.start >> self.shift..offsets.end >> self.shift])
    }
}

/// A page of global memory that the launch has touched.
struct Touched {
    cells: Cells,
    has_unwritten: bool,
    /// What it held before the first write.
    old: OnceLock<Page>,
}

struct Buffer {
    start: usize,
    records_reads: bool,
    assumption: Assumption,
    pages: OnceLock<Box<[OnceLock<Box<Touched>>]>>,
}

/// What the workers of one attempt share.
pub struct Screen {
    /// Those of global memory, by address.
    buffers: Vec<Buffer>,
    /// The most bytes that a cell covers.
    widest_cell: usize,
    workers: u32,
    spent: AtomicUsize,
    doubt: OnceLock<Doubt>,
}

impl Screen {
    /// For at most this many workers, whose maps all have these regions.
    pub fn new(regions: &[Region], plan: &Plan, workers: usize) -> Self {
        let buffer = |region: &Region| Buffer {
            start: region.start,
            records_reads: region.records_reads,
            assumption: Assumption::of(region, &plan.exceptions),
            pages: OnceLock::new(),
        };
        let global = regions.iter().filter(|region| region.space == Space::Global && region.len > 0);
        let mut buffers: Vec<_> = global.map(buffer).collect();
        buffers.sort_by_key(|buffer| buffer.start);
        let (widest_cell, workers) = (if plan.has_fine_cells { 1 } else { 4 }, workers as u32);
        Self { buffers, widest_cell, workers, spent: AtomicUsize::new(0), doubt: OnceLock::new() }
    }

    /// The executor has seen something that only the checkers can judge.
    pub fn doubt(&self) {
        _ = self.doubt.set(Doubt::Unclear);
    }

    /// Joins the workers' outcomes, once they have all ended.
    pub fn finish(self, mut plan: Plan, outcomes: Vec<Outcome>) -> Result<Outcome, Box<Retry>> {
        let (mut footprint, mut old_bytes) = (Footprint::default(), OldBytes::default());
        for Buffer { start, records_reads, pages, .. } in self.buffers {
            let pages = pages.into_inner().unwrap_or_default().into_iter().enumerate();
            for (number, page) in pages.filter_map(|(number, page)| Some((number, page.into_inner()?))) {
                let (Touched { cells, old, .. }, address) = (*page, start + number * PAGE);
                add_uses(cells, start, address, records_reads, &mut footprint);
                old.into_inner().into_iter().for_each(|old| old_bytes.add(address, old));
            }
        }
        match self.doubt.into_inner() {
            None => {
                let mut all = Outcome { footprint, old_bytes, ..Outcome::default() };
                all.workload = outcomes.into_iter().filter_map(|it| it.workload).reduce(crate::workload::join);
                return Ok(all);
            }
            Some(Doubt::Unclear) => plan.is_screened = false,
            Some(Doubt::CellsTooWide) => plan.has_fine_cells = true,
            Some(Doubt::Written(start)) => plan.exceptions.add(start),
        }
        Err(Box::new(Retry { footprint, old_bytes, next: plan }))
    }

    fn spend(&self, bytes: usize) {
        if self.spent.fetch_add(bytes, Relaxed) > BUDGET {
            self.doubt();
        }
    }
}

/// Adds a page, which starts at `address` in the buffer at `start`.
fn add_uses(Cells { shift, cells }: Cells, start: usize, mut address: usize, reads: bool, footprint: &mut Footprint) {
    const ATOMIC: u8 = 4;
    let flags = if reads { READ | WRITTEN } else { WRITTEN };
    let usage = |cell: u32| if cell == ONLY_ATOMICS { ATOMIC } else { (cell & flags) as u8 };
    let uses: Vec<_> = cells.into_iter().map(|cell| usage(cell.into_inner())).collect();
    let mut add = |run: &[u8]| {
        let range = address..address + (run.len() << shift);
        address = range.end;
        let Footprint { reads, writes, atomics } = footprint;
        for (flag, list) in [(READ as u8, reads), (WRITTEN as u8, writes), (ATOMIC, atomics)] {
            if run[0] & flag != 0 {
                add_run(list, range.clone(), start);
            }
        }
    };
    if crate::pages::is_uniform(&uses) { add(&uses) } else { uses.chunk_by(u8::eq).for_each(add) }
}
