//! What a case may ask for beyond a right output. The CPU device measures it, so it is the same on every machine.

use crate::protocol::{Stores, Workload};
use schemars::JsonSchema;
use serde::Deserialize;

/// The most memory traffic that the kernels may cause, over all launches of the case.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// For global loads, and for global stores. Neighbouring floats take 4, and scattered ones 32.
    pub sectors_per_request: Option<f64>,
    /// For shared loads, and for shared stores. From 0 to 31.
    pub conflicts_per_request: Option<f64>,
    /// Loads from global memory, for each value of the output.
    pub loads_per_output: Option<f64>,
    /// Loads from shared memory, for each value of the output.
    pub shared_loads_per_output: Option<f64>,
    /// Atomics on global memory, for each value of the output.
    pub atomics_per_output: Option<f64>,
}

/// How the work of the case's busiest launch must be shared, so that a right output also shows the lab's idea.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkRules {
    /// The most threads that may write an element of global memory, on average.
    pub writers: Option<f64>,
    /// The same for shared memory, between two barriers.
    pub shared_writers: Option<f64>,
    /// The largest share of the accesses to global memory that one thread may make, from 0 to 1.
    pub thread_share: Option<f64>,
    /// The same for one block.
    pub block_share: Option<f64>,
    /// The least share of all accesses that must be to shared memory, from 0 to 1.
    pub shared_memory: Option<f64>,
    /// The most blocks that the grid may have.
    pub blocks: Option<u64>,
}

impl WorkRules {
    /// With more writers of each element than these, the large cases take minutes.
    const HOPELESS: f64 = 100.0;

    /// Whether so much of the work is repeated that no further case is worth running.
    pub fn is_hopeless(&self, counts: &Workload) -> bool {
        let exceeds =
            |limit: Option<f64>, stores: &Stores| limit.is_some_and(|it| stores.writers() > it.max(Self::HOPELESS));
        exceeds(self.writers, &counts.global) || exceeds(self.shared_writers, &counts.shared)
    }
}

/// What the host's calls must show.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HostRules {
    /// Every block is a whole number of warps.
    pub whole_warps: bool,
    /// The least share of a multiprocessor's threads that blocks of each launch's size can fill, from 0 to 1.
    pub occupancy: Option<f64>,
    /// The least size of each grid, over the blocks that the device runs at once.
    pub waves: Option<f64>,
    /// Two events time a launch without any copy, and no timer is read before the work has ended.
    pub timed: bool,
    /// Two readings of the host's own clock hold a launch between them.
    pub clocked: bool,
    /// A launch is timed without the first one, which also pays for loading the kernel.
    pub warm_up: bool,
    /// Some copy uses pinned memory.
    pub pinned: bool,
    /// Some upload uses pageable memory.
    pub pageable: bool,
    /// The least share of the uploaded bytes, and of the downloaded ones, that a GPU may copy while a kernel runs.
    pub overlap: Option<f64>,
}
