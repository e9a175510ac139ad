//! How a launch's work is shared among its threads. The CPU device counts this in every checked run.

use crate::{Actor, Thread};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workload {
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    /// The loads, stores and atomics in global memory: of all threads, of the busiest one, and of the busiest block.
    pub accesses: u64,
    pub busiest_thread: u64,
    pub busiest_block: u64,
    /// The same in shared memory, of all threads.
    pub shared_accesses: u64,
    pub global: Stores,
    pub shared: Stores,
}

/// The stores to one kind of memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stores {
    pub all: u64,
    /// Those to an element that another thread has written, with nothing to order the two.
    pub repeated: u64,
    /// How many of those are to another element than the one before, which the setting of one flag never is.
    pub scattered: u64,
    /// The first repeated store, with the thread that wrote before it.
    pub first_repeated: Option<(Actor, Thread)>,
}

impl Stores {
    /// How many threads write an element, on average.
    pub fn writers(&self) -> f64 {
        self.all as f64 / self.all.saturating_sub(self.repeated).max(1) as f64
    }
}

impl Workload {
    pub fn blocks(&self) -> u64 {
        self.grid_dim.iter().map(|&side| u64::from(side)).product()
    }

    pub fn threads(&self) -> u64 {
        self.block_dim.iter().fold(self.blocks(), |threads, &side| threads.saturating_mul(side.into()))
    }
}
