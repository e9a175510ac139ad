//! Barrier divergence: threads that wait for each other at different places.
//!
//! When a barrier opens, the addresses that its threads will return to are compared. A thread that has returned counts
//! as having reached the barrier. A deadlock in a warp function is found by the executor, and ends the launch.
//!
//! Only the innermost call is compared, so threads that reach one `__syncthreads()` through different calls of a
//! helper function are not reported.

use crate::{
    CallStack, Position,
    log::{Kind, Log},
};
use grader_protocol::Problem;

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
