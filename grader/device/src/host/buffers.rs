//! A whole program's own arrays, on the heap, static or local, so that a copy which overruns one can be named.
//!
//! Each block of the heap is followed by a red zone, in which the hooks catch the host's own loops too. Such a loop would
//! otherwise damage the heap, which the device shares, and the program would die somewhere else.

use crate::{
    calls,
    frame::{self, Frame, Stack},
    history,
    module::Module,
    signals::PROGRAM,
    state::{Device, device},
};
use grader_checkers::{CallStack, Region, Space};
use grader_protocol::{Action, Buffer, History, Problem, Relation};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// This many calls lie between a `std::vector`'s owner and its allocation, with some to spare.
const CALLS_KEPT: usize = 12;

/// `RED_ZONE` in `cuda/hooks.h`.
const RED_ZONE: usize = 16;

struct Block {
    len: usize,
    /// What the allocator says of its size.
    usable: usize,
    /// The sites of the calls that made it, and then zeros.
    calls: [u32; CALLS_KEPT],
}

fn heap() -> MutexGuard<'static, BTreeMap<usize, Block>> {
    static HEAP: Mutex<BTreeMap<usize, Block>> = Mutex::new(BTreeMap::new());
    HEAP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Safety
/// `start` must come from `malloc`.
unsafe fn usable_size(start: usize) -> usize {
    // SAFETY: the contract is this function's.
    unsafe { libc::malloc_usable_size(start as *mut _) }
}

/// # Safety
/// `start` must have just come from `malloc`.
pub unsafe fn allocated(start: usize, len: usize, frame: Frame) {
    let Some(&module) = PROGRAM.get() else { return };
    let mut calls = [0; CALLS_KEPT];
    calls.iter_mut().zip(Stack { module, frame }.calls()).for_each(|(kept, site)| *kept = site as u32);
    let mut heap = heap();
    // A library may have freed these unseen.
    while let Some((&stale, _)) = heap.range(start..start + len + RED_ZONE).next() {
        heap.remove(&stale);
    }
    // SAFETY: the contract is this function's.
    heap.insert(start, Block { len, usable: unsafe { usable_size(start) }, calls });
}

pub fn released(start: usize) {
    heap().remove(&start);
}

/// Checks an access of the host's own code, and ends the program before a write that would damage the heap.
pub fn check_access(address: usize, size: usize, action: Action, frame: Frame) {
    let overruns = |end: usize| address < end + RED_ZONE && address.saturating_add(size) > end;
    let Some((range, trace)) = heap_block(address, overruns) else { return };
    let touch = Region::new(range, Space::Global, Buffer::Allocation { parameter: None }).touch(action, address, size);
    let history = history::of_line(Relation::Allocated, &trace);
    device().report_once(Problem::OutOfBounds(touch), calls::trace_of_access(frame), history);
    if action != Action::Read {
        super::crash();
    }
}

/// The block that starts at or before `address`, with the calls that made it, if its end is as wanted.
fn heap_block(address: usize, is_wanted: impl Fn(usize) -> bool) -> Option<(Range<usize>, Vec<u64>)> {
    let heap = heap();
    let (&start, block) = heap.range(..=address).next_back().filter(|&(start, block)| is_wanted(start + block.len))?;
    // A library may have freed the block unseen, so the allocator has the last word.
    // SAFETY: it came from `malloc`, and the program takes `address`, which lies in it, for valid.
    let is_alive = unsafe { usable_size(start) } == block.usable;
    let trace = block.calls.iter().take_while(|&&site| site != 0).map(|&site| site.into()).collect();
    is_alive.then_some((start..start + block.len, trace))
}

pub enum HostBuffer {
    Heap {
        range: Range<usize>,
        trace: Vec<u64>,
    },
    Static {
        range: Range<usize>,
        symbol: &'static str,
    },
    /// Some local variable of the function that is at `site`. All of those lie below `frame`.
    Local {
        site: u64,
        frame: usize,
    },
}

impl HostBuffer {
    pub fn at(address: usize) -> Option<Self> {
        let module: &'static Module = PROGRAM.get()?;
        let local = || frame::with_api_call(|frame| Stack { module, frame }.owner_of(address));
        let found = || module.host_variables.iter().find(|(range, _)| range.contains(&address));
        (local().map(|(site, frame)| Self::Local { site, frame }))
            .or_else(|| found().map(|(range, symbol)| Self::Static { range: range.clone(), symbol }))
            .or_else(|| heap_block(address, |end| address < end).map(|(range, trace)| Self::Heap { range, trace }))
    }

    fn end(&self) -> usize {
        match self {
            Self::Heap { range, .. } | Self::Static { range, .. } => range.end,
            Self::Local { frame, .. } => *frame,
        }
    }

    pub fn history(&self) -> History {
        match self {
            Self::Heap { trace, .. } => history::of_line(Relation::Allocated, trace),
            Self::Static { .. } | Self::Local { .. } => History::default(),
        }
    }
}

/// The pointer that the host keeps at this address, if it may keep one there.
pub fn pointer_at(address: usize) -> Option<usize> {
    let has_room = HostBuffer::at(address)?.end() - address >= size_of::<usize>();
    // SAFETY: the bytes lie in one of the host's buffers.
    has_room.then(|| unsafe { (address as *const usize).read_unaligned() })
}

/// Reports a copy that may overrun the host's side. Returns false if it surely does, so that it must not be made.
pub fn check_copy(device: &mut Device, address: usize, size: usize, action: Action) -> bool {
    static SEEN: Mutex<BTreeSet<(u64, usize, usize)>> = Mutex::new(BTreeSet::new());
    let Some(buffer) = HostBuffer::at(address) else { return true };
    let buffer_size = buffer.end() - address;
    let overrun = |symbol| Problem::HostOverrun { action, size, buffer_size, symbol };
    match buffer {
        // Only x86-64 is known to keep all locals below the frame's record.
        HostBuffer::Local { .. } if !cfg!(target_arch = "x86_64") => return true,
        HostBuffer::Local { site, .. } => {
            if SEEN.lock().unwrap_or_else(PoisonError::into_inner).insert((site, buffer_size, size)) {
                let problem = Problem::LocalCopy { action, size, site, depth: buffer_size };
                device.report(problem, calls::host_trace(), History::default());
            }
        }
        _ if size <= buffer_size => {}
        HostBuffer::Heap { .. } => device.report_once(overrun(None), calls::host_trace(), buffer.history()),
        HostBuffer::Static { symbol, .. } => {
            device.report_once(overrun(Some(symbol.into())), calls::host_trace(), History::default());
        }
    }
    size <= buffer_size
}
