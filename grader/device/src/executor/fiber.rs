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
    entry: Entry,
}

/// What a waiting thread had on its stack. It can go on only on that same stack, which it has pointers into.
pub struct SavedStack {
    pub base: usize,
    bytes: Vec<u8>,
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
        Self {
            stack: StackBounds { limit: memory.limit().get(), base },
            memory: ManuallyDrop::new(memory),
            parked,
            entry,
        }
    }

    /// Abandons its thread, and is fresh again.
    pub fn restart(&mut self) {
        // SAFETY: a fiber that can be borrowed is not running, so its stack is unused.
        self.parked = unsafe { switch::prepare(self.stack.base, self.entry) };
    }

    /// Sets its thread aside, and is fresh again.
    pub fn save(&mut self) -> SavedStack {
        let base = self.stack.base;
        // SAFETY: this is the used part of its own stack, and it is not running.
        let bytes = unsafe { std::slice::from_raw_parts(self.parked as *const u8, base - self.parked) }.to_vec();
        self.restart();
        SavedStack { base, bytes }
    }

    /// Takes back a thread that it has set aside.
    pub fn restore(&mut self, SavedStack { base, bytes }: &SavedStack) {
        assert_eq!(*base, self.stack.base);
        self.parked = base - bytes.len();
        // SAFETY: the bytes come from these very addresses of its own stack, and it is not running.
        unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), self.parked as *mut u8, bytes.len()) };
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        spare_stacks().push(unsafe { ManuallyDrop::take(&mut self.memory) });
    }
}
