//! One launch: refuses what a driver refuses, spreads the blocks over workers, and reports.

mod regions;

pub use regions::LaunchMemory;

use crate::{
    calls, debugger,
    driver::{Error, limits},
    executor::{Invocation, Printing, Scheduler, Worker},
    follow,
    memory::Memory,
    signals::{self, MAX_WORKERS},
    state::Device,
    watchdog::Watchdog,
};
use grader_checkers::{Checkers, Flow, Grid, Options, Outcome, Region, Tracking};
use grader_protocol::{Event, NO_SHORTCUTS_VARIABLE, Problem, Reason};
use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

static TAKES_SHORTCUTS: LazyLock<bool> = LazyLock::new(|| std::env::var_os(NO_SHORTCUTS_VARIABLE).is_none());

pub struct Launch {
    pub invocation: Invocation,
    pub dynamic_shared: usize,
    /// The kernel's launch bounds.
    pub max_threads: usize,
    /// The shared memory that the kernel leaves free.
    pub max_dynamic_shared: usize,
    /// Each argument's value if it is a pointer, else 0.
    pub pointers: Vec<usize>,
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
            return Err(device.refuse(Error::InvalidValue, reason));
        }
        if *calls::IDLE {
            return Ok(());
        }
        device.finish_download();
        let started = Instant::now();
        debugger::announce_launch(&self.invocation);
        let regions = regions::common(self, &device.memory);
        let execution = Execution { launch: self, regions: &regions, poison: device.poison };
        let (results, last_block) =
            if device.checked { execution.checked(&mut device.memory) } else { execution.unchecked(device.in_order) };
        self.report(device, results, last_block);
        device.summary.launches += 1;
        device.summary.kernel_seconds += started.elapsed().as_secs_f64();
        Ok(())
    }

    /// Why a real driver would refuse this launch.
    fn refusal(&self) -> Option<Reason> {
        let Grid { grid_dim: grid, block_dim: block, .. } = self.invocation.grid;
        let exceeds = |dim: [u32; 3], max: [u32; 3]| dim.iter().zip(max).any(|(&n, max)| n > max);
        let threads: u128 = block.iter().map(|&n| u128::from(n)).product();
        Some(if grid.contains(&0) {
            Reason::EmptyGrid { grid }
        } else if threads == 0 {
            Reason::EmptyBlock { block }
        } else if threads > self.max_threads as u128 {
            Reason::TooManyThreads { block, limit: self.max_threads }
        } else if exceeds(block, limits::BLOCK) {
            Reason::BlockTooLarge { block, limits: limits::BLOCK }
        } else if exceeds(grid, limits::GRID) {
            Reason::GridTooLarge { grid, limits: limits::GRID }
        } else if self.dynamic_shared > self.max_dynamic_shared {
            Reason::TooMuchDynamicSharedMemory { asked: self.dynamic_shared, limit: self.max_dynamic_shared }
        } else {
            return None;
        })
    }

    /// Emits what the workers found, and notes in the device what later calls need to know.
    fn report(&self, device: &mut Device, results: Vec<WorkerResult>, last_block: u64) {
        let (mut faults, mut last_writes) = (Vec::new(), Vec::new());
        for (outcome, printed) in results {
            device.printed.extend(printed);
            outcome.gaps.into_iter().for_each(|gap| Event::Limited(gap).emit());
            if let Some(counts) = outcome.counts {
                Event::Counted(counts).emit();
            }
            outcome.host_visible_writes.into_iter().for_each(|range| device.memory.mark_unfinished(range));
            faults.extend(outcome.faults);
            last_writes.extend(outcome.last_writes);
        }
        device.writers.record_launch(self.invocation.grid.launch, last_writes);
        // Blocks after the first to fail may or may not have started; leaving them out keeps the report the same.
        faults.retain(|entry| entry.block <= last_block);
        faults.sort_by_key(|entry| entry.block);
        for entry in faults {
            if entry.is_fatal {
                device.sticky_error.get_or_insert(driver_error(&entry.fault.problem));
            }
            Event::Fault(entry.fault).emit();
        }
        for &pointer in &self.pointers {
            if let Some((allocation, _)) = device.memory.find(pointer) {
                allocation.launched = true;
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

/// What one worker's checkers found, and what its threads printed.
type WorkerResult = (Outcome, Vec<u8>);

/// Hands out the blocks in order, up to the first that fails.
struct BlockQueue {
    next: AtomicU64,
    /// The index of the first block that failed, or the number of blocks.
    end: AtomicU64,
}

impl BlockQueue {
    fn new(grid: &Grid) -> Self {
        Self { next: AtomicU64::new(0), end: AtomicU64::new(grid.blocks()) }
    }

    fn take(&self) -> Option<u64> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&block| block < self.end.load(Relaxed))
    }
}

/// A launch in progress. Only [`Launch::run`] makes one, so its contract holds, and the device is locked meanwhile.
#[derive(Clone, Copy)]
struct Execution<'a> {
    launch: &'a Launch,
    regions: &'a [Region],
    poison: u8,
}

impl Execution<'_> {
    /// Runs every checker, on one worker: they need one fixed order of events to give the same findings every time.
    fn checked(self, memory: &mut Memory) -> (Vec<WorkerResult>, u64) {
        let Invocation { module, grid, .. } = self.launch.invocation;
        let mut printing = Printing::default();
        let mut attempt = |assumes_read_only| {
            printing.restart();
            let queue = BlockQueue::new(&grid);
            let result = self.work(0, &queue, &mut printing, Some((memory, assumes_read_only)))?;
            Some((vec![result], queue.end.into_inner()))
        };
        // What is counted, followed or debugged must happen only once.
        let may_restart = !*debugger::ATTACHED && !module.counts_traffic && follow::OFFSET.is_none();
        attempt(may_restart).or_else(|| attempt(false)).expect("a launch that assumes nothing is never rolled back")
    }

    /// Runs only the checkers that keep no history, on all cores unless one order of the blocks is needed.
    fn unchecked(self, in_order: bool) -> (Vec<WorkerResult>, u64) {
        let Invocation { module, grid, .. } = self.launch.invocation;
        let needs_order = in_order || *debugger::ATTACHED || module.counts_traffic;
        let cores = if needs_order { 1 } else { thread::available_parallelism().map_or(1, usize::from) };
        let workers = (cores.min(MAX_WORKERS) as u64).min(grid.blocks()) as usize;
        let queue = BlockQueue::new(&grid);
        let work = |slot| self.work(slot, &queue, &mut Printing::default(), None);
        let results = thread::scope(|scope| {
            // A helper that cannot start only leaves more blocks to the others.
            let spawn = |slot| thread::Builder::new().spawn_scoped(scope, move || work(slot)).ok();
            let helpers: Vec<_> = (1..workers).filter_map(spawn).collect();
            let mut results = Vec::from_iter(work(0));
            results.extend(helpers.into_iter().filter_map(|helper| helper.join().ok().flatten()));
            results
        });
        (results, queue.end.into_inner())
    }

    /// Runs blocks on the calling OS thread until none is left. Returns nothing if the launch was rolled back.
    ///
    /// The only worker of a checked launch is given the device's memory, and whether to assume buffers read-only.
    fn work(
        self,
        slot: usize,
        queue: &BlockQueue,
        printing: &mut Printing,
        checked: Option<(&mut Memory, bool)>,
    ) -> Option<WorkerResult> {
        let invocation = &self.launch.invocation;
        let locals = (invocation.module.locals)();
        let map = regions::map(self.launch, self.regions, &locals);
        let tracking = checked.map_or(Tracking::Stateless, |(memory, assumes_read_only)| {
            // SAFETY: the map holds the module's variables and the allocations of `memory`, none of which can be freed
            // while that is borrowed. This worker is the only one, and its threads do not run while a checker does.
            let memory = unsafe { LaunchMemory::new(&map, memory) };
            if assumes_read_only { Tracking::AssumeReadOnly(memory) } else { Tracking::Full(memory) }
        });
        let options = Options {
            shortcuts: *TAKES_SHORTCUTS,
            counts_traffic: invocation.module.counts_traffic,
            followed_byte: *follow::OFFSET,
        };
        let checkers = Checkers::new(invocation.grid, map, tracking, options);
        // SAFETY: the contract of `Launch::run` covers the invocation. The device is locked, so no region is unmapped.
        // `locals` and the shared regions were made just above, on this OS thread, which runs one worker at a time.
        let worker = unsafe { Worker::new(invocation, locals, checkers, printing, self.poison) };
        signals::as_worker(slot, &worker.location, || {
            let (mut scheduler, mut watchdog) = (Scheduler::new(&worker), Watchdog::new());
            while let Some(block) = queue.take() {
                if let Some(watchdog) = &mut watchdog {
                    watchdog.feed(invocation.grid.launch);
                }
                if scheduler.run_block(block) == Flow::EndLaunch {
                    queue.end.fetch_min(block, Relaxed);
                }
            }
        });
        let outcome = worker.finish()?;
        Some((outcome, printing.take()))
    }
}
