//! Debuggers, what they run, and where they stop.

mod debugger;

pub use debugger::Debugger;

use grader_model::Place;
use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
};

#[derive(Clone, Debug, Default)]
pub struct Breakpoint {
    /// Host code has none.
    pub thread: Option<Focus>,
    /// Without one, the debugger stops at the entry of the kernel or of the host.
    pub place: Option<Place>,
    pub moment: Moment,
    /// How many of the thread's visits to the line come before that moment. This is all that cuda-gdb can go by.
    pub earlier_visits: Option<usize>,
}

/// When a thread stops on its line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Moment {
    #[default]
    FirstVisit,
    /// It is about to use this byte of some buffer.
    Access { offset: usize, is_read: bool },
    /// It fails one of the device's checks.
    Fault,
}

/// One thread of one launch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// How many launches come before.
    pub launch: u32,
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

/// A host with one case, or a whole program, laid out in a folder for a debugger to run.
pub struct Launch {
    /// It holds the program, its input and the debugger's scripts.
    pub folder: PathBuf,
    /// Where the sources are, and so where the debugger runs.
    pub cwd: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(String, String)>,
    /// These keep what it runs in the cache for as long as the debugger needs it.
    pub(crate) _artifacts: Vec<crate::Entry>,
}

impl Launch {
    pub(crate) fn new(folder: &Path, cwd: PathBuf, command: &Command) -> Self {
        let text = |word: &OsStr| word.to_string_lossy().into_owned();
        let environment = command.get_envs().filter_map(|(name, value)| Some((text(name), text(value?)))).collect();
        let arguments = command.get_args().map(OsString::from).collect();
        Self { folder: folder.into(), cwd, arguments, environment, _artifacts: Vec::new() }
    }

    pub fn program(&self) -> PathBuf {
        self.folder.join("program")
    }
}
