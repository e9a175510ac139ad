//! Out of bounds: an access that no live buffer holds.

use super::{Hit, Log, Map, Space};
use crate::{driver::Error, executor::Access};
use grader_protocol::{Action, Buffer, Problem, Touch};

/// How far from a buffer an address is still blamed on it: what a 32-bit index can reach, or the
/// gap that variables are laid out with.
const REACH_OF_ALLOCATION: usize = 1 << 36;
const REACH_OF_VARIABLE: usize = 1 << 17;
const REACH_OF_NULL: usize = 1 << 32;

#[inline]
pub fn check<'a>(map: &'a Map, access: &'a Access, log: &mut Log) -> Option<Hit<'a>> {
    match map.find(access.address, access.size) {
        Some((index, region)) if region.space != Space::Freed => {
            Some(Hit { access, region, index, offset: access.address - region.start })
        }
        _ => {
            let touch = nearest(map, access.mode.action(), access.address, access.size);
            log.fatal(access.into(), Problem::OutOfBounds(touch), Error::IllegalAddress);
            None
        }
    }
}

#[cold]
fn nearest(map: &Map, action: Action, address: usize, size: usize) -> Touch {
    let reachable = map.regions.iter().filter(|region| match (region.space, &region.buffer) {
        (Space::Unchecked, _) => false,
        (Space::Freed, _) => region.distance(address) == 0,
        (_, Buffer::Allocation { .. }) => region.distance(address) < REACH_OF_ALLOCATION,
        _ => region.distance(address) < REACH_OF_VARIABLE,
    });
    let outside = |buffer| Touch { action, buffer, offset: 0, size, buffer_size: 0 };
    // A pointer argument that no buffer holds is a host pointer, and explains the addresses after it.
    let foreign = |&pointer: &usize| {
        pointer != 0 && map.find(pointer, 1).is_none() && address.wrapping_sub(pointer) < REACH_OF_NULL
    };
    let parameter = map.pointers.iter().enumerate().filter(|(_, p)| foreign(p)).max_by_key(|(_, p)| **p);
    match reachable.min_by_key(|region| region.distance(address)) {
        Some(region) if parameter.is_none() || region.distance(address) < size.max(4096) => {
            region.touch(action, address, size)
        }
        _ if address < REACH_OF_NULL => outside(Buffer::Null),
        _ => outside(Buffer::Foreign { parameter: parameter.map(|(index, _)| index) }),
    }
}
