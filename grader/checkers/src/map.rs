//! The memory that a launch may touch.

use crate::Access;
use grader_protocol::{Action, Buffer, Touch};
use std::{cell::Cell, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Shared,
    /// Arguments, literals and the built-in variables.
    Unchecked,
    Freed,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub start: usize,
    pub len: usize,
    pub space: Space,
    pub buffer: Buffer,
    /// An earlier launch was given this memory, or what was copied into it.
    pub launched: bool,
    /// The exercise lets the kernel only read it.
    pub is_input: bool,
    /// It is pinned or managed, so the host may touch it too.
    pub host_visible: bool,
    /// The launch's footprint must have the reads of this region, and not only the writes.
    pub records_reads: bool,
}

impl Region {
    pub fn new(range: Range<usize>, space: Space, buffer: Buffer) -> Self {
        let (start, len) = (range.start, range.len());
        Self { start, len, space, buffer, launched: false, is_input: false, host_visible: false, records_reads: false }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    #[inline]
    fn holds(&self, address: usize, size: usize) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset < self.len && size <= self.len - offset
    }

    pub(crate) fn distance(&self, address: usize) -> usize {
        self.start.saturating_sub(address).max(address.saturating_sub(self.start + self.len))
    }

    pub fn touch(&self, action: Action, address: usize, size: usize) -> Touch {
        let offset = address.wrapping_sub(self.start) as i64;
        Touch { action, buffer: self.buffer.clone(), offset, size, buffer_size: self.len, start: self.start }
    }
}

/// An access that lies wholly inside a region.
pub(crate) struct Hit<'a, S> {
    pub access: &'a Access<S>,
    pub region: &'a Region,
    /// The region's index in the map.
    pub index: usize,
    /// How far into the region the access starts.
    pub offset: usize,
}

impl<S> Hit<'_, S> {
    #[inline]
    pub fn action(&self) -> Action {
        self.access.mode.action()
    }

    #[inline]
    pub fn offsets(&self) -> Range<usize> {
        self.offset..self.offset + self.access.size
    }

    #[inline]
    pub fn touch(&self) -> Touch {
        self.region.touch(self.action(), self.access.address, self.access.size)
    }
}

/// One of 256 places in a table, the same for nearby addresses. `cuda/hooks.h` has the same Fibonacci hash.
#[inline]
pub fn slot_of(address: usize) -> usize {
    (((address >> 16) as u32).wrapping_mul(0x9e37_79b1) >> 24) as usize
}

pub struct Map {
    regions: Vec<Region>,
    /// Each argument's value if it is a pointer, else 0.
    pub(crate) pointers: Vec<usize>,
    /// By a hash of the address, the index of the region that was last found there.
    recent: [Cell<u32>; 256],
    pub(crate) caches_recent: bool,
}

impl Map {
    /// The regions must not overlap. `pointers` holds each argument's value if it is a pointer, else 0.
    pub fn new(mut regions: Vec<Region>, pointers: Vec<usize>) -> Self {
        regions.sort_by_key(|region| (region.start, region.len));
        Self { regions, pointers, recent: [const { Cell::new(u32::MAX) }; _], caches_recent: true }
    }

    /// The regions, sorted by address.
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// The region that holds all of these bytes, with its index.
    #[inline]
    pub fn find(&self, address: usize, size: usize) -> Option<(usize, &Region)> {
        let recent = &self.recent[slot_of(address)];
        if let Some(region) = self.regions.get(recent.get() as usize)
            && region.holds(address, size)
        {
            return Some((recent.get() as usize, region));
        }
        let index = self.regions.partition_point(|region| region.start <= address).checked_sub(1)?;
        if self.caches_recent {
            recent.set(index as u32);
        }
        let region = &self.regions[index];
        region.holds(address, size).then_some((index, region))
    }
}
