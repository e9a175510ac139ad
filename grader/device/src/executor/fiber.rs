//! A stack for a CUDA thread, so that it can wait while others run.

use super::Wait;
use crate::state::broken;
use corosensei::{
    Coroutine, CoroutineResult,
    stack::{DefaultStack, Stack, StackPointer},
};
use grader_protocol::Breakage;
use std::{
    convert::Infallible,
    marker::PhantomData,
    mem::ManuallyDrop,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A GPU thread may have 512 KiB of local memory; the rest is for `printf` and the hooks.
const STACK_BYTES: usize = 640 << 10;
const CACHE_LINE: usize = 64;
const SMALLEST_PAGE: usize = 4096;

/// A fiber yields what it waits for, and is resumed with the answer.
pub type Yielder = corosensei::Yielder<u32, Wait>;

/// Mapping a stack costs more than running a small block, so stacks outlive launches. None is ever unmapped.
fn spare_stacks() -> MutexGuard<'static, Vec<DefaultStack>> {
    static STACKS: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());
    STACKS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A stack grows down from its base. Its guard page starts at its limit.
#[derive(Clone, Copy)]
pub struct StackBounds {
    pub limit: usize,
    pub base: usize,
}

impl StackBounds {
    /// The part that is certainly above the guard page.
    pub fn readable(self) -> Range<usize> {
        self.base.next_multiple_of(SMALLEST_PAGE) - STACK_BYTES..self.base
    }
}

/// A stack that starts a little below its base. Otherwise all fibers' frames would compete for a few cache sets.
struct Staggered {
    stack: DefaultStack,
    offset: usize,
}

// SAFETY: it is part of a valid stack, with the same guard page, and whole cache lines keep the alignment.
unsafe impl Stack for Staggered {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.stack.base().get() - self.offset).unwrap_or(self.stack.base())
    }

    fn limit(&self) -> StackPointer {
        self.stack.limit()
    }
}

/// A coroutine whose body borrows for `'a`.
pub struct Fiber<'a> {
    coroutine: ManuallyDrop<Coroutine<u32, Wait, Infallible, Staggered>>,
    pub stack: StackBounds,
    body: PhantomData<&'a ()>,
}

impl<'a> Fiber<'a> {
    /// Each time that `body` returns, the fiber yields [`Wait::Returned`], and calls it again when resumed.
    ///
    /// # Safety
    /// A fiber is dropped without unwinding, so `body` must hold nothing that needs dropping while it is suspended.
    pub unsafe fn new(number: usize, body: impl Fn(&Yielder) + 'a) -> Self {
        let spare = spare_stacks().pop();
        let stack = spare
            .map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
            .unwrap_or_else(|cause| broken(Breakage::NoThreadStack { cause: cause.to_string() }));
        let staggered = Staggered { stack, offset: number * 5 % 48 * CACHE_LINE };
        let bounds = StackBounds { limit: staggered.limit().get(), base: staggered.base().get() };
        let repeat = move |yielder: &Yielder, _| {
            loop {
                body(yielder);
                yielder.suspend(Wait::Returned);
            }
        };
        // SAFETY: the coroutine runs only in `resume`, which cannot be called once `'a` has ended.
        let coroutine = unsafe { Coroutine::with_stack_unchecked(staggered, repeat) };
        Self { coroutine: ManuallyDrop::new(coroutine), stack: bounds, body: PhantomData }
    }

    #[inline]
    pub fn resume(&mut self, answer: u32) -> Wait {
        let CoroutineResult::Yield(wait) = self.coroutine.resume(answer);
        wait
    }
}

impl Drop for Fiber<'_> {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let mut coroutine = unsafe { ManuallyDrop::take(&mut self.coroutine) };
        // SAFETY: by the contract of `new`, nothing on the stack needs dropping.
        unsafe { coroutine.force_reset() };
        spare_stacks().push(coroutine.into_stack().stack);
    }
}
