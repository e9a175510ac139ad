//! Allocating and freeing.

use super::{Error, Out, Status, api, call};
use crate::{memory::CAPACITY, state::device};
use grader_protocol::Reason;

fn allocate(pointer: Out<usize>, len: usize, host_visible: bool) -> Status {
    call(|device| {
        if len == 0 {
            return Err(device.refuse(Error::InvalidValue, Reason::EmptyAllocation));
        }
        let poison = if host_visible { 0 } else { device.poison };
        pointer.put(device.memory.allocate(len, host_visible, poison).ok_or(Error::OutOfMemory)?)
    })
}

fn free(pointer: usize) -> Status {
    device().synchronize();
    call(|device| {
        if pointer == 0 || device.memory.free(pointer) {
            return Ok(());
        }
        let was_freed = device.memory.freed().any(|range| range.start == pointer);
        let reason = if was_freed { Reason::DoubleFree } else { Reason::NotAnAllocation };
        Err(device.refuse(Error::InvalidValue, reason))
    })
}

api! {
    fn cuMemAlloc_v2(pointer: Out<usize>, len: usize) { allocate(pointer, len, false) }
    fn cuMemAllocManaged(pointer: Out<usize>, len: usize, _: u32) { allocate(pointer, len, true) }
    fn cuMemHostAlloc(pointer: Out<usize>, len: usize, _: u32) { allocate(pointer, len, true) }
    fn cuMemFree_v2(pointer: usize) { free(pointer) }
    fn cuMemFreeHost(pointer: usize) { free(pointer) }
    fn cuMemHostRegister_v2(pointer: usize, len: usize, _: u32) {
        call(|device| {
            // SAFETY: the API asks the caller for memory of its own, which it keeps until it unregisters it.
            let is_registered = unsafe { device.memory.register(pointer, len) };
            if is_registered { Ok(()) } else { Err(Error::InvalidValue) }
        })
    }
    fn cuMemHostUnregister(pointer: usize) { free(pointer) }
    fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) {
        call(|device| free.put(device.memory.available()).and(total.put(CAPACITY)))
    }
}
