//! What the CPU device caught, in addresses and symbols. The grader puts it in the student's terms.

use crate::{Class, Reason, RuntimeFeature};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// How many launches of this run came before.
    pub launch: u32,
    pub problem: Problem,
    pub by: Actor,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Problem {
    OutOfBounds(Touch),
    /// An array indexed directly, outside its declared extent.
    BadIndex {
        index: i64,
        array_type: String,
    },
    Misaligned {
        touch: Touch,
        alignment: usize,
    },
    /// `inherited`: an earlier launch was given this memory and left it unwritten.
    Uninitialized {
        touch: Touch,
        inherited: bool,
    },
    Race {
        touch: Touch,
        earlier: Actor,
        earlier_action: Action,
    },
    /// The host touched memory that unfinished work on the device writes.
    Unsynchronized(Action),
    /// The host dereferenced a device pointer.
    HostTouchedDevice(Action),
    /// A copy is longer than the host allocation that it reads or writes.
    HostOverrun {
        action: Action,
        size: usize,
        buffer_size: usize,
    },
    /// Two threads wait at different places.
    Divergence {
        other: Actor,
        in_warp: bool,
    },
    /// A lane called a warp function with a mask that leaves it out.
    NotInMask {
        mask: u32,
    },
    DivisionByZero,
    CastOutOfRange {
        value: String,
        target: String,
    },
    InputModified(Touch),
    /// With the symbol and the address of each kernel that the file has.
    MissingKernel {
        wanted: String,
        present: Vec<(String, u64)>,
    },
    Signature {
        kernel: String,
        found: Vec<(Class, usize)>,
    },
    /// Reading the launch's arguments crashed.
    MissingArguments {
        kernel: String,
        needed: usize,
    },
    Assert {
        condition: String,
    },
    Crash {
        signal: i32,
        stack_overflow: bool,
    },
    /// The kernel called `__trap()`.
    Trap,
    /// Where the kernel was when the grader called time.
    Interrupted,
    /// A call that a real driver refuses too, and why.
    Refused {
        error: String,
        reason: Reason,
    },
    Unsupported(RuntimeFeature),
}

/// Who did it, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    /// Nothing for the host.
    pub thread: Option<Thread>,
    /// Code addresses relative to the module, innermost first. A thread's last one is in its kernel.
    pub trace: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    pub block: [u32; 3],
    pub thread: [u32; 3],
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Read,
    Write,
    Atomic,
}

/// One access, relative to the buffer that it hit or came nearest to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub action: Action,
    pub buffer: Buffer,
    pub offset: i64,
    pub size: usize,
    pub buffer_size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Buffer {
    /// Device memory; with the kernel parameter that points into it, and how far in.
    Allocation {
        parameter: Option<(usize, usize)>,
    },
    Freed,
    /// A `__shared__`, `__constant__` or `__device__` variable, by its symbol.
    Variable {
        symbol: String,
        shared: bool,
    },
    DynamicShared,
    Null,
    /// Memory that the device cannot reach; with the parameter that points near it.
    Foreign {
        parameter: Option<usize>,
    },
}
