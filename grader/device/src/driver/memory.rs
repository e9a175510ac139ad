//! Allocating and freeing.

use super::{Error, Out, SUCCESS, Status, api, call};
use crate::{
    calls, history,
    host::buffers::HostBuffer,
    memory::{Allocation, CAPACITY},
    remarks,
    state::{self, Device, device},
    trace,
};
use grader_checkers::Footprint;
use grader_protocol::{History, MemoryKind, Problem, Reason, RuntimeFeature, Work};

/// No GPU has this much memory.
const HUGE: usize = 1 << 39;
/// With this many live allocations from one place, running out of memory is put down to a leak.
const LEAKY: usize = 16;
/// Rows of a pitched allocation start at multiples of this.
const PITCH_STEP: usize = 512;

pub fn allocate(pointer: Out<usize>, len: usize, kind: MemoryKind, pitch: Option<usize>) -> Status {
    call(|device| {
        if pointer.is_null() {
            return Err(device.refuse(Error::InvalidValue, Reason::NullResult));
        }
        if len == 0 {
            return Err(device.refuse(Error::InvalidValue, Reason::EmptyAllocation));
        }
        let mut allocation = Allocation::new(len, kind, calls::host_trace());
        allocation.pitch = pitch;
        let start = device.memory.allocate(allocation, device.poison);
        start.inspect(|&start| trace::note(|journal| journal.allocate(start, len)));
        pointer.put(start.unwrap_or(0))?;
        let result = start.map(drop).ok_or_else(|| out_of_memory(device, len));
        device.overflow = None;
        result
    })
}

/// A size that a real GPU may have room for is no mistake of the host's, and ends the run without a verdict.
fn out_of_memory(device: &Device, bytes: usize) -> Error {
    let trace = calls::host_trace();
    let count = device.memory.allocations().filter(|(_, allocation)| allocation.allocated == trace).count();
    if bytes >= HUGE {
        device.refuse_with(Error::OutOfMemory, Reason::HugeAllocation { bytes }, history::of_overflow(device))
    } else if count >= LEAKY {
        device.refuse(Error::OutOfMemory, Reason::OutOfMemory { count })
    } else {
        device.report(Problem::Unsupported(RuntimeFeature::LargeMemory), trace, History::default());
        // Whatever went wrong from here on would be blamed on the student.
        state::give_up()
    }
}

/// `kinds` are those that this call frees.
pub fn free(pointer: usize, kinds: &[MemoryKind]) -> Status {
    device().synchronize();
    release(pointer, kinds)
}

fn release(pointer: usize, kinds: &[MemoryKind]) -> Status {
    call(|device| {
        let mut history = history::of_buffer(device, pointer);
        let reason = match (device.memory.get(pointer), device.memory.freed_at(pointer)) {
            _ if pointer == 0 => return Ok(()),
            (Some((start, _)), _) if start != pointer => Reason::NotAnAllocation,
            (Some((_, allocation)), _) if !kinds.contains(&allocation.kind) => {
                Reason::WrongFree { memory: allocation.kind }
            }
            (Some((_, allocation)), _) => {
                device.timeline.forget(pointer..pointer + allocation.len());
                remarks::last_look(device, pointer);
                trace::note(|journal| journal.free(pointer));
                device.memory.free(pointer, &calls::host_trace(), false);
                return Ok(());
            }
            (None, _) if device.memory.is_in_heap(pointer) => Reason::KernelsMemory,
            (None, Some(freed)) if freed.by_reset => Reason::FreedByReset,
            (None, Some(_)) => Reason::DoubleFree,
            (None, None) => match HostBuffer::at(pointer) {
                Some(buffer @ HostBuffer::Heap { .. }) => {
                    history = buffer.history();
                    Reason::HostAllocation
                }
                _ => Reason::NotAnAllocation,
            },
        };
        Err(device.refuse_with(Error::InvalidValue, reason, history))
    })
}

/// Gives an allocation or a free its place in a stream, where it counts as a write of the whole buffer.
fn order(start: usize, work: Work, stream: usize) -> Status {
    call(|device| {
        let moment = device.enqueue(stream)?;
        let writes = Vec::from_iter(device.memory.room_at(start).map(|len| start..start + len));
        device.add_work(moment, work, Footprint { writes, ..Footprint::default() }, |_| true);
        Ok(())
    })
}

api! {
    fn cuMemAlloc_v2(pointer: Out<usize>, len: usize) { allocate(pointer, len, MemoryKind::Device, None) }
    fn cuMemAllocPitch_v2(pointer: Out<usize>, pitch: Out<usize>, width: usize, height: usize, _: u32) {
        let row = width.checked_next_multiple_of(PITCH_STEP).unwrap_or(usize::MAX);
        pitch.answer(row);
        allocate(pointer, row.saturating_mul(height), MemoryKind::Device, Some(row))
    }
    fn cuMemAllocManaged(pointer: Out<usize>, len: usize, _: u32) { allocate(pointer, len, MemoryKind::Managed, None) }
    fn cuMemHostAlloc(pointer: Out<usize>, len: usize, _: u32) { allocate(pointer, len, MemoryKind::Pinned, None) }
    fn cuMemFree_v2(pointer: usize) { free(pointer, &[MemoryKind::Device, MemoryKind::Managed]) }
    fn graderAllocatedInOrder(pointer: usize, stream: usize) { order(pointer, Work::Allocation, stream) }
    fn graderFreeInOrder(pointer: usize, stream: usize) {
        match order(pointer, Work::Free, stream) {
            SUCCESS => release(pointer, &[MemoryKind::Device]),
            failure => failure,
        }
    }
    fn cuMemFreeHost(pointer: usize) { free(pointer, &[MemoryKind::Pinned]) }
    fn cuMemHostRegister_v2(pointer: usize, len: usize, _: u32) {
        call(|device| {
            // SAFETY: the API asks the caller for memory of its own, which it keeps until it unregisters it.
            let is_registered = unsafe { device.memory.register(pointer, len, calls::host_trace()) };
            is_registered.then(|| trace::note(|journal| journal.allocate(pointer, len))).ok_or(Error::InvalidValue)
        })
    }
    fn cuMemHostUnregister(pointer: usize) { free(pointer, &[MemoryKind::Registered]) }
    fn graderLocate(kind: Out<u32>, ordinal: Out<i32>, pointer: usize) {
        call(|device| {
            // These are the values of `cudaMemoryType`, and the ordinal of no device.
            let Some((_, allocation)) = device.memory.get(pointer) else { return kind.put(0).and(ordinal.put(-2)) };
            ordinal.put(allocation.ordinal as i32)?;
            kind.put(match allocation.kind {
                MemoryKind::Pinned | MemoryKind::Registered => 1,
                MemoryKind::Device => 2,
                MemoryKind::Managed => 3,
            })
        })
    }
    fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) {
        call(|device| free.put(device.memory.available()).and(total.put(CAPACITY)))
    }
}
