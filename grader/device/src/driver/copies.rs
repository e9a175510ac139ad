//! Copying and filling.

use super::{Error, Status, api, call};
use crate::{
    calls,
    state::{Device, device},
};
use grader_protocol::{Call, Direction, Operand, Reason};
use std::time::Instant;

/// Which sides of a copy the caller states to be on the device. The other sides may be anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sides {
    to_device: bool,
    from_device: bool,
}

const UPLOAD: Sides = Sides { to_device: true, from_device: false };
const DOWNLOAD: Sides = Sides { to_device: false, from_device: true };
const ON_DEVICE: Sides = Sides { to_device: true, from_device: true };

/// Where an address really is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Residence {
    DeviceOnly,
    /// In a pinned or a managed allocation.
    Pinned,
    /// In no allocation, and so in the host's ordinary memory or in a variable.
    Elsewhere,
}

fn residence(device: &mut Device, address: usize) -> Residence {
    match device.memory.find(address) {
        Some((allocation, _)) if allocation.host_visible => Residence::Pinned,
        Some(_) => Residence::DeviceOnly,
        None => Residence::Elsewhere,
    }
}

/// Refuses a range that runs out of its buffer, or that is said to be on the device and is not.
fn check(device: &mut Device, operand: Operand, address: usize, len: usize, on_device: bool) -> Result<(), Error> {
    let mut variables = device.modules.iter().flat_map(|module| &module.globals).map(|variable| variable.range());
    let room_in_variable = variables.find(|range| range.contains(&address)).map(|range| range.end - address);
    let reason = match device.memory.room_at(address).or(room_in_variable) {
        Some(room) if len <= room => return Ok(()),
        Some(room) => Reason::PastTheEnd { operand, bytes: len, room },
        None if address == 0 => Reason::NullPointer { operand },
        None if device.memory.is_device_address(address) => Reason::OutsideAllocation { operand },
        None if on_device => Reason::NotDeviceMemory { operand },
        None => return Ok(()),
    };
    Err(device.refuse(Error::InvalidValue, reason))
}

fn mark_written(device: &mut Device, address: usize, len: usize) {
    if let Some((allocation, offset)) = device.memory.find(address)
        && !allocation.host_visible
    {
        allocation.written[offset..offset + len].fill(1);
    }
}

/// Within device memory, the copy of an unwritten byte is unwritten too. Any other copy writes its destination.
fn copy_written_flags(device: &mut Device, to: usize, from: usize, len: usize) {
    if [to, from].iter().any(|&address| residence(device, address) != Residence::DeviceOnly) {
        return mark_written(device, to, len);
    }
    let Some((source, offset)) = device.memory.find(from) else { return };
    let (flags, launched) = (source.written[offset..offset + len].to_vec(), source.launched);
    let Some((destination, offset)) = device.memory.find(to) else { return };
    destination.written[offset..offset + len].copy_from_slice(&flags);
    destination.launched |= launched;
}

/// # Safety
/// A side that is in no allocation and no variable of the device must be valid for `len` bytes.
unsafe fn copy(to: usize, from: usize, len: usize, sides: Sides, is_synchronous: bool) -> Status {
    let mut locked = device();
    let (destination, source) = (residence(&mut locked, to), residence(&mut locked, from));
    // Even an asynchronous copy to ordinary host memory has ended when the call returns.
    let waits = is_synchronous || destination == Residence::Elsewhere;
    if waits {
        locked.synchronize();
    }
    locked.finish_download();
    drop(locked);
    calls::record(|| match sides {
        ON_DEVICE => Call::Copy { direction: Direction::OnDevice, pinned: false, waits: false },
        UPLOAD => {
            Call::Copy { direction: Direction::Upload, pinned: source != Residence::Elsewhere, waits: is_synchronous }
        }
        _ => Call::Copy { direction: Direction::Download, pinned: destination != Residence::Elsewhere, waits },
    });
    call(|device| {
        if len == 0 {
            return Ok(());
        }
        check(device, Operand::Destination, to, len, sides.to_device)?;
        check(device, Operand::Source, from, len, sides.from_device)?;
        let started = Instant::now();
        // SAFETY: the device's ranges were just checked, and the contract covers the host's.
        unsafe { std::ptr::copy(from as *const u8, to as *mut u8, len) };
        device.summary.copy_seconds += started.elapsed().as_secs_f64();
        if sides == UPLOAD {
            // SAFETY: these bytes were just written, and no kernel runs while the device is locked.
            note_upload(device, unsafe { std::slice::from_raw_parts(to as *const u8, len) });
        }
        copy_written_flags(device, to, from, len);
        device.writers.record_copy(to, from, len, !sides.to_device);
        if !waits && destination == Residence::Pinned {
            device.memory.mark_unfinished(to..to + len);
            if *calls::MEASURED {
                // SAFETY: the destination is in an allocation, and `check` found room there.
                unsafe { device.delay_download(to, len) };
            }
        }
        Ok(())
    })
}

fn note_upload(device: &mut Device, bytes: &[u8]) {
    if *calls::IDLE {
        calls::record(|| Call::Uploaded(grader_protocol::digest(bytes)));
    }
    device.summary.zeroed |= bytes.iter().all(|&byte| byte == 0);
}

fn fill(to: usize, byte: u8, len: usize) -> Status {
    call(|device| {
        if len > 0 {
            check(device, Operand::Destination, to, len, true)?;
            // SAFETY: `check` found the range inside an allocation or a variable.
            unsafe { std::ptr::write_bytes(to as *mut u8, byte, len) };
            mark_written(device, to, len);
            device.summary.zeroed |= byte == 0;
        }
        Ok(())
    })
}

/// Exports a copy under the names of its synchronous and its asynchronous form.
macro_rules! copies {
    ($($sides:ident: $synchronous:ident, $asynchronous:ident;)*) => {
        api! {$(
            fn $synchronous(to: usize, from: usize, len: usize) {
                // SAFETY: the API asks the caller for valid host memory.
                unsafe { copy(to, from, len, $sides, true) }
            }
            fn $asynchronous(to: usize, from: usize, len: usize, _: usize) {
                // SAFETY: the API asks the caller for valid host memory.
                unsafe { copy(to, from, len, $sides, false) }
            }
        )*}
    };
}

copies! {
    UPLOAD: cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2;
    DOWNLOAD: cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2;
    ON_DEVICE: cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2;
}

api! {
    fn graderCopy(to: usize, from: usize, len: usize, to_device: bool, from_device: bool, is_synchronous: bool) {
        // SAFETY: this serves `cudaMemcpy`, which asks the caller for valid host memory.
        unsafe { copy(to, from, len, Sides { to_device, from_device }, is_synchronous) }
    }
    fn cuMemsetD8_v2(to: usize, byte: u8, len: usize) { fill(to, byte, len) }
    fn cuMemsetD8Async(to: usize, byte: u8, len: usize, _: usize) { fill(to, byte, len) }
}
