//! The ways in which a host can break a case's rules, or get right outputs without earning them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Misuse {
    NoLaunch,
    WroteOutside { path: String },

    PartialWarp { kernel: String, threads: usize, idle: usize },
    LowOccupancy { kernel: String, threads: usize, resident: usize, capacity: usize, occupancy: f64, least: f64 },
    FewWaves { kernel: String, blocks: u64, multiprocessors: usize, at_once: usize, waves: f64 },

    ReversedEvents,
    EmptyTimer,
    CopyInTimer,
    Untimed,
    Unclocked,
    ColdTimer,
    ClockDuringKernel,
    ClockDuringCopy,
    TimerBeforeStop,

    AllPinned,
    AllPageable,
    EarlyRead,

    PageableInPipeline(Overlap),
    WaitInPipeline(Overlap),
    UndividedPipeline(Overlap),
    OrderedPipeline(Overlap),

    UploadedAnswer,
    RightWithoutKernel { share: f64 },
    StoredAnswers,
}

/// The share of the bytes that go one way which a GPU may copy while a kernel runs, and the share that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overlap {
    pub is_upload: bool,
    pub share: f64,
    pub least: f64,
}

impl Misuse {
    /// What a stage's rule calls it, under the measurement `fault`.
    pub fn name(&self) -> Option<&'static str> {
        Some(match self {
            Self::NoLaunch | Self::WroteOutside { .. } => return None,
            Self::PartialWarp { .. } => "partial-warp",
            Self::LowOccupancy { .. } => "occupancy",
            Self::FewWaves { .. } => "waves",
            Self::ReversedEvents => "reversed",
            Self::EmptyTimer | Self::Untimed => "untimed",
            Self::CopyInTimer => "with-copy",
            Self::Unclocked => "unclocked",
            Self::ColdTimer => "cold",
            Self::ClockDuringKernel | Self::ClockDuringCopy | Self::TimerBeforeStop => "unfinished",
            Self::AllPinned => "all-pinned",
            Self::AllPageable | Self::PageableInPipeline(_) => "pageable",
            Self::WaitInPipeline(_) => "host-waits",
            Self::UndividedPipeline(_) => "one-launch",
            Self::OrderedPipeline(_) => "in-order",
            Self::EarlyRead => "early-read",
            Self::UploadedAnswer | Self::RightWithoutKernel { .. } => "no-kernel",
            Self::StoredAnswers => "stored-answer",
        })
    }
}
