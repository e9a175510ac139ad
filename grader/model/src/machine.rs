//! Faults of the machine. None is ever a verdict on the student's work.

use crate::protocol::Breakage;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MachineFault {
    NoCompiler,
    BadCompilerVariable {
        chosen: String,
    },
    NotACompiler {
        path: String,
    },
    CompilerTooOld {
        compiler: String,
    },
    CannotBuildDevice {
        compiler: String,
        message: String,
    },
    NoMake,
    /// An exercise needs a library whose header is not installed.
    NoHeader {
        header: String,
    },
    NoCargo {
        file: String,
        exercise: String,
    },
    RustcDoesNotStart {
        message: String,
    },
    RustcFails {
        message: String,
    },
    CannotBuildCudarc {
        message: String,
    },
    BadNvccVariable {
        chosen: String,
    },
    NotNvcc {
        path: String,
    },
    /// It is installed, and fails on a trivial kernel. The CPU device can do without it.
    /// The toolkit is installed without one of NVIDIA's libraries.
    ToolkitLacks {
        library: String,
    },
    NvccUnusable {
        version: String,
        message: String,
        setup: Option<SetupFault>,
    },
    DebugFlagInEnvironment,
    ToolFails {
        tool: String,
        message: String,
        setup: SetupFault,
    },
    ToolKilled {
        tool: String,
    },
    CacheUnwritable {
        folder: String,
        cause: String,
    },
    BadCacheLimit {
        chosen: String,
    },
    PathNotUtf8,

    NoGpu {
        absence: Absence,
    },
    GpuNeedsNvcc {
        gpu: String,
    },
    ToolkitTooNew {
        nvcc: String,
        driver: i32,
    },
    GpuBusy {
        seconds: u64,
    },
    GpuFails {
        error: String,
        setup: SetupFault,
    },
    DriverFails {
        device: String,
        error: String,
        setup: Option<SetupFault>,
    },
    DriverCrashed {
        device: String,
    },
    CannotRun {
        breakage: Breakage,
        setup: Option<SetupFault>,
    },
    DoesNotLoad {
        message: String,
    },
    /// Something outside the grader sent the program SIGKILL, as Linux does when memory runs out.
    Killed,
    /// The grader stopped a program that had this much memory, before the system would have killed it.
    OutOfMemory {
        mebibytes: u64,
    },

    NoGdb,
    NoCudaGdb,
    DebuggerFails {
        path: String,
        message: String,
        setup: Option<SetupFault>,
    },
    /// The versions are major versions of gdb, which cuda-gdb is made from too.
    DebuggerTooOld {
        path: String,
        version: u32,
        oldest: u32,
    },
    /// One of Slurm's commands is not installed.
    NoSlurm {
        name: String,
    },
    /// There is no message if the job was cancelled.
    SrunFailed {
        message: Option<String>,
    },
    /// An error of the operating system's, in its own words.
    System {
        cause: String,
    },
}

/// This is for developers. Users get the words that the `report` crate has for the fault.
impl std::fmt::Display for MachineFault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self:?}")
    }
}

impl std::error::Error for MachineFault {}

/// Why there is no GPU to use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Absence {
    NoDriver,
    ForeignDriver,
    DriverCrashed,
    JobWithoutGpu,
    Hidden { visible: String },
    NodeWithoutGpu,
    NoDevice,
    Known { setup: SetupFault },
    DriverDoesNotStart { status: i32 },
}

/// A fault of the set-up that is known by what a tool or the driver says, and that has a known remedy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SetupFault {
    CompilerTooNew { newest: Option<String> },
    NvccAndGcc11,
    GlibcTooNew,
    GpuTooOld,
    ToolkitTooOld,
    DriverTooOld,
    WrongArchitecture,
    StubNotLinked,
    StubHidesDriver,
    DriverMismatch,
    WslDebuggerOff,
    NoDebuggerLibrary,
    NoCurses { library: String },
    WrongPython,
    GdbWithoutPython,
    GpuDrivesDisplay,
    DisplayWatchdog,
    DiskFull,
    OutOfMemory,
    BrokenCompiler,
    NoLibrary,
    NoLinker,
    NoOpenMp,
}
