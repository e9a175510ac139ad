//! Leaves no process behind, whether a run ends, is stopped, or is interrupted with Ctrl-C.

use super::usage;
use crate::files::Scratch;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM},
    iterator::Signals,
};
use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

static GROUPS: Mutex<Vec<i32>> = Mutex::new(Vec::new());

fn groups() -> MutexGuard<'static, Vec<i32>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

static KEYS_IGNORED: AtomicBool = AtomicBool::new(false);

/// Leaves Ctrl-C to a child that shares the terminal.
pub fn ignoring_keys<T>(work: impl FnOnce() -> T) -> T {
    KEYS_IGNORED.store(true, Relaxed);
    let result = work();
    KEYS_IGNORED.store(false, Relaxed);
    result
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

type Hook = Box<dyn Fn() + Send>;
static HOOKS: Mutex<Vec<Hook>> = Mutex::new(Vec::new());

/// Adds to what is done when a signal ends the grader, once its children are gone.
pub fn on_interrupt(hook: impl Fn() + Send + 'static) {
    HOOKS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(hook));
}

/// Adopts descendants whose parents die, and cleans up before any signal ends the grader.
pub fn handle_interrupts() -> io::Result<()> {
    // SAFETY: this only sets a flag of this process.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;
    std::thread::spawn(move || {
        let is_ours = |signal: &i32| !matches!(*signal, SIGINT | SIGQUIT) || !KEYS_IGNORED.load(Relaxed);
        if let Some(signal) = signals.forever().find(is_ours) {
            let groups = groups();
            for &id in groups.iter() {
                // SAFETY: as in `Group::signal`.
                unsafe { libc::killpg(id, libc::SIGKILL) };
            }
            sweep();
            HOOKS.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|hook| hook());
            super::keyboard::restore();
            remove_scratch_folders_and_exit(128 + signal);
        }
    });
    Ok(())
}

/// Other threads may still be writing to the folders, and would bring back what this one removed.
/// So the process becomes a shell, which ends them all at once, and the shell does the removing.
fn remove_scratch_folders_and_exit(status: i32) -> ! {
    let folders = Scratch::all();
    let script = format!(r#"trap '' INT TERM HUP QUIT; command -p rm -rf -- "$@"; exit {status}"#);
    let _ = Command::new("/bin/sh").args(["-c", &script, "sh"]).args(folders.iter()).exec();
    std::process::exit(status)
}

/// Never returns once a signal is ending the grader, so that its clean-up is finished and its exit status stands.
pub fn yield_to_an_interrupt() {
    drop(groups());
}

/// Kills every remaining child, adopted ones too. Only for when nothing should be running.
pub fn sweep() {
    // An attached grader has files and children of its own to clean up, so it is asked first.
    for child in usage::children(std::process::id()) {
        // SAFETY: `kill` has no preconditions, and the process is a child of this one.
        unsafe { libc::kill(child as i32, SIGTERM) };
    }
    for _ in (0..25).take_while(|_| usage::children(std::process::id()).into_iter().any(usage::is_alive)) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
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
