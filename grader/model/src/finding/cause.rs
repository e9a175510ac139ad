//! What the figures around a finding show of its cause. Sizes are in bytes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    NegativeIndex,
    /// The kernel needs as many elements as the buffer has bytes.
    CountForBytes {
        times: usize,
        bytes: usize,
    },
    Multiple {
        times: usize,
        bytes: usize,
    },
    /// The kernel keeps to a size that it was given.
    TooShort {
        reach: usize,
        bytes: usize,
    },
    OneTooFar,
    /// The threads past the last element go on as if they had one.
    NoGuard {
        index: u64,
    },
    /// Nothing more is known than this.
    Reaches {
        reach: usize,
        bytes: usize,
    },
    PitchAsCount {
        pitch: usize,
    },
    NoDynamicSharedMemory,
    GridAndBlockSwapped {
        blocks: u32,
        threads: u32,
    },

    /// The copy into the buffer has as many bytes as the buffer has elements.
    CountFilled {
        filled: usize,
        bytes: usize,
    },
    PartlyFilled {
        filled: usize,
        bytes: usize,
    },
    PitchIgnored {
        pitch: usize,
    },

    /// A copy is this many times as long as its buffer.
    CopyOfMultiple {
        times: usize,
    },
    AddressOfPointer,
    SizeOfPointer,
}
