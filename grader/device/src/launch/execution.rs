//! Makes attempts at a launch, spreads their blocks over workers, and gathers what their checkers found.

use super::{
    Launch, LaunchMemory,
    blocks::{self, BlockQueue},
    regions, repeats,
};
use crate::{
    crew, debugger,
    executor::{Printing, Requests, Scheduler, Shift, Worker},
    memory::Memory,
    signals::{self, floats},
    trace,
    watchdog::{self, Ticker},
};
use grader_checkers::{Checkers, Flow, Footprint, OldBytes, Options, Outcome, Plan, Region, Retry, Screen, Tracking};
use grader_protocol::{EDITS_VARIABLE, Event, Fault, NO_SHORTCUTS_VARIABLE, Problem};
use std::{
    ops::Range,
    sync::{LazyLock, Mutex, PoisonError},
    thread,
    time::Instant,
};

static TAKES_SHORTCUTS: LazyLock<bool> = LazyLock::new(|| crate::settings::get(NO_SHORTCUTS_VARIABLE).is_none());
static IS_TRIAL: LazyLock<bool> = LazyLock::new(|| crate::settings::get(EDITS_VARIABLE).is_some());

/// A trial of edits only asks whether there is a fault, and a faulty launch can be very slow to finish.
fn end_trial(fault: &Fault) {
    if !matches!(fault.problem, Problem::Remark(_) | Problem::Uninitialized { partly: true, .. }) {
        Event::Fault(fault.clone()).emit();
        crate::state::give_up();
    }
}

/// What the checkers found, and what the threads printed.
#[derive(Default)]
pub struct Results {
    pub outcome: Outcome,
    pub printed: Vec<u8>,
}

/// Puts back what an attempt has overwritten.
///
/// # Safety
/// The attempt must have just ended, and no kernel may be running.
pub unsafe fn undo(footprint: &Footprint, old_bytes: &OldBytes) {
    for range in footprint.changed() {
        // SAFETY: the attempt was allowed to write these bytes.
        old_bytes.copy_to(range.start, unsafe { std::slice::from_raw_parts_mut(range.start as *mut u8, range.len()) });
    }
}

/// [`Tracking`], before a worker has its own view of the memory.
enum Depth<'a> {
    Stateless,
    Traced,
    Screened(&'a Memory, &'a Screen),
    Full(&'a Memory, Plan),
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
    pub requests: &'a Requests,
    poison: u8,
}

impl<'a> Execution<'a> {
    pub fn new(launch: &'a Launch, regions: &'a [Region], requests: &'a Requests, poison: u8) -> Self {
        let options = Options {
            shortcuts: *TAKES_SHORTCUTS,
            counts_traffic: launch.invocation.module.counts_traffic,
            on_found: if *IS_TRIAL { end_trial } else { repeats::suspect },
            on_repeated_work: |so_far| Event::Worked(so_far.clone().into()).emit(),
            ..Options::PLAIN
        };
        Self { launch, regions, dynamic_shared: launch.dynamic_shared, options, requests, poison }
    }

    fn all_blocks(self) -> BlockQueue {
        BlockQueue::new(0..self.launch.invocation.grid.blocks())
    }

    /// Makes attempts until one counts.
    pub fn checked(self, memory: &Memory) -> Results {
        let printing = Mutex::new(Printing::default());
        let printed = || printing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut plan = if *debugger::ATTACHED { Plan::only_once() } else { Plan::new(&self.options) };
        if repeats::was_faulty(self.launch.invocation.invoke) || self.launch.invocation.is_cooperative {
            plan = plan.without_screen();
        }
        loop {
            printed().restart();
            let attempt = floats::watching(|| match plan.is_screened() {
                true => self.screen(memory, plan, &printing),
                false => self.alone(Depth::Full(memory, plan), &self.all_blocks(), &printing),
            });
            let retry = match attempt {
                Ok(mut outcome) => {
                    outcome.faults.sort_by_key(|entry| entry.block);
                    return Results { outcome, printed: printed().take() };
                }
                Err(retry) => *retry,
            };
            // SAFETY: all workers have ended.
            unsafe { undo(&retry.footprint, &retry.old_bytes) };
            plan = retry.next;
        }
    }

    fn screen(self, memory: &Memory, plan: Plan, printing: &Mutex<Printing>) -> Result<Outcome, Box<Retry>> {
        // The trials of a search already keep all cores busy. Without ticks, no worker could stop another that loops.
        let workers =
            if *IS_TRIAL || !Ticker::is_wanted() { 1 } else { blocks::most_workers(&self.launch.invocation.grid) };
        let screen = Screen::new(self.regions, &plan, workers);
        let outcomes = self.together(workers, &self.all_blocks(), printing, Some((memory, &screen)));
        if crew::is_abandoned() {
            screen.doubt();
        }
        screen.finish(plan, outcomes)
    }

    /// Runs only the checkers that keep no history, on all cores unless one order of the blocks is needed.
    pub fn unchecked(self, in_order: bool) -> Results {
        let is_cooperative = self.launch.invocation.is_cooperative;
        let needs_order = in_order || is_cooperative || *debugger::ATTACHED || self.options.counts_traffic;
        let (queue, printing, mut all) = (self.all_blocks(), Mutex::default(), Outcome::default());
        for outcome in self.together(
            if needs_order { 1 } else { blocks::most_workers(&self.launch.invocation.grid) },
            &queue,
            &printing,
            None,
        ) {
            all.faults.extend(outcome.faults);
            all.gaps.extend(outcome.gaps);
            all.counts = all.counts.or(outcome.counts);
        }
        // Blocks after the first to fail may or may not have started; leaving them out keeps the report the same.
        all.faults.retain(|entry| entry.block <= queue.end());
        all.faults.sort_by_key(|entry| entry.block);
        Results { outcome: all, printed: printing.into_inner().unwrap_or_else(PoisonError::into_inner).take() }
    }

    /// Runs the same checkers as [`Self::unchecked`] on one core, and records what the blocks do.
    pub fn traced(self) -> Results {
        let printing = Mutex::default();
        let outcome = self.alone(Depth::Traced, &self.all_blocks(), &printing).unwrap_or_default();
        Results { outcome, printed: printing.into_inner().unwrap_or_else(PoisonError::into_inner).take() }
    }

    /// Runs some blocks again, without the checkers that keep a history. Nothing is found if one of them fails.
    pub fn survey(self, blocks: Range<u64>) -> Option<Outcome> {
        let queue = BlockQueue::new(blocks.clone());
        let outcome = self.alone(Depth::Stateless, &queue, &Mutex::new(Printing::muted())).ok();
        outcome.filter(|_| queue.end() == blocks.end)
    }

    /// Runs the launch again, just once, and passes nothing on of what it prints.
    pub fn again(self, memory: &Memory) -> Option<Results> {
        let printing = Mutex::new(Printing::muted());
        let outcome = self.alone(Depth::Full(memory, Plan::only_once()), &self.all_blocks(), &printing).ok()?;
        Some(Results { outcome, printed: printing.into_inner().ok()?.take() })
    }

    fn alone(self, depth: Depth, queue: &BlockQueue, printing: &Mutex<Printing>) -> Result<Outcome, Box<Retry>> {
        crew::start(1, false);
        watchdog::start();
        self.requests.restart();
        self.work(Shift { number: 0, began: Instant::now(), printing, requests: self.requests }, queue, depth, || {})
    }

    /// Starts alone, and calls in up to `most` workers in all if the launch turns out to be worth that.
    fn together(
        self,
        most: usize,
        queue: &BlockQueue,
        printing: &Mutex<Printing>,
        screened: Option<(&Memory, &Screen)>,
    ) -> Vec<Outcome> {
        crew::start(most, screened.is_some());
        watchdog::start();
        self.requests.restart();
        let began = Instant::now();
        let work = |number, between: &mut dyn FnMut()| {
            let depth = screened.map_or(Depth::Stateless, |(memory, screen)| Depth::Screened(memory, screen));
            self.work(Shift { number, began, printing, requests: self.requests }, queue, depth, between).ok()
        };
        thread::scope(|scope| {
            let (mut helpers, mut is_decided) = (Vec::new(), most == 1);
            // A helper that cannot start only leaves more blocks to the others.
            let spawn = |number| thread::Builder::new().spawn_scoped(scope, move || work(number, &mut || {})).ok();
            let own = work(0, &mut || {
                if !is_decided && let Some(wanted) = queue.workers_wanted(began.elapsed()) {
                    helpers.extend((1..wanted.min(most)).filter_map(spawn));
                    is_decided = true;
                }
            });
            own.into_iter().chain(helpers.into_iter().filter_map(|helper| helper.join().ok()?)).collect()
        })
    }

    /// Runs blocks on the calling OS thread until none is left, and calls `between` after each batch of them.
    fn work(
        self,
        shift: Shift,
        queue: &BlockQueue,
        depth: Depth,
        mut between: impl FnMut(),
    ) -> Result<Outcome, Box<Retry>> {
        let (invocation, number) = (&self.launch.invocation, shift.number);
        let locals = (invocation.module.locals)();
        let map = regions::map(self.launch, self.regions, &locals, self.dynamic_shared);
        // SAFETY: the map holds the module's variables and the allocations of `memory`, none of which can be freed while
        // that is borrowed. A lone worker's threads do not run while a checker does, and a screen reads only pages that
        // no thread has been allowed to write yet.
        let view = |memory| unsafe { LaunchMemory::new(&map, memory) };
        let mut journal = matches!(depth, Depth::Traced).then(trace::journal).flatten();
        let only = journal.as_ref().and_then(|journal| journal.only_blocks(invocation.grid.launch));
        let tracking = match depth {
            Depth::Stateless | Depth::Traced => match &mut journal {
                Some(journal) => Tracking::Traced(journal.recorder(invocation, &map).into()),
                None => Tracking::Stateless,
            },
            Depth::Screened(memory, screen) => Tracking::Screened(view(memory), screen, number),
            Depth::Full(memory, plan) => Tracking::Full(view(memory), plan),
        };
        // The dynamic shared memory's address is known only here, and 0 stands for it.
        let measured_buffer =
            self.options.measured_buffer.map(|start| if start == 0 { locals.dynamic_shared } else { start });
        let checkers = Checkers::new(invocation.grid, map, tracking, Options { measured_buffer, ..self.options });
        // SAFETY: the contract of `Launch::run` covers the invocation. The device is locked, so no region is unmapped.
        // `locals` and the shared regions were made just above, on this OS thread, which runs one worker at a time.
        let worker = unsafe { Worker::new(invocation, locals, checkers, shift, self.poison) };
        signals::as_worker(number, &worker.location, || {
            let (mut scheduler, _ticker) = (Scheduler::new(&worker), Ticker::start());
            let is_of_use = || number == 0 || !blocks::is_in_the_way(worker.waited.get(), || shift.began.elapsed());
            crew::post(number, Some(0));
            while let Some(mut batch) = is_of_use().then(|| queue.take()).flatten() {
                crew::post(number, Some(batch.start));
                if crew::leader() == Some(number) {
                    watchdog::note_progress(invocation.grid.launch);
                }
                let is_wanted = |block: u64| only.as_ref().is_none_or(|only| only.contains(&block));
                let fails = |&block: &u64| is_wanted(block) && scheduler.run_block(block) == Flow::EndLaunch;
                if let Some(failed) = batch.find(fails) {
                    queue.fail_at(failed);
                    if crew::is_screening() {
                        crew::abandon();
                    }
                    break;
                }
                between();
            }
            scheduler.finish_grid(|| watchdog::note_progress(invocation.grid.launch));
            crew::post(number, None);
        });
        worker.finish()
    }
}
