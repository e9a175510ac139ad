//! The device, its one context, and the start and end of a run.

use super::{Error, Out, SUCCESS, Status, api, call, error, limits};
use crate::{calls, memory::CAPACITY, remarks, signals, state::device, trace};
use grader_protocol::{CPU_DEVICE_NAME, Call, Reason, Summary, trace::HostCall};
use std::{
    cell::Cell,
    ffi::{CStr, c_char},
};

const CONTEXT: usize = 1;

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
    }
    trace::note(|journal| journal.end(&device));
    device.seal();
    device.summary
}

fn answer_text(out: Out<*const c_char>, text: Option<&'static CStr>) -> Status {
    text.map_or(Error::InvalidValue as Status, |text| out.answer(text.as_ptr()))
}

api! {
    fn cuInit(_: u32) {
        signals::install();
        SUCCESS
    }
    fn cuDriverGetVersion(version: Out<i32>) { version.answer(13000) }
    fn cuGetErrorName(status: i32, name: Out<*const c_char>) { answer_text(name, error::name(status)) }
    fn cuGetErrorString(status: i32, text: Out<*const c_char>) { answer_text(text, error::description(status)) }

    fn cuDeviceGetCount(count: Out<i32>) { count.answer(1) }
    fn cuDeviceGet(handle: Out<i32>, ordinal: i32) {
        if ordinal == 0 { handle.answer(0) } else { device().refuse(Error::InvalidDevice, Reason::NoSuchDevice { ordinal }) as Status }
    }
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
        device().synchronize();
        call(|_| Ok(()))
    }
    fn cuCtxSetFlags(_: u32) { call(|_| Ok(())) }
    fn cuCtxSetLimit(_: u32, _: usize) { call(|_| Ok(())) }
    fn cuCtxSetCacheConfig(_: u32) { call(|_| Ok(())) }
    fn cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) {
        call(|_| least.put(0).and(greatest.put(-5)))
    }
}
