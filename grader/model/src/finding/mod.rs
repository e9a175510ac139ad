//! One thing that is wrong with the student's work. It becomes words in the `report` crate alone.

mod cause;
mod kind;
mod located;
mod measurements;
mod misuse;
pub mod pattern;
mod shortcut;
mod text;

pub use cause::Cause;
pub use kind::{Kind, Source};
pub use located::{Clue, Located, Place, Proportions, Quantity, Racers, Related};
pub use measurements::Measurement;
pub use misuse::{Misuse, Overlap};
pub use pattern::Pattern;
pub use shortcut::Shortcut;
pub use text::{TextFault, WrongText};

use crate::{
    Declared, Limit, Refusal, Shape,
    protocol::{Action, Breach, Buffer, Class, Operation, Parameter, Reason, Remark, Slip, Thread, Touch, Work},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finding {
    CompileError(Refusal),
    NoDebugInfo,

    /// C++ has mangled the name that the host asks for.
    MangledKernel {
        wanted: String,
        symbol: String,
    },
    MissingKernel {
        wanted: String,
        present: Vec<String>,
    },
    /// A real driver says only that some name was not found.
    NameNotFound,
    WrongSignature {
        kernel: String,
        found: Vec<(Class, usize)>,
        wanted: Vec<Parameter>,
    },
    MissingArguments {
        kernel: String,
        needed: usize,
    },

    OutOfBounds(Access),
    /// An array is indexed directly, outside its declared extent.
    BadIndex {
        index: i64,
        array_type: String,
        array: Option<Declared>,
    },
    /// A copy is longer than the host's buffer that it reads or writes.
    HostOverrun {
        action: Action,
        size: usize,
        buffer_size: usize,
        variable: Option<String>,
    },
    Misaligned {
        access: Access,
        alignment: usize,
    },
    Divergence {
        other: Option<Thread>,
        in_warp: bool,
    },
    /// A lane calls a warp function with a mask that leaves it out.
    NotInMask {
        mask: u32,
    },
    Race {
        access: Access,
        earlier: Option<Thread>,
        earlier_action: Action,
    },
    /// Two pieces of work use the same bytes, and neither waits for the other. The earlier is the first related line.
    Unordered {
        work: Work,
        action: Action,
        earlier: Work,
        earlier_action: Action,
    },
    /// With `inherited`, an earlier launch was given this memory and left it unwritten.
    UninitializedRead {
        access: Access,
        inherited: bool,
    },
    PartlyWritten(Access),
    UnsetLocal {
        name: String,
        #[serde(default)]
        is_array: bool,
    },
    /// The results depend on what a shuffle gets from a lane that takes no part in it.
    AbsentLane {
        lane: u32,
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
    InputModified(Access),
    Sanitizer(SanitizerError),
    /// `ratio` is for each request of a warp, or for each value of the output.
    OverBudget {
        cost: Cost,
        operation: Operation,
        ratio: f64,
        limit: f64,
        total: u64,
    },
    Shortcut(Shortcut),

    Assert {
        condition: String,
    },
    Trap,
    DriverError(DriverError),
    HostError {
        panicked: bool,
        message: String,
    },
    HostTouchedDevice(Action),
    StackOverflow,
    Signal {
        signal: i32,
        process: Option<Process>,
    },
    /// The host exits before it returns an output.
    EarlyExit {
        status: i32,
    },
    ExitStatus {
        status: i32,
    },
    /// The finding's thread was running when the time ran out.
    Interrupted,
    /// With `interrupted`, the finding's place is where the code was when it was stopped.
    LimitReached {
        limit: Limit,
        interrupted: bool,
    },
    HostMisuse(Misuse),
    Breach(Breach),
    Slip(Slip),
    /// This fails only an exercise that asks for it.
    Remark(Remark),

    /// The host returns a number of bytes that does not fit the shape that it gives them.
    Misshapen {
        shape: Shape,
        bytes: usize,
    },
    WrongShape {
        shape: Shape,
        expected: Shape,
    },
    /// `first` is the column and row of the first wrong value. `unwritten` is a share that the pattern does not mention.
    WrongOutput {
        pattern: Pattern,
        shape: Shape,
        first: [usize; 2],
        unwritten: Option<f64>,
    },
    /// The colours of a picture are right, and this many of its pixels have the wrong alpha.
    WrongAlpha {
        wrong: usize,
        is_unwritten: bool,
    },
    WrongText(Box<WrongText>),
    /// The host does not return this output, or the program does not write this file.
    MissingOutput,
    /// A file of this many bytes is no picture, or no whole number of values.
    UnreadableOutput {
        bytes: usize,
        is_picture: bool,
    },
    WrongWhenOptimised {
        bench: String,
    },
}

/// One access to memory, with the variable that it went through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub touch: Touch,
    pub variable: Option<Declared>,
}

impl Access {
    pub fn is_shared(&self) -> bool {
        matches!(self.touch.buffer, Buffer::DynamicShared | Buffer::Variable { shared: true, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Process {
    Host,
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cost {
    Sectors,
    BankConflicts,
    Accesses,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DriverError {
    /// The driver API's name for it.
    pub name: String,
    /// The driver's own description.
    pub description: Option<String>,
    pub reason: Option<Reason>,
    /// A whole program knows the error by the runtime API's name.
    pub process: Process,
    pub refused_launch: bool,
}

impl DriverError {
    pub const NOT_FOUND: &str = "CUDA_ERROR_NOT_FOUND";

    /// Whether a kernel caused it, so that it surfaces in whichever call comes next.
    pub fn is_asynchronous(&self) -> bool {
        let parts = ["ILLEGAL", "MISALIGNED", "ASSERT", "LAUNCH_FAILED", "INVALID_PC", "HARDWARE"];
        parts.iter().any(|part| self.name.contains(part))
    }
}

/// An error that compute-sanitizer reported. It knows less of each than the grader's own checkers do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SanitizerError {
    OutOfBounds { action: Action, size: usize, space: String },
    Misaligned { action: Action, size: usize, space: String },
    Race { first: Action, second: Action },
    UninitializedRead,
    Divergence { text: String },
    Assert,
    Exception { text: String },
    FailedCall { call: String, text: String },
}

impl Finding {
    /// The access to memory that it is about.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::OutOfBounds(access)
            | Self::PartlyWritten(access)
            | Self::InputModified(access)
            | Self::Misaligned { access, .. }
            | Self::Race { access, .. }
            | Self::UninitializedRead { access, .. } => Some(access),
            _ => None,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::CompileError(_) => Kind::CompileError,
            Self::NoDebugInfo => Kind::NoDebugInfo,
            Self::MangledKernel { .. } | Self::MissingKernel { .. } | Self::NameNotFound => Kind::MissingKernel,
            Self::WrongSignature { .. } | Self::MissingArguments { .. } => Kind::Signature,
            Self::OutOfBounds(_) | Self::BadIndex { .. } | Self::HostOverrun { .. } => Kind::OutOfBounds,
            Self::Misaligned { .. } => Kind::Misaligned,
            Self::Divergence { .. } | Self::NotInMask { .. } => Kind::BarrierDivergence,
            Self::Race { .. } | Self::Unordered { .. } => Kind::Race,
            Self::UninitializedRead { .. }
            | Self::PartlyWritten(_)
            | Self::UnsetLocal { .. }
            | Self::AbsentLane { .. } => Kind::UninitializedRead,
            Self::DivisionByZero
            | Self::SignedOverflow { .. }
            | Self::OversizedShift { .. }
            | Self::CastOutOfRange { .. } => Kind::Arithmetic,
            Self::InputModified(_) => Kind::InputModified,
            Self::Sanitizer(error) => match error {
                SanitizerError::OutOfBounds { .. } => Kind::OutOfBounds,
                SanitizerError::Misaligned { .. } => Kind::Misaligned,
                SanitizerError::Race { .. } => Kind::Race,
                SanitizerError::UninitializedRead => Kind::UninitializedRead,
                SanitizerError::Divergence { .. } => Kind::BarrierDivergence,
                SanitizerError::Assert => Kind::Assert,
                SanitizerError::Exception { .. } => Kind::Crash,
                SanitizerError::FailedCall { .. } => Kind::DriverError,
            },
            Self::OverBudget { cost: Cost::Sectors, .. } => Kind::Uncoalesced,
            Self::OverBudget { cost: Cost::BankConflicts, .. } => Kind::BankConflict,
            Self::OverBudget { cost: Cost::Accesses, .. } => Kind::TooSlow,
            Self::Shortcut(_) => Kind::Workload,
            Self::Assert { .. } | Self::Trap => Kind::Assert,
            Self::Breach(breach) => match breach {
                Breach::GridBarrierInPlainLaunch | Breach::GridBarrierMissed { .. } | Breach::PartialWarp { .. } => {
                    Kind::BarrierDivergence
                }
                Breach::MatrixStride { .. } => Kind::Misaligned,
                Breach::InvalidFree | Breach::DoubleFree | Breach::PrivateArgument { .. } => Kind::OutOfBounds,
            },
            Self::DriverError(_) => Kind::DriverError,
            Self::HostError { .. }
            | Self::HostTouchedDevice(_)
            | Self::StackOverflow
            | Self::Signal { .. }
            | Self::EarlyExit { .. } => Kind::Crash,
            Self::ExitStatus { .. } => Kind::ExitStatus,
            Self::Interrupted => Kind::Timeout,
            Self::LimitReached { limit, .. } => match limit {
                Limit::CaseTime { .. } | Limit::ProgramTime { .. } | Limit::BlockTime { .. } | Limit::Output => {
                    Kind::Timeout
                }
                Limit::Memory { .. } | Limit::Tasks { .. } | Limit::Files => Kind::Crash,
            },
            Self::HostMisuse(_) | Self::Slip(_) => Kind::HostMisuse,
            Self::Remark(remark) => match remark {
                Remark::UnwrittenDownload { .. } => Kind::UninitializedRead,
                Remark::NotFinite { .. } => Kind::Arithmetic,
                Remark::ReadBesideAtomic | Remark::AliasedSharedArrays { .. } => Kind::Race,
                Remark::SkippedBarrier => Kind::BarrierDivergence,
                Remark::RepeatedWork { .. } | Remark::SerialWork { .. } => Kind::Workload,
                Remark::CompilerWarning { .. } => Kind::CompilerWarning,
                Remark::ShortDownload { .. }
                | Remark::Leak { .. }
                | Remark::MemsetValue { .. }
                | Remark::UnawaitedLaunch
                | Remark::PrintfFormat { .. } => Kind::HostMisuse,
            },
            Self::Misshapen { .. } | Self::WrongShape { .. } | Self::WrongWhenOptimised { .. } => Kind::Mismatch,
            Self::WrongText(_) | Self::UnreadableOutput { .. } => Kind::Mismatch,
            Self::WrongAlpha { .. } => Kind::Channel,
            Self::MissingOutput => Kind::NotWritten,
            Self::WrongOutput { pattern, .. } => pattern.kind(),
        }
    }

    /// The driver's name for the error, if this is one.
    pub fn error(&self) -> Option<&str> {
        match self {
            Self::DriverError(error) => Some(&error.name),
            Self::MangledKernel { .. } | Self::MissingKernel { .. } | Self::NameNotFound => {
                Some(DriverError::NOT_FOUND)
            }
            _ => None,
        }
    }

    /// Whether it comes from a run that is made only for work whose output is right.
    pub fn is_measured(&self) -> bool {
        match self {
            Self::OverBudget { .. } | Self::Shortcut(_) => true,
            Self::HostMisuse(misuse) => misuse.name().is_some(),
            _ => false,
        }
    }

    /// Whether it only follows from an earlier launch that left memory unwritten.
    pub fn is_inherited(&self) -> bool {
        matches!(self, Self::UninitializedRead { inherited: true, .. })
    }

    /// Whether it shows that the right outputs are not the kernel's work.
    pub fn is_unearned(&self) -> bool {
        matches!(
            self,
            Self::HostMisuse(Misuse::UploadedAnswer | Misuse::RightWithoutKernel { .. } | Misuse::StoredAnswers)
        )
    }
}
