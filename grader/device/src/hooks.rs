//! The functions that compiled code calls. `cuda/hooks.h` declares them.
//!
//! # Safety
//!
//! All hooks have one contract. A [`Running`] is the value of `__grader_running.worker` on the calling fiber, which is
//! null in host code. A [`Frame`] is that of the C++ function that calls the hook. An enum has one of its declared
//! values. A hook with more to its contract says so.

use crate::{
    calls::{program_trace, trace_of_access},
    driver::LaunchRequest,
    executor::Running,
    frame::Frame,
    host::{self, buffers},
    state::device,
};
use grader_checkers::{Mode, Segment};
use grader_protocol::{Breach, History, Problem, RuntimeFeature};
use std::ffi::{CStr, c_char};

#[unsafe(export_name = "graderAccess")]
unsafe extern "C" fn access(thread: Running, address: usize, size: usize, alignment: usize, mode: Mode, frame: Frame) {
    thread.access(address, size, alignment, mode, frame);
}

#[unsafe(export_name = "graderLocalAccess")]
unsafe extern "C" fn local_access(thread: Running, address: usize, size: usize, mode: Mode, frame: Frame) {
    thread.access_local(address, size, mode, frame);
}

/// # Safety
/// `name` must be a literal.
#[unsafe(export_name = "graderUnsetLocal")]
unsafe extern "C" fn unset_local(
    thread: Running,
    address: usize,
    size: usize,
    name: *const c_char,
    is_array: bool,
    frame: Frame,
) {
    // SAFETY: a literal is a C string, and a module is never unloaded.
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap_or_default();
    thread.declare_local(address..address + size, name, is_array, frame);
}

#[unsafe(export_name = "graderAbsentLane")]
unsafe extern "C" fn absent_lane(thread: Running, lane: u32, frame: Frame) -> u64 {
    thread.read_absent_lane(lane, frame)
}

/// This comes after an atomic and before a volatile read, so that no other thread runs between the check of an access
/// and the access itself.
#[unsafe(export_name = "graderPoll")]
unsafe extern "C" fn poll(thread: Running, address: usize) {
    thread.poll(address);
}

#[unsafe(export_name = "graderBarrier")]
unsafe extern "C" fn barrier(thread: Running, predicate: bool, frame: Frame) -> u32 {
    thread.barrier(predicate, frame)
}

#[unsafe(export_name = "graderWaitForGrid")]
unsafe extern "C" fn wait_for_grid(thread: Running, frame: Frame) {
    thread.wait_for_grid(frame);
}

#[unsafe(export_name = "graderIsCooperative")]
unsafe extern "C" fn is_cooperative(thread: Running) -> bool {
    thread.is_cooperative()
}

#[unsafe(export_name = "graderKernelAllocates")]
unsafe extern "C" fn kernel_allocates(thread: Running, len: usize, frame: Frame) -> usize {
    thread.allocate(len, frame)
}

#[unsafe(export_name = "graderKernelFrees")]
unsafe extern "C" fn kernel_frees(thread: Running, start: usize, frame: Frame) {
    thread.free(start, frame);
}

/// # Safety
/// The request's closure and values must be valid.
#[unsafe(export_name = "graderKernelLaunches")]
unsafe extern "C" fn kernel_launches(thread: Running, request: &LaunchRequest, frame: Frame) {
    // SAFETY: the contract is this function's.
    unsafe { thread.launch(request, frame) };
}

/// Serves every warp function: returns the lanes that took part, and points `offers` at their values.
///
/// # Safety
/// `offers` must be valid for a write.
#[unsafe(export_name = "graderExchange")]
unsafe extern "C" fn exchange(thread: Running, mask: u32, value: u64, offers: *mut *const u64, frame: Frame) -> u32 {
    let (lanes, values) = thread.exchange(mask, value, frame);
    // SAFETY: the contract allows this write.
    unsafe { offers.write(values.as_ptr().cast()) };
    lanes
}

#[unsafe(export_name = "graderConverged")]
unsafe extern "C" fn converged(thread: Running, frame: Frame) -> u32 {
    thread.converge(frame)
}

#[unsafe(export_name = "graderShuffled")]
unsafe extern "C" fn shuffled(thread: Running, lane: u32) {
    thread.shuffle(lane as usize);
}

/// What `cuda/flow.cpp` and its caller have put on the stack. The segment's own stack starts right above.
#[repr(C)]
struct Saved {
    rbp: usize,
    _others: [usize; 5],
    rdi: usize,
    rsi: usize,
    rdx: usize,
    _flags: usize,
    address: usize,
    table: *const i32,
    returns_to: usize,
    rcx: usize,
    _rax: usize,
}

/// # Safety
/// The table must be a count, followed by three words for each.
#[unsafe(export_name = "graderSegment")]
unsafe extern "C" fn segment(thread: Running, saved: &Saved) {
    let &Saved { rbp, rdi, rsi, rdx, rcx, address, table, returns_to, .. } = saved;
    // SAFETY: the contract promises these words.
    let table = unsafe { std::slice::from_raw_parts(table.add(1).cast(), *table as usize) };
    let rsp = std::ptr::from_ref(saved) as usize + size_of::<Saved>();
    thread.run_segment(returns_to, |site, stack| Segment { table, site, address, rbp, rsp, rdi, rsi, rdx, rcx, stack });
}

#[unsafe(export_name = "graderFence")]
unsafe extern "C" fn fence(thread: Running) {
    thread.fence();
}

#[unsafe(export_name = "graderReachesEnd")]
unsafe extern "C" fn reach_end(thread: Running) {
    thread.reach_end();
}

#[unsafe(export_name = "graderEnters")]
unsafe extern "C" fn enter_basic_block(thread: Running, frame: Frame) {
    thread.enter_basic_block(frame);
}

/// # Safety
/// `text` must point to `len` bytes.
#[unsafe(export_name = "graderPrint")]
unsafe extern "C" fn print(thread: Running, text: *const u8, len: usize) {
    // SAFETY: the contract promises these bytes.
    thread.print(unsafe { std::slice::from_raw_parts(text, len) });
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
    Shift,
    PartialWarp,
    MatrixStride,
}

/// Host code calls this too, when it fails an assertion.
///
/// # Safety
/// `text` must be a C string.
#[unsafe(export_name = "graderTrap")]
unsafe extern "C" fn trap(
    thread: Option<Running>,
    kind: Trap,
    index: i64,
    text: *const c_char,
    value: f64,
    frame: Frame,
) {
    // SAFETY: the contract promises a C string.
    let text = || unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned();
    let problem = match kind {
        Trap::Index => Problem::BadIndex { index, array_type: text() },
        Trap::Division => Problem::DivisionByZero,
        Trap::Cast => Problem::CastOutOfRange { value: (value as f32).to_string(), target: text() },
        Trap::Assert => Problem::Assert { condition: text() },
        Trap::Explicit => Problem::Trap,
        Trap::Shift => Problem::OversizedShift { distance: index, target: text() },
        Trap::PartialWarp => Problem::Breach(Breach::PartialWarp { lanes: index as u32 }),
        Trap::MatrixStride => Problem::Breach(Breach::MatrixStride { bytes: index }),
    };
    report(thread, problem, frame);
}

/// Host code calls this too. There an overflow is only remembered, as it may explain a call that fails.
///
/// # Safety
/// `target` must be a C string.
#[unsafe(export_name = "graderOverflow")]
unsafe extern "C" fn overflow(
    thread: Option<Running>,
    left: i64,
    sign: u8,
    right: i64,
    target: *const c_char,
    frame: Frame,
) {
    let Some(thread) = thread else {
        device().overflow = Some(program_trace(frame));
        return;
    };
    // SAFETY: the contract promises a C string.
    let target = unsafe { CStr::from_ptr(target) }.to_string_lossy().into_owned();
    thread.trap(Problem::SignedOverflow { expression: format!("{left} {} {right}", char::from(sign)), target }, frame);
}

/// The order is that of `Feature` in `cuda/include/grader/unsupported.h`.
const FEATURES: [RuntimeFeature; 4] = [
    RuntimeFeature::DynamicParallelism,
    RuntimeFeature::LargeTile,
    RuntimeFeature::UntypedLaunch,
    RuntimeFeature::CapturedLibrary,
];

#[unsafe(export_name = "graderUnsupported")]
unsafe extern "C" fn unsupported(thread: Option<Running>, feature: u32, frame: Frame) {
    report(thread, Problem::Unsupported(FEATURES[feature as usize]), frame);
}

fn report(thread: Option<Running>, problem: Problem, frame: Frame) {
    match thread {
        Some(thread) => thread.trap(problem, frame),
        None => device().report(problem, program_trace(frame), History::default()),
    }
}

/// The host code of a whole program is about to touch one of the watched spans.
#[unsafe(export_name = "graderHostAccess")]
unsafe extern "C" fn host_access(address: usize, size: usize, mode: Mode, frame: Frame) {
    host::access(address..address.saturating_add(size), mode, || trace_of_access(frame));
}

/// The host code of a whole program is about to touch what may lie past a block of its heap.
#[unsafe(export_name = "graderHeapAccess")]
unsafe extern "C" fn heap_access(address: usize, size: usize, mode: Mode, frame: Frame) {
    buffers::check_access(address, size, mode.action(), frame);
}

/// # Safety
/// `start` must have just come from `malloc`.
#[unsafe(export_name = "graderHostAllocated")]
unsafe extern "C" fn host_allocated(start: usize, len: usize, frame: Frame) {
    // SAFETY: the contract is this function's.
    unsafe { buffers::allocated(start, len, frame) };
}

/// Returns whether the memory is the C library's to free.
#[unsafe(export_name = "graderHostReleases")]
unsafe extern "C" fn host_releases(start: usize, may_be_cudas: bool, frame: Frame) -> bool {
    buffers::released(start);
    !(may_be_cudas && host::release(start, program_trace(frame)))
}
