//! What compiled code calls, through `cuda/hooks.cpp`.
//!
//! A hook that takes a `worker` runs on that worker's fiber, while the worker itself is suspended.

use crate::{
    executor::{Access, Flow, Mode, Step, WARP, Wait, Waiter, Worker},
    state::{self, device},
};
use grader_protocol::{Problem, RuntimeFeature};
use std::ffi::{CStr, c_char};

/// A thread gives way after this many atomic or volatile accesses, so that spin-waits end.
const POLLS_PER_TURN: u32 = 128;
/// More `printf` output than this is passed on at once, so that a flood meets the grader's cap.
const PRINT_BUFFER: usize = 1 << 20;

/// # Safety
/// As for every hook.
unsafe fn obey(worker: *mut Worker, flow: Flow) {
    if flow != Flow::Continue {
        crate::debugger::thread_faults();
        // SAFETY: the caller is a hook.
        unsafe {
            (*worker).stopped |= flow == Flow::EndLaunch;
            Worker::wait(worker, Wait::Abandoned);
        }
    }
}

/// # Safety
/// As for every hook.
unsafe fn trap(worker: *mut Worker, frame: usize, problem: Problem) {
    // SAFETY: the caller is a hook.
    unsafe {
        let flow = (*worker).observer.step(Step::Trap(Waiter { who: (*worker).who, frame }, problem));
        obey(worker, flow);
    }
}

#[unsafe(export_name = "graderAccess")]
unsafe extern "C" fn access(
    worker: *mut Worker,
    address: usize,
    size: usize,
    alignment: usize,
    mode: Mode,
    frame: usize,
) {
    // SAFETY: this is a hook.
    unsafe {
        let access = Access { who: (*worker).who, address, size, alignment, mode, frame };
        (*worker).frame = frame;
        obey(worker, (*worker).observer.access(&access, &(*worker).windows));
    }
}

/// Comes after an atomic, and before a volatile read, so that no other thread runs between an
/// access being observed and being made.
#[unsafe(export_name = "graderPoll")]
unsafe extern "C" fn poll(worker: *mut Worker, address: usize) {
    // SAFETY: this is a hook.
    unsafe {
        (*worker).polls += 1;
        if (*worker).polls == POLLS_PER_TURN {
            Worker::wait(worker, Wait::Polling { address });
        }
    }
}

/// Returns how many threads gave a true predicate.
#[unsafe(export_name = "graderBarrier")]
unsafe extern "C" fn barrier(worker: *mut Worker, predicate: bool, frame: usize) -> u32 {
    // SAFETY: this is a hook.
    unsafe {
        Worker::wait(worker, Wait::Barrier { frame, predicate });
        (&(*worker).answers)[(*worker).who.thread]
    }
}

/// Every warp function: returns the lanes that took part, and points `offers` at their values.
#[unsafe(export_name = "graderExchange")]
unsafe extern "C" fn exchange(
    worker: *mut Worker,
    mask: u32,
    value: u64,
    offers: *mut *const u64,
    frame: usize,
) -> u32 {
    // SAFETY: this is a hook, and `offers` is a local of its caller.
    unsafe {
        if mask >> ((*worker).who.thread % WARP) & 1 == 0 {
            trap(worker, frame, Problem::NotInMask { mask });
        }
        Worker::wait(worker, Wait::Warp { frame, mask, value });
        *offers = (*worker).offers.as_ptr();
        (&(*worker).answers)[(*worker).who.thread]
    }
}

#[unsafe(export_name = "graderConverged")]
unsafe extern "C" fn converged(worker: *mut Worker, frame: usize) -> u32 {
    // SAFETY: this is a hook.
    unsafe {
        Worker::wait(worker, Wait::Converged { frame });
        (&(*worker).answers)[(*worker).who.thread]
    }
}

#[unsafe(export_name = "graderFence")]
unsafe extern "C" fn fence(worker: *mut Worker) {
    // SAFETY: this is a hook.
    unsafe { (*worker).observer.step(Step::Fence) };
}

#[unsafe(export_name = "graderEnters")]
unsafe extern "C" fn enters(worker: *mut Worker, frame: usize) {
    // SAFETY: this is a hook.
    unsafe { (*worker).observer.step(Step::Enters(Waiter { who: (*worker).who, frame })) };
}

/// `Trap` in `cuda/hooks.h`.
#[repr(u32)]
#[expect(dead_code, reason = "the C++ hooks construct these")]
enum Trap {
    Index,
    Division,
    Cast,
    Assert,
    Explicit,
}

/// `worker` is null when host code fails an assertion.
#[unsafe(export_name = "graderTrap")]
unsafe extern "C" fn trapped(
    worker: *mut Worker,
    kind: Trap,
    index: i64,
    text: *const c_char,
    value: f64,
    frame: usize,
) {
    // SAFETY: the caller passes a C string.
    let text = || unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned();
    let problem = match kind {
        Trap::Index => Problem::BadIndex { index, array_type: text() },
        Trap::Division => Problem::DivisionByZero,
        Trap::Cast => Problem::CastOutOfRange { value: (value as f32).to_string(), target: text() },
        Trap::Assert => Problem::Assert { condition: text() },
        Trap::Explicit => Problem::Trap,
    };
    // SAFETY: this is a hook.
    unsafe { report(worker, frame, problem) };
}

/// # Safety
/// As for every hook, except that `worker` is null in host code.
unsafe fn report(worker: *mut Worker, frame: usize, problem: Problem) {
    if worker.is_null() {
        device().report(problem, frame);
    } else {
        // SAFETY: the caller is a hook.
        unsafe { trap(worker, frame, problem) };
    }
}

/// The order is that of `Feature` in `cuda/include/grader/unsupported.h`.
const FEATURES: [RuntimeFeature; 5] = [
    RuntimeFeature::DynamicParallelism,
    RuntimeFeature::DeviceAllocation,
    RuntimeFeature::LargeTile,
    RuntimeFeature::GridBarrier,
    RuntimeFeature::UntypedLaunch,
];

#[unsafe(export_name = "graderUnsupported")]
unsafe extern "C" fn unsupported(worker: *mut Worker, feature: u32, frame: usize) {
    // SAFETY: this is a hook.
    unsafe { report(worker, frame, Problem::Unsupported(FEATURES[feature as usize])) };
}

#[unsafe(export_name = "graderHostOverrun")]
extern "C" fn host_overrun(mode: Mode, size: usize, buffer_size: usize, frame: usize) {
    device().report(Problem::HostOverrun { action: mode.action(), size, buffer_size }, frame);
}

#[unsafe(export_name = "graderPrint")]
unsafe extern "C" fn print(worker: *mut Worker, text: *const u8, len: usize) {
    // SAFETY: this is a hook, and its caller has formatted `len` bytes at `text`.
    let (printed, text) = unsafe { (&mut (*worker).printed, std::slice::from_raw_parts(text, len)) };
    printed.extend_from_slice(text);
    if printed.len() > PRINT_BUFFER {
        state::print(&std::mem::take(printed));
    }
}

/// Host code of a whole program touches one of the watched ranges.
#[unsafe(export_name = "graderHostAccess")]
extern "C" fn host_access(address: usize, mode: Mode, frame: usize) {
    let mut device = device();
    if device.memory.is_device_address(address) {
        device.report(Problem::HostTouchedDevice(mode.action()), frame);
        device.synchronize();
        drop(device);
        // SAFETY: a GPU's memory is not mapped for the host, so the program would end like this.
        unsafe { libc::raise(libc::SIGSEGV) };
    } else if mode.is_plain() && device.memory.unfinished.iter().any(|range| range.contains(&address)) {
        device.report(Problem::Unsynchronized(mode.action()), frame);
        device.memory.settle();
    }
}
