//! Finds the host's lines and figures that lie behind a fault.

use crate::{memory::Allocation, signals::PROGRAM, state::Device};
use grader_checkers::Conflict;
use grader_protocol::{Figures, History, Problem, Relation, Work};

pub fn of_line(relation: Relation, trace: &[u64]) -> History {
    History { related: vec![(relation, trace.to_vec())], ..History::default() }
}

pub fn of_allocation(allocation: &Allocation) -> History {
    let filled = allocation.filled.as_ref().map(|&(_, bytes)| bytes);
    History {
        figures: Figures { pitch: allocation.pitch, filled, ..Figures::default() },
        parameter: allocation.launched.as_ref().and_then(|launch| launch.parameter),
        ..of_line(Relation::Allocated, &allocation.allocated)
    }
}

/// Where the buffer at this address was allocated, and where it was freed if it was.
pub fn of_buffer(device: &Device, address: usize) -> History {
    if let Some((_, allocation)) = device.memory.get(address) {
        return of_allocation(allocation);
    }
    // A related line is the host's, so it can be a kernel's only where the two are one program.
    if let Some((_, block)) = device.memory.heap.as_ref().and_then(|heap| PROGRAM.get().and(heap.block_near(address))) {
        let freed = block.freed.iter().map(|trace| (Relation::Freed, trace.clone()));
        let related = freed.chain([(Relation::Allocated, block.allocated.clone())]).collect();
        return History { related, ..History::default() };
    }
    let Some(freed) = device.memory.freed_at(address) else { return History::default() };
    let related = vec![(Relation::Freed, freed.freed.clone()), (Relation::Allocated, freed.allocated.clone())];
    History { related, ..History::default() }
}

/// What has written to an allocation, or should have, and then where it was allocated.
pub fn of_contents(allocation: &Allocation) -> History {
    let filled = allocation.filled.iter().map(|(trace, _)| (Relation::Filled, trace.clone()));
    let launched = allocation.launched.iter().map(|launch| (Relation::Launched, launch.trace.clone()));
    let mut history = of_allocation(allocation);
    history.related.splice(0..0, launched.chain(filled));
    history
}

/// The host's latest overflow, which may have made an absurd size.
pub fn of_overflow(device: &Device) -> History {
    device.overflow.as_ref().map(|trace| of_line(Relation::Overflowed, trace)).unwrap_or_default()
}

fn last_wait(device: &Device) -> Option<(Relation, Vec<u64>)> {
    device.last_wait.clone().map(|trace| (Relation::Waited, trace))
}

/// The launch that a timer is read too early for, and the wait that fell short.
pub fn of_early_timer(device: &Device) -> History {
    let launch = device.timeline.unawaited_launch().map(|launch| (Relation::Launched, launch.trace.clone()));
    History { related: launch.into_iter().chain(last_wait(device)).collect(), ..History::default() }
}

pub fn of_conflict(device: &Device, work: Work, conflict: &Conflict) -> (Problem, History) {
    let &Conflict { action, earlier, earlier_action, address } = conflict;
    let relation = match earlier.work {
        Work::Launch => Relation::Launched,
        Work::Fill => Relation::Filled,
        Work::Copy | Work::Host => Relation::Copied,
        Work::Allocation => Relation::Allocated,
        Work::Free => Relation::Freed,
        Work::Parent => Relation::Used,
    };
    let mut history = of_buffer(device, address);
    history.related.retain(|&(known, _)| known != relation);
    history.related.splice(0..0, [(relation, earlier.trace.clone())].into_iter().chain(last_wait(device)));
    (Problem::Unordered { work, action, earlier: earlier.work, earlier_action }, history)
}
