//! A child that shares the grader's terminal: a debugger, or a check under `watch`.

use super::cleanup;
use anyhow::{Context, Result};
use std::{
    os::unix::process::CommandExt,
    process::{Child, Command},
};

/// Asked to end, and waited for, when dropped.
pub struct Attached(Child);

impl Attached {
    pub fn start(command: &mut Command) -> Result<Self> {
        // SAFETY: this call is async-signal-safe, and changes only the child.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
                Ok(())
            });
        }
        Ok(Self(command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?))
    }

    /// Whether it succeeded. Meanwhile Ctrl-C is the child's affair.
    pub fn wait(mut self) -> Result<bool> {
        Ok(cleanup::ignoring_keys(|| self.0.wait())?.success())
    }

    pub fn stderr(&mut self) -> Option<std::process::ChildStderr> {
        self.0.stderr.take()
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Attached {
    fn drop(&mut self) {
        if !self.has_ended() {
            // SAFETY: `kill` has no preconditions, and the child has not been reaped.
            unsafe { libc::kill(self.0.id() as i32, libc::SIGTERM) };
            let _ = self.0.wait();
        }
    }
}
