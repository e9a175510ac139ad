//! Runs the threads of a block on fibers, and tells the checkers what they do.
//!
//! Control passes between three parties on one OS thread: the scheduler, the running fiber with its hooks, and at any
//! moment a signal handler. A `&mut` held by one of them would alias the others' references, so state is split by who
//! may see it:
//!
//! - [`Scheduler`] is the scheduler's alone. A fiber hands it what it waits for.
//! - [`Worker`] is shared with the hooks, only by `&`. Its parts are cells, and no borrow lasts across a fiber switch.
//! - [`Location`] is shared with the signal handler too, so its parts are atomics.

mod fiber;
mod grid;
mod location;
mod printing;
mod requests;
mod scheduler;
mod switch;
mod windows;
mod worker;

pub use fiber::STACK_BYTES;
pub use location::Location;
pub use printing::Printing;
pub use requests::Requests;
pub use scheduler::Scheduler;
pub use windows::Windows;
pub use worker::{Running, Shift, Worker};

use crate::module::{Invoke, Module};
use grader_checkers::Grid;
use std::ops::Range;

/// What is the same for every thread of a launch.
pub struct Invocation {
    pub module: &'static Module,
    pub invoke: Invoke,
    /// The addresses of the packed arguments that `invoke` takes.
    pub arguments: Range<usize>,
    pub grid: Grid,
    /// Whether its threads may wait for the whole grid.
    pub is_cooperative: bool,
}

/// Why a thread is not running. A `frame` is the address of the frame of the hook that the thread is suspended in.
#[derive(Clone, Copy)]
#[repr(u32)]
enum Wait {
    Unstarted,
    /// Its wait is over, and its hook is to return `answer`.
    Ready {
        answer: u32,
    },
    Barrier {
        frame: usize,
        predicate: bool,
    },
    /// It waits for the whole grid, on behalf of its block.
    Grid {
        frame: usize,
    },
    /// It waits in a warp function for the lanes of `mask`, and offers them `value`.
    Warp {
        frame: usize,
        mask: u32,
        value: u64,
    },
    /// It waits to learn which lanes are at the same place.
    Converged {
        frame: usize,
    },
    /// It keeps reading this address, perhaps for another thread to change it.
    Polling {
        address: usize,
    },
    Returned,
    /// It has faulted, and must never run again.
    Faulted {
        ends_launch: bool,
    },
}
