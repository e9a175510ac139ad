//! The sandbox. Each confined process starts as a hidden command of the grader's, which applies Landlock, seccomp and
//! resource limits to itself and then executes the program. None of this needs root.

mod calls;
mod paths;

use super::Role;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::{
    convert::Infallible, ffi::OsString, os::unix::process::CommandExt, path::PathBuf, process::Command, sync::OnceLock,
};

pub const COMMAND: &str = "confine";
/// What that command prints, and exits with, when it fails.
pub const FAILURE: (&str, i32) = ("cannot confine: ", 126);
/// Processes and threads together, for one tool or one host.
pub const MOST_TASKS: u64 = 512;
/// For any one file, and for all of the scratch folder.
pub const MOST_BYTES: u64 = 1 << 30;
pub const MOST_FILES: usize = 20_000;

/// The libraries to preload travel under another name, as they are for the program and not for this command.
const PRELOAD: [&str; 2] = ["LD_PRELOAD", "GRADER_CONFINED_PRELOAD"];

/// The starts of the names of the variables that tools need. The others may hold an instructor's tokens.
const VARIABLES: [&str; 15] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "CUDA_",
    "NVCC_",
    "NVIDIA_VISIBLE",
    "LANG",
    "LC_",
    "TZ",
    "TMPDIR",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Jail {
    /// The one folder that may be written.
    pub scratch: PathBuf,
    /// Folders of tools, beside the system's. These may be read and run, but for any secret in them.
    pub tools: Vec<PathBuf>,
    /// Folders that may be read and run even though they lie in a secret one.
    pub public: Vec<PathBuf>,
    pub secrets: Vec<PathBuf>,
}

static JAIL: OnceLock<Jail> = OnceLock::new();

pub fn current() -> Option<&'static Jail> {
    JAIL.get()
}

/// Why this machine cannot confine a process, if it cannot.
pub fn objection() -> Option<&'static str> {
    if paths::landlock_version() < 1 {
        return Some("this kernel has no Landlock (it needs Linux 5.13, or RHEL 9.6, with Landlock turned on)");
    }
    calls::objection()
}

impl Jail {
    /// Confines every process that this one starts from now on. It cannot be undone.
    pub fn enforce(self) {
        JAIL.get_or_init(|| self);
    }

    pub(super) fn wrap(&self, command: &Command, role: Role, seconds: u64) -> Result<Command> {
        let mut wrapped = Command::new("/proc/self/exe");
        wrapped
            .arg(COMMAND)
            .arg(serde_json::to_string(&(self, role, seconds))?)
            .arg(command.get_program())
            .args(command.get_args());
        let is_needed =
            |name: &OsString| VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()));
        wrapped.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_needed(name))).env("HOME", &self.scratch);
        for (name, value) in command.get_envs().filter_map(|(name, value)| Some((name, value?))) {
            wrapped.env(if name == PRELOAD[0] { PRELOAD[1].as_ref() } else { name }, value);
        }
        wrapped.current_dir(command.get_current_dir().unwrap_or(&self.scratch));
        Ok(wrapped)
    }

    /// A folder that cannot be listed counts as too full.
    pub(super) fn is_overfull(&self) -> bool {
        let (mut bytes, entries) = (0, walkdir::WalkDir::new(&self.scratch).into_iter());
        entries.enumerate().any(|(index, entry)| match entry.and_then(|entry| entry.metadata()) {
            Ok(file) => {
                bytes += file.len();
                bytes > MOST_BYTES || index > MOST_FILES
            }
            Err(error) => error.io_error().is_none_or(|error| error.kind() != std::io::ErrorKind::NotFound),
        })
    }
}

fn limit(resource: libc::__rlimit_resource_t, most: u64) {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls are given a live `rlimit`.
    unsafe {
        libc::getrlimit(resource, &mut limit);
        let most = most.min(limit.rlim_max);
        libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
    }
}

/// The hidden command, given what follows its name. The process must have one thread.
pub fn enter(mut words: impl Iterator<Item = OsString>) -> Result<Infallible> {
    let policy = words.next().context("no policy")?;
    let (jail, role, seconds): (Jail, Role, u64) = serde_json::from_slice(policy.as_encoded_bytes())?;
    let mut command = Command::new(words.next().context("no program")?);
    command.env_remove(PRELOAD[1]).envs(std::env::var_os(PRELOAD[1]).map(|libraries| (PRELOAD[0], libraries)));
    objection().map_or(Ok(()), |objection| Err(anyhow::anyhow!(objection)))?;
    limit(libc::RLIMIT_FSIZE, MOST_BYTES);
    limit(libc::RLIMIT_NOFILE, 1024);
    // The grader stops the process long before this, unless it has been killed.
    limit(libc::RLIMIT_CPU, seconds.saturating_mul(8 * std::thread::available_parallelism()?.get() as u64));
    // Of `capset`: its version 3, this process, and no capability in any set.
    let (header, none) = ([0x2008_0522u32, 0], [0u32; 6]);
    // SAFETY: these calls change only this process, and the pointers lead to arrays of the sizes that they expect.
    let statuses = unsafe {
        [
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC),
            libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr()),
            // Orphans then stay in this process's tree, where they are counted.
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1).into(),
        ]
    };
    ensure!(statuses == [0; 3], "{}", std::io::Error::last_os_error());
    paths::restrict(&jail, role)?;
    calls::restrict(role, paths::landlock_version())?;
    Err(command.args(words).exec()).with_context(|| format!("cannot start {}", command.get_program().display()))
}
