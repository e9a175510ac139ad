//! The memory that a launch may touch.

use crate::{launch::Launch, memory::Memory};
use grader_protocol::{Action, Buffer, Touch};
use std::{cell::Cell, ops::Range};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Shared,
    /// Arguments, literals and the built-in variables.
    Unchecked,
    Freed,
}

#[derive(Clone)]
pub struct Region {
    pub start: usize,
    pub len: usize,
    pub space: Space,
    pub buffer: Buffer,
    /// The address of one written-flag for each byte, or 0 if all of it counts as written.
    pub written: usize,
    pub launched: bool,
    pub read_only: bool,
    pub host_visible: bool,
}

impl Region {
    fn new(range: Range<usize>, space: Space, buffer: Buffer) -> Self {
        let (start, len) = (range.start, range.len());
        Self { start, len, space, buffer, written: 0, launched: false, read_only: false, host_visible: false }
    }

    #[inline]
    pub fn holds(&self, address: usize, size: usize) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset < self.len && size <= self.len - offset
    }

    pub fn distance(&self, address: usize) -> usize {
        self.start.saturating_sub(address).max(address.saturating_sub(self.start + self.len))
    }

    pub fn touch(&self, action: Action, address: usize, size: usize) -> Touch {
        let offset = address.wrapping_sub(self.start) as i64;
        Touch { action, buffer: self.buffer.clone(), offset, size, buffer_size: self.len }
    }
}

#[derive(Clone)]
pub struct Layout {
    /// Sorted by address once the shared variables are in.
    regions: Vec<Region>,
}

pub struct Map {
    pub regions: Vec<Region>,
    /// Each argument's value if it is a pointer.
    pub pointers: Vec<usize>,
    /// The regions of the last two accesses, where the next one nearly always is.
    recent: Cell<[usize; 2]>,
}

impl Map {
    /// What all workers have in common.
    pub fn of_device(launch: &Launch, memory: &mut Memory) -> Layout {
        let module = launch.grid.module;
        let mut regions = Vec::new();
        for (&start, allocation) in &mut memory.live {
            let range = start..start + allocation.len;
            let passed = || launch.pointers.iter().enumerate().filter(|(_, pointer)| range.contains(pointer));
            let parameter = passed().next().map(|(index, pointer)| (index, pointer - start));
            regions.push(Region {
                written: if allocation.written.is_empty() { 0 } else { allocation.written.as_mut_ptr() as usize },
                launched: allocation.launched,
                read_only: parameter.is_some() && passed().all(|(index, _)| launch.read_only.get(index) == Some(&true)),
                host_visible: allocation.host_visible,
                ..Region::new(range.clone(), Space::Global, Buffer::Allocation { parameter })
            });
        }
        regions.extend(memory.freed.iter().map(|range| Region::new(range.clone(), Space::Freed, Buffer::Freed)));
        for variable in &module.globals {
            let buffer = Buffer::Variable { symbol: variable.symbol.clone(), shared: false };
            regions.push(Region::new(variable.at..variable.at + variable.len, Space::Global, buffer));
        }
        let unchecked = module.read_only.iter().chain([&launch.argument_bytes]);
        regions.extend(unchecked.map(|range| Region::new(range.clone(), Space::Unchecked, Buffer::Null)));
        Layout { regions }
    }

    /// The region that holds all of the access.
    #[inline]
    pub fn find(&self, address: usize, size: usize) -> Option<(usize, &Region)> {
        let recent = self.recent.get();
        for index in recent {
            if self.regions[index].holds(address, size) {
                return Some((index, &self.regions[index]));
            }
        }
        let index = self.regions.partition_point(|region| region.start <= address).checked_sub(1)?;
        self.recent.set([index, recent[0]]);
        self.regions[index].holds(address, size).then(|| (index, &self.regions[index]))
    }

    /// No block sees what the one before it left.
    pub fn fill_shared(&self, byte: u8) {
        for region in self.regions.iter().filter(|region| region.space == Space::Shared) {
            // SAFETY: these are this OS thread's own variables, and no block is running on it.
            unsafe { std::ptr::write_bytes(region.start as *mut u8, byte, region.len) };
        }
    }
}

impl Layout {
    /// Adds the shared memory of the calling OS thread.
    pub fn with_shared(&self, launch: &Launch) -> Map {
        let locals = (launch.grid.module.locals)();
        let mut regions = self.regions.clone();
        for variable in &launch.grid.module.shared {
            let start = variable.at.wrapping_add(locals.thread_idx as usize);
            // The guard of a variable with a constructor is the compiler's, not the student's.
            let space = if variable.symbol.starts_with("_ZGV") { Space::Unchecked } else { Space::Shared };
            let buffer = Buffer::Variable { symbol: variable.symbol.clone(), shared: true };
            regions.push(Region::new(start..start + variable.len, space, buffer));
        }
        let dynamic = locals.dynamic_shared..locals.dynamic_shared + launch.dynamic_shared;
        regions.push(Region::new(dynamic, Space::Shared, Buffer::DynamicShared));
        // These lie side by side, and as one region they share a window.
        let mut built_in =
            [locals.thread_idx, locals.block_idx, locals.block_dim, locals.grid_dim].map(|at| at as usize);
        built_in.sort_unstable();
        regions.push(Region::new(built_in[0]..built_in[3] + size_of::<[u32; 3]>(), Space::Unchecked, Buffer::Null));
        regions.sort_by_key(|region| (region.start, region.len));
        Map { regions, pointers: launch.pointers.clone(), recent: Cell::new([0; 2]) }
    }
}
