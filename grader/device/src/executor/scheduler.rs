//! Schedules one block at a time: warp after warp, each as far as it can go, always in the same order.

use super::{Wait, Worker, fiber::Fiber, grid::PausedBlock};
use crate::{
    debugger::{self, Turn},
    frame::{Frame, Stack},
    watchdog,
};
use grader_checkers::{CallStack, Flow, Lifetime, Position, Step, ThreadId, WARP};
use grader_protocol::{Problem, RuntimeFeature};
use std::ops::Range;

/// After this many rounds in which threads only poll unchanged memory, they are taken to wait for another block.
const IDLE_ROUNDS: u32 = 4096;

/// The kinds of wait that the running block has seen. Most blocks see none, and are spared the search for waiters.
#[derive(Default)]
struct SeenWaits {
    any: bool,
    in_warp: bool,
    polling: bool,
}

pub struct Scheduler<'w, 'a> {
    pub(super) worker: &'w Worker<'a>,
    pub(super) waits: Vec<Wait>,
    /// The fiber of each thread that waits.
    pub(super) fibers: Vec<Option<Box<Fiber>>>,
    #[expect(clippy::vec_box, reason = "fibers move between these two lists all the time")]
    pub(super) idle: Vec<Box<Fiber>>,
    /// The blocks that wait for the whole grid, in order.
    pub(super) paused: Vec<PausedBlock>,
    seen: SeenWaits,
    pub(super) launch_has_ended: bool,
    is_debugged: bool,
    /// This is empty between barriers, and is kept only for its allocation.
    waiters: Vec<Position<Stack<'w>>>,
}

impl<'w, 'a> Scheduler<'w, 'a> {
    pub fn new(worker: &'w Worker<'a>) -> Self {
        let threads = worker.invocation.grid.threads_per_block();
        Self {
            worker,
            waits: vec![Wait::Unstarted; threads],
            fibers: (0..threads).map(|_| None).collect(),
            idle: Vec::new(),
            paused: Vec::new(),
            seen: SeenWaits::default(),
            launch_has_ended: false,
            is_debugged: *debugger::ATTACHED,
            waiters: Vec::new(),
        }
    }

    /// Returns [`Flow::EndLaunch`] after a fault that ends the launch. No further block is run from then on.
    pub fn run_block(&mut self, block: u64) -> Flow {
        self.start(block);
        self.run_threads(block)
    }

    pub(super) fn start(&mut self, block: u64) {
        self.waits.fill(Wait::Unstarted);
        self.seen = SeenWaits::default();
        self.worker.start_block(block);
        self.worker.windows.expire(Lifetime::Epoch);
        self.report(Step::BlockStarts(block));
        self.worker.prepare_trace();
    }

    /// Runs the block until it ends, or waits for the grid.
    pub(super) fn run_threads(&mut self, block: u64) -> Flow {
        let (mut last_polled, mut idle_rounds) = (Vec::new(), 0);
        while !self.launch_has_ended {
            for warp in 0..self.waits.len().div_ceil(WARP) {
                self.run_warp(warp);
                if watchdog::is_report_due() {
                    let ended = self.waits.iter().filter(|wait| matches!(wait, Wait::Returned)).count();
                    watchdog::report(self.worker.shift.number, &self.worker.location, ended, self.worker.shift.began);
                }
            }
            if self.launch_has_ended || !self.seen.any {
                break;
            }
            let polled = if self.seen.polling { self.release_pollers() } else { Vec::new() };
            if !polled.is_empty() {
                idle_rounds = if polled == last_polled { idle_rounds + 1 } else { 0 };
                last_polled = polled;
                if idle_rounds == IDLE_ROUNDS && block + 1 < self.worker.invocation.grid.blocks() {
                    self.report_wait_for_later_block();
                }
            } else if let Some((waiting, awaited)) = self.find_deadlock() {
                self.report(Step::Deadlock { waiting, awaited });
                break;
            } else if matches!(self.waits[0], Wait::Grid { .. }) {
                self.pause(block);
                break;
            } else if !self.release_barrier() {
                break;
            }
        }
        if self.launch_has_ended { Flow::EndLaunch } else { Flow::Continue }
    }

    /// Runs a warp until each of its lanes has returned, or waits for something outside the warp.
    fn run_warp(&mut self, warp: usize) {
        loop {
            let Range { start: mut thread, end } = self.threads_of(warp);
            while thread < end && !self.launch_has_ended {
                thread = 1 + match self.waits[thread] {
                    // Lanes start in order, so the later ones have not started either, and one fiber can run them all.
                    Wait::Unstarted if !self.is_debugged => self.resume(thread, None, end - 1),
                    Wait::Unstarted => self.resume(thread, None, thread),
                    Wait::Ready { answer } => self.resume(thread, Some(answer), thread),
                    _ => thread,
                };
            }
            if self.launch_has_ended || !self.seen.in_warp {
                return;
            }
            // Lanes that leave a warp function may yet reach the place where others wait to converge, so they go first.
            if !self.release_warp_functions(warp) && !self.release_converged(warp) {
                return;
            }
        }
    }

    /// Runs the threads from `first` to `last` on one fiber, until one of them waits. Returns the last that ran.
    #[inline(always)]
    fn resume(&mut self, first: usize, answer: Option<u32>, last: usize) -> usize {
        let worker = self.worker;
        let existing = self.fibers[first].take().or_else(|| self.idle.pop());
        let mut fiber = existing.unwrap_or_else(|| Worker::new_fiber(first).into());
        worker.enter_thread(first);
        self.tell_debugger(Turn::Runs);
        // SAFETY: all fibers here come from this worker, and one that faults is restarted below.
        let mut wait = unsafe { worker.resume(&mut fiber, answer, last) };
        let thread = worker.location.id().thread;
        match wait {
            Wait::Returned => self.idle.push(fiber),
            Wait::Faulted { ends_launch } => {
                self.launch_has_ended |= ends_launch;
                wait = Wait::Returned;
                fiber.restart();
                self.idle.push(fiber);
            }
            _ => {
                self.seen.any = true;
                self.seen.in_warp |= matches!(wait, Wait::Warp { .. } | Wait::Converged { .. });
                self.seen.polling |= matches!(wait, Wait::Polling { .. });
                self.fibers[thread] = Some(fiber);
            }
        }
        self.waits[first..thread].fill(Wait::Returned);
        self.waits[thread] = wait;
        self.tell_debugger(if matches!(wait, Wait::Returned) { Turn::Returns } else { Turn::Waits });
        worker.end_turn(thread);
        thread
    }

    /// Releases the lanes in warp functions whose partners have all arrived. Returns whether there were any.
    fn release_warp_functions(&mut self, warp: usize) -> bool {
        let live = self.lanes_where(warp, |thread| !matches!(self.waits[thread], Wait::Returned));
        let mut has_released = false;
        for thread in self.threads_of(warp) {
            let Wait::Warp { mask, .. } = self.waits[thread] else { continue };
            let partners = mask & live;
            let has_same_partners =
                |other| matches!(self.waits[other], Wait::Warp { mask, .. } if mask & live == partners);
            if self.lanes_where(warp, has_same_partners) == partners {
                self.release_lanes(warp, partners);
                self.report(Step::WarpMeets { warp, lanes: partners });
                has_released = true;
            }
        }
        has_released
    }

    /// Releases the lanes that wait to converge, in groups by their calls. Returns whether there were any.
    fn release_converged(&mut self, warp: usize) -> bool {
        let mut has_released = false;
        for thread in self.threads_of(warp) {
            let place_of = |thread| match self.waits[thread] {
                Wait::Converged { .. } => self.position(thread).map(|position| position.stack.trace()),
                _ => None,
            };
            if let place @ Some(_) = place_of(thread) {
                let lanes = self.lanes_where(warp, |other| place_of(other) == place);
                self.release_lanes(warp, lanes);
                has_released = true;
            }
        }
        has_released
    }

    fn release_lanes(&mut self, warp: usize, lanes: u32) {
        for thread in self.threads_of(warp).filter(|&thread| has_lane(lanes, thread)) {
            if let Wait::Warp { value, .. } = self.waits[thread] {
                self.worker.offers[thread % WARP].set(value);
            }
            self.waits[thread] = Wait::Ready { answer: lanes };
        }
    }

    /// Releases the polling threads, and returns the addresses that they poll with the bytes that are there now.
    fn release_pollers(&mut self) -> Vec<(usize, Option<u8>)> {
        let mut polled = Vec::new();
        for (wait, fiber) in self.waits.iter_mut().zip(&self.fibers) {
            if let (Wait::Polling { address }, Some(fiber)) = (*wait, fiber) {
                polled.push((address, self.worker.polled_byte(address, fiber)));
                *wait = Wait::Ready { answer: 0 };
            }
        }
        polled
    }

    /// With nothing left to run, finds a lane in a warp function whose partner waits for something else.
    fn find_deadlock(&self) -> Option<(Position<Stack<'w>>, Position<Stack<'w>>)> {
        if !self.seen.in_warp {
            return None;
        }
        (0..self.waits.len()).find_map(|thread| {
            let Wait::Warp { mask, .. } = self.waits[thread] else { return None };
            let waiting = self.position(thread)?;
            let is_in_same_call = |partner: &Position<Stack>| {
                matches!(self.waits[partner.id.thread], Wait::Warp { mask: theirs, .. } if theirs == mask)
                    && partner.stack.return_address() == waiting.stack.return_address()
            };
            let partners = self.threads_of(thread / WARP).filter(|&other| has_lane(mask, other));
            let awaited = partners.filter_map(|other| self.position(other)).find(|other| !is_in_same_call(other))?;
            Some((waiting, awaited))
        })
    }

    /// With nothing left to run, opens the barrier. Returns whether any thread was waiting.
    fn release_barrier(&mut self) -> bool {
        let mut waiters = std::mem::take(&mut self.waiters);
        waiters.extend((0..self.waits.len()).filter_map(|thread| self.position(thread)));
        if waiters.is_empty() {
            return false;
        }
        let agreeing = self.waits.iter().filter(|wait| matches!(wait, Wait::Barrier { predicate: true, .. })).count();
        self.worker.windows.expire(Lifetime::Epoch);
        self.report(Step::Barrier(&waiters));
        for waiter in waiters.drain(..) {
            self.waits[waiter.id.thread] = Wait::Ready { answer: agreeing as u32 };
        }
        self.waiters = waiters;
        true
    }

    /// Where a thread waits for others, if it does. The result must not be used once any thread has been resumed.
    #[inline]
    pub(super) fn position(&self, thread: usize) -> Option<Position<Stack<'w>>> {
        let (Wait::Barrier { frame, .. } | Wait::Grid { frame } | Wait::Warp { frame, .. } | Wait::Converged { frame }) =
            self.waits[thread]
        else {
            return None;
        };
        // SAFETY: the thread is suspended inside this frame's call, and every caller here is done with the position
        // before it resumes a thread.
        let frame = unsafe { Frame::from_address(frame) };
        let location = &self.worker.location;
        Some(Position { id: ThreadId { thread, ..location.id() }, stack: Stack { module: location.module, frame } })
    }

    fn threads_of(&self, warp: usize) -> Range<usize> {
        warp * WARP..self.waits.len().min((warp + 1) * WARP)
    }

    /// The mask of the lanes whose threads pass the test.
    fn lanes_where(&self, warp: usize, test: impl Fn(usize) -> bool) -> u32 {
        self.threads_of(warp).filter(|&thread| test(thread)).fold(0, |mask, thread| mask | 1 << (thread % WARP))
    }

    pub(super) fn report(&mut self, step: Step<Stack>) {
        self.launch_has_ended |= self.worker.checkers.borrow_mut().step(step) == Flow::EndLaunch;
    }

    fn report_wait_for_later_block(&mut self) {
        let location = &self.worker.location;
        let at = Position { id: location.id(), stack: Stack { module: location.module, frame: Frame::NONE } };
        self.report(Step::Trap(at, Problem::Unsupported(RuntimeFeature::WaitForLaterBlock)));
    }

    #[inline]
    fn tell_debugger(&self, turn: Turn) {
        if self.is_debugged {
            let is_in_focus = debugger::tell(&self.worker.invocation.grid, self.worker.location.id(), turn);
            self.worker.is_in_focus.set(is_in_focus);
            if is_in_focus {
                self.worker.windows.close_all();
            }
        }
    }
}

fn has_lane(mask: u32, thread: usize) -> bool {
    mask >> (thread % WARP) & 1 == 1
}
