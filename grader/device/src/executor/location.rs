//! Where a worker is in a launch, in a form that a signal handler may read at any moment.

use super::{
    Invocation, Wait,
    fiber::{Fiber, StackBounds},
    switch::switch,
};
use crate::{frame::Frame, module::Module};
use grader_checkers::{Grid, ThreadId};
use std::sync::atomic::{
    AtomicU64, AtomicUsize,
    Ordering::{Acquire, Relaxed, Release},
};

pub struct Location {
    pub module: &'static Module,
    pub grid: Grid,
    block: AtomicU64,
    thread: AtomicUsize,
    last_frame: AtomicUsize,
    stack_limit: AtomicUsize,
    /// This is 0 while no fiber runs. It is stored after the limit, so a handler never sees half of a stack.
    stack_base: AtomicUsize,
    /// While a fiber runs, the scheduler's stack pointer. When it stops, its own.
    parked: AtomicUsize,
}

impl Location {
    pub(super) fn new(&Invocation { module, grid, .. }: &Invocation) -> Self {
        Self {
            module,
            grid,
            block: AtomicU64::new(0),
            thread: AtomicUsize::new(0),
            last_frame: AtomicUsize::new(0),
            stack_limit: AtomicUsize::new(0),
            stack_base: AtomicUsize::new(0),
            parked: AtomicUsize::new(0),
        }
    }

    /// The running thread, or the one that ran last.
    #[inline]
    pub fn id(&self) -> ThreadId {
        ThreadId { block: self.block.load(Relaxed), thread: self.thread.load(Relaxed) }
    }

    /// The address of the frame of the running thread's latest checked access, or 0. That hook may have returned.
    pub fn last_frame(&self) -> usize {
        self.last_frame.load(Relaxed)
    }

    /// The stack of the running fiber, or nothing while the scheduler runs.
    pub fn stack(&self) -> Option<StackBounds> {
        let base = self.stack_base.load(Acquire);
        (base != 0).then(|| StackBounds { limit: self.stack_limit.load(Relaxed), base })
    }

    /// Runs a fiber until it waits. It gets `answer` from its last wait, or a fresh one as the argument of its entry.
    ///
    /// # Safety
    /// The fiber must be fresh, or must have last waited through this location. The scheduler must be running.
    #[inline(always)]
    pub(super) unsafe fn resume(&self, fiber: &mut Fiber, answer: usize) -> Wait {
        self.stack_limit.store(fiber.stack.limit, Relaxed);
        self.stack_base.store(fiber.stack.base, Release);
        // SAFETY: the contract covers the switch. Only `wait` switches back, with the address of a live `Wait`.
        let wait = unsafe { *(switch(self.parked.as_ptr(), fiber.parked, answer) as *const Wait) };
        fiber.parked = self.parked.load(Relaxed);
        self.stack_base.store(0, Release);
        wait
    }

    /// Gives way to other threads, and returns the scheduler's answer when the wait is over.
    ///
    /// # Safety
    /// One of this worker's fibers must be running on the calling OS thread, and must hold no borrow of the worker's.
    #[inline]
    pub(super) unsafe fn wait(&self, wait: Wait) -> u32 {
        // SAFETY: by the contract, the scheduler is parked in `resume`.
        unsafe { switch(self.parked.as_ptr(), self.parked.load(Relaxed), &raw const wait as usize) as u32 }
    }

    /// Ends the running thread and its launch, and so never returns.
    ///
    /// # Safety
    /// As for [`Self::wait`].
    pub unsafe fn end_launch(&self) {
        // SAFETY: the contract is this function's.
        unsafe { self.wait(Wait::Faulted { ends_launch: true }) };
    }

    pub(super) fn set_block(&self, block: u64) {
        self.block.store(block, Relaxed);
    }

    #[inline]
    pub(super) fn set_thread(&self, thread: usize) {
        self.thread.store(thread, Relaxed);
        self.set_last_frame(Frame::NONE);
    }

    #[inline]
    pub(super) fn set_last_frame(&self, frame: Frame) {
        self.last_frame.store(frame.address(), Relaxed);
    }
}
