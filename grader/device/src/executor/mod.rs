//! Runs the threads of a block on fibers, and tells an [`Observer`] what they do.

mod block;
mod fiber;
mod windows;

pub use block::Worker;
pub use fiber::{Wait, current};
pub use windows::Windows;

use crate::module::{Invoke, Module};
use grader_protocol::{Action, Actor, Problem, Thread};

pub const WARP: usize = 32;

/// What is the same for every thread of a launch.
pub struct Grid {
    pub module: &'static Module,
    pub invoke: Invoke,
    pub arguments: usize,
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    /// How many launches of this run came before.
    pub number: u32,
}

impl Grid {
    pub fn blocks(&self) -> u64 {
        self.grid_dim.iter().map(|&n| u64::from(n)).product()
    }

    pub fn threads_per_block(&self) -> usize {
        self.block_dim.iter().map(|&n| n as usize).product()
    }

    pub fn thread(&self, who: Who) -> Thread {
        let (grid_dim, block_dim) = (self.grid_dim, self.block_dim);
        Thread {
            block: unflatten(who.block, grid_dim),
            thread: unflatten(who.thread as u64, block_dim),
            grid_dim,
            block_dim,
        }
    }

    /// A thread, with the calls that led to `frame`.
    pub fn actor(&self, who: Who, frame: usize) -> Actor {
        let mut trace = self.module.trace(frame);
        // The outermost call is the launcher's call of the kernel.
        trace.truncate(trace.len().saturating_sub(1).max(1));
        Actor { thread: Some(self.thread(who)), trace }
    }
}

fn unflatten(index: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [(index % x) as u32, (index / x % y) as u32, (index / (x * y)) as u32]
}

/// A thread by its flat indices.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Who {
    pub block: u64,
    pub thread: usize,
}

/// `Mode` in `cuda/hooks.h`.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    VolatileRead,
    VolatileWrite,
    Atomic,
    /// An atomic that does nothing unless the value calls for it: compare-and-swap, min, max, and, or.
    ConditionalAtomic,
}

impl Mode {
    pub fn action(self) -> Action {
        match self {
            Self::Read | Self::VolatileRead => Action::Read,
            Self::Write | Self::VolatileWrite => Action::Write,
            Self::Atomic | Self::ConditionalAtomic => Action::Atomic,
        }
    }

    pub fn is_plain(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }
}

pub struct Access {
    pub who: Who,
    pub address: usize,
    pub size: usize,
    pub alignment: usize,
    pub mode: Mode,
    /// The hook's frame, from which the source line follows.
    pub frame: usize,
}

/// The address that a hook returns to.
pub fn returns_to(frame: usize) -> usize {
    // SAFETY: `frame` is the frame of a hook that has not returned yet.
    unsafe { *(frame as *const usize).add(1) }
}

/// A thread that waits, and the frame that it waits in.
#[derive(Clone, Copy)]
pub struct Waiter {
    pub who: Who,
    pub frame: usize,
}

/// Everything other than an access.
pub enum Step<'a> {
    BlockStarts(u64),
    /// The running thread starts a basic block, in a kernel that was built for counting.
    Enters(Waiter),
    /// Every live thread of the block waits at some barrier, and all now go on.
    Barrier(&'a [Waiter]),
    /// These lanes have met.
    WarpMeets {
        warp: usize,
        lanes: u32,
    },
    Fence,
    /// The first thread waits in its warp for the second, which waits for something else.
    Deadlock(Waiter, Waiter),
    /// A check that the compiler or the headers put into the kernel has failed.
    Trap(Waiter, Problem),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// The thread cannot go on, and counts as having returned.
    EndThread,
    EndLaunch,
}

pub trait Observer {
    /// Called before the access happens, unless it goes through a window that the observer has opened.
    fn access(&mut self, access: &Access, windows: &Windows) -> Flow;
    /// Whether it wants [`Self::thread_pauses`] to be called.
    fn follows_threads(&self) -> bool;
    /// The running thread has ended, or waits.
    fn thread_pauses(&mut self);
    fn step(&mut self, step: Step) -> Flow;
}
