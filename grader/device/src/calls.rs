//! In a measured run, records what the host asks of the device, and where in its code.

use grader_protocol::{Call, Event, IDLE_VARIABLE, MEASURE_VARIABLE};
use std::{ffi::c_void, ops::Range, sync::LazyLock};

pub static MEASURED: LazyLock<bool> = LazyLock::new(|| std::env::var_os(MEASURE_VARIABLE).is_some());

/// Whether launches are to succeed and do nothing.
pub static IDLE: LazyLock<bool> = LazyLock::new(|| std::env::var_os(IDLE_VARIABLE).is_some());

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

pub fn record(call: impl FnOnce() -> Call) {
    if *MEASURED {
        let mut frames = [std::ptr::null_mut(); 32];
        // SAFETY: the length is the array's.
        let depth = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as i32) };
        let returns = frames[..depth as usize].iter().map(|&address| address as usize);
        let in_host = returns.filter(|address| HOST.contains(address));
        let trace = in_host.map(|address| (address - HOST.start - 1) as u64).collect();
        Event::Called { call: call(), trace }.emit();
    }
}

/// `cuda/clock.cpp` calls this. The device and kernels read the clock too, and are left out.
#[unsafe(export_name = "graderClockRead")]
extern "C" fn clock_read(caller: usize) {
    if HOST.contains(&caller) {
        record(|| Call::Clock);
    }
}
