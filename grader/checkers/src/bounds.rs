//! Out-of-bounds accesses, and use after free: an access that no live region holds.
//!
//! This is object-based bounds checking. The address is looked up in a sorted table of regions, and a miss ends the
//! launch. The miss is blamed on the nearest buffer, on a null pointer or on a host pointer.
//!
//! Pointers carry no provenance, so an index that lands inside another live buffer is not seen. The device makes that
//! unlikely by setting buffers far apart. An overrun from one field of a struct into the next is not seen either.

use crate::{Access, CallStack, Map, Region, Space, log::Log, map::Hit};
use grader_protocol::{Action, Buffer, Problem, Touch};

/// How far from an allocation an address is still blamed on it: as far as a 32-bit index can reach.
const REACH_OF_ALLOCATION: usize = 1 << 36;
/// The same for a variable: the gap that variables are laid out with.
const REACH_OF_VARIABLE: usize = 1 << 17;
/// The same for a null pointer or a host pointer.
const REACH_OF_POINTER: usize = 1 << 32;
/// An address this near to a buffer is blamed on it even if a host pointer could explain it.
const NEAR: usize = 4096;

#[inline]
pub fn check<'a, S: CallStack>(map: &'a Map, access: &'a Access<S>, log: &mut Log) -> Option<Hit<'a, S>> {
    match map.find(access.address, access.size) {
        Some((index, region)) if region.space != Space::Freed => {
            Some(Hit { access, region, index, offset: access.address - region.start })
        }
        _ => {
            let touch = blame(map, access.mode.action(), access.address, access.size);
            log.fatal(access.by, Problem::OutOfBounds(touch));
            None
        }
    }
}

#[cold]
fn blame(map: &Map, action: Action, address: usize, size: usize) -> Touch {
    let in_reach = map.regions().iter().filter(|region| is_in_reach(region, address));
    let nearest = in_reach.min_by_key(|region| region.distance(address));
    let parameter = host_pointer_before(map, address);
    let outside = |buffer| Touch { action, buffer, offset: 0, size, buffer_size: 0, start: 0 };
    // The host's own static arrays lie among the variables.
    let is_near = |it: &Region| {
        it.distance(address) < size.max(NEAR) && !matches!(it.buffer, Buffer::Variable { shared: false, .. })
    };
    match nearest {
        Some(region) if parameter.is_none() || is_near(region) => region.touch(action, address, size),
        _ if address < REACH_OF_POINTER => outside(Buffer::Null),
        _ => outside(Buffer::Foreign { parameter }),
    }
}

fn is_in_reach(region: &Region, address: usize) -> bool {
    let distance = region.distance(address);
    match (region.space, &region.buffer) {
        (Space::Unchecked, _) => false,
        (Space::Freed, _) => distance == 0,
        (Space::Global | Space::Shared, Buffer::Allocation { .. }) => distance < REACH_OF_ALLOCATION,
        (Space::Global | Space::Shared, _) => distance < REACH_OF_VARIABLE,
    }
}

/// The index of the argument that is the closest host pointer below `address`. No region holds a host pointer.
fn host_pointer_before(map: &Map, address: usize) -> Option<usize> {
    let is_host_pointer = |pointer: usize| pointer != 0 && map.find(pointer, 1).is_none();
    let reaches = |pointer: usize| address.wrapping_sub(pointer) < REACH_OF_POINTER;
    let arguments = map.pointers.iter().copied().enumerate();
    let candidates = arguments.filter(|&(_, pointer)| is_host_pointer(pointer) && reaches(pointer));
    candidates.max_by_key(|&(_, pointer)| pointer).map(|(index, _)| index)
}
