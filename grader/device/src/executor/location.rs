//! Where a worker is in a launch, in a form that a signal handler may read at any moment.

use super::{Invocation, fiber::StackBounds};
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

    #[inline]
    pub(super) fn enter_stack(&self, stack: StackBounds) {
        self.stack_limit.store(stack.limit, Relaxed);
        self.stack_base.store(stack.base, Release);
    }

    #[inline]
    pub(super) fn leave_stack(&self) {
        self.stack_base.store(0, Release);
    }
}
