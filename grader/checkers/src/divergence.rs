//! Barrier divergence: threads that wait for each other at different places.
//!
//! When a barrier opens, the addresses that its threads will return to are compared. A thread that has returned counts
//! as having reached the barrier. A deadlock in a warp function is found by the executor, and ends the launch.
//!
//! A thread that runs on to the kernel's closing brace has not returned early but gone round the barrier, which earns
//! a remark.
//!
//! Only the innermost call is compared, so threads that reach one `__syncthreads()` through different calls of a
//! helper function are not reported.

use crate::{
    CallStack, Position,
    log::{Kind, Log},
};
use grader_protocol::{Problem, Remark};

/// Some thread has reached the end of the kernel since the last barrier, and these wait at the next.
pub fn remark_on_skipped_barrier<S: CallStack>(waiters: &[Position<S>], log: &mut Log) {
    if let Some(&first) = waiters.first().filter(|_| !log.has_control_fault) {
        log.once(Kind::SkippedBarrier, first, || Problem::Remark(Remark::SkippedBarrier));
    }
}

pub fn check_barrier<S: CallStack>(waiters: &[Position<S>], log: &mut Log) {
    let place = |waiter: &Position<S>| waiter.stack.return_address();
    let Some((&first, rest)) = waiters.split_first() else { return };
    let Some(&stray) = rest.iter().find(|waiter| place(waiter) != place(&first)) else { return };
    // The barrier that comes first in the code is the one that some threads skipped.
    let (earlier, later) = if place(&first) < place(&stray) { (first, stray) } else { (stray, first) };
    if !log.has_control_fault {
        let other = log.actor(later);
        log.once(Kind::Divergence, earlier, || Problem::Divergence { other, in_warp: false });
    }
    log.has_control_fault = true;
}

pub fn report_deadlock<S: CallStack>(waiting: Position<S>, awaited: Position<S>, log: &mut Log) {
    log.fatal(waiting, Problem::Divergence { other: log.actor(awaited), in_warp: true });
}
