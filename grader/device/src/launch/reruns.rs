//! Runs a launch again under other conditions, to learn what one run cannot show.

use super::{
    execution::{Execution, Results, undo},
    repeats::suspect,
};
use crate::{debugger, driver::limits, memory::Memory};
use grader_checkers::{Options, Outcome, Region, Space};
use grader_protocol::{Buffer, Touch};
use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Mutex, PoisonError},
};

/// Once a shuffle has proved harmless in this many launches of one shape, it is trusted.
const TRIALS: u32 = 4;

/// How far the last block reaches into a buffer that has been overrun, when no buffer ends where it should.
///
/// The launch has already failed, so what this run does to memory does not matter.
pub fn reach(execution: Execution, memory: &Memory, touch: &Touch) -> Option<usize> {
    let start = match touch.buffer {
        _ if touch.offset < 0 || *debugger::ATTACHED || execution.launch.invocation.is_cooperative => return None,
        Buffer::Allocation { .. } => touch.start,
        Buffer::DynamicShared => 0,
        _ => return None,
    };
    let lengthened = |region: &Region| match region.buffer {
        Buffer::Allocation { .. } => Region { len: memory.lengthen(region.start), ..region.clone() },
        _ => region.clone(),
    };
    let regions: Vec<_> = execution.regions.iter().filter(|it| it.space != Space::Freed).map(lengthened).collect();
    let mut survey = execution;
    (survey.regions, survey.dynamic_shared) = (&regions, limits::SHARED_OPT_IN);
    survey.options = Options { measured_buffer: Some(start), ..Options::PLAIN };
    let blocks = execution.launch.invocation.grid.blocks();
    survey.survey(blocks - 1..blocks)?.reach.filter(|&reach| reach >= touch.offset as usize + touch.size)
}

/// What a run has printed, and the bytes that it has written, each run of them after its address.
#[derive(PartialEq)]
struct Effects {
    printed: Vec<u8>,
    written: Vec<(usize, Vec<u8>)>,
}

/// # Safety
/// The bytes at `address` must be writable, and no kernel may be running.
unsafe fn write(address: usize, bytes: &[u8]) {
    // SAFETY: the contract allows this write.
    unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, bytes.len()) };
}

/// Returns the effects of the run that has just ended, and undoes them.
fn take_back(outcome: &Outcome, printed: &[u8]) -> Effects {
    // SAFETY: the run has just written these bytes, and no kernel runs now.
    let read =
        |range: Range<usize>| unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) }.to_vec();
    let written = outcome.footprint.changed().map(|range| (range.start, read(range))).collect();
    // SAFETY: as above.
    unsafe { undo(&outcome.footprint, &outcome.old_bytes) };
    Effects { printed: printed.to_vec(), written }
}

/// Makes a fault of the first shuffle from an absent lane whose value changes what the launch writes or prints.
pub fn judge_absent_lanes(execution: Execution, memory: &Memory, results: &mut Results) {
    /// A shuffle's site, with the grid and the block of its launch.
    type Use = (u64, [u32; 3], [u32; 3]);
    static TRIED: Mutex<BTreeMap<Use, u32>> = Mutex::new(BTreeMap::new());
    let (grid, module) = (execution.launch.invocation.grid, execution.launch.invocation.module);
    let mut shuffles = std::mem::take(&mut results.outcome.absent_lanes);
    shuffles.retain(|&(site, _)| {
        let mut tried = TRIED.lock().unwrap_or_else(PoisonError::into_inner);
        let trials = tried.entry((site, grid.grid_dim, grid.block_dim)).or_default();
        *trials = trials.saturating_add(1);
        *trials <= TRIALS
    });
    let has_failed = results.outcome.faults.iter().any(|entry| entry.is_fatal);
    if shuffles.is_empty() || has_failed || !module.has_shuffles || *debugger::ATTACHED {
        return;
    }
    let usual = take_back(&results.outcome, &results.printed);
    let differs = |perturbed_shuffle| {
        let mut rerun = execution;
        rerun.options = Options { shortcuts: execution.options.shortcuts, perturbed_shuffle, ..Options::PLAIN };
        rerun.again(memory).is_some_and(|again| take_back(&again.outcome, &again.printed) != usual)
    };
    let used = shuffles.into_iter().find(|(site, entry)| {
        // The other value may keep a loop from ending.
        suspect(&entry.fault);
        differs(Some(*site))
    });
    // A kernel that reads the clock differs from itself.
    if let Some((site, entry)) = used.filter(|_| !differs(None)) {
        TRIED.lock().unwrap_or_else(PoisonError::into_inner).remove(&(site, grid.grid_dim, grid.block_dim));
        results.outcome.faults.insert(0, entry);
    }
    // SAFETY: the launch has written these bytes before, and no kernel runs now.
    usual.written.iter().for_each(|(address, bytes)| unsafe { write(*address, bytes) });
}
