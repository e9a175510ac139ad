//! The device's allocations. A live one is always mapped, which the rest of the device relies on.

mod arena;

use arena::{Arena, GRAIN};
use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

pub const CAPACITY: usize = 4 << 30;
const FREED_REMEMBERED: usize = 256;

#[repr(C)]
struct WatchedRange {
    start: AtomicUsize,
    len: AtomicUsize,
}

impl WatchedRange {
    const fn new() -> Self {
        Self { start: AtomicUsize::new(0), len: AtomicUsize::new(0) }
    }

    fn set(&self, range: Range<usize>) {
        self.start.store(range.start, Relaxed);
        self.len.store(range.len(), Relaxed);
    }
}

/// The two ranges that a whole program's host code may not touch. Its hooks read them without calling the device.
#[repr(C)]
struct Watched {
    device_memory: WatchedRange,
    unfinished: WatchedRange,
}

#[unsafe(export_name = "graderWatched")]
static WATCHED: Watched = Watched { device_memory: WatchedRange::new(), unfinished: WatchedRange::new() };

pub struct Allocation {
    len: usize,
    /// It is pinned or managed, so the host may touch it.
    pub host_visible: bool,
    /// One flag for each byte, which is 0 until the byte is written. There are none if the host can write unseen.
    pub written: Vec<u8>,
    /// An earlier launch was given this memory, or what was copied into it.
    pub launched: bool,
}

impl Allocation {
    pub fn len(&self) -> usize {
        self.len
    }
}

pub struct Memory {
    device_arena: Arena,
    host_visible_arena: Arena,
    live: BTreeMap<usize, Allocation>,
    /// The latest freed allocations, newest first.
    freed: VecDeque<Range<usize>>,
    /// Host-visible bytes written by work that the host has not waited for.
    unfinished: Vec<Range<usize>>,
    used: usize,
}

impl Memory {
    pub const fn new() -> Self {
        Self {
            device_arena: Arena::UNRESERVED,
            host_visible_arena: Arena::UNRESERVED,
            live: BTreeMap::new(),
            freed: VecDeque::new(),
            unfinished: Vec::new(),
            used: 0,
        }
    }

    pub fn available(&self) -> usize {
        CAPACITY - self.used
    }

    pub fn allocate(&mut self, len: usize, host_visible: bool, poison: u8) -> Option<usize> {
        if len > self.available() {
            return None;
        }
        let arena = if host_visible { &mut self.host_visible_arena } else { &mut self.device_arena };
        if arena.range().is_empty() {
            *arena = Arena::reserve();
            if !host_visible {
                WATCHED.device_memory.set(arena.range());
            }
        }
        let mapped = len.next_multiple_of(GRAIN);
        let taken = self.live.range(arena.range()).map(|(&start, allocation)| start..start + allocation.len);
        let start = arena.place(mapped, taken)?;
        // SAFETY: `place` chose pages of the arena that no live allocation has.
        unsafe { arena::map(Some(start), mapped, libc::PROT_READ | libc::PROT_WRITE) }?;
        if poison != 0 {
            // SAFETY: these bytes were mapped just above.
            unsafe { std::ptr::write_bytes(start as *mut u8, poison, len) };
        }
        self.freed.retain(|old| old.end <= start || old.start >= start + mapped);
        let written = vec![0; if host_visible { 0 } else { len }];
        self.live.insert(start, Allocation { len, host_visible, written, launched: false });
        self.used += len;
        Some(start)
    }

    /// Lets kernels reach memory of the host's own. Returns false if it is empty, or overlaps a live allocation.
    ///
    /// # Safety
    /// The range must be the host's own, and must stay readable and writable until it is freed here.
    pub unsafe fn register(&mut self, start: usize, len: usize) -> bool {
        let last_before_end = self.live.range(..start.saturating_add(len)).next_back();
        let overlaps = last_before_end.is_some_and(|(&known, allocation)| known + allocation.len > start);
        if len == 0 || overlaps {
            return false;
        }
        self.live.insert(start, Allocation { len, host_visible: true, written: Vec::new(), launched: false });
        true
    }

    /// Returns whether `start` was the start of a live allocation.
    pub fn free(&mut self, start: usize) -> bool {
        let Some(allocation) = self.live.remove(&start) else { return false };
        let is_registered = !self.is_device_address(start) && !self.host_visible_arena.range().contains(&start);
        if is_registered {
            return true;
        }
        // SAFETY: the pages were this allocation's alone, and `&mut self` shows that no launch is using them.
        unsafe { arena::map(Some(start), allocation.len.next_multiple_of(GRAIN), libc::PROT_NONE) };
        self.used -= allocation.len;
        self.freed.truncate(FREED_REMEMBERED - 1);
        self.freed.push_front(start..start + allocation.len);
        true
    }

    pub fn free_all(&mut self) {
        while let Some((&start, _)) = self.live.first_key_value() {
            self.free(start);
        }
    }

    /// The live allocations with their addresses, in order.
    pub fn allocations(&self) -> impl Iterator<Item = (usize, &Allocation)> {
        self.live.iter().map(|(&start, allocation)| (start, allocation))
    }

    /// The address and the flags of each live allocation, in order.
    pub fn written_flags(&mut self) -> impl Iterator<Item = (usize, &mut [u8])> {
        self.live.iter_mut().map(|(&start, allocation)| (start, &mut allocation.written[..]))
    }

    pub fn freed(&self) -> impl Iterator<Item = Range<usize>> {
        self.freed.iter().cloned()
    }

    /// The allocation that holds `address`, and the offset into it.
    pub fn find(&mut self, address: usize) -> Option<(&mut Allocation, usize)> {
        let (start, allocation) = self.live.range_mut(..=address).next_back()?;
        (address - start < allocation.len).then_some((allocation, address - start))
    }

    /// How many bytes there are from `address` to the end of the allocation that holds it.
    pub fn room_at(&mut self, address: usize) -> Option<usize> {
        self.find(address).map(|(allocation, offset)| allocation.len - offset)
    }

    pub fn is_device_address(&self, address: usize) -> bool {
        self.device_arena.range().contains(&address)
    }

    pub fn is_unfinished(&self, address: usize) -> bool {
        self.unfinished.iter().any(|range| range.contains(&address))
    }

    pub fn mark_unfinished(&mut self, range: Range<usize>) {
        if !self.unfinished.contains(&range) {
            self.unfinished.push(range);
        }
        let start = self.unfinished.iter().map(|range| range.start).min().unwrap_or(0);
        let end = self.unfinished.iter().map(|range| range.end).max().unwrap_or(0);
        WATCHED.unfinished.set(start..end);
    }

    pub fn clear_unfinished(&mut self) {
        self.unfinished.clear();
        WATCHED.unfinished.set(0..0);
    }
}
