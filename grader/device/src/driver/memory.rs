//! Allocating, copying and filling.

use super::{Error, Out, Status, api, call};
use crate::{
    calls,
    memory::CAPACITY,
    state::{Device, device},
};
use grader_protocol::{Call, Direction, Operand, Reason};
use std::time::Instant;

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
        let twice = device.memory.freed.iter().any(|range| range.start == pointer);
        let reason = if twice { Reason::DoubleFree } else { Reason::NotAnAllocation };
        Err(device.refuse(Error::InvalidValue, reason))
    })
}

/// Refuses a range that runs out of its buffer, or that is said to be on the device and is not.
fn check(device: &mut Device, operand: Operand, address: usize, len: usize, on_device: bool) -> Result<(), Error> {
    let variables = device.modules.iter().flat_map(|module| &module.globals);
    let variable = variables.filter(|v| (v.at..v.at + v.len).contains(&address)).map(|v| v.at + v.len - address).next();
    let reason = match device.memory.find(address).map(|(allocation, offset)| allocation.len - offset).or(variable) {
        Some(room) if len <= room => return Ok(()),
        Some(room) => Reason::PastTheEnd { operand, bytes: len, room },
        None if address == 0 => Reason::NullPointer { operand },
        None if device.memory.is_device_address(address) => Reason::OutsideAllocation { operand },
        None if on_device => Reason::NotDeviceMemory { operand },
        None => return Ok(()),
    };
    Err(device.refuse(Error::InvalidValue, reason))
}

/// Sets the written-flags at `address` to `flags`, or all of `len` if there are none.
fn mark(device: &mut Device, address: usize, len: usize, flags: Option<(Vec<u8>, bool)>) {
    let Some((allocation, offset)) = device.memory.find(address).filter(|found| !found.0.host_visible) else { return };
    let written = &mut allocation.written[offset..offset + len];
    match flags {
        Some((flags, launched)) => {
            written.copy_from_slice(&flags);
            allocation.launched |= launched;
        }
        None => written.fill(1),
    }
}

/// `sides` says whether the destination and the source are stated to be on the device.
fn copy(to: usize, from: usize, len: usize, sides: [bool; 2], waits: bool) -> Status {
    let mut held = device();
    let to_pinned = held.memory.find(to).map(|(allocation, _)| allocation.host_visible);
    // Even an asynchronous copy to ordinary host memory has ended when the call returns.
    if waits || to_pinned.is_none() {
        held.synchronize();
    }
    held.deliver();
    let from_pinned = held.memory.find(from).map(|(allocation, _)| allocation.host_visible);
    drop(held);
    calls::record(|| match sides {
        [true, true] => Call::Copy { direction: Direction::OnDevice, pinned: false, waits: false },
        [true, false] => Call::Copy { direction: Direction::Upload, pinned: from_pinned.is_some(), waits },
        _ => Call::Copy {
            direction: Direction::Download,
            pinned: to_pinned.is_some(),
            waits: waits || to_pinned.is_none(),
        },
    });
    call(|device| {
        if len == 0 {
            return Ok(());
        }
        check(device, Operand::Destination, to, len, sides[0])?;
        check(device, Operand::Source, from, len, sides[1])?;
        let started = Instant::now();
        // SAFETY: device ranges were just checked, and the caller answers for host ranges.
        let bytes = unsafe {
            std::ptr::copy(from as *const u8, to as *mut u8, len);
            std::slice::from_raw_parts(to as *const u8, len)
        };
        device.summary.copy_seconds += started.elapsed().as_secs_f64();
        if sides == [true, false] && *calls::IDLE {
            calls::record(|| Call::Uploaded(grader_protocol::digest(bytes)));
        }
        device.summary.zeroed |= sides == [true, false] && bytes.iter().all(|&byte| byte == 0);
        let source = device.memory.find(from).filter(|found| !found.0.host_visible);
        let flags = source.filter(|_| to_pinned == Some(false));
        let flags = flags.map(|(source, offset)| (source.written[offset..offset + len].to_vec(), source.launched));
        mark(device, to, len, flags);
        crate::checkers::writer::copied(to, from, len, !sides[0]);
        if !waits && to_pinned == Some(true) {
            device.memory.mark_unfinished(to..to + len);
            if *calls::MEASURED {
                // A host that reads too early gets the wrong bytes every time, and not by chance.
                device.withheld = Some((to, bytes.to_vec()));
                // SAFETY: as above.
                unsafe { std::slice::from_raw_parts_mut(to as *mut u8, len) }
                    .iter_mut()
                    .for_each(|byte| *byte = !*byte);
            }
        }
        Ok(())
    })
}

fn fill(to: usize, byte: u8, len: usize) -> Status {
    call(|device| {
        if len > 0 {
            check(device, Operand::Destination, to, len, true)?;
            // SAFETY: the range was just checked.
            unsafe { std::ptr::write_bytes(to as *mut u8, byte, len) };
            mark(device, to, len, None);
            device.summary.zeroed |= byte == 0;
        }
        Ok(())
    })
}

api! {
    fn cuMemAlloc_v2(pointer: Out<usize>, len: usize) { allocate(pointer, len, false) }
    fn cuMemAllocManaged(pointer: Out<usize>, len: usize, _: u32) { allocate(pointer, len, true) }
    fn cuMemHostAlloc(pointer: Out<usize>, len: usize, _: u32) { allocate(pointer, len, true) }
    fn cuMemFree_v2(pointer: usize) { free(pointer) }
    fn cuMemFreeHost(pointer: usize) { free(pointer) }
    fn cuMemHostRegister_v2(pointer: usize, len: usize, _: u32) {
        call(|device| device.memory.register(pointer, len).then_some(()).ok_or(Error::InvalidValue))
    }
    fn cuMemHostUnregister(pointer: usize) { free(pointer) }
    fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) {
        call(|device| free.put(CAPACITY - device.memory.used).and(total.put(CAPACITY)))
    }

    fn cuMemcpyHtoD_v2(to: usize, from: usize, len: usize) { copy(to, from, len, [true, false], true) }
    fn cuMemcpyDtoH_v2(to: usize, from: usize, len: usize) { copy(to, from, len, [false, true], true) }
    fn cuMemcpyDtoD_v2(to: usize, from: usize, len: usize) { copy(to, from, len, [true, true], true) }
    fn cuMemcpyHtoDAsync_v2(to: usize, from: usize, len: usize, _: usize) { copy(to, from, len, [true, false], false) }
    fn cuMemcpyDtoHAsync_v2(to: usize, from: usize, len: usize, _: usize) { copy(to, from, len, [false, true], false) }
    fn cuMemcpyDtoDAsync_v2(to: usize, from: usize, len: usize, _: usize) { copy(to, from, len, [true, true], false) }
    fn graderCopy(to: usize, from: usize, len: usize, to_device: bool, from_device: bool, waits: bool) {
        copy(to, from, len, [to_device, from_device], waits)
    }
    fn cuMemsetD8_v2(to: usize, byte: u8, len: usize) { fill(to, byte, len) }
    fn cuMemsetD8Async(to: usize, byte: u8, len: usize, _: usize) { fill(to, byte, len) }
}
