//! Allocations, set far apart so that a wild index lands in no neighbour.

use crate::state::broken;
use grader_protocol::Breakage;
use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

pub const CAPACITY: usize = 4 << 30;
/// Mappings are aligned to this, which is a multiple of every page size.
const GRAIN: usize = 1 << 16;
/// A 32-bit index into 4-byte elements cannot cross this.
const WIDE_GAP: usize = 32 << 30;
const WIDELY_SPACED: usize = 256;
const FREED_REMEMBERED: usize = 256;

/// The start and length of two ranges that a whole program's host code may not touch: device
/// memory, and what unfinished work is writing. Its hooks read this inline.
#[unsafe(export_name = "graderWatched")]
pub static WATCHED: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

pub struct Allocation {
    pub len: usize,
    /// Pinned or managed, so that the host may touch it.
    pub host_visible: bool,
    /// One flag a byte; empty when the host may write unseen.
    pub written: Vec<u8>,
    /// An earlier launch was given this memory, or what was copied into it.
    pub launched: bool,
}

/// Reserved address space that allocations are carved from.
struct Arena {
    range: Range<usize>,
    next: usize,
    count: usize,
}

impl Arena {
    const UNRESERVED: Self = Self { range: 0..0, next: 0, count: 0 };

    /// Takes as much as it may: clusters often cap the address space.
    fn reserve() -> Self {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live `rlimit`.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
        let mut size = (limit.rlim_cur as usize / 5).min(1 << 44);
        while size >= 1 << 24 {
            if let Some(start) = map(0, size, libc::PROT_NONE) {
                let start = start.next_multiple_of(GRAIN);
                return Self { range: start..start + size - GRAIN, next: start, count: 0 };
            }
            size /= 2;
        }
        broken(Breakage::NoAddressSpace)
    }

    /// Fresh addresses while they last, so that a use after free is recognised; then any hole.
    fn place(&mut self, len: usize, live: &BTreeMap<usize, Allocation>) -> Option<usize> {
        let room = self.range.len() / (2 * WIDELY_SPACED);
        let gap = if self.count < WIDELY_SPACED { WIDE_GAP.min(room).next_multiple_of(GRAIN) } else { GRAIN };
        self.count += 1;
        if self.next + gap + len + GRAIN <= self.range.end {
            let start = self.next + gap;
            self.next = start + len;
            return Some(start);
        }
        self.next = self.range.end;
        let mut start = self.range.start + GRAIN;
        for (&taken, allocation) in live.range(self.range.clone()) {
            if start + len + GRAIN <= taken {
                break;
            }
            start = taken + allocation.len.next_multiple_of(GRAIN) + GRAIN;
        }
        (start + len + GRAIN <= self.range.end).then_some(start)
    }
}

/// Maps fresh pages at `address`, which is in an arena, or anywhere if that is 0.
fn map(address: usize, len: usize, protection: i32) -> Option<usize> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let flags = if address == 0 { flags } else { flags | libc::MAP_FIXED };
    // SAFETY: a fixed mapping only ever replaces part of an arena that no allocation uses.
    let mapped = unsafe { libc::mmap(address as *mut _, len, protection, flags, -1, 0) };
    (mapped != libc::MAP_FAILED).then_some(mapped as usize)
}

pub struct Memory {
    /// Device-only memory, then host-visible memory.
    arenas: [Arena; 2],
    pub live: BTreeMap<usize, Allocation>,
    pub freed: VecDeque<Range<usize>>,
    /// Host-visible bytes written by work that the host has not waited for.
    pub unfinished: Vec<Range<usize>>,
    pub used: usize,
}

impl Memory {
    pub const fn new() -> Self {
        let arenas = [Arena::UNRESERVED; 2];
        Self { arenas, live: BTreeMap::new(), freed: VecDeque::new(), unfinished: Vec::new(), used: 0 }
    }

    pub fn allocate(&mut self, len: usize, host_visible: bool, poison: u8) -> Option<usize> {
        if len > CAPACITY - self.used {
            return None;
        }
        let arena = &mut self.arenas[usize::from(host_visible)];
        if arena.range.is_empty() {
            *arena = Arena::reserve();
            if !host_visible {
                WATCHED[0].store(arena.range.start, Relaxed);
                WATCHED[1].store(arena.range.len(), Relaxed);
            }
        }
        let mapped = len.next_multiple_of(GRAIN);
        let start = map(arena.place(mapped, &self.live)?, mapped, libc::PROT_READ | libc::PROT_WRITE)?;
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

    /// Lets kernels reach memory of the host's own, until it is freed here. Whether it was not known before.
    pub fn register(&mut self, start: usize, len: usize) -> bool {
        let overlaps = |(&known, allocation): (&usize, &Allocation)| known + allocation.len > start;
        let new = len > 0 && !self.live.range(..start.saturating_add(len)).next_back().is_some_and(overlaps);
        if new {
            self.live.insert(start, Allocation { len, host_visible: true, written: Vec::new(), launched: false });
        }
        new
    }

    /// Whether `start` was the start of an allocation.
    pub fn free(&mut self, start: usize) -> bool {
        let Some(allocation) = self.live.remove(&start) else { return false };
        if !self.arenas.iter().any(|arena| arena.range.contains(&start)) {
            return true;
        }
        map(start, allocation.len.next_multiple_of(GRAIN), libc::PROT_NONE);
        self.used -= allocation.len;
        self.freed.truncate(FREED_REMEMBERED - 1);
        self.freed.push_front(start..start + allocation.len);
        true
    }

    /// The allocation that holds `address`, and the offset into it.
    pub fn find(&mut self, address: usize) -> Option<(&mut Allocation, usize)> {
        let (start, allocation) = self.live.range_mut(..=address).next_back()?;
        (address - start < allocation.len).then_some((allocation, address - start))
    }

    pub fn is_device_address(&self, address: usize) -> bool {
        self.arenas[0].range.contains(&address)
    }

    pub fn mark_unfinished(&mut self, range: Range<usize>) {
        if !self.unfinished.contains(&range) {
            self.unfinished.push(range);
        }
        let start = self.unfinished.iter().map(|range| range.start).min().unwrap_or(0);
        let end = self.unfinished.iter().map(|range| range.end).max().unwrap_or(0);
        WATCHED[2].store(start, Relaxed);
        WATCHED[3].store(end - start, Relaxed);
    }

    pub fn settle(&mut self) {
        self.unfinished.clear();
        WATCHED[3].store(0, Relaxed);
    }
}
