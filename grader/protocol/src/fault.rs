//! What the CPU device caught, in addresses and symbols. The grader puts it in the student's terms.

use crate::{Breach, Class, History, Reason, Remark, RuntimeFeature, Slip, Work};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// How many launches of this run came before.
    pub launch: u32,
    pub problem: Problem,
    pub by: Actor,
    pub history: History,
}

impl Fault {
    pub fn new(launch: u32, problem: Problem, by: Actor) -> Self {
        Self { launch, problem, by, history: History::default() }
    }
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
    /// `partly`: some of the bytes are written, which is a mistake only in a single number.
    Uninitialized {
        touch: Touch,
        inherited: bool,
        #[serde(default)]
        partly: bool,
    },
    UnsetLocal {
        name: String,
        is_array: bool,
    },
    /// A shuffle reads a lane that takes no part in it, and the launch's results depend on what it gets.
    AbsentLane {
        lane: u32,
    },
    Race {
        touch: Touch,
        earlier: Actor,
        earlier_action: Action,
        /// Whether the same two instructions also meet in threads of different blocks.
        #[serde(default)]
        spans_blocks: bool,
    },
    /// Two pieces of work use the same bytes, and neither waits for the other. The earlier is the first related line.
    Unordered {
        work: Work,
        action: Action,
        earlier: Work,
        earlier_action: Action,
    },
    /// The host dereferenced a device pointer.
    HostTouchedDevice(Action),
    /// A copy is longer than the host's buffer that it reads or writes. A static one has a symbol.
    HostOverrun {
        action: Action,
        size: usize,
        buffer_size: usize,
        symbol: Option<String>,
    },
    /// A copy uses a local variable of the host. Only the debug information can tell whether it fits.
    LocalCopy {
        action: Action,
        size: usize,
        /// A code address in the function that has the variable.
        site: u64,
        /// How far below that function's frame pointer the copy starts.
        depth: usize,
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
    SignedOverflow {
        expression: String,
        target: String,
    },
    OversizedShift {
        distance: i64,
        target: String,
    },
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
    /// The same, for a kernel that showed signs of getting on.
    StillWorking,
    /// A call that a real driver refuses too, and why.
    Refused {
        error: String,
        reason: Reason,
    },
    Breach(Breach),
    Slip(Slip),
    Remark(Remark),
    Unsupported(RuntimeFeature),
}

impl Problem {
    /// The access that it is about.
    pub fn touch(&self) -> Option<&Touch> {
        match self {
            Self::OutOfBounds(touch)
            | Self::Misaligned { touch, .. }
            | Self::Uninitialized { touch, .. }
            | Self::Race { touch, .. }
            | Self::InputModified(touch) => Some(touch),
            _ => None,
        }
    }
}

/// Who did it, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    /// Nothing for the host.
    pub thread: Option<Thread>,
    /// Code addresses, innermost first. A thread's are relative to its module, and its last one is in its kernel.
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
    /// The buffer's address, which means something only inside the device.
    #[serde(skip)]
    pub start: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Buffer {
    /// Device memory; with the kernel parameter that points into it, and how far in.
    Allocation {
        parameter: Option<(usize, usize)>,
    },
    /// What `malloc` or `new` has given to a kernel.
    Heap,
    Freed,
    /// The memory of another device, to which the running one has no peer access.
    OfDevice(usize),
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
