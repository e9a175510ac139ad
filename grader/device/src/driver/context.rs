//! The devices, their one context, and the start and end of a run.

use super::{Error, Out, SUCCESS, Status, api, call, error, limits, status};
use crate::{
    calls,
    memory::CAPACITY,
    ordinals, remarks, signals,
    state::{Device, device},
    trace,
};
use grader_protocol::{CPU_DEVICE_NAME, Call, Reason, Summary, trace::HostCall};
use std::{
    cell::Cell,
    ffi::{CStr, c_char},
};

const CONTEXT: usize = 1;
/// The `CUlimit` on the kernels' heap.
const HEAP_LIMIT: u32 = 2;

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

#[unsafe(export_name = "graderBeginRun")]
extern "C" fn begin_run(poison: u8, checked: bool, in_order: bool) {
    let mut device = device();
    (device.poison, device.checked, device.in_order) = (poison, checked, in_order);
    device.begin_run();
    if let Some(program) = signals::PROGRAM.get() {
        // SAFETY: no kernel runs while the device is locked.
        unsafe { program.reset() };
    }
}

#[unsafe(export_name = "graderEndRun")]
extern "C" fn end_run() -> Summary {
    let mut device = device();
    device.synchronize();
    if signals::PROGRAM.get().is_some() {
        remarks::end_of_program(&mut device);
    } else if device.sticky_error.is_none() {
        remarks::leaks(&device);
    }
    trace::note(|journal| journal.end(&device));
    device.seal();
    device.summary
}

fn answer_text(out: Out<*const c_char>, text: Option<&'static CStr>) -> Status {
    text.map_or(Error::InvalidValue as Status, |text| out.answer(text.as_ptr()))
}

fn ordinal_of(device: &mut Device, ordinal: i32) -> Result<usize, Error> {
    let known = usize::try_from(ordinal).ok().filter(|&known| device.ordinals.admits(known));
    known.ok_or_else(|| device.refuse(Error::InvalidDevice, Reason::NoSuchDevice { ordinal }))
}

/// Programs often ask twice, and put up with the error, so that is no finding.
fn set_peer_access(device: &mut Device, peer: i32, is_enabled: bool) -> Result<(), Error> {
    let pair = (ordinals::current(), ordinal_of(device, peer)?);
    match is_enabled {
        _ if pair.0 == pair.1 => Err(device.refuse(Error::InvalidDevice, Reason::NoSuchPeer)),
        true => device.ordinals.peers.insert(pair).then_some(()).ok_or(Error::PeerAccessAlreadyEnabled),
        false => device.ordinals.peers.remove(&pair).then_some(()).ok_or(Error::PeerAccessNotEnabled),
    }
}

api! {
    fn cuInit(_: u32) {
        signals::install();
        SUCCESS
    }
    fn cuDriverGetVersion(version: Out<i32>) { version.answer(13000) }
    fn cuGetErrorName(status: i32, name: Out<*const c_char>) { answer_text(name, error::name(status)) }
    fn cuGetErrorString(status: i32, text: Out<*const c_char>) { answer_text(text, error::description(status)) }

    fn cuDeviceGetCount(count: Out<i32>) { count.answer(device().ordinals.count() as i32) }
    fn cuDeviceGet(handle: Out<i32>, ordinal: i32) {
        status(ordinal_of(&mut device(), ordinal).and_then(|_| handle.put(ordinal)))
    }
    fn graderCurrentDevice() { ordinals::current() as i32 }
    fn graderSetDevice(ordinal: i32) {
        let mut device = device();
        status(ordinal_of(&mut device, ordinal).map(|ordinal| device.ordinals.choose(ordinal)))
    }
    fn graderSetPeerAccess(peer: i32, is_enabled: bool) { call(|device| set_peer_access(device, peer, is_enabled)) }
    fn cuDeviceGetName(name: *mut u8, capacity: i32, _: i32) {
        if name.is_null() || capacity < 1 {
            return Error::InvalidValue as Status;
        }
        let len = CPU_DEVICE_NAME.len().min(capacity as usize - 1);
        // SAFETY: the API asks the caller for `capacity` bytes, which hold this much of the name and a terminator.
        unsafe {
            std::ptr::copy_nonoverlapping(CPU_DEVICE_NAME.as_ptr(), name, len);
            name.add(len).write(0);
        }
        SUCCESS
    }
    fn cuDeviceGetUuid(uuid: Out<[u8; 16]>, _: i32) { uuid.answer([0; 16]) }
    fn cuDeviceTotalMem_v2(bytes: Out<usize>, _: i32) { bytes.answer(CAPACITY) }
    fn cuDeviceGetAttribute(value: Out<i32>, attribute: u32, _: i32) {
        limits::attribute(attribute).map_or(Error::InvalidValue as Status, |found| value.answer(found as i32))
    }

    fn cuDevicePrimaryCtxRetain(context: Out<usize>, _: i32) { context.answer(CONTEXT) }
    fn cuDevicePrimaryCtxRelease_v2(_: i32) { SUCCESS }
    fn cuCtxGetCurrent(context: Out<usize>) { context.answer(CURRENT.get()) }
    fn cuCtxSetCurrent(context: usize) {
        CURRENT.set(context);
        SUCCESS
    }
    fn cuCtxSynchronize() {
        calls::record(|| Call::Wait(None));
        trace::call(HostCall::Wait, None);
        // What kernels printed shows even after a fault.
        device().synchronize_current();
        call(|_| Ok(()))
    }
    fn cuCtxSetFlags(_: u32) { call(|_| Ok(())) }
    fn cuCtxSetLimit(limit: u32, value: usize) {
        call(|device| {
            if limit == HEAP_LIMIT {
                device.memory.heap_limit = value;
            }
            Ok(())
        })
    }
    fn cuCtxGetLimit(value: Out<usize>, limit: u32) {
        call(|device| value.put(match limit {
            0 => 1 << 10, // a thread's stack
            1 => 1 << 20, // the buffer of `printf`
            HEAP_LIMIT => device.memory.heap_limit,
            4 => 2048, // pending launches
            _ => 0,
        }))
    }
    fn cuCtxSetCacheConfig(_: u32) { call(|_| Ok(())) }
    fn cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) {
        call(|_| least.put(0).and(greatest.put(-5)))
    }
}
