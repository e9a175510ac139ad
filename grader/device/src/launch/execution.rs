//! Spreads a launch's blocks over workers, and gathers what their checkers found.

use super::{Launch, LaunchMemory, regions};
use crate::{
    debugger,
    executor::{Invocation, Printing, Scheduler, Worker},
    follow,
    memory::Memory,
    signals::{self, MAX_WORKERS, floats},
    watchdog::Watchdog,
};
use grader_checkers::{Checkers, Flow, Options, Outcome, Region, Tracking};
use grader_protocol::{EDITS_VARIABLE, Event, Fault, NO_SHORTCUTS_VARIABLE, Problem};
use std::{
    ops::Range,
    sync::{
        LazyLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
};

static TAKES_SHORTCUTS: LazyLock<bool> = LazyLock::new(|| crate::settings::get(NO_SHORTCUTS_VARIABLE).is_none());
static IS_TRIAL: LazyLock<bool> = LazyLock::new(|| crate::settings::get(EDITS_VARIABLE).is_some());
static HAS_SUSPECTS: AtomicBool = AtomicBool::new(false);

/// Reports a fault for the case that the launch never ends.
pub fn suspect(fault: &Fault) {
    HAS_SUSPECTS.store(true, Relaxed);
    Event::Suspected(fault.clone()).emit();
}

/// A trial of edits only asks whether there is a fault, and a faulty launch can be very slow to finish.
fn end_trial(fault: &Fault) {
    if !matches!(fault.problem, Problem::Remark(_) | Problem::Uninitialized { partly: true, .. }) {
        Event::Fault(fault.clone()).emit();
        crate::state::give_up();
    }
}

/// Withdraws the suspects, as the launch has ended.
pub fn settle() {
    if HAS_SUSPECTS.swap(false, Relaxed) {
        Event::Settled.emit();
    }
}

/// What the checkers found, and what the threads printed.
#[derive(Default)]
pub struct Results {
    pub outcome: Outcome,
    pub printed: Vec<u8>,
}

/// Hands out blocks in order, up to the first that fails.
pub struct BlockQueue {
    next: AtomicU64,
    /// The index of the first block that failed, or the end of the blocks.
    end: AtomicU64,
}

impl BlockQueue {
    pub fn new(blocks: Range<u64>) -> Self {
        Self { next: AtomicU64::new(blocks.start), end: AtomicU64::new(blocks.end) }
    }

    fn take(&self) -> Option<u64> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&block| block < self.end())
    }

    pub fn end(&self) -> u64 {
        self.end.load(Relaxed)
    }
}

/// A launch in progress. Only [`Launch::run`] makes one, so its contract holds, and the device is locked meanwhile.
#[derive(Clone, Copy)]
pub struct Execution<'a> {
    pub launch: &'a Launch,
    /// All of these are mapped, unless they are freed.
    pub regions: &'a [Region],
    /// This is at most the device's limit.
    pub dynamic_shared: usize,
    pub options: Options,
    poison: u8,
}

impl<'a> Execution<'a> {
    pub fn new(launch: &'a Launch, regions: &'a [Region], poison: u8) -> Self {
        let options = Options {
            shortcuts: *TAKES_SHORTCUTS,
            counts_traffic: launch.invocation.module.counts_traffic,
            followed_byte: *follow::OFFSET,
            on_found: if *IS_TRIAL { end_trial } else { suspect },
            on_repeated_work: |so_far| Event::Worked(so_far.clone().into()).emit(),
            ..Options::PLAIN
        };
        Self { launch, regions, dynamic_shared: launch.dynamic_shared, options, poison }
    }

    pub fn all_blocks(self) -> BlockQueue {
        BlockQueue::new(0..self.launch.invocation.grid.blocks())
    }

    /// Runs every checker, on one worker: they need one fixed order of events to give the same findings every time.
    pub fn checked(self, memory: &mut Memory) -> Results {
        let mut printing = Printing::default();
        let mut attempt = |assumes_read_only| {
            printing.restart();
            floats::watching(|| self.work(0, &self.all_blocks(), &mut printing, Some((memory, assumes_read_only))))
        };
        // What is counted, followed or debugged must happen only once.
        let may_restart = !*debugger::ATTACHED && !self.options.counts_traffic && follow::OFFSET.is_none();
        let results = attempt(may_restart).or_else(|| attempt(false));
        let mut results = results.expect("a launch that assumes nothing is never rolled back");
        results.outcome.faults.sort_by_key(|entry| entry.block);
        results
    }

    /// Runs only the checkers that keep no history, on all cores unless one order of the blocks is needed.
    pub fn unchecked(self, in_order: bool) -> Results {
        let Invocation { module, grid, .. } = self.launch.invocation;
        let needs_order = in_order || *debugger::ATTACHED || module.counts_traffic;
        let cores = if needs_order { 1 } else { thread::available_parallelism().map_or(1, usize::from) };
        let workers = (cores.min(MAX_WORKERS) as u64).min(grid.blocks()) as usize;
        let queue = self.all_blocks();
        let work = |slot| self.work(slot, &queue, &mut Printing::default(), None);
        let mut all = thread::scope(|scope| {
            // A helper that cannot start only leaves more blocks to the others.
            let spawn = |slot| thread::Builder::new().spawn_scoped(scope, move || work(slot)).ok();
            let helpers: Vec<_> = (1..workers).filter_map(spawn).collect();
            let mut all = work(0).unwrap_or_default();
            for Results { outcome, printed } in helpers.into_iter().filter_map(|helper| helper.join().ok().flatten()) {
                all.printed.extend(printed);
                all.outcome.faults.extend(outcome.faults);
                all.outcome.last_writes.extend(outcome.last_writes);
            }
            all
        });
        // Blocks after the first to fail may or may not have started; leaving them out keeps the report the same.
        all.outcome.faults.retain(|entry| entry.block <= queue.end());
        all.outcome.faults.sort_by_key(|entry| entry.block);
        all
    }

    /// Runs blocks on the calling OS thread until none is left. Returns nothing if the launch was rolled back.
    ///
    /// The only worker of a checked launch is given the device's memory, and whether to assume buffers read-only.
    pub fn work(
        self,
        slot: usize,
        queue: &BlockQueue,
        printing: &mut Printing,
        checked: Option<(&mut Memory, bool)>,
    ) -> Option<Results> {
        let invocation = &self.launch.invocation;
        let locals = (invocation.module.locals)();
        let map = regions::map(self.launch, self.regions, &locals, self.dynamic_shared);
        let tracking = checked.map_or(Tracking::Stateless, |(memory, assumes_read_only)| {
            // SAFETY: the map holds the module's variables and the allocations of `memory`, none of which can be freed
            // while that is borrowed. This worker is the only one, and its threads do not run while a checker does.
            let memory = unsafe { LaunchMemory::new(&map, memory) };
            if assumes_read_only { Tracking::AssumeReadOnly(memory) } else { Tracking::Full(memory) }
        });
        // The dynamic shared memory's address is known only here, and 0 stands for it.
        let measured_buffer =
            self.options.measured_buffer.map(|start| if start == 0 { locals.dynamic_shared } else { start });
        let checkers = Checkers::new(invocation.grid, map, tracking, Options { measured_buffer, ..self.options });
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
        Some(Results { outcome, printed: printing.take() })
    }
}
