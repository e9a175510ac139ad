//! What an executor tells the checkers, and what they may ask of it.

use crate::Written;
use grader_protocol::{Action, Actor, Problem, Thread};
use std::ops::{Deref, Range};

pub const WARP: usize = 32;

/// A report holds at most this many calls.
pub const LONGEST_TRACE: usize = 64;

/// The shape of one launch.
#[derive(Clone, Copy)]
pub struct Grid {
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    /// How many launches of this run came before.
    pub launch: u32,
}

impl Grid {
    pub fn blocks(&self) -> u64 {
        self.grid_dim.iter().map(|&n| u64::from(n)).product()
    }

    pub fn threads_per_block(&self) -> usize {
        self.block_dim.iter().map(|&n| n as usize).product()
    }

    pub fn block_idx(&self, block: u64) -> [u32; 3] {
        unflatten(block, self.grid_dim)
    }

    pub fn thread_idx(&self, thread: usize) -> [u32; 3] {
        unflatten(thread as u64, self.block_dim)
    }

    pub fn thread(&self, id: ThreadId) -> Thread {
        let Self { grid_dim, block_dim, .. } = *self;
        Thread { block: self.block_idx(id.block), thread: self.thread_idx(id.thread), grid_dim, block_dim }
    }

    /// A thread with its calls, less the outermost one, which is the launcher's call of the kernel.
    pub fn actor(&self, id: ThreadId, mut trace: Vec<u64>) -> Actor {
        if trace.len() > 1 {
            trace.pop();
        }
        Actor { thread: Some(self.thread(id)), trace }
    }
}

fn unflatten(index: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [(index % x) as u32, (index / x % y) as u32, (index / (x * y)) as u32]
}

/// A thread, by the flat index of its block and its flat index in that block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadId {
    pub block: u64,
    pub thread: usize,
}

/// The calls that a thread is in. A *site* is the address of one call, relative to the kernel's module.
///
/// The checkers are generic over this type in their methods alone, so they cannot keep a stack beyond a call.
pub trait CallStack: Copy {
    /// The sites of the calls, innermost first.
    fn calls(self) -> impl Iterator<Item = u64>;

    /// The one site that stands for an access. For the copy of a struct, that is the line that asks for the copy.
    fn origin(self) -> u64;

    /// Where the innermost call returns to. It is only compared with others, so it may count from anywhere.
    fn return_address(self) -> usize;

    /// As many of the calls as a report holds.
    fn trace(self) -> Vec<u64> {
        self.calls().take(LONGEST_TRACE).collect()
    }
}

/// The contents of the global and shared regions, each known by its index in the [`crate::Map`].
pub trait Memory {
    /// The present bytes at these offsets of a region.
    fn bytes(&self, region: usize, offsets: Range<usize>) -> impl Deref<Target = [u8]>;

    /// What had been written before the launch.
    fn written(&self, region: usize) -> &Written;
}

/// A thread, and where it is in the code.
#[derive(Clone, Copy)]
pub struct Position<S> {
    pub id: ThreadId,
    pub stack: S,
}

/// `Mode` in `cuda/hooks.h`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    VolatileRead,
    VolatileWrite,
    Atomic,
    /// An atomic that does nothing unless the value calls for it: min, max, and, or.
    ConditionalAtomic,
    CompareAndSwap,
}

impl Mode {
    #[inline]
    pub fn action(self) -> Action {
        match self {
            Self::Read | Self::VolatileRead => Action::Read,
            Self::Write | Self::VolatileWrite => Action::Write,
            Self::Atomic | Self::ConditionalAtomic | Self::CompareAndSwap => Action::Atomic,
        }
    }

    /// Whether it is neither volatile nor atomic.
    #[inline]
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }
}

/// A load, a store or an atomic that is about to happen.
pub struct Access<S> {
    pub by: Position<S>,
    pub address: usize,
    pub size: usize,
    /// The power of two that the address must be a multiple of.
    pub alignment: usize,
    pub mode: Mode,
}

/// Everything that happens in a block, other than an access.
pub enum Step<'a, S> {
    BlockStarts(u64),
    /// Every live thread of the block waits at some barrier, and all now go on.
    Barrier(&'a [Position<S>]),
    /// These lanes have met in a warp function.
    WarpMeets {
        warp: usize,
        lanes: u32,
    },
    Fence,
    /// The running block waits for the whole grid. Blocks resume in the order in which they have paused.
    BlockPauses,
    /// All blocks have paused.
    GridBarrier,
    /// The block that has just started is one that had paused.
    BlockResumes,
    /// A kernel's `malloc` hands out these addresses again, and what was done there before matters no more.
    Reuses(Range<usize>),
    /// The running thread launches a kernel, which no screen can check.
    Launches,
    /// One lane waits in a warp function for another, which waits for something else.
    Deadlock {
        waiting: Position<S>,
        awaited: Position<S>,
    },
    /// A check that the compiler or the headers put into the kernel has failed.
    Trap(Position<S>, Problem),
}

/// What the executor must do after an access or a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// The thread may go on once all earlier blocks have ended, so that its result is that of one worker alone.
    AwaitEarlierBlocks,
    /// The thread cannot go on, and counts as having returned.
    EndThread,
    EndLaunch,
}
