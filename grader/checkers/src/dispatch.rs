//! Passes each access and step on to the checkers that need it, and gathers what they found.

use crate::{
    Access, CallStack, Entry, Flow, Footprint, Grid, Map, Memory, Mode, OldBytes, Plan, Position, Retry, Screen, Space,
    Step, Unseen, Window,
    absent_lanes::AbsentLanes,
    alignment, bounds, divergence,
    footprint::Recorder,
    input,
    locals::Locals,
    log::Log,
    map::Hit,
    race::Races,
    reach::Reach,
    read_only::{Assumption, Decision},
    screen::Screener,
    trace::{self, Segment},
    traffic::Counter,
    traps,
    uninitialized::Uninitialized,
    workload::Tally,
};
use grader_protocol::{Count, Fault, Gap, Workload};
use std::ops::Range;

/// How closely a launch is tracked.
pub enum Tracking<'a, M> {
    /// Only the checkers that keep no history run, so the blocks may be spread over several workers.
    Stateless,
    /// The same checkers run, and this worker records all blocks for a trace.
    Traced(Box<trace::Recorder<'a>>),
    /// This worker, which has this number, takes part in a screen.
    Screened(M, &'a Screen, usize),
    /// All checkers run. They must see every block, one thread at a time.
    Full(M, Plan),
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether the checkers may save time in ways that change no finding: the screen, windows, the read-only
    /// assumption, the cache of recent regions, and the race checker's wide cells and fast path.
    pub shortcuts: bool,
    /// How much shadow memory the race checker may use in one attempt.
    pub shadow_bytes: usize,
    pub counts_traffic: bool,
    /// The address of a buffer. If there is one, the checkers only measure how far the kernel reaches into it.
    pub measured_buffer: Option<usize>,
    /// The site of the shuffle that gets another value than usual from an absent lane.
    pub perturbed_shuffle: Option<u64>,
    /// It hears of each fault as soon as that is found. Only the [`Outcome`] is final.
    pub on_found: fn(&Fault),
    /// It hears of the counts so far while very many stores are repeated, as such a launch may take minutes.
    pub on_repeated_work: fn(&Workload),
}

impl Options {
    /// No shortcut, and nothing beyond the checks.
    pub const PLAIN: Self = Self {
        shortcuts: false,
        shadow_bytes: 1 << 30,
        counts_traffic: false,
        measured_buffer: None,
        perturbed_shuffle: None,
        on_found: |_| {},
        on_repeated_work: |_| {},
    };
}

/// What the checkers found in a launch.
#[derive(Debug, Default)]
pub struct Outcome {
    pub faults: Vec<Entry>,
    pub gaps: Vec<Gap>,
    /// The traffic, if it was counted.
    pub counts: Option<Vec<Count>>,
    /// This is empty unless the checkers kept a history.
    pub footprint: Footprint,
    pub old_bytes: OldBytes,
    /// There is none unless the checkers kept a history.
    pub workload: Option<Workload>,
    /// The shuffles from absent lanes, each with its site. They are faults only if their values are used.
    pub absent_lanes: Vec<(u64, Entry)>,
    /// How far the kernel reached into the measured buffer.
    pub reach: Option<usize>,
}

/// The checkers that keep a history of the launch's memory.
struct Full {
    plan: Plan,
    /// By the region's index.
    assumptions: Vec<Assumption>,
    /// The address of the buffer that was wrongly assumed to be read-only.
    refuted: Option<usize>,
    races: Races,
    uninitialized: Uninitialized,
    footprint: Recorder,
    absent_lanes: AbsentLanes,
}

enum Depth<'a> {
    Screened(Screener<'a>),
    Full(Box<Full>),
}

struct Stateful<'a, M> {
    memory: M,
    depth: Depth<'a>,
    locals: Locals,
    tally: Tally,
}

/// All the checkers of one worker, for one attempt at a launch.
pub struct Checkers<'a, M> {
    map: Map,
    options: Options,
    log: Log,
    stateful: Option<Stateful<'a, M>>,
    counter: Option<Box<Counter>>,
    recorder: Option<Box<trace::Recorder<'a>>>,
    reach: Option<Reach>,
    /// Whether a thread of the running block has reached the kernel's closing brace since the last barrier.
    has_reached_end: bool,
}

impl<'a, M: Memory> Checkers<'a, M> {
    pub fn new(grid: Grid, mut map: Map, tracking: Tracking<'a, M>, mut options: Options) -> Self {
        map.caches_recent = options.shortcuts;
        let tally = Tally::new(&grid, options.on_repeated_work);
        let mut recorder = None;
        let stateful = match tracking {
            Tracking::Stateless => None,
            Tracking::Traced(given) => {
                recorder = Some(given);
                None
            }
            Tracking::Screened(memory, screen, number) => {
                options.on_found = Options::PLAIN.on_found;
                Some((memory, Depth::Screened(Screener::new(screen, number, &grid, &map)), tally))
            }
            Tracking::Full(memory, mut plan) => {
                let (races, tally) =
                    plan.carried.take().map_or_else(|| (Races::new(&grid, &map, &options), tally), |it| *it);
                let full = Full {
                    assumptions: map.regions().iter().map(|region| Assumption::of(region, &plan.exceptions)).collect(),
                    plan,
                    refuted: None,
                    races,
                    uninitialized: Uninitialized::new(&map),
                    footprint: Recorder::new(&map),
                    absent_lanes: AbsentLanes::new(options.perturbed_shuffle),
                };
                Some((memory, Depth::Full(full.into()), tally))
            }
        };
        Self {
            map,
            options,
            log: Log::new(grid, options.on_found),
            stateful: stateful.map(|(memory, depth, tally)| Stateful {
                memory,
                depth,
                locals: Locals::default(),
                tally,
            }),
            counter: (options.counts_traffic && recorder.is_none()).then(Box::default),
            recorder,
            reach: options.measured_buffer.map(Reach::new),
            has_reached_end: false,
        }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Checks an access before it happens.
    ///
    /// When no checker has more to say about such accesses, `open` is called with a window. The executor may then leave
    /// them out, and must count them for [`Self::end_turn`].
    #[inline]
    pub fn access(&mut self, access: &Access<impl CallStack>, open: impl FnOnce(Window)) -> Flow {
        let hit = bounds::check(&self.map, access, &mut self.log).filter(|hit| alignment::check(hit, &mut self.log));
        let Some(hit) = hit else {
            self.recorder.iter_mut().for_each(|recorder| recorder.refuse(access.by));
            return self.heed_findings(Flow::EndLaunch);
        };
        let is_checked = hit.region.space != Space::Unchecked;
        if let Some(Stateful { memory, depth: Depth::Screened(screener), tally, .. }) = &mut self.stateful
            && is_checked
        {
            tally.count(&hit);
            return screener.access(&hit, memory, open);
        }
        if let Some(recorder) = self.recorder.as_mut().filter(|_| is_checked) {
            if let Some(range) = recorder.access(&hit, &self.map).filter(|_| access.mode.is_plain()) {
                // Only a window on global memory counts its accesses.
                open(Window { range, space: Space::Global, guard: None });
            }
            return Flow::Continue;
        }
        if let Some(reach) = &mut self.reach {
            return reach.record(&hit);
        }
        let is_needed = match &mut self.stateful {
            Some(Stateful { memory, depth: Depth::Full(full), tally, .. }) if is_checked => {
                tally.count(&hit);
                match full.assumptions[hit.index].decide(&hit, memory) {
                    Decision::Skip if hit.region.records_reads => {
                        full.footprint.record(&hit, memory);
                        return Flow::Continue;
                    }
                    Decision::Skip => false,
                    Decision::Check => true,
                    Decision::Restart => {
                        full.refuted = Some(hit.region.start);
                        return Flow::EndLaunch;
                    }
                }
            }
            _ => {
                let is_observed = hit.region.is_input && access.mode != Mode::Read || self.counter.is_some();
                is_checked && (is_observed || !self.options.shortcuts)
            }
        };
        if !is_needed {
            if self.options.shortcuts && access.mode.is_plain() {
                open(Window::on(hit.region));
            }
            return Flow::Continue;
        }
        input::check(&hit, &mut self.log);
        if let Some(counter) = &mut self.counter {
            counter.access(&hit, 0);
        }
        if let Some(Stateful { memory, depth: Depth::Full(full), tally, .. }) = &mut self.stateful {
            full.check(&hit, memory, tally, &mut self.log);
        }
        Flow::Continue
    }

    /// In a screen, any finding ends the attempt.
    #[inline]
    fn heed_findings(&self, flow: Flow) -> Flow {
        match &self.stateful {
            Some(Stateful { depth: Depth::Screened(screener), .. }) if !self.log.entries.is_empty() => screener.doubt(),
            _ => flow,
        }
    }

    /// The running thread has declared a local variable, and has given it no value. Returns whether it is followed.
    pub fn declare_local(
        &mut self,
        stack: impl CallStack,
        range: Range<usize>,
        name: &'static str,
        is_array: bool,
    ) -> bool {
        let Some(Stateful { locals, .. }) = &mut self.stateful else { return false };
        locals.declare(stack, range, name, is_array);
        true
    }

    /// Checks an access to the running thread's own stack.
    pub fn access_local(&mut self, access: &Access<impl CallStack>) -> Flow {
        if let Some(Stateful { locals, .. }) = &mut self.stateful {
            locals.check(access, &mut self.log);
        } else if let Some(recorder) = &mut self.recorder {
            recorder.access_local(access, &self.map);
        }
        self.heed_findings(Flow::Continue)
    }

    /// Returns the bits that a shuffle gets from a lane that takes no part in it.
    pub fn read_absent_lane(&mut self, at: Position<impl CallStack>, lane: u32) -> (u64, Flow) {
        match self.stateful.as_mut().map(|stateful| &mut stateful.depth) {
            Some(Depth::Full(full)) => (full.absent_lanes.read(at, lane, &self.log), Flow::Continue),
            Some(Depth::Screened(screener)) => (0, screener.doubt()),
            None => (0, Flow::Continue),
        }
    }

    /// Checks anything other than an access. The running thread's last write must have been stored by now.
    pub fn step(&mut self, step: Step<impl CallStack>) -> Flow {
        if let (Some(counter), Step::BlockStarts(_) | Step::Barrier(_)) = (&mut self.counter, &step) {
            counter.replay();
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.step(&step, &self.map);
        }
        if self.stateful.as_mut().is_some_and(|stateful| stateful.step(&step, &self.map) == Flow::EndLaunch) {
            return Flow::EndLaunch;
        }
        let flow = match step {
            Step::Trap(at, problem) => traps::check(at, problem, &mut self.log),
            Step::Deadlock { waiting, awaited } => {
                divergence::report_deadlock(waiting, awaited, &mut self.log);
                Flow::EndLaunch
            }
            Step::Barrier(waiters) => {
                divergence::check_barrier(waiters, &mut self.log);
                if std::mem::take(&mut self.has_reached_end) {
                    divergence::remark_on_skipped_barrier(waiters, &mut self.log);
                }
                Flow::Continue
            }
            Step::BlockStarts(_) => {
                self.has_reached_end = false;
                Flow::Continue
            }
            _ => Flow::Continue,
        };
        self.heed_findings(flow)
    }

    /// The running thread is at the kernel's closing brace, and has met no `return`.
    pub fn reach_end(&mut self) {
        self.has_reached_end = true;
    }

    /// The running thread starts a basic block. Unlike a step, this may come between a write's access and its store.
    #[inline]
    pub fn enter_basic_block(&mut self, at: Position<impl CallStack>) {
        if let Some(counter) = &mut self.counter {
            counter.enter_basic_block(at);
        } else if let Some(recorder) = &mut self.recorder {
            recorder.enter_basic_block(at);
        }
    }

    /// The running thread is about to run a segment of a traced build.
    #[inline]
    pub fn run_segment(&mut self, thread: usize, segment: &Segment) {
        self.recorder.iter_mut().for_each(|recorder| recorder.run_segment(thread, segment, &self.map));
    }

    #[inline]
    pub fn enter_warp_function(&mut self, at: Position<impl CallStack>) {
        self.recorder.iter_mut().for_each(|recorder| recorder.enter_warp_function(at));
    }

    /// The running thread's shuffle returns the value of this lane.
    pub fn shuffle(&mut self, thread: usize, lane: usize) {
        self.recorder.iter_mut().for_each(|recorder| recorder.shuffle(thread, lane));
    }

    /// Whether a trace follows the block that has just started, so that its segments and its shuffles are needed.
    pub fn follows_block(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.is_following())
    }

    /// Whether all windows must be closed before that block runs.
    pub fn take_stale_windows(&mut self) -> bool {
        self.recorder.as_mut().is_some_and(|recorder| recorder.take_stale_windows())
    }

    /// Whether [`Self::end_turn`] must be called even if nothing has passed through a window.
    pub fn follows_turns(&self) -> bool {
        matches!(self.stateful, Some(Stateful { depth: Depth::Full(_), .. }))
    }

    /// The running thread has returned, or waits.
    #[inline]
    pub fn end_turn(&mut self, thread: usize, unseen: Unseen) {
        if let Some(Stateful { memory, depth, tally, .. }) = &mut self.stateful {
            tally.count_unseen(thread, unseen);
            if let Depth::Full(full) = depth {
                full.races.end_turn(memory);
            }
        } else if let Some(recorder) = &mut self.recorder {
            recorder.count_unseen(unseen.global_loads + unseen.global_stores);
        }
    }

    /// The outcome of a screen's worker counts only through [`Screen::finish`].
    pub fn finish(mut self) -> Result<Outcome, Box<Retry>> {
        let mut outcome = Outcome::default();
        if let Some(Stateful { depth, mut tally, .. }) = self.stateful {
            if let Depth::Full(full) = depth {
                let Full { mut plan, refuted, mut races, footprint, absent_lanes, .. } = *full;
                let (footprint, old_bytes) = footprint.finish(&self.map);
                if let Some(start) = refuted {
                    plan.exceptions.add(start);
                    return Err(Box::new(Retry { footprint, old_bytes, next: plan }));
                } else if races.has_postponed() && plan.may_run_again {
                    races.start_again(&self.log.grid, &self.options);
                    tally.start_again();
                    plan.carried = Some(Box::new((races, tally)));
                    return Err(Box::new(Retry { footprint, old_bytes, next: plan }));
                }
                let gaps = Vec::from_iter(races.has_postponed().then_some(Gap::BufferTooLarge));
                races.finish(&mut self.log);
                outcome = Outcome { gaps, footprint, old_bytes, absent_lanes: absent_lanes.seen, ..outcome };
            }
            outcome.workload = Some(tally.finish());
        }
        outcome.counts = self.counter.map(|counter| counter.finish(&mut outcome.gaps));
        self.recorder.into_iter().for_each(|recorder| recorder.finish());
        outcome.reach = self.reach.map(|reach| reach.end);
        Ok(Outcome { faults: self.log.entries, ..outcome })
    }
}

impl<M: Memory> Stateful<'_, M> {
    fn step<S>(&mut self, step: &Step<S>, map: &Map) -> Flow {
        if let Step::BlockStarts(_) = step {
            self.tally.end_block();
        }
        match (&mut self.depth, step) {
            (Depth::Screened(screener), Step::BlockStarts(_)) => return screener.start_block(),
            (Depth::Screened(screener), Step::Barrier(_)) => return screener.barrier(),
            (Depth::Screened(screener), Step::Reuses(_) | Step::Launches) => return screener.doubt(),
            (Depth::Screened(_), _) => {}
            (Depth::Full(full), _) => {
                full.races.step(step, &self.memory, map);
                full.uninitialized.step(step);
            }
        }
        Flow::Continue
    }
}

impl Full {
    /// It is kept apart, so that the screen's path through `Checkers::access` stays short.
    #[inline(never)]
    fn check(&mut self, hit: &Hit<impl CallStack>, memory: &impl Memory, tally: &mut Tally, log: &mut Log) {
        if let Some(earlier) = self.races.check(hit, memory, log) {
            tally.count_repeated(hit, earlier, log);
        }
        self.uninitialized.check(hit, memory, &self.footprint, log);
        self.footprint.record(hit, memory);
    }
}
