//! A stack for a CUDA thread, so that it can wait while others run.

use super::Worker;
use crate::state::broken;
use corosensei::{
    Coroutine, Yielder,
    stack::{DefaultStack, Stack, StackPointer},
};
use grader_protocol::Breakage;
use std::{
    cell::Cell,
    ops::Range,
    sync::{Mutex, PoisonError},
};

/// A GPU thread may have 512 KiB of local memory; the rest is for `printf` and the hooks.
const STACK_BYTES: usize = 640 << 10;

/// Mapping a stack costs more than running a small block, so stacks outlive launches.
static SPARE_STACKS: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

thread_local! {
    pub(super) static CURRENT: Cell<*mut Worker<'static>> = const { Cell::new(std::ptr::null_mut()) };
}

/// The worker that is running a block on this OS thread, or null. Only for signal handlers: hooks are handed theirs.
pub fn current() -> *mut Worker<'static> {
    CURRENT.get()
}

/// Why a thread is not running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Unstarted,
    Ready,
    Barrier {
        frame: usize,
        predicate: bool,
    },
    Warp {
        frame: usize,
        mask: u32,
        value: u64,
    },
    /// To learn which lanes are at the same place.
    Converged {
        frame: usize,
    },
    /// It keeps reading this address, perhaps for another thread to change it.
    Polling {
        address: usize,
    },
    Returned,
    /// It must never run again.
    Abandoned,
}

/// A stack that starts a little below its top. Else the frames of all fibers would compete for the same few cache sets.
struct Staggered(DefaultStack, usize);

// SAFETY: it is part of a valid stack, with the same guard page, and the offset keeps the alignment.
unsafe impl Stack for Staggered {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.0.base().get() - self.1).unwrap_or(self.0.base())
    }

    fn limit(&self) -> StackPointer {
        self.0.limit()
    }
}

pub(super) struct Fiber {
    coroutine: Option<Coroutine<(), (), (), Staggered>>,
    pub(super) stack: Range<usize>,
}

impl Fiber {
    /// A fiber that runs one CUDA thread after another, each time it is resumed after a return.
    pub(super) fn new(worker: *mut Worker<'static>, number: usize) -> Self {
        let spare = SPARE_STACKS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let stack = spare
            .map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
            .unwrap_or_else(|cause| broken(Breakage::NoThreadStack { cause: cause.to_string() }));
        let range = stack.limit().get()..stack.base().get();
        let body = move |yielder: &Yielder<(), ()>, ()| {
            loop {
                // SAFETY: only its own worker resumes this fiber, and is suspended meanwhile. The
                // launcher checked that the arguments are the kernel's.
                unsafe {
                    (*worker).yielder = yielder;
                    ((*worker).grid.invoke)((*worker).grid.arguments as *const _);
                    if !(*worker).pass_on() {
                        yielder.suspend(());
                    }
                }
            }
        };
        Self { coroutine: Some(Coroutine::with_stack(Staggered(stack, number * 5 % 48 * 64), body)), stack: range }
    }

    #[inline]
    pub(super) fn resume(&mut self) {
        if let Some(coroutine) = &mut self.coroutine {
            coroutine.resume(());
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        if let Some(mut coroutine) = self.coroutine.take() {
            // SAFETY: nothing on the stack needs dropping: a GPU runs no destructors in a thread
            // that it kills, and hooks own nothing while they are suspended.
            unsafe { coroutine.force_reset() };
            SPARE_STACKS.lock().unwrap_or_else(PoisonError::into_inner).push(coroutine.into_stack().0);
        }
    }
}
