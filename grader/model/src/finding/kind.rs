//! The kinds of finding, which reports print and stages' rules name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In the order in which findings of one launch are listed: causes before their consequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    CompileError,
    CompilerWarning,
    NoDebugInfo,
    MissingKernel,
    Signature,
    OutOfBounds,
    Misaligned,
    BarrierDivergence,
    Race,
    UninitializedRead,
    Arithmetic,
    InputModified,
    Uncoalesced,
    BankConflict,
    TooSlow,
    Workload,
    Assert,
    DriverError,
    Crash,
    Timeout,
    ExitStatus,
    HostMisuse,
    NotWritten,
    Unchanged,
    PartialCoverage,
    Channel,
    Border,
    Seams,
    Shift,
    Flip,
    Stride,
    Window,
    Rounding,
    Brightness,
    Overflow,
    LowTotal,
    Unstable,
    Mismatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Build,
    Run,
    Checkers,
    Output,
}

impl Kind {
    /// Whether it is about a budget, and so about work whose output is right.
    pub fn is_of_speed(self) -> bool {
        matches!(self, Self::Uncoalesced | Self::BankConflict | Self::TooSlow)
    }

    pub fn source(self) -> Source {
        use Kind::*;
        match self {
            CompileError | CompilerWarning | NoDebugInfo => Source::Build,
            MissingKernel | Signature | Assert | DriverError | Crash | Timeout | ExitStatus | HostMisuse => Source::Run,
            OutOfBounds | Misaligned | BarrierDivergence | Race | UninitializedRead | Arithmetic | InputModified
            | Uncoalesced | BankConflict | TooSlow | Workload => Source::Checkers,
            NotWritten | Unchanged | PartialCoverage | Channel | Border | Seams | Shift | Flip | Stride | Window
            | Rounding | Brightness | Overflow | LowTotal | Unstable | Mismatch => Source::Output,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
