//! Leaves no process behind, whether a run ends, is stopped, or is interrupted with Ctrl-C.

use super::usage;
use crate::files::Scratch;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM},
    iterator::Signals,
};
use std::{
    io,
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
};

static GROUPS: Mutex<Vec<i32>> = Mutex::new(Vec::new());

fn groups() -> MutexGuard<'static, Vec<i32>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child's process group, killed when dropped.
pub struct Group(i32);

impl Group {
    pub fn signal(&self, signal: i32) {
        // SAFETY: `killpg` has no preconditions, and the group is one that this process started.
        unsafe { libc::killpg(self.0, signal) };
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // After Ctrl-C this waits for good, so that a killed child is never reported as a crash.
        let mut groups = groups();
        self.signal(libc::SIGKILL);
        groups.retain(|&id| id != self.0);
    }
}

pub fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
    let mut groups = groups();
    let child = command.spawn()?;
    let id = child.id() as i32;
    groups.push(id);
    Ok((child, Group(id)))
}

/// Adopts descendants whose parents die, and cleans up before any signal ends the grader.
pub fn handle_interrupts() -> io::Result<()> {
    // SAFETY: this only sets a flag of this process.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let groups = groups();
            for &id in groups.iter() {
                // SAFETY: as in `Group::signal`.
                unsafe { libc::killpg(id, libc::SIGKILL) };
            }
            sweep();
            Scratch::remove_all();
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

/// Kills every remaining child, adopted ones too. Only for when nothing should be running.
pub fn sweep() {
    for _generation in 0..100 {
        let children = usage::children(std::process::id());
        if children.is_empty() {
            return;
        }
        for child in children {
            // SAFETY: neither call has preconditions, and the process is a child of this one.
            unsafe {
                libc::kill(child as i32, libc::SIGKILL);
                libc::waitpid(child as i32, std::ptr::null_mut(), 0);
            }
        }
    }
}
