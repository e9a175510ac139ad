//! Passes each access and step on to the checkers that need it, and gathers what they found.

use crate::{
    Access, CallStack, Entry, Flow, Footprint, Grid, LastWrite, Map, Memory, Mode, OldBytes, Position, Region, Space,
    Step,
    absent_lanes::AbsentLanes,
    alignment, bounds, divergence,
    footprint::Recorder,
    input,
    locals::Locals,
    log::Log,
    race::Races,
    reach::Reach,
    read_only::{Decision, ReadOnlyAssumption},
    traffic::Counter,
    traps,
    uninitialized::Uninitialized,
    workload::Tally,
    writer::Watchpoint,
};
use grader_protocol::{Count, Fault, Gap, Workload};
use std::ops::Range;

/// How closely a launch is tracked. With a [`Memory`], one `Checkers` must see every block, one thread at a time.
pub enum Tracking<M> {
    /// Only the checkers that keep no history run, so the blocks may be spread over several workers.
    Stateless,
    /// All checkers run, and skip the reads of buffers that seem to be read-only. The launch may have to run again.
    AssumeReadOnly(M),
    /// All checkers run, and the launch runs once.
    Full(M),
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether the checkers may save time in ways that change no finding: windows, the read-only assumption, the cache
    /// of recent regions, and the race checker's wide cells and fast path.
    pub shortcuts: bool,
    pub counts_traffic: bool,
    /// The offset of the byte whose writer is wanted.
    pub followed_byte: Option<usize>,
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
        counts_traffic: false,
        followed_byte: None,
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
    /// The last write to the followed byte of each buffer.
    pub last_writes: Vec<LastWrite>,
}

/// The checkers that keep a history of the launch's memory.
struct Stateful<M> {
    memory: M,
    assumption: Option<ReadOnlyAssumption>,
    races: Races,
    uninitialized: Uninitialized,
    locals: Locals,
    footprint: Recorder,
    absent_lanes: AbsentLanes,
    tally: Tally,
}

/// All the checkers of one worker, for one launch.
pub struct Checkers<M> {
    map: Map,
    takes_shortcuts: bool,
    log: Log,
    stateful: Option<Stateful<M>>,
    counter: Option<Box<Counter>>,
    watchpoint: Option<Watchpoint>,
    reach: Option<Reach>,
    /// Whether a thread of the running block has reached the kernel's closing brace since the last barrier.
    has_reached_end: bool,
}

impl<M: Memory> Checkers<M> {
    pub fn new(grid: Grid, mut map: Map, tracking: Tracking<M>, options: Options) -> Self {
        map.caches_recent = options.shortcuts;
        let stateful = |memory, assumes: bool| Stateful {
            memory,
            assumption: assumes.then(|| ReadOnlyAssumption::new(&grid, &map)),
            races: Races::new(&grid, &map, options.shortcuts, options.on_found),
            uninitialized: Uninitialized::new(&map),
            locals: Locals::default(),
            tally: Tally::new(&grid, options.on_repeated_work),
            footprint: Recorder::new(&map),
            absent_lanes: AbsentLanes::new(options.perturbed_shuffle),
        };
        let stateful = match tracking {
            Tracking::Stateless => None,
            // The counter needs the reads that the assumption would skip.
            Tracking::AssumeReadOnly(memory) => Some(stateful(memory, options.shortcuts && !options.counts_traffic)),
            Tracking::Full(memory) => Some(stateful(memory, false)),
        };
        let counter = options.counts_traffic.then(Box::default);
        let watchpoint = options.followed_byte.map(Watchpoint::new);
        let (log, reach) = (Log::new(grid, options.on_found), options.measured_buffer.map(Reach::new));
        Self {
            map,
            takes_shortcuts: options.shortcuts,
            log,
            stateful,
            counter,
            watchpoint,
            reach,
            has_reached_end: false,
        }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Checks an access before it happens.
    ///
    /// When no checker has more to say about a region, `open_window` is called with it. The executor may
    /// then leave out later accesses of this same mode that are aligned and lie wholly inside that window. It must
    /// count those in global memory for [`Self::end_turn`].
    #[inline]
    pub fn access(&mut self, access: &Access<impl CallStack>, open_window: impl FnOnce(&Region)) -> Flow {
        let Some(hit) = bounds::check(&self.map, access, &mut self.log) else { return Flow::EndLaunch };
        if !alignment::check(&hit, &mut self.log) {
            return Flow::EndLaunch;
        }
        if let Some(reach) = &mut self.reach {
            return reach.record(&hit);
        }
        if let Some(Stateful { tally, .. }) = &mut self.stateful {
            tally.count(&hit);
        }
        let is_needed = match &mut self.stateful {
            _ if hit.region.space == Space::Unchecked => false,
            Some(Stateful { assumption: Some(assumption), memory, footprint, .. }) => {
                match assumption.decide(&hit, memory) {
                    Decision::Skip if hit.region.records_reads => {
                        footprint.record(&hit, memory);
                        return Flow::Continue;
                    }
                    Decision::Skip => false,
                    Decision::Check => true,
                    Decision::Restart => return Flow::EndLaunch,
                }
            }
            Some(_) => true,
            None if !self.takes_shortcuts => true,
            None => {
                let may_modify_input = hit.region.is_input && access.mode != Mode::Read;
                may_modify_input || self.counter.is_some() || self.watchpoint.is_some()
            }
        };
        if !is_needed {
            if self.takes_shortcuts && access.mode.is_plain() {
                open_window(hit.region);
            }
            return Flow::Continue;
        }
        input::check(&hit, &mut self.log);
        if let Some(watchpoint) = &mut self.watchpoint {
            watchpoint.record(&hit, &self.log);
        }
        if let Some(counter) = &mut self.counter {
            counter.access(&hit);
        }
        if let Some(Stateful { memory, races, uninitialized, footprint, tally, .. }) = &mut self.stateful {
            if let Some(earlier) = races.check(&hit, memory, &self.log) {
                tally.count_repeated(&hit, earlier, &self.log);
            }
            uninitialized.check(&hit, memory, &mut self.log);
            footprint.record(&hit, memory);
        }
        Flow::Continue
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
    pub fn access_local(&mut self, access: &Access<impl CallStack>) {
        if let Some(Stateful { locals, .. }) = &mut self.stateful {
            locals.check(access, &mut self.log);
        }
    }

    /// Returns the bits that a shuffle gets from a lane that takes no part in it.
    pub fn read_absent_lane(&mut self, at: Position<impl CallStack>, lane: u32) -> u64 {
        self.stateful.as_mut().map_or(0, |stateful| stateful.absent_lanes.read(at, lane, &self.log))
    }

    /// Checks anything other than an access. The running thread's last write must have been stored by now.
    pub fn step(&mut self, step: Step<impl CallStack>) -> Flow {
        if let (Some(counter), Step::BlockStarts(_) | Step::Barrier(_)) = (&mut self.counter, &step) {
            counter.replay();
        }
        if let Some(Stateful { memory, races, uninitialized, tally, .. }) = &mut self.stateful {
            races.step(&step, memory);
            if let Step::BlockStarts(_) = step {
                uninitialized.start_block();
                tally.end_block();
            }
        }
        match step {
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
            Step::WarpMeets { .. } | Step::Fence => Flow::Continue,
        }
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
        }
    }

    /// Whether [`Self::end_turn`] must be called.
    pub fn follows_turns(&self) -> bool {
        self.stateful.is_some()
    }

    /// The running thread has returned, or waits. It has made `unseen` accesses to global memory through windows.
    #[inline]
    pub fn end_turn(&mut self, thread: usize, unseen: u64) {
        if let Some(Stateful { memory, races, tally, .. }) = &mut self.stateful {
            races.end_turn(memory);
            tally.count_unseen(thread, unseen);
        }
    }

    /// Returns nothing if the read-only assumption has failed. Memory is then as it was before the launch, which must
    /// run again under [`Tracking::Full`].
    pub fn finish(mut self) -> Option<Outcome> {
        let mut outcome = Outcome::default();
        if let Some(mut stateful) = self.stateful {
            if let Some(assumption) = stateful.assumption.filter(|assumption| assumption.has_failed) {
                assumption.roll_back(&mut stateful.memory);
                return None;
            }
            stateful.races.finish(&mut self.log, &mut outcome.gaps);
            (outcome.footprint, outcome.old_bytes) = stateful.footprint.finish(&self.map);
            outcome.workload = Some(stateful.tally.finish());
            outcome.absent_lanes = stateful.absent_lanes.seen;
        }
        outcome.counts = self.counter.map(|counter| counter.finish(&mut outcome.gaps));
        outcome.last_writes = self.watchpoint.map(Watchpoint::finish).unwrap_or_default();
        outcome.reach = self.reach.map(|reach| reach.end);
        Some(Outcome { faults: self.log.entries, ..outcome })
    }
}
