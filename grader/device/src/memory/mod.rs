//! The device's allocations. A live one is always mapped, which the rest of the device relies on.

mod arena;

pub use arena::address_space;

use crate::host::{self, WATCHED};
use arena::{Arena, GRAIN};
use grader_checkers::{Heap, Written};
use grader_protocol::{Fault, MemoryKind};
use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
};

pub const CAPACITY: usize = 4 << 30;
const FREED_REMEMBERED: usize = 256;
/// A lengthened allocation is up to this many times as long.
const LENGTHENING: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// The latest launch that was given an allocation.
#[derive(Clone)]
pub struct LastLaunch {
    pub trace: Vec<u64>,
    /// An address in the kernel, and the index of the parameter that points to the allocation's start.
    pub parameter: Option<(u64, usize)>,
}

/// Each trace is of the host's calls.
pub struct Allocation {
    len: usize,
    pub kind: MemoryKind,
    /// The device that was current when it was made.
    pub ordinal: usize,
    pub allocated: Vec<u64>,
    pub pitch: Option<usize>,
    pub written: Written,
    /// The latest copy or fill into it, with its size.
    pub filled: Option<(Vec<u64>, usize)>,
    /// The latest launch that was given this memory, or what was copied into it.
    pub launched: Option<LastLaunch>,
    /// The latest download from its start, with its size, unless a launch has had it since.
    pub download: Option<(Vec<u64>, usize)>,
    /// The remark on where the infinities and NaNs in it come from.
    pub non_finite: Option<Fault>,
}

impl Allocation {
    pub fn new(len: usize, kind: MemoryKind, allocated: Vec<u64>) -> Self {
        let written = Written::UNTRACKED;
        Self {
            len,
            kind,
            ordinal: crate::ordinals::current(),
            allocated,
            pitch: None,
            written,
            filled: None,
            launched: None,
            download: None,
            non_finite: None,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_host_visible(&self) -> bool {
        self.kind != MemoryKind::Device
    }
}

pub struct Freed {
    pub range: Range<usize>,
    pub allocated: Vec<u64>,
    pub freed: Vec<u64>,
    pub by_reset: bool,
}

pub struct Memory {
    device_arena: Arena,
    host_visible_arena: Arena,
    live: BTreeMap<usize, Allocation>,
    /// The latest freed allocations, newest first.
    freed: VecDeque<Freed>,
    used: usize,
    /// The kernels' own heap, once one may need it. A launch takes it for as long as it runs.
    pub heap: Option<Heap>,
    pub heap_limit: usize,
}

impl Memory {
    pub const fn new() -> Self {
        Self {
            device_arena: Arena::UNRESERVED,
            host_visible_arena: Arena::UNRESERVED,
            live: BTreeMap::new(),
            freed: VecDeque::new(),
            used: 0,
            heap: None,
            heap_limit: 8 << 20,
        }
    }

    /// Does nothing if there is a heap, or no room for one.
    pub fn make_heap(&mut self) {
        if self.heap.is_none() {
            let len = (self.heap_limit.min(CAPACITY) * Heap::SPREAD).next_multiple_of(GRAIN);
            self.heap = self.map_pages(len, false).map(|start| Heap::new(start..start + len));
        }
    }

    pub fn is_in_heap(&self, address: usize) -> bool {
        self.heap.as_ref().is_some_and(|heap| heap.addresses.contains(&address))
    }

    /// Maps fresh pages in one of the two arenas, and returns their address.
    fn map_pages(&mut self, len: usize, is_host_visible: bool) -> Option<usize> {
        let (arena, watched) = match is_host_visible {
            true => (&mut self.host_visible_arena, &WATCHED.host_visible_memory),
            false => (&mut self.device_arena, &WATCHED.device_memory),
        };
        if arena.range().is_empty() {
            *arena = Arena::reserve();
            watched.include(arena.range());
        }
        let heap = self.heap.as_ref().map(|heap| heap.addresses.clone()).filter(|_| !is_host_visible);
        let live = self.live.range(arena.range()).map(|(&start, allocation)| start..start + allocation.len);
        let start = arena.place(len, live.chain(heap))?;
        // SAFETY: `place` chose pages of the arena that neither a live allocation nor the heap has.
        unsafe { arena::map(Some(start), len, libc::PROT_READ | libc::PROT_WRITE) }?;
        self.freed.retain(|old| old.range.end <= start || old.range.start >= start + len);
        Some(start)
    }

    pub fn available(&self) -> usize {
        CAPACITY - self.used
    }

    /// Gives the allocation its pages, and returns their address. `poison` fills those of device memory.
    pub fn allocate(&mut self, mut allocation: Allocation, poison: u8) -> Option<usize> {
        let len = allocation.len;
        if len > self.available() {
            return None;
        }
        let mapped = len.next_multiple_of(GRAIN);
        let start = self.map_pages(mapped, allocation.is_host_visible())?;
        if !allocation.is_host_visible() {
            allocation.written = Written::new(len);
            if poison != 0 {
                // Every page is used at once, so large ones waste nothing, and they spare most page faults.
                // SAFETY: these bytes were mapped just above.
                unsafe {
                    if len >= HUGE_PAGE {
                        libc::madvise(start as *mut _, mapped, libc::MADV_HUGEPAGE);
                    }
                    std::ptr::write_bytes(start as *mut u8, poison, len);
                }
            }
        }
        self.live.insert(start, allocation);
        self.used += len;
        host::close_windows();
        Some(start)
    }

    /// Lets kernels reach memory of the host's own. Returns false if it is empty, or overlaps a live allocation.
    ///
    /// # Safety
    /// The range must be the host's own, and must stay readable and writable until it is freed here.
    pub unsafe fn register(&mut self, start: usize, len: usize, trace: Vec<u64>) -> bool {
        let last_before_end = self.live.range(..start.saturating_add(len)).next_back();
        let overlaps = last_before_end.is_some_and(|(&known, allocation)| known + allocation.len > start);
        if len == 0 || overlaps {
            return false;
        }
        self.live.insert(start, Allocation::new(len, MemoryKind::Registered, trace));
        WATCHED.among_the_hosts.include(start..start + len);
        host::close_windows();
        true
    }

    /// Does nothing unless `start` is the start of a live allocation.
    pub fn free(&mut self, start: usize, trace: &[u64], by_reset: bool) {
        let Some(Allocation { len, kind, allocated, .. }) = self.live.remove(&start) else { return };
        host::close_windows();
        if kind == MemoryKind::Registered {
            return;
        }
        // SAFETY: the pages were this allocation's alone, and `&mut self` shows that no launch is using them.
        unsafe { arena::map(Some(start), len.next_multiple_of(GRAIN), libc::PROT_NONE) };
        self.used -= len;
        self.freed.truncate(FREED_REMEMBERED - 1);
        self.freed.push_front(Freed { range: start..start + len, allocated, freed: trace.to_vec(), by_reset });
    }

    /// Maps zeros after an allocation, as far as there is room, and returns how many bytes from its start are mapped.
    ///
    /// The pages stay so, which only hides a host's wild access from the system, after a kernel has already faulted.
    pub fn lengthen(&self, start: usize) -> usize {
        let Some(allocation) = self.live.get(&start) else { return 0 };
        let arena = match allocation.kind {
            MemoryKind::Registered => return allocation.len,
            MemoryKind::Device => &self.device_arena,
            MemoryKind::Managed | MemoryKind::Pinned => &self.host_visible_arena,
        };
        let mapped = allocation.len.next_multiple_of(GRAIN);
        let heap = self.heap.iter().map(|heap| heap.addresses.start).filter(|&heap| heap > start);
        let next = self.live.range(start + 1..).map(|(&next, _)| next).take(1).chain(heap).min();
        let more = arena.room_after(start + mapped, next).min(mapped * LENGTHENING);
        // SAFETY: these pages of the arena lie before the next live allocation.
        let is_mapped =
            more > 0 && unsafe { arena::map(Some(start + mapped), more, libc::PROT_READ | libc::PROT_WRITE) }.is_some();
        if is_mapped { mapped + more } else { mapped }
    }

    /// The live allocations with their addresses, in order.
    pub fn allocations(&self) -> impl Iterator<Item = (usize, &Allocation)> {
        self.live.iter().map(|(&start, allocation)| (start, allocation))
    }

    pub fn freed(&self) -> impl Iterator<Item = &Freed> {
        self.freed.iter()
    }

    pub fn freed_at(&self, address: usize) -> Option<&Freed> {
        self.freed().find(|freed| freed.range.contains(&address))
    }

    /// The allocation that holds `address`, after its own address.
    pub fn get(&self, address: usize) -> Option<(usize, &Allocation)> {
        let (&start, allocation) = self.live.range(..=address).next_back()?;
        (address - start < allocation.len).then_some((start, allocation))
    }

    /// The allocation that holds `address`, and the offset into it.
    pub fn find(&mut self, address: usize) -> Option<(&mut Allocation, usize)> {
        let (start, allocation) = self.live.range_mut(..=address).next_back()?;
        (address - start < allocation.len).then_some((allocation, address - start))
    }

    /// How many bytes there are from `address` to the end of the allocation that holds it.
    pub fn room_at(&self, address: usize) -> Option<usize> {
        self.get(address).map(|(start, allocation)| start + allocation.len - address)
    }

    pub fn is_device_address(&self, address: usize) -> bool {
        self.device_arena.range().contains(&address)
    }

    /// Whether it is among the pinned and the managed allocations, live or not.
    pub fn is_host_visible_address(&self, address: usize) -> bool {
        self.host_visible_arena.range().contains(&address)
    }
}
