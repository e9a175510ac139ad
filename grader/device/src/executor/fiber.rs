//! A stack for a CUDA thread, so that it can wait while others run.

use super::switch::{self, Entry};
use crate::state::broken;
use corosensei::stack::{DefaultStack, Stack};
use grader_protocol::Breakage;
use std::{
    mem::ManuallyDrop,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A GPU thread may have 512 KiB of local memory; the rest is for `printf` and the hooks.
pub const STACK_BYTES: usize = 640 << 10;
const CACHE_LINE: usize = 64;
const SMALLEST_PAGE: usize = 4096;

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

/// It is dropped without unwinding, so its code must hold nothing that needs dropping while it waits.
pub struct Fiber {
    memory: ManuallyDrop<DefaultStack>,
    pub stack: StackBounds,
    /// Its stack pointer, while it does not run.
    pub parked: usize,
}

impl Fiber {
    pub fn new(number: usize, entry: Entry) -> Self {
        let spare = spare_stacks().pop();
        let memory = spare
            .map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
            .unwrap_or_else(|cause| broken(Breakage::NoThreadStack { cause: cause.to_string() }));
        // Each starts a little below its base. Otherwise all fibers' frames would compete for a few cache sets.
        let base = memory.base().get() - number * 5 % 48 * CACHE_LINE;
        // SAFETY: this is an unused stack, and whole cache lines keep its alignment.
        let parked = unsafe { switch::prepare(base, entry) };
        Self { stack: StackBounds { limit: memory.limit().get(), base }, memory: ManuallyDrop::new(memory), parked }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        spare_stacks().push(unsafe { ManuallyDrop::take(&mut self.memory) });
    }
}
