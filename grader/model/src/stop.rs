//! Why a build or a run did not end normally, and whose fault that is.

use crate::{
    MachineFault, Place, Shape,
    protocol::{HostError, RuntimeFeature},
};
use serde::{Deserialize, Serialize};

/// Only the first of these can become a finding, and so lower a grade.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    Student(Failure),
    Unsupported(Unsupported),
    Machine(MachineFault),
}

/// How the student's code failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Failure {
    /// The host returned an error, or panicked.
    Host(HostError),
    /// The host returned a number of bytes that does not fit the shape that it gave them.
    Misshapen {
        shape: Shape,
        bytes: usize,
    },
    /// A program tried to change this file, which is outside its folder.
    WroteOutside(String),
    Exited(i32),
    Signalled(i32),
    Limit(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    CaseTime { seconds: f64 },
    ProgramTime { seconds: f64 },
    BlockTime { seconds: f64 },
    Output,
    Memory { gibibytes: u64 },
    Tasks { most: u64 },
    Files,
}

impl Limit {
    pub fn is_time(self) -> bool {
        matches!(self, Self::CaseTime { .. } | Self::ProgramTime { .. } | Self::BlockTime { .. })
    }
}

/// Something legal that the CPU device cannot do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unsupported {
    pub feature: Feature,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Runtime {
        runtime: RuntimeFeature,
    },
    Header {
        name: String,
    },
    /// A part of CUB.
    Cub {
        name: String,
    },
    /// It has Thrust and libcu++ only with NVIDIA's headers, which are not installed.
    NoCccl,
    Library {
        name: String,
    },
    Identifier {
        name: String,
    },
    DriverCall {
        name: String,
    },
    InlinePtx,
    /// The code uses a name of the grader's own, with which it could tell that it is checked, or reach the checkers.
    GradersName {
        name: String,
    },
    /// Some of the device's events are missing, or a launch escaped the checkers.
    BrokenSeal,
    /// nvcc accepts the code, and the CPU device's compiler does not.
    Syntax {
        tool: String,
        message: String,
    },
    /// The time ran out while blocks were still finishing, so the kernel is slow and not endless.
    Workload {
        seconds: f64,
        /// How far the last launch had come.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        covered: Option<crate::protocol::Coverage>,
    },
    /// The limit was passed with the help of the device's memory or of the checkers' records.
    CheckersMemory {
        gibibytes: u64,
    },
}

impl Feature {
    /// Whether the code has got round the checkers, or could, so that another device is no remedy.
    pub fn evades_the_checkers(&self) -> bool {
        use crate::protocol::RuntimeFeature::UnseenWrite;
        matches!(self, Self::GradersName { .. } | Self::BrokenSeal | Self::Runtime { runtime: UnseenWrite })
    }
}

impl From<Feature> for Unsupported {
    fn from(feature: Feature) -> Self {
        Self { feature, place: None }
    }
}

/// Why a tool did not build some code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// `make`, `nvcc`, `rustc`, or the C++ compiler's name.
    pub tool: String,
    pub cause: RefusalCause,
    /// The first error, in the tool's own words.
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// What the tool printed.
    pub log: String,
    /// It is set when the code is legal CUDA that the CPU device lacks a feature for.
    pub unsupported: Option<Feature>,
    /// The places of all of its errors.
    #[serde(skip)]
    pub errors: Vec<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RefusalCause {
    #[default]
    Diagnostic,
    OverLimits,
    Silent,
    NeverRunsNvcc,
    CompilesNothing,
    UndefinedReference,
    LaunchConfiguration,

    // nvcc refuses these, and the grader says so where there is none. The message is the name that is concerned.
    HostFunctionOnDevice,
    HostLibraryOnDevice,
    HostVariableOnDevice,
    DeviceFunctionOnHost,
    CallOfKernel,
    LaunchOfOtherFunction,
    InitializedShared,
    VariableLengthArray,
    /// The message is the number of bytes.
    TooMuchSharedMemory,

    // rustc refuses a habit from C. The message is rustc's own.
    DeclarationOfC,
    CeilOfC,
    SizeofOfC,
    CopyOrderOfC,
    LoopOfC,
    ConditionalOfC,
    CastOfC,
    MixedNumbers,
}
