//! What the host did before a fault, which often is where the mistake lies.

use serde::{Deserialize, Serialize};

/// What a line of the host did to the memory or the work that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Allocated,
    /// It copied into the buffer, or set its bytes.
    Filled,
    /// It is any other copy.
    Copied,
    Launched,
    /// It freed the memory, or destroyed the stream or the event.
    Freed,
    /// It waited, though not for the work in question.
    Waited,
    /// Its signed arithmetic overflowed.
    Overflowed,
    /// A parent kernel has used the memory that its child does.
    Used,
}

/// Figures from which the cause of a fault may follow. Sizes are in bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// How long the buffer would have to be for the launch's last block to stay inside it.
    pub reach: Option<usize>,
    /// The launch's integer arguments.
    pub integers: Vec<i64>,
    /// The buffer's pitch, if it is from `cudaMallocPitch`.
    pub pitch: Option<usize>,
    /// The size of the latest copy or fill into the buffer.
    pub filled: Option<usize>,
    /// The positions, counted from 1, of two of the launch's arguments that both point at the buffer.
    #[serde(default)]
    pub aliases: Option<[usize; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// Each trace is of code addresses in the host, innermost first.
    pub related: Vec<(Relation, Vec<u64>)>,
    pub figures: Figures,
    /// An address in the last kernel that was given the buffer, and the index of that parameter.
    pub parameter: Option<(u64, usize)>,
    /// For a fault in a C++ program's kernel, the host's calls that launched it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub launch: Vec<u64>,
}
