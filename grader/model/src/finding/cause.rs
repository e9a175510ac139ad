//! What the figures around a finding show of its cause. Sizes are in bytes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// It has happened inside a library, whose threads mean nothing to the student.
    InLibrary,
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

    /// A race on a buffer that the launch passes as both of these arguments.
    SameBuffer {
        first: usize,
        second: usize,
    },
    /// The instructions of a race within a block also meet in different blocks.
    AcrossBlocks,
    /// Several threads store to one element, on one line.
    SameElement,
    /// Several threads each read one element and write it back, on one line.
    LostUpdate,

    /// A part of the output is never written, while this many threads write each element of the rest.
    Overlap {
        writers: f64,
    },
    /// The same, and the threads differ only in `threadIdx.y`.
    UnusedAxis {
        writers: f64,
    },
    /// The kernel uses `threadIdx.y`, and the launch has one dimension.
    FlatLaunch,
}

impl Cause {
    /// The word that a stage's rule knows it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::NegativeIndex => "negative-index",
            Self::CountForBytes { .. } => "count-for-bytes",
            Self::Multiple { .. } => "multiple",
            Self::TooShort { .. } => "too-short",
            Self::OneTooFar => "one-too-far",
            Self::NoGuard { .. } => "no-guard",
            Self::Reaches { .. } => "reaches",
            Self::PitchAsCount { .. } => "pitch-as-count",
            Self::NoDynamicSharedMemory => "no-dynamic-shared-memory",
            Self::GridAndBlockSwapped { .. } => "grid-and-block-swapped",
            Self::CountFilled { .. } => "count-filled",
            Self::PartlyFilled { .. } => "partly-filled",
            Self::PitchIgnored { .. } => "pitch-ignored",
            Self::CopyOfMultiple { .. } => "copy-of-multiple",
            Self::AddressOfPointer => "address-of-pointer",
            Self::SizeOfPointer => "size-of-pointer",
            Self::SameBuffer { .. } => "same-buffer",
            Self::AcrossBlocks => "across-blocks",
            Self::SameElement => "same-element",
            Self::LostUpdate => "lost-update",
            Self::Overlap { .. } => "overlap",
            Self::UnusedAxis { .. } => "unused-axis",
            Self::FlatLaunch => "flat-launch",
            Self::InLibrary => "in-library",
        }
    }
}
