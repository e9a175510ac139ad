//! Schedules one block at a time: warp after warp, each as far as it can go, always in the same order.

use super::{
    Flow, Grid, Observer, Step, WARP, Wait, Waiter, Who, Windows,
    fiber::{CURRENT, Fiber},
    returns_to, unflatten,
};
use crate::{
    debugger::{self, Turn},
    module::Locals,
};
use corosensei::Yielder;
use grader_protocol::{Problem, RuntimeFeature};
use std::ops::Range;

/// After this many rounds in which threads only poll unchanged memory, they wait for another block.
const IDLE_ROUNDS: u32 = 4096;

/// Runs blocks on one OS thread.
pub struct Worker<'a> {
    pub grid: &'a Grid,
    pub observer: &'a mut dyn Observer,
    pub who: Who,
    /// The frame of the latest hook, for a signal that arrives outside the kernel's own code.
    pub frame: usize,
    /// Empty between two threads.
    pub stack: Range<usize>,
    pub windows: Box<Windows>,
    /// Atomic and volatile accesses since the running thread last gave way.
    pub polls: u32,
    /// What each lane offered to the warp function that it has just left.
    pub offers: [u64; WARP],
    /// What a barrier or a warp function returns to each thread.
    pub answers: Vec<u32>,
    pub printed: Vec<u8>,
    pub stopped: bool,
    pub(super) yielder: *const Yielder<(), ()>,
    debugged: bool,
    /// Whether the observer or a debugger hears of every thread.
    followed: bool,
    /// Whether any thread of this block has had to wait: at all, for its warp, and for a change in memory.
    waited: bool,
    waited_in_warp: bool,
    polled: bool,
    /// Kept for its room.
    waiters: Vec<Waiter>,
    locals: Locals,
    waits: Vec<Wait>,
    fibers: Vec<Option<Box<Fiber>>>,
    #[expect(clippy::vec_box, reason = "fibers move between these two lists all the time")]
    idle: Vec<Box<Fiber>>,
    indices: Vec<[u32; 3]>,
}

impl<'a> Worker<'a> {
    /// Boxed, as its fibers keep its address.
    pub fn new(grid: &'a Grid, observer: &'a mut dyn Observer) -> Box<Self> {
        let threads = grid.threads_per_block();
        Box::new(Self {
            followed: observer.follows_threads() || *debugger::ATTACHED,
            waited: false,
            waited_in_warp: false,
            polled: false,
            waiters: Vec::new(),
            windows: Windows::new(),
            grid,
            observer,
            who: Who::default(),
            frame: 0,
            stack: 0..0,
            polls: 0,
            offers: [0; WARP],
            answers: vec![0; threads],
            printed: Vec::new(),
            stopped: false,
            yielder: std::ptr::null(),
            debugged: *debugger::ATTACHED,
            locals: (grid.module.locals)(),
            waits: vec![Wait::Unstarted; threads],
            fibers: (0..threads).map(|_| None).collect(),
            idle: Vec::new(),
            indices: (0..threads).map(|thread| unflatten(thread as u64, grid.block_dim)).collect(),
        })
    }

    /// Gives way to other threads, and returns when `wait` is over.
    ///
    /// # Safety
    /// Only from a hook, on the running fiber of the worker `this`, with no reference to it alive.
    pub unsafe fn wait(this: *mut Self, wait: Wait) {
        // SAFETY: the yielder is the running fiber's, and is put back after others have run.
        unsafe {
            let yielder = (*this).yielder;
            (&mut (*this).waits)[(*this).who.thread] = wait;
            (*yielder).suspend(());
            (*this).yielder = yielder;
        }
    }

    /// Whether the launch may go on.
    pub fn run_block(&mut self, block: u64) -> bool {
        self.who.block = block;
        self.waits.fill(Wait::Unstarted);
        (self.waited, self.waited_in_warp, self.polled) = (false, false, false);
        CURRENT.set((&raw mut *self).cast());
        // SAFETY: these are this OS thread's own copies of the built-in variables.
        unsafe {
            *self.locals.block_idx = unflatten(block, self.grid.grid_dim);
            *self.locals.block_dim = self.grid.block_dim;
            *self.locals.grid_dim = self.grid.grid_dim;
        }
        self.tell(Step::BlockStarts(block));
        let (mut polled, mut idle_rounds) = (Vec::new(), 0);
        while !self.stopped {
            for warp in 0..self.waits.len().div_ceil(WARP) {
                while self.run_lanes(warp) && self.waited_in_warp && self.release_lanes(warp) {}
            }
            if self.stopped || !self.waited {
                break;
            }
            let polling = if self.polled { self.release_pollers() } else { Vec::new() };
            if !polling.is_empty() {
                idle_rounds = if polling == polled { idle_rounds + 1 } else { 0 };
                polled = polling;
                if idle_rounds == IDLE_ROUNDS && block + 1 < self.grid.blocks() {
                    let problem = Problem::Unsupported(RuntimeFeature::WaitForLaterBlock);
                    self.tell(Step::Trap(Waiter { who: self.who, frame: 0 }, problem));
                }
            } else if !self.release_barrier() {
                break;
            }
        }
        CURRENT.set(std::ptr::null_mut());
        !self.stopped
    }

    fn tell(&mut self, step: Step) {
        self.stopped |= self.observer.step(step) == Flow::EndLaunch;
    }

    #[inline]
    fn tell_debugger(&self, thread: usize, turn: Turn) {
        if self.debugged {
            debugger::tell(self.grid.number, unflatten(self.who.block, self.grid.grid_dim), self.indices[thread], turn);
        }
    }

    fn lanes(&self, warp: usize) -> Range<usize> {
        warp * WARP..self.waits.len().min((warp + 1) * WARP)
    }

    #[inline]
    fn enter(&mut self, thread: usize) {
        (self.who.thread, self.frame, self.polls) = (thread, 0, 0);
        // SAFETY: this is this OS thread's own variable.
        unsafe { *self.locals.thread_idx = self.indices[thread] };
    }

    /// On a fiber whose thread has returned: hands it to the next lane, if that has yet to start and nobody needs to hear of it.
    #[inline]
    pub(super) fn pass_on(&mut self) -> bool {
        self.waits[self.who.thread] = Wait::Returned;
        let next = self.who.thread + 1;
        let may = !self.followed && !next.is_multiple_of(WARP) && matches!(self.waits.get(next), Some(Wait::Unstarted));
        if may {
            self.enter(next);
        }
        may
    }

    /// Runs each lane that can run until it waits. Whether the launch may go on.
    fn run_lanes(&mut self, warp: usize) -> bool {
        let Range { start: mut thread, end } = self.lanes(warp);
        while thread < end && !self.stopped {
            if matches!(self.waits[thread], Wait::Unstarted | Wait::Ready) {
                thread = self.resume(thread);
            }
            thread += 1;
        }
        !self.stopped
    }

    /// Returns the thread that the fiber ran last.
    #[inline]
    fn resume(&mut self, thread: usize) -> usize {
        let (this, running) = (&raw mut *self, self.locals.running);
        let spare = self.fibers[thread].take().or_else(|| self.idle.pop());
        let mut fiber = spare.unwrap_or_else(|| Box::new(Fiber::new(this.cast(), thread)));
        self.enter(thread);
        self.tell_debugger(thread, Turn::Runs);
        self.stack = fiber.stack.clone();
        // SAFETY: this is this OS thread's own variable. Hooks reach the worker through `this` only
        // while it is suspended here.
        unsafe {
            *running = [this as usize, fiber.stack.start, fiber.stack.len(), &raw const *self.windows as usize];
            fiber.resume();
            *running = [0; 4];
        }
        self.stack = 0..0;
        let thread = self.who.thread;
        match &self.waits[thread] {
            Wait::Returned => self.idle.push(fiber),
            Wait::Abandoned => self.waits[thread] = Wait::Returned,
            wait => {
                self.waited = true;
                self.waited_in_warp |= matches!(wait, Wait::Warp { .. } | Wait::Converged { .. });
                self.polled |= matches!(wait, Wait::Polling { .. });
                self.fibers[thread] = Some(fiber);
            }
        }
        if self.followed {
            self.tell_debugger(
                thread,
                if matches!(self.waits[thread], Wait::Returned) { Turn::Returns } else { Turn::Waits },
            );
            self.observer.thread_pauses();
        }
        thread
    }

    fn lanes_where(&self, warp: usize, test: impl Fn(Wait) -> bool) -> u32 {
        self.lanes(warp).filter(|&thread| test(self.waits[thread])).fold(0, |mask, thread| mask | 1 << (thread % WARP))
    }

    /// Lets the lanes go on whose partners have all arrived. Whether there were any.
    fn release_lanes(&mut self, warp: usize) -> bool {
        let live = self.lanes_where(warp, |wait| wait != Wait::Returned);
        let mut released = false;
        for thread in self.lanes(warp) {
            if let Wait::Warp { mask, .. } = self.waits[thread] {
                let lanes = self
                    .lanes_where(warp, |wait| matches!(wait, Wait::Warp { mask: m, .. } if m & live == mask & live));
                if lanes == mask & live {
                    self.release(warp, lanes);
                    self.tell(Step::WarpMeets { warp, lanes });
                    released = true;
                }
            }
        }
        // Lanes that were only just released may still come to the same place.
        for thread in self.lanes(warp).filter(|_| !released).collect::<Vec<_>>() {
            if let Wait::Converged { frame } = self.waits[thread] {
                let place = self.grid.module.trace(frame);
                let same = |wait| matches!(wait, Wait::Converged { frame } if self.grid.module.trace(frame) == place);
                self.release(warp, self.lanes_where(warp, same));
                released = true;
            }
        }
        released
    }

    fn release(&mut self, warp: usize, lanes: u32) {
        for thread in self.lanes(warp).filter(|thread| lanes >> (thread % WARP) & 1 == 1) {
            if let Wait::Warp { value, .. } = self.waits[thread] {
                self.offers[thread % WARP] = value;
            }
            self.answers[thread] = lanes;
            self.waits[thread] = Wait::Ready;
        }
    }

    /// Lets polling threads go on, and returns what they polled.
    fn release_pollers(&mut self) -> Vec<(usize, u8)> {
        let mut polled = Vec::new();
        for wait in &mut self.waits {
            if let Wait::Polling { address } = *wait {
                // SAFETY: the observer let this address through before the thread gave way.
                polled.push((address, unsafe { (address as *const u8).read_volatile() }));
                *wait = Wait::Ready;
            }
        }
        polled
    }

    /// With nothing left to run, opens the barrier. Whether any thread was waiting.
    fn release_barrier(&mut self) -> bool {
        let mut waiters = std::mem::take(&mut self.waiters);
        let waiter = |thread: usize| match self.waits[thread] {
            Wait::Barrier { frame, .. } | Wait::Warp { frame, .. } => {
                Some(Waiter { who: Who { thread, ..self.who }, frame })
            }
            _ => None,
        };
        let stuck = (0..if self.waited_in_warp { self.waits.len() } else { 0 }).find_map(|thread| {
            let Wait::Warp { mask, frame, .. } = self.waits[thread] else { return None };
            let elsewhere = |other: &Waiter| match self.waits[other.who.thread] {
                Wait::Warp { mask: theirs, .. } => theirs != mask || returns_to(other.frame) != returns_to(frame),
                _ => true,
            };
            let partners = self.lanes(thread / WARP).filter(|other| mask >> (other % WARP) & 1 == 1);
            Some((waiter(thread)?, partners.filter_map(waiter).find(elsewhere)?))
        });
        if let Some((waiting, awaited)) = stuck {
            self.tell(Step::Deadlock(waiting, awaited));
            self.stopped = true;
            return false;
        }
        waiters.extend((0..self.waits.len()).filter_map(waiter));
        if waiters.is_empty() {
            return false;
        }
        let agreeing = self.waits.iter().filter(|wait| matches!(wait, Wait::Barrier { predicate: true, .. })).count();
        self.tell(Step::Barrier(&waiters));
        for Waiter { who, .. } in waiters.drain(..) {
            self.answers[who.thread] = agreeing as u32;
            self.waits[who.thread] = Wait::Ready;
        }
        self.waiters = waiters;
        true
    }
}
