//! What a case may ask for beyond a right output. The CPU device measures it, so it is the same on every machine.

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
}
