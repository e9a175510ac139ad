//! Watches the host code of a whole program: what it does to CUDA's memory, and what its copies do to its own.

pub mod buffers;

use crate::{
    executor::Windows,
    history,
    module::VariableKind,
    state::{Device, device},
};
use grader_checkers::{Mode, Region, Space, Window};
use grader_protocol::{Action, Buffer, History, MemoryKind, Problem, Slip, Work};
use std::{
    ops::Range,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

/// An address this near to pinned or managed memory is blamed on it.
const REACH: usize = 1 << 32;

/// The addresses from the lowest to the highest of some memory.
#[repr(C)]
pub struct Span {
    start: AtomicUsize,
    len: AtomicUsize,
}

impl Span {
    const fn new() -> Self {
        Self { start: AtomicUsize::new(0), len: AtomicUsize::new(0) }
    }

    pub fn include(&self, mut range: Range<usize>) {
        let (start, len) = (self.start.load(Relaxed), self.len.load(Relaxed));
        if len > 0 {
            range = start.min(range.start)..(start + len).max(range.end);
        }
        self.start.store(range.start, Relaxed);
        self.len.store(range.len(), Relaxed);
    }
}

/// The host's accesses to these spans come here, unless a window lets them through. `cuda/hooks.h` reads both.
#[repr(C)]
pub struct Watched {
    pub device_memory: Span,
    pub host_visible_memory: Span,
    /// The device's variables, and registered memory.
    pub among_the_hosts: Span,
}

#[unsafe(export_name = "graderWatched")]
pub static WATCHED: Watched =
    Watched { device_memory: Span::new(), host_visible_memory: Span::new(), among_the_hosts: Span::new() };

#[unsafe(export_name = "graderHostWindows")]
static WINDOWS: Windows = Windows::new();
static HAS_WINDOWS: AtomicBool = AtomicBool::new(false);

/// Must be called when an access that was right may have become wrong.
pub fn close_windows() {
    if HAS_WINDOWS.swap(false, Relaxed) {
        WINDOWS.close_all();
    }
}

/// Ends the program with a segmentation fault, once all that it has printed is out.
fn crash() {
    device().synchronize();
    // SAFETY: neither call has preconditions.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::raise(libc::SIGSEGV);
    }
}

/// Checks an access before it happens.
pub fn access(range: Range<usize>, mode: Mode, trace: impl Fn() -> Vec<u64>) {
    let (mut device, action, address) = (device(), mode.action(), range.start);
    if device.memory.is_device_address(address) {
        device.report(Problem::HostTouchedDevice(action), trace(), history::of_buffer(&device, address));
        drop(device);
        // A GPU's memory is not mapped for the host, so the program would end like this.
        return crash();
    }
    let buffer = match buffer_around(&device, &range, action) {
        Ok(buffer) => buffer,
        Err(found) => return device.report_once(found.0, trace(), found.1),
    };
    if let Some(conflict) = device.timeline.host_conflict(action, range) {
        let moment = conflict.earlier.moment;
        let (problem, history) = history::of_conflict(&device, Work::Host, &conflict);
        // A volatile access is how a host waits for a flag that a kernel sets.
        if mode.is_plain() {
            device.report_once(problem, trace(), history);
        }
        device.timeline.host_passes(moment);
    } else if mode.is_plain() {
        HAS_WINDOWS.store(true, Relaxed);
        let range = device.timeline.safe_for_host(action, address, buffer);
        WINDOWS.open(address, Window { range, space: Space::Unchecked, guard: None }, action == Action::Write);
    }
}

/// The stretch of addresses that the host may use like these, or why it may not use them.
fn buffer_around(
    device: &Device,
    range: &Range<usize>,
    action: Action,
) -> Result<Range<usize>, Box<(Problem, History)>> {
    let address = range.start;
    if let Some(variable) = device.variable_at(address) {
        // The host has a copy of its own, with the first value. Reading that is harmless until the two differ.
        // SAFETY: no kernel runs while the device is locked.
        let differs = || action != Action::Read || unsafe { variable.has_changed() };
        if variable.kind == VariableKind::Device && differs() {
            return Err(Box::new((Problem::Slip(Slip::HostUsesVariable { action }), History::default())));
        }
        return Ok(variable.range());
    }
    let allocations = || device.memory.allocations().map(|(start, allocation)| start..start + allocation.len());
    let holder =
        device.memory.get(address).map(|(start, allocation)| (start..start + allocation.len(), allocation.kind));
    if let Some((buffer, _)) =
        holder.filter(|(buffer, kind)| range.end <= buffer.end || *kind == MemoryKind::Registered)
    {
        return Ok(buffer);
    }
    if device.memory.is_host_visible_address(address) {
        let distance =
            |buffer: &Range<usize>| buffer.start.saturating_sub(address).max(address.saturating_sub(buffer.end));
        let nearest = allocations().min_by_key(distance).filter(|buffer| distance(buffer) < REACH);
        let freed = device.memory.freed_at(address).map(|freed| (freed.range.clone(), Buffer::Freed));
        if let Some((buffer, kind)) = freed.or(nearest.map(|buffer| (buffer, Buffer::Allocation { parameter: None }))) {
            let history = history::of_buffer(device, buffer.start);
            let touch = Region::new(buffer, Space::Global, kind).touch(action, address, range.len());
            return Err(Box::new((Problem::OutOfBounds(touch), history)));
        }
        return Ok(range.clone());
    }
    // This is the host's own memory, as far as the next that is not.
    let variables = device.modules.iter().flat_map(|module| module.variables()).map(|variable| variable.range());
    Ok(variables.chain(allocations()).fold(0..usize::MAX, |gap, taken| match taken.end <= address {
        true => gap.start.max(taken.end)..gap.end,
        false => gap.start..gap.end.min(taken.start),
    }))
}

/// Returns whether memory that is given to `free` or `delete` is CUDA's. It then counts as freed.
pub fn release(address: usize, trace: Vec<u64>) -> bool {
    let mut device = device();
    let memory = match device.memory.get(address) {
        Some((_, allocation)) if allocation.kind != MemoryKind::Registered => allocation.kind,
        None if device.memory.is_device_address(address) => MemoryKind::Device,
        None if device.memory.is_host_visible_address(address) => MemoryKind::Pinned,
        _ => return false,
    };
    let history = history::of_buffer(&device, address);
    device.report_once(Problem::Slip(Slip::WrongRelease { memory }), trace.clone(), history);
    device.memory.free(address, &trace, false);
    true
}
