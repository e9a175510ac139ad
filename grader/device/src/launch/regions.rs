//! Describes a launch's memory to the checkers, and gives them its contents.

use super::Launch;
use crate::{
    memory::Memory,
    module::{Locals, VariableKind},
    state::Device,
};
use grader_checkers::{Map, Region, Space, Written};
use grader_protocol::Buffer;
use std::ops::{Deref, Range};

/// The regions that all workers have in common.
pub fn common(launch: &Launch, device: &Device) -> Vec<Region> {
    let (module, memory) = (launch.invocation.module, &device.memory);
    let mut regions = Vec::new();
    for (start, allocation) in memory.allocations() {
        let range = start..start + allocation.len();
        if !device.ordinals.can_reach(allocation) {
            regions.push(Region::new(range, Space::Freed, Buffer::OfDevice(allocation.ordinal)));
            continue;
        }
        let passed_as = || launch.pointers.iter().enumerate().filter(|(_, pointer)| range.contains(pointer));
        let parameter = passed_as().next().map(|(index, pointer)| (index, pointer - start));
        let is_read_only = |(index, _)| launch.read_only.get(index) == Some(&true);
        regions.push(Region {
            launched: allocation.launched.is_some(),
            is_input: parameter.is_some() && passed_as().all(is_read_only),
            host_visible: allocation.is_host_visible(),
            ..Region::new(range.clone(), Space::Global, Buffer::Allocation { parameter })
        });
    }
    for variable in &module.globals {
        let is_passed = launch.pointers.iter().any(|pointer| variable.range().contains(pointer));
        // A function's static array that the host passes is the host's own.
        if variable.kind != VariableKind::LocalStatic || !is_passed {
            let buffer = Buffer::Variable { symbol: variable.symbol.clone(), shared: false };
            let host_visible = variable.kind == VariableKind::Managed;
            regions.push(Region { host_visible, ..Region::new(variable.range(), Space::Global, buffer) });
        }
    }
    regions.extend(memory.heap.iter().map(|heap| Region::new(heap.addresses.clone(), Space::Global, Buffer::Heap)));
    let may_overlap = device.timeline.has_several_streams();
    for region in &mut regions {
        region.records_reads = may_overlap || region.host_visible;
    }
    regions.extend(memory.freed().map(|freed| Region::new(freed.range.clone(), Space::Freed, Buffer::Freed)));
    let unchecked = module.read_only.iter().chain([&launch.invocation.arguments]);
    regions.extend(unchecked.map(|range| Region::new(range.clone(), Space::Unchecked, Buffer::Null)));
    regions
}

/// Adds one OS thread's shared memory and built-in variables to the common regions.
pub fn map(launch: &Launch, common: &[Region], locals: &Locals, dynamic_shared: usize) -> Map {
    let mut regions = common.to_vec();
    for variable in &launch.invocation.module.shared {
        // The guard of a variable with a constructor is the compiler's, not the student's.
        let space = if variable.symbol.starts_with("_ZGV") { Space::Unchecked } else { Space::Shared };
        let buffer = Buffer::Variable { symbol: variable.symbol.clone(), shared: true };
        regions.push(Region::new(variable.range(locals), space, buffer));
    }
    let dynamic = locals.dynamic_shared..locals.dynamic_shared + dynamic_shared;
    regions.push(Region::new(dynamic, Space::Shared, Buffer::DynamicShared));
    // The built-in variables lie side by side, and as one region they share a window.
    let mut built_in = [locals.thread_idx, locals.block_idx, locals.block_dim, locals.grid_dim].map(|at| at as usize);
    built_in.sort_unstable();
    regions.push(Region::new(built_in[0]..built_in[3] + size_of::<[u32; 3]>(), Space::Unchecked, Buffer::Null));
    Map::new(regions, launch.pointers.clone())
}

struct Contents<'a> {
    start: usize,
    /// This is 0 unless the region is global or shared, so that no other kind is ever read.
    len: usize,
    written: &'a Written,
}

/// The contents of a map's regions, in the map's order.
pub struct LaunchMemory<'a>(Vec<Contents<'a>>);

impl<'a> LaunchMemory<'a> {
    /// # Safety
    /// The global and shared regions of `map` must stay mapped for `'a`. No thread of the launch may write to
    /// bytes while the checkers read them.
    pub unsafe fn new(map: &Map, memory: &'a Memory) -> Self {
        static UNTRACKED: Written = Written::UNTRACKED;
        let contents = |region: &Region| {
            let allocation = memory.get(region.start).filter(|_| matches!(region.buffer, Buffer::Allocation { .. }));
            Contents {
                start: region.start,
                len: if matches!(region.space, Space::Global | Space::Shared) { region.len } else { 0 },
                written: allocation.map_or(&UNTRACKED, |(_, allocation)| &allocation.written),
            }
        };
        Self(map.regions().iter().map(contents).collect())
    }
}

impl grader_checkers::Memory for LaunchMemory<'_> {
    fn bytes(&self, region: usize, offsets: Range<usize>) -> impl Deref<Target = [u8]> {
        let Contents { start, len, .. } = self.0[region];
        assert!(offsets.start <= offsets.end && offsets.end <= len);
        // SAFETY: the bytes are inside the region. The checkers cannot keep a borrow of their own field beyond a call,
        // and by the contract of `new` nothing writes there during one.
        unsafe { std::slice::from_raw_parts((start + offsets.start) as *const u8, offsets.len()) }
    }

    #[inline]
    fn written(&self, region: usize) -> &Written {
        self.0[region].written
    }
}
