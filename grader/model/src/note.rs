//! What a report says about the run itself: what was not checked, and why.

use crate::{Absence, Located, MachineFault, Place, Skip, Tool, Unsupported, protocol::Gap};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Note {
    NoNvcc,
    NvccUnusable {
        fault: MachineFault,
    },
    NoGpu {
        absence: Absence,
    },
    GpuWithoutNvcc {
        gpu: String,
    },
    GpuUnusable {
        gpu: String,
        fault: MachineFault,
    },

    CheckersSkipped {
        unsupported: Unsupported,
    },
    CheckersLimited {
        case: Option<String>,
        gap: Gap,
    },
    CheckersTooSlow {
        case: String,
    },
    CheckersFailAlone,
    CheckersStopped {
        by: Box<Located>,
    },
    CheckersRefuseAlone,
    /// The time was up, or would have been. The findings are those of this much of a launch, which counts from 1.
    PartlyCovered {
        launch: u32,
        share: f64,
    },
    NoExitRecord,
    ReadsEmptyInput,
    EndlessKernelKeptOffGpu,
    DivergentKernelKeptOffGpu,
    FalseAlarm {
        tool: Tool,
        place: Place,
    },
    ToolSkipped {
        tool: Tool,
        skip: Skip,
    },
    Unmeasured {
        case: String,
        obstacle: Obstacle,
    },
    HostComputesPart {
        output: Option<String>,
        count: usize,
        total: usize,
    },

    FilesNotHandedIn {
        used: Vec<String>,
    },
    ProgressNotSaved {
        cause: String,
    },
    OutputNotSaved {
        cause: String,
    },
    EmulatedFigures,
    BenchesLeftOut {
        names: Vec<String>,
    },
    NoReferenceToTime,
    NotPassingYet {
        exercise: String,
    },
}

/// Why a case could not be held to its budget or its host rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    Unsupported(Unsupported),
    /// The case fails on the CPU device, though it passed on the target.
    Fails(Box<Located>),
}
