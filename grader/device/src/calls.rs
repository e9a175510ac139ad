//! Where in its code the host calls the device. A measured run also records what it asks for.

use crate::{
    frame::{self, Frame, Stack},
    launch::family,
    signals::PROGRAM,
};
use grader_checkers::{CallStack, LONGEST_TRACE};
use grader_protocol::{Call, Event, IDLE_VARIABLE, MEASURE_VARIABLE};
use std::{
    ffi::{CStr, c_void},
    ops::Range,
    sync::LazyLock,
};

pub static MEASURED: LazyLock<bool> = LazyLock::new(|| crate::settings::get(MEASURE_VARIABLE).is_some());

/// Whether launches are to succeed and do nothing.
pub static IDLE: LazyLock<bool> = LazyLock::new(|| crate::settings::get(IDLE_VARIABLE).is_some());

/// Where the host's own executable is loaded.
static HOST: LazyLock<Range<usize>> = LazyLock::new(|| {
    /// # Safety
    /// Only `dl_iterate_phdr` may call this, with a pointer to a `Range<usize>` as its data.
    unsafe extern "C" fn first(object: *mut libc::dl_phdr_info, _: usize, range: *mut c_void) -> i32 {
        // SAFETY: the loader describes an object and its segments.
        let (start, segments) = unsafe {
            ((*object).dlpi_addr, std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()))
        };
        let len = segments.iter().map(|segment| segment.p_vaddr + segment.p_memsz).max().unwrap_or(0);
        // SAFETY: the contract promises a range.
        unsafe { range.cast::<Range<usize>>().write(start as usize..(start + len) as usize) };
        // Any result but 0 ends the iteration.
        1
    }
    let mut range = 0..0;
    // SAFETY: the callback takes this pointer for a range. The executable is the first object listed.
    unsafe { libc::dl_iterate_phdr(Some(first), (&raw mut range).cast()) };
    range
});

/// The host's calls that led to the API call in progress, innermost first and relative to its executable.
pub fn host_trace() -> Vec<u64> {
    if PROGRAM.get().is_some() {
        return family::launch_site().unwrap_or_else(|| frame::with_api_call(program_trace));
    }
    unwound_trace()
}

fn unwound_trace() -> Vec<u64> {
    let in_host = frame::unwind().filter(|address| HOST.contains(address));
    in_host.map(|address| (address - HOST.start - 1) as u64).collect()
}

/// The calls that led to a frame of a whole program.
pub fn program_trace(frame: Frame) -> Vec<u64> {
    PROGRAM.get().map(|&module| Stack { module, frame }.calls().take(LONGEST_TRACE).collect()).unwrap_or_default()
}

/// The same for an access, which may be part of the copy of a struct.
pub fn trace_of_access(frame: Frame) -> Vec<u64> {
    PROGRAM.get().map(|&module| Stack { module, frame }.trace()).unwrap_or_default()
}

pub fn record(call: impl FnOnce() -> Call) {
    if *MEASURED {
        Event::Called { call: call(), trace: host_trace() }.emit();
    }
}

/// `cuda/clock.cpp` calls this. The device reads the clock too, and is left out.
#[unsafe(export_name = "graderClockRead")]
extern "C" fn clock_read(caller: usize) {
    if *MEASURED && (HOST.contains(&caller) || is_in_cpp_library(caller)) {
        Event::Called { call: Call::Clock, trace: unwound_trace() }.emit();
    }
}

/// The clocks of `std::chrono` are read there.
fn is_in_cpp_library(address: usize) -> bool {
    // SAFETY: zeros are a valid `Dl_info`. If the call succeeds, it has put a C string in it.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address as *const c_void, &mut found) != 0
            && CStr::from_ptr(found.dli_fname).to_string_lossy().contains("c++.so")
    }
}
