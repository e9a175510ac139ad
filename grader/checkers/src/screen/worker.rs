//! One worker's part of the screen.

use super::{
    Buffer, Cells, Doubt, Screen, Touched,
    cell::{READ_BY_BLOCKS, STAMPS, Stamps, UNTOUCHED},
};
use crate::{
    Flow, Grid, Guard, Lifetime, Map, Memory, Mode, Space, Window,
    map::Hit,
    pages::{PAGE, Page, extent, pieces},
    read_only::Decision,
};
use grader_protocol::Action;
use std::{
    ops::Range,
    sync::{OnceLock, atomic::Ordering::Relaxed},
};

pub struct Screener<'a> {
    screen: &'a Screen,
    /// These two are by the region's index in this worker's map.
    buffers: Vec<Option<&'a Buffer>>,
    arrays: Vec<Option<Cells>>,
    global: Stamps,
    shared: Stamps,
    threads: usize,
    /// Stamps for global memory must last for the whole launch, so an epoch that uses none hands them on.
    has_used_global_stamps: bool,
    block_has_had_atomic: bool,
}

impl<'a> Screener<'a> {
    /// No two workers may have the same number.
    pub fn new(screen: &'a Screen, number: usize, grid: &Grid, map: &Map) -> Self {
        let (threads, share) = (grid.threads_per_block(), STAMPS.len() as u32 / screen.workers);
        let first = STAMPS.start + number as u32 * share;
        let find = |start: usize| screen.buffers.binary_search_by_key(&start, |buffer| buffer.start).ok();
        Self {
            screen,
            buffers: map.regions().iter().map(|region| Some(&screen.buffers[find(region.start)?])).collect(),
            arrays: map.regions().iter().map(|_| None).collect(),
            global: Stamps::new(first..first + share, threads),
            shared: Stamps::new(STAMPS, threads),
            threads,
            has_used_global_stamps: false,
            block_has_had_atomic: false,
        }
    }

    /// Gives the attempt up.
    #[cold]
    pub fn doubt(&self) -> Flow {
        self.give_up(Doubt::Unclear)
    }

    #[cold]
    fn give_up(&self, doubt: Doubt) -> Flow {
        _ = self.screen.doubt.set(doubt);
        Flow::EndLaunch
    }

    #[inline]
    pub fn access<S>(&mut self, hit: &Hit<S>, memory: &impl Memory, open: impl FnOnce(Window)) -> Flow {
        let flow = match (hit.region.space, self.buffers[hit.index]) {
            (Space::Shared, _) => self.in_shared(hit, open),
            (Space::Global, Some(buffer)) => self.in_global(buffer, hit, memory, open),
            _ => Err(Doubt::Unclear),
        };
        flow.unwrap_or_else(|doubt| self.give_up(doubt))
    }

    pub fn barrier(&mut self) -> Flow {
        let has_global_stamps = !std::mem::take(&mut self.has_used_global_stamps) || self.global.next_epoch();
        if has_global_stamps && self.shared.next_epoch() { Flow::Continue } else { self.doubt() }
    }

    pub fn start_block(&mut self) -> Flow {
        if self.shared.left() < STAMPS.end / 2 {
            self.shared = Stamps::new(STAMPS, self.threads);
            self.arrays.iter().flatten().flat_map(|array| &array.cells).for_each(|cell| cell.store(UNTOUCHED, Relaxed));
        }
        let flow = if self.screen.doubt.get().is_some() { Flow::EndLaunch } else { self.barrier() };
        self.global.start_block();
        self.shared.start_block();
        self.block_has_had_atomic = false;
        flow
    }

    /// The size of the cells that an access would choose.
    fn shift_for<S>(screen: &Screen, hit: &Hit<S>) -> u32 {
        (hit.offset | hit.access.size | screen.widest_cell).trailing_zeros()
    }

    #[inline]
    fn in_shared<S>(&mut self, hit: &Hit<S>, open: impl FnOnce(Window)) -> Result<Flow, Doubt> {
        let (thread, action, mut state) = (hit.access.by.id.thread, hit.action(), UNTOUCHED);
        let array =
            self.arrays[hit.index].get_or_insert_with(|| Cells::new(hit.region.len, Self::shift_for(self.screen, hit)));
        for cell in array.of(hit.offsets())? {
            state = self.shared.in_shared(cell.load(Relaxed), thread, action).ok_or(Doubt::Unclear)?;
            cell.store(state, Relaxed);
        }
        if state == self.shared.read_by_threads() && hit.access.mode == Mode::Read {
            let guard = Guard { cells: &array.cells, shift: array.shift, expected: state, lifetime: Lifetime::Epoch };
            open(Window { guard: Some(guard), ..Window::on(hit.region) });
        }
        Ok(Flow::Continue)
    }

    #[inline]
    fn in_global<S>(
        &mut self,
        buffer: &'a Buffer,
        hit: &Hit<S>,
        memory: &impl Memory,
        open: impl FnOnce(Window),
    ) -> Result<Flow, Doubt> {
        let (region, mode, action) = (hit.region, hit.access.mode, hit.action());
        // A footprint needs each read.
        match if region.records_reads { Decision::Check } else { buffer.assumption.decide(hit, memory) } {
            Decision::Skip => {
                open(Window::on(region));
                return Ok(Flow::Continue);
            }
            Decision::Restart => return Err(Doubt::Written(region.start)),
            Decision::Check => {}
        }
        if matches!(mode, Mode::VolatileRead | Mode::VolatileWrite) || region.is_input && action != Action::Read {
            return Err(Doubt::Unclear);
        }
        self.has_used_global_stamps = true;
        let pages = buffer.pages.get_or_init(|| (0..region.len.div_ceil(PAGE)).map(|_| OnceLock::new()).collect());
        let mut last = None;
        for (number, part) in pieces(hit.offsets(), PAGE) {
            let page = pages[number].get_or_init(|| self.first_touch(hit, number, memory));
            last = Some((number, &page.cells, self.in_page(page, number, part, hit, memory)?));
        }
        if action == Action::Atomic {
            let is_first = !std::mem::replace(&mut self.block_has_had_atomic, true);
            return Ok(if is_first { Flow::AwaitEarlierBlocks } else { Flow::Continue });
        }
        let (number, Cells { shift, cells }, expected) = last.ok_or(Doubt::Unclear)?;
        let lifetime = match expected {
            READ_BY_BLOCKS => Lifetime::Launch,
            _ if expected == self.global.own(hit.access.by.id.thread) => Lifetime::Turn,
            _ => return Ok(Flow::Continue),
        };
        let (Range { start, end }, guard) =
            (extent(number, region.len), Guard { cells, shift: *shift, expected, lifetime });
        open(Window { range: region.start + start..region.start + end, space: Space::Global, guard: Some(guard) });
        Ok(Flow::Continue)
    }

    #[cold]
    fn first_touch<S>(&self, hit: &Hit<S>, number: usize, memory: &impl Memory) -> Box<Touched> {
        let offsets = extent(number, hit.region.len);
        let cells = Cells::new(offsets.len(), Self::shift_for(self.screen, hit));
        self.screen.spend(size_of_val(&*cells.cells));
        let has_unwritten = memory.written(hit.index).has_unwritten(offsets);
        Box::new(Touched { cells, has_unwritten, old: OnceLock::new() })
    }

    /// Returns the state that the last cell is left in.
    #[inline]
    fn in_page<S>(
        &self,
        page: &Touched,
        number: usize,
        part: Range<usize>,
        hit: &Hit<S>,
        memory: &impl Memory,
    ) -> Result<u32, Doubt> {
        let (thread, action, mut state) = (hit.access.by.id.thread, hit.action(), UNTOUCHED);
        if action != Action::Read {
            page.old.get_or_init(|| Page::of(&memory.bytes(hit.index, extent(number, hit.region.len))));
        }
        let (mut offset, width) = (number * PAGE + part.start, 1 << page.cells.shift);
        for cell in page.cells.of(part)? {
            let mut old = cell.load(Relaxed);
            let may_be_unwritten = old == UNTOUCHED && action != Action::Write && page.has_unwritten;
            if may_be_unwritten && memory.written(hit.index).has_unwritten(offset..offset + width) {
                return Err(Doubt::Unclear);
            }
            // Of two workers that meet here, the later one must see the earlier one's stamp.
            loop {
                state = self.global.in_global(old, thread, action).ok_or(Doubt::Unclear)?;
                match (state != old).then(|| cell.compare_exchange(old, state, Relaxed, Relaxed)) {
                    Some(Err(newer)) => old = newer,
                    _ => break,
                }
            }
            offset += width;
        }
        Ok(state)
    }
}
