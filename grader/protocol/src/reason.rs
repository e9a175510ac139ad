//! Why a call was refused, or a run could not be checked. The grader's message catalogue has the words for each.

use crate::MemoryKind;
use serde::{Deserialize, Serialize};

/// Why the CPU device refuses a call that a real driver refuses too. A real driver gives only the error's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    EmptyGrid {
        grid: [u32; 3],
    },
    EmptyBlock {
        block: [u32; 3],
    },
    TooManyThreads {
        block: [u32; 3],
        limit: usize,
    },
    BeyondLaunchBounds {
        block: [u32; 3],
        limit: usize,
    },
    GridAndBlockSwapped {
        grid: [u32; 3],
        block: [u32; 3],
    },
    BlockTooLarge {
        block: [u32; 3],
        limits: [u32; 3],
    },
    GridTooLarge {
        grid: [u32; 3],
        limits: [u32; 3],
    },
    TooMuchDynamicSharedMemory {
        asked: usize,
        limit: usize,
    },
    /// The blocks of a cooperative launch are more than any GPU holds at once.
    GridNotResident {
        blocks: u64,
        resident: usize,
    },
    SharedMemoryOptInTooLarge {
        limit: usize,
    },
    /// A library of `cuda/libraries/` has refused an argument. The rule names a sentence, which may use the rest.
    Library {
        rule: String,
        name: String,
        given: i64,
        limit: i64,
    },
    EmptyAllocation,
    HugeAllocation {
        bytes: usize,
    },
    OutOfMemory {
        count: usize,
    },
    NullResult,
    DoubleFree,
    FreedByReset,
    NotAnAllocation,
    /// The host names memory that a kernel has allocated.
    KernelsMemory,
    HostAllocation,
    WrongFree {
        memory: MemoryKind,
    },
    UseAfterFree {
        operand: Operand,
    },
    AddressOfPointer {
        operand: Operand,
    },
    VariableAsPointer {
        operand: Operand,
    },
    WrongDirection,
    NoSuchDirection,
    RowWiderThanPitch {
        operand: Operand,
        width: usize,
        pitch: usize,
    },
    PastTheEnd {
        operand: Operand,
        bytes: usize,
        room: usize,
    },
    NullPointer {
        operand: Operand,
    },
    OutsideAllocation {
        operand: Operand,
    },
    NotDeviceMemory {
        operand: Operand,
    },
    NoSuchVariable {
        name: String,
    },
    NotAVariable,
    AddressOfSymbol,
    SymbolAsString,
    NoSuchDevice {
        ordinal: i32,
    },
    NoSuchPeer,
    StreamOfOtherDevice {
        owner: usize,
        current: usize,
    },
    EventOfOtherDevice {
        owner: usize,
        other: usize,
    },
    NoSuchStream,
    EventWithoutTiming,
    EventNotRecorded,
    NoSuchEvent,
}

impl Reason {
    pub fn is_of_a_launch(&self) -> bool {
        matches!(
            self,
            Self::EmptyGrid { .. }
                | Self::EmptyBlock { .. }
                | Self::TooManyThreads { .. }
                | Self::BeyondLaunchBounds { .. }
                | Self::GridAndBlockSwapped { .. }
                | Self::BlockTooLarge { .. }
                | Self::GridTooLarge { .. }
                | Self::TooMuchDynamicSharedMemory { .. }
                | Self::GridNotResident { .. }
                | Self::StreamOfOtherDevice { .. }
        )
    }

    /// Whether a larger device could accept the call.
    pub fn depends_on_the_device(&self) -> bool {
        matches!(
            self,
            Self::OutOfMemory { .. }
                | Self::TooMuchDynamicSharedMemory { .. }
                | Self::SharedMemoryOptInTooLarge { .. }
                | Self::NoSuchDevice { .. }
        )
    }
}

/// One side of a copy or of a fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operand {
    Source,
    Destination,
}

/// A CUDA feature that the CPU device finds, while it runs, that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeFeature {
    /// A runtime call that a kernel cannot make here, or a launch by a kernel that a Rust host has loaded.
    DynamicParallelism,
    /// `malloc` or `new` in a function that is not marked for the device.
    DeviceAllocation,
    /// A tile of more than 32 threads.
    LargeTile,
    /// Only stored evidence has this.
    GridBarrier,
    /// A trace meets a barrier over the grid, a launch by a kernel, or a kernel's `malloc`.
    Untraceable,
    /// The launch of a kernel of another file that is cast to `void*`.
    UntypedLaunch,
    /// A call of cuBLAS, cuFFT, cuRAND or a sort in a stream that is being captured.
    CapturedLibrary,
    WaitForLaterBlock,
    /// A launch changed memory in a way that no hook reported.
    UnseenWrite,
    /// More memory than the CPU device has, though a GPU may have it.
    LargeMemory,
}

/// Something that a checker could not cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// A buffer was too large to be checked for races.
    BufferTooLarge,
    /// A warp ran too long between barriers for its requests to be counted exactly.
    WarpTooLong,
}

/// A fault of the machine that a host or the CPU device has met.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Breakage {
    NoDriverLibrary,
    ForeignDriverLibrary,
    /// `error` is the driver's name for it.
    DeviceUnavailable {
        error: String,
    },
    CannotRead {
        path: String,
        cause: String,
    },
    CannotWrite {
        path: String,
        cause: String,
    },
    NoAddressSpace,
    NoThreadStack {
        cause: String,
    },
    UnreadableSymbols,
}
