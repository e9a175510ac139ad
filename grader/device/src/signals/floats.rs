//! Finds the operation that makes a launch's first infinity or NaN.
//!
//! While a checked launch runs, the processor traps on a division by zero, an overflow and an invalid operation. The
//! handler notes the first, turns the traps off and lets the operation run again, so no result changes. Only x86-64 is
//! known to trap, and a debugger would stop at the signal.

use crate::{debugger, executor::Location};
use grader_checkers::{Grid, ThreadId};
use grader_protocol::{Actor, Fault, Problem, Remark};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The bits of MXCSR that turn these three traps off.
const MASKS: u32 = 1 << 7 | 1 << 9 | 1 << 10;
/// The `si_code` of an invalid operation, and those of the other two.
const INVALID: i32 = 7;
const INFINITE: [i32; 2] = [3, 4];

static IS_WATCHING: AtomicBool = AtomicBool::new(false);
static IS_NAN: AtomicBool = AtomicBool::new(false);
static BLOCK: AtomicU64 = AtomicU64::new(0);
static THREAD: AtomicUsize = AtomicUsize::new(0);
/// The sites of the calls that led to the operation, and then zeros.
static TRACE: [AtomicU64; 8] = [const { AtomicU64::new(0) }; 8];

#[cfg(target_arch = "x86_64")]
fn set_traps(are_on: bool) {
    let mut control = 0u32;
    // SAFETY: both instructions use only this local. A trap reaches `note`, which undoes the setting and changes no
    // result, so compiled code sees the arithmetic that it expects.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut control, options(nostack));
        // A flag that an earlier operation has left would be taken for the cause of the next trap.
        control = if are_on { control & !MASKS & !0x3f } else { control | MASKS };
        std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const control, options(nostack));
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn set_traps(_: bool) {}

/// Runs `work` with the traps on. The device's lock must be held, so that no other thread does this.
pub fn watching<T>(work: impl FnOnce() -> T) -> T {
    if *debugger::ATTACHED {
        return work();
    }
    super::install();
    TRACE[0].store(0, Relaxed);
    IS_WATCHING.store(true, Relaxed);
    set_traps(true);
    let result = work();
    set_traps(false);
    IS_WATCHING.store(false, Relaxed);
    result
}

/// Returns whether a SIGFPE with this code is one of these traps. The interrupted code then goes on without them.
pub fn resume(code: i32, machine: &mut libc::mcontext_t) -> bool {
    let is_ours = IS_WATCHING.load(Relaxed) && (code == INVALID || INFINITE.contains(&code));
    #[cfg(target_arch = "x86_64")]
    if is_ours {
        // SAFETY: the system points this at the interrupted code's registers.
        unsafe { (*machine.fpregs).mxcsr |= MASKS };
    }
    is_ours
}

/// Keeps the first trap of a launch.
pub fn note(code: i32, location: &Location, calls: impl Iterator<Item = u64>) {
    if TRACE[0].load(Relaxed) == 0 {
        let ThreadId { block, thread } = location.id();
        IS_NAN.store(code == INVALID, Relaxed);
        BLOCK.store(block, Relaxed);
        THREAD.store(thread, Relaxed);
        TRACE.iter().zip(calls.chain(std::iter::repeat(0))).for_each(|(kept, site)| kept.store(site, Relaxed));
    }
}

/// The remark on the first trap of the launch that has just ended.
pub fn take_first(grid: &Grid) -> Option<Fault> {
    let trace: Vec<_> = TRACE.iter().map(|site| site.load(Relaxed)).take_while(|&site| site != 0).collect();
    if TRACE[0].swap(0, Relaxed) == 0 {
        return None;
    }
    let thread = Some(grid.thread(ThreadId { block: BLOCK.load(Relaxed), thread: THREAD.load(Relaxed) }));
    let remark = Remark::NotFinite { is_nan: IS_NAN.load(Relaxed) };
    Some(Fault::new(grid.launch, Problem::Remark(remark), Actor { thread, trace }))
}
