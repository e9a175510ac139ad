//! In a measured run, records what the host asks of the device, and where in its code.

use grader_protocol::{Call, Event, IDLE_VARIABLE, MEASURE_VARIABLE};
use std::{ffi::c_void, ops::Range, sync::LazyLock};

pub static MEASURED: LazyLock<bool> = LazyLock::new(|| std::env::var_os(MEASURE_VARIABLE).is_some());

pub static IDLE: LazyLock<bool> = LazyLock::new(|| std::env::var_os(IDLE_VARIABLE).is_some());

/// Where the host's own executable is loaded.
static HOST: LazyLock<Range<usize>> = LazyLock::new(|| {
    unsafe extern "C" fn first(object: *mut libc::dl_phdr_info, _: usize, range: *mut c_void) -> i32 {
        // SAFETY: the loader describes an object and its segments, and `range` is the local below.
        unsafe {
            let segments = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
            let (start, len) = ((*object).dlpi_addr, segments.iter().map(|part| part.p_vaddr + part.p_memsz).max());
            *range.cast() = start as usize..(start + len.unwrap_or(0)) as usize;
        }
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
        let own = frames[..depth as usize].iter().map(|&frame| frame as usize).filter(|frame| HOST.contains(frame));
        Event::Called { call: call(), trace: own.map(|frame| (frame - HOST.start - 1) as u64).collect() }.emit();
    }
}

/// From `cuda/clock.cpp`. The device and kernels read the clock too, and are left out.
#[unsafe(export_name = "graderClockRead")]
extern "C" fn clock_read(caller: usize) {
    if HOST.contains(&caller) {
        record(|| Call::Clock);
    }
}
