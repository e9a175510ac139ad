//! One launch: refuses what a driver refuses, has the blocks run, and reports.

mod blocks;
mod execution;
pub mod family;
mod regions;
pub mod repeats;
mod reruns;
mod unseen;

pub use regions::LaunchMemory;

use crate::{
    calls, debugger,
    driver::{Error, limits},
    executor::{Invocation, Requests},
    history,
    host::buffers::HostBuffer,
    memory::LastLaunch,
    remarks,
    signals::{PROGRAM, floats},
    state::{Device, HeldOutput},
    trace,
};
use execution::{Execution, Results};
use grader_checkers::{BY_KERNEL, Footprint, Grid, Moment, WARP};
use grader_protocol::{Buffer, Event, Fault, Figures, History, Problem, Reason, Relation, RuntimeFeature, Touch, Work};
use std::{ops::Range, time::Instant};

pub struct Launch {
    pub invocation: Invocation,
    /// A site in the kernel's own function, if that is known.
    pub kernel_site: Option<u64>,
    /// How a library shares out its work is none of the student's doing.
    pub is_a_librarys: bool,
    pub stream: usize,
    pub dynamic_shared: usize,
    /// The kernel's launch bounds.
    pub max_threads: usize,
    /// The shared memory that the kernel leaves free.
    pub max_dynamic_shared: usize,
    /// Each argument's value if it is a pointer, else 0.
    pub pointers: Vec<usize>,
    /// The values of the arguments that are integers.
    pub integers: Vec<i64>,
    /// Which arguments the kernel may only read through.
    pub read_only: Vec<bool>,
}

impl Launch {
    /// As on a GPU, this succeeds even if the kernel faults: the error comes from the next call.
    ///
    /// # Safety
    /// `invocation.invoke` must be code of `invocation.module` that may be called with `invocation.arguments`.
    /// `max_dynamic_shared` must be at most [`limits::SHARED_OPT_IN`].
    pub unsafe fn run(&self, device: &mut Device) -> Result<(), Error> {
        if let Some(reason) = self.refusal() {
            device.summary.launch_refused = true;
            let is_too_large = matches!(reason, Reason::GridNotResident { .. });
            let error = if is_too_large { Error::CooperativeLaunchTooLarge } else { Error::InvalidValue };
            return Err(device.refuse_with(error, reason, history::of_overflow(device)));
        }
        let (owner, current) = (device.timeline.device_of(self.stream), device.timeline.device);
        if owner != current {
            return Err(device.refuse(Error::InvalidHandle, Reason::StreamOfOtherDevice { owner, current }));
        }
        device.overflow = None;
        let moment = device.enqueue(self.stream)?;
        if *calls::IDLE {
            return Ok(());
        }
        device.finish_download();
        let started = Instant::now();
        debugger::announce_launch(&self.invocation);
        if self.invocation.module.uses_heap {
            device.memory.make_heap();
        }
        let regions = regions::common(self, device);
        let requests = Requests::new(device.memory.heap.take(), device.checked);
        let execution = Execution::new(self, &regions, &requests, device.poison);
        let snapshot = unseen::Snapshot::of(self, device);
        if *trace::IS_ON {
            self.run_traced(device, execution, moment);
            return Ok(());
        }
        device.has_unchecked_launch |= !device.checked;
        let mut results =
            if device.checked { execution.checked(&device.memory) } else { execution.unchecked(device.in_order) };
        device.summary.kernel_seconds += started.elapsed().as_secs_f64();
        let has_ended_early = results.outcome.faults.iter().any(|entry| entry.is_fatal);
        // SAFETY: the device has been locked since the snapshot, and the launch has ended.
        if !has_ended_early && unsafe { snapshot.has_unseen_write(&results.outcome.footprint) } {
            let problem = Problem::Unsupported(RuntimeFeature::UnseenWrite);
            device.report_once(problem, calls::host_trace(), History::default());
        }
        reruns::judge_absent_lanes(execution, &device.memory, &mut results);
        for range in results.outcome.footprint.changed() {
            if let Some((allocation, offset)) = device.memory.find(range.start) {
                allocation.written.set(offset..offset + range.len(), BY_KERNEL);
            }
        }
        self.report(device, execution, moment, results);
        device.summary.launches += 1;
        Ok(())
    }

    fn run_traced(&self, device: &mut Device, execution: Execution, moment: Moment) {
        trace::note(|journal| journal.begin_launch(device, self));
        let results = execution.traced();
        let has_faulted = results.outcome.faults.iter().any(|entry| entry.is_fatal);
        trace::note(|journal| journal.end_launch(device, self, has_faulted));
        self.report(device, execution, moment, results);
        device.summary.launches += 1;
    }

    /// Why a real driver would refuse this launch.
    fn refusal(&self) -> Option<Reason> {
        let Grid { grid_dim: grid, block_dim: block, .. } = self.invocation.grid;
        let exceeds = |dim: [u32; 3], max: [u32; 3]| dim.iter().zip(max).any(|(&n, max)| n > max);
        let count = |dim: [u32; 3]| dim.iter().map(|&n| u128::from(n)).product::<u128>();
        let threads = count(block);
        let grid_is_like_a_block = count(grid) <= limits::THREADS as u128 && count(grid).is_multiple_of(WARP as u128);
        // A block's size is chosen, and so is round. A grid's is computed, and is round only if the data's size is.
        let is_swapped = grid_is_like_a_block && (!threads.is_power_of_two() || threads > 4096);
        Some(if grid.contains(&0) {
            Reason::EmptyGrid { grid }
        } else if threads == 0 {
            Reason::EmptyBlock { block }
        } else if threads > limits::THREADS as u128 && is_swapped {
            Reason::GridAndBlockSwapped { grid, block }
        } else if threads > limits::THREADS as u128 {
            Reason::TooManyThreads { block, limit: limits::THREADS }
        } else if threads > self.max_threads as u128 {
            Reason::BeyondLaunchBounds { block, limit: self.max_threads }
        } else if exceeds(block, limits::BLOCK) {
            Reason::BlockTooLarge { block, limits: limits::BLOCK }
        } else if exceeds(grid, limits::GRID) {
            Reason::GridTooLarge { grid, limits: limits::GRID }
        } else if self.dynamic_shared > self.max_dynamic_shared {
            Reason::TooMuchDynamicSharedMemory { asked: self.dynamic_shared, limit: self.max_dynamic_shared }
        } else if self.invocation.is_cooperative
            && let resident = limits::resident_blocks(threads as usize, self.dynamic_shared)
            && count(grid) > (resident * limits::MULTIPROCESSORS_OF_ANY_GPU) as u128
        {
            Reason::GridNotResident { blocks: self.invocation.grid.blocks(), resident }
        } else {
            return None;
        })
    }

    /// Emits what the workers found, and notes in the device what later calls need to know.
    fn report(&self, device: &mut Device, execution: Execution, moment: Moment, results: Results) {
        let Results { outcome, printed } = results;
        let trace = calls::host_trace();
        let granted = std::mem::take(&mut *execution.requests.granted());
        device.memory.heap = granted.heap;
        let mut faults = Vec::new();
        let are_new = repeats::are_new(self.invocation.invoke, &outcome.faults, &trace);
        for mut entry in outcome.faults.into_iter().filter(|_| are_new) {
            if let (Problem::Race { touch, .. } | Problem::Misaligned { touch, .. }, Some(heap)) =
                (&mut entry.fault.problem, &device.memory.heap)
                && touch.buffer == Buffer::Heap
            {
                let address = touch.start + touch.offset as usize;
                *touch = Touch { buffer: Buffer::Heap, ..heap.touch(touch.action, address, touch.size) };
            }
            if entry.is_fatal {
                device.sticky_error.get_or_insert(driver_error(&entry.fault.problem));
            }
            let mut history = self.history(device, execution, &entry.fault.problem, &trace);
            history.launch.extend(PROGRAM.get().into_iter().flat_map(|_| &trace));
            faults.push(Fault { history, ..entry.fault });
        }
        repeats::settle();
        outcome.gaps.into_iter().for_each(|gap| Event::Limited(gap).emit());
        outcome.counts.into_iter().for_each(|counts| Event::Counted(counts).emit());
        faults.into_iter().for_each(|fault| Event::Fault(fault).emit());
        if let Some(workload) = outcome.workload.filter(|it| it.accesses > device.most_accesses && !self.is_a_librarys)
        {
            device.most_accesses = workload.accesses;
            Event::Worked(workload.into()).emit();
        }
        if !printed.is_empty() {
            device.printed.push(HeldOutput { moment, trace: trace.clone(), text: printed });
        }
        self.follow_non_finite(device, &outcome.footprint);
        let changes = |range: Range<usize>| {
            // SAFETY: the launch has just written these bytes, and no kernel runs now.
            let now = unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) };
            outcome.old_bytes.get(range) != now
        };
        family::check_against_ancestors(device, &outcome.footprint, changes);
        device.add_work(moment, Work::Launch, outcome.footprint, changes);
        family::adopt(device, self.stream, granted.children);
        for (index, &pointer) in self.pointers.iter().enumerate() {
            if let Some((allocation, offset)) = device.memory.find(pointer) {
                let parameter = self.kernel_site.filter(|_| offset == 0).map(|site| (site, index));
                (allocation.launched, allocation.download) =
                    (Some(LastLaunch { trace: trace.clone(), parameter }), None);
            }
        }
    }

    /// The host's lines that matter to a problem of this launch, which `trace` made.
    fn history(&self, device: &Device, execution: Execution, problem: &Problem, trace: &[u64]) -> History {
        let mut history = match problem {
            Problem::OutOfBounds(touch) => {
                let mut history = match touch.buffer {
                    Buffer::Foreign { parameter: Some(index) } => {
                        HostBuffer::at(self.pointers[index]).map(|buffer| buffer.history()).unwrap_or_default()
                    }
                    _ => history::of_buffer(device, touch.start),
                };
                history.figures.reach = reruns::reach(execution, &device.memory, touch);
                history
            }
            Problem::Uninitialized { touch, .. } => match device.memory.get(touch.start) {
                Some((_, allocation)) => history::of_contents(allocation),
                None => {
                    // A kernel's own buffer may have been freed since.
                    let mut history = history::of_buffer(device, touch.start);
                    history.related.retain(|&(relation, _)| relation != Relation::Freed);
                    history
                }
            },
            Problem::Race { touch, .. } => {
                let mut aliases = (1..).zip(&self.pointers).filter(|&(_, &pointer)| pointer == touch.start);
                let Some(((first, _), (second, _))) = aliases.next().zip(aliases.next()) else {
                    return History::default();
                };
                History {
                    figures: Figures { aliases: Some([first, second]), ..Figures::default() },
                    ..History::default()
                }
            }
            Problem::BadIndex { .. } | Problem::Misaligned { .. } | Problem::AbsentLane { .. } | Problem::Breach(_) => {
                History::default()
            }
            _ => return History::default(),
        };
        if history.related.iter().all(|&(relation, _)| relation != Relation::Launched) {
            history.related.push((Relation::Launched, trace.to_vec()));
        }
        history.figures.integers.clone_from(&self.integers);
        history
    }

    /// Marks the buffers that the launch has left an infinity or a NaN in, with where the first of those arose.
    fn follow_non_finite(&self, device: &mut Device, footprint: &Footprint) {
        let inherited = || self.pointers.iter().find_map(|&pointer| device.memory.get(pointer)?.1.non_finite.clone());
        let arisen = floats::take_first(&self.invocation.grid);
        let Some(origin) = inherited().or(arisen) else { return };
        // SAFETY: the launch has just written these bytes, and no kernel runs now.
        for range in footprint.changed().filter(|range| unsafe { remarks::has_non_finite(range.clone()) }) {
            match device.memory.find(range.start) {
                Some((allocation, _)) if !allocation.is_host_visible() => {
                    _ = allocation.non_finite.get_or_insert_with(|| origin.clone())
                }
                // The host can read this without a download.
                _ => return Event::Fault(origin).emit(),
            }
        }
    }
}

/// What a real driver returns once this problem has ended a launch.
fn driver_error(problem: &Problem) -> Error {
    match problem {
        Problem::OutOfBounds(_) | Problem::BadIndex { .. } => Error::IllegalAddress,
        Problem::Misaligned { .. } => Error::MisalignedAddress,
        Problem::Assert { .. } | Problem::Trap => Error::Assert,
        _ => Error::LaunchFailed,
    }
}
