//! Mistakes of a host that no driver refuses, and remarks. The grader's message catalogue has the words for each.

use crate::Action;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryKind {
    Device,
    Managed,
    Pinned,
    /// The host's own memory, which it has given to `cudaHostRegister`.
    Registered,
}

/// Something that a stream or the host does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Work {
    Launch,
    Copy,
    Fill,
    Host,
    /// These two take a place in a stream.
    Allocation,
    Free,
    /// A kernel, after it has launched another.
    Parent,
}

/// A rule of CUDA's that a kernel breaks. It ends the launch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Breach {
    GridBarrierInPlainLaunch,
    /// The first thread of this block has returned, so the block never arrives.
    GridBarrierMissed {
        block: u64,
    },
    /// Only so many lanes call a function of `wmma`.
    PartialWarp {
        lanes: u32,
    },
    /// The rows of a matrix for `wmma` are so many bytes apart.
    MatrixStride {
        bytes: i64,
    },
    InvalidFree,
    DoubleFree,
    /// A launch in a kernel is given a pointer to local or shared memory.
    PrivateArgument {
        position: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    /// `free` or `delete` is given memory that CUDA allocated.
    WrongRelease {
        memory: MemoryKind,
    },
    EarlyElapsedTime,
    /// The program ends without waiting for a kernel that prints.
    LostOutput,
    /// Host code uses a `__device__` or `__constant__` variable as its own.
    HostUsesVariable {
        action: Action,
    },
    /// A launch is given the host's address of such a variable.
    VariableAsArgument {
        position: usize,
    },
}

/// Something that is legal but probably unmeant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remark {
    /// A download of `bytes` holds some that nothing wrote. `longest` is their longest run.
    UnwrittenDownload {
        bytes: usize,
        unwritten: usize,
        first: usize,
        longest: usize,
    },
    ShortDownload {
        bytes: usize,
        written: usize,
    },
    Leak {
        count: usize,
        bytes: usize,
    },
    /// `cudaMemset` is given a value that its elements will not have.
    MemsetValue {
        value: f64,
        byte: u8,
    },
    UnawaitedLaunch,
    NotFinite {
        is_nan: bool,
    },
    /// A plain read decides on an atomic, while other threads update the same value.
    ReadBesideAtomic,
    /// A thread goes past a barrier at which others wait, and returns.
    SkippedBarrier,
    AliasedSharedArrays {
        first: String,
        second: String,
    },
    /// This many threads write each element of global memory, on average.
    RepeatedWork {
        writers: f64,
    },
    /// One of a launch's threads makes nearly all of its accesses.
    SerialWork {
        threads: u64,
    },
    /// It is shown only for work that fails.
    CompilerWarning {
        complaint: String,
    },
    /// `complaint` is in the compiler's words.
    PrintfFormat {
        complaint: String,
    },
}
