//! gdb and cuda-gdb, and the commands that take each to a [`Breakpoint`].

use super::{Breakpoint, Focus, Launch, Moment};
use crate::{Machine, setup};
use anyhow::{Result, bail, ensure};
use grader_model::{
    MachineFault, Place,
    protocol::{FOCUS_OFFSET_VARIABLE, FOCUS_VARIABLE},
};
use grader_sys::{files, pattern, process};
use std::{path::PathBuf, process::Command};

/// The scripts use `pipe` and `frame-arguments presence`, which came with this version of gdb.
const OLDEST_GDB: u32 = 9;

pub struct Debugger {
    pub path: PathBuf,
    pub is_cuda: bool,
    /// Its own first line about itself.
    pub version: String,
}

impl Debugger {
    /// The one for the machine's device.
    pub fn find(machine: &Machine) -> Result<Self> {
        match machine.nvcc.as_ref().filter(|_| machine.gpu.is_some()) {
            Some(nvcc) => Self::cuda_gdb(nvcc.sibling("cuda-gdb")),
            None => Self::gdb(),
        }
    }

    pub fn gdb() -> Result<Self> {
        Self::answering(process::find("gdb").ok_or(MachineFault::NoGdb)?, false, "python pass")
    }

    pub fn cuda_gdb(path: Option<PathBuf>) -> Result<Self> {
        Self::answering(path.ok_or(MachineFault::NoCudaGdb)?, true, "echo")
    }

    fn answering(path: PathBuf, is_cuda: bool, trial: &str) -> Result<Self> {
        let finished = process::tool(Command::new(&path).args(["-nx", "-batch", "-ex", "show version", "-ex", trial]))?;
        let shown = path.display().to_string();
        if !finished.succeeded() {
            let message = finished.stderr.lines().next().unwrap_or_default().trim_end_matches('.').into();
            bail!(MachineFault::DebuggerFails { path: shown, message, setup: setup::recognise(&finished.printed()) });
        }
        if let Some(version) = gdb_version(&finished.stdout) {
            ensure!(version >= OLDEST_GDB, MachineFault::DebuggerTooOld { path: shown, version, oldest: OLDEST_GDB });
        }
        Ok(Self { path, is_cuda, version: finished.stdout.lines().next().unwrap_or_default().into() })
    }

    /// Writes the script that makes the program runnable, which an editor can use alone.
    pub fn settings(&self, launch: &Launch) -> Result<PathBuf> {
        let mut script = String::from("set breakpoint pending on\nset confirm off\nset print thread-events off\n");
        // The host names a script of Rust's, and gdb would warn at length that it may not load it.
        script += "set auto-load python-scripts off\n";
        // An image's bytes would be printed as a string at every stop.
        script += "set print frame-arguments presence\n";
        script.extend(launch.environment.iter().map(|(name, value)| format!("set environment {name} {value}\n")));
        if !self.is_cuda {
            let commands = launch.folder.join("cuda.py");
            files::write(&commands, include_str!("../../../debugger/cuda.py"))?;
            script += &format!("set environment {FOCUS_VARIABLE} none\nsource {}\n", commands.display());
        }
        let path = launch.folder.join("settings.gdb");
        files::write(&path, script).map(|()| path)
    }

    /// Scripts to run in turn. An error ends only its own.
    fn route(&self, stop: &Breakpoint) -> Vec<String> {
        let place = stop
            .place
            .as_ref()
            .map(|Place { file, line }| format!("'{}':{line}", file.trim_start_matches("../origin/")));
        let Some(Focus { launch, block, thread }) = stop.thread else {
            return vec![format!("tbreak {}\nrun\n", place.unwrap_or("main".into()))];
        };
        if !self.is_cuda {
            let watch = match stop.moment {
                Moment::Access { offset, is_read } => {
                    format!(
                        "set environment {FOCUS_OFFSET_VARIABLE} {offset} {}\n",
                        if is_read { "read" } else { "write" }
                    )
                }
                Moment::FirstVisit | Moment::Fault => String::new(),
            };
            let exact_line = stop.place.as_ref().filter(|_| stop.moment != Moment::FirstVisit).map(|place| place.line);
            return vec![format!(
                "{watch}grader-go {}\n",
                serde_json::json!([launch, block, thread, place, exact_line])
            )];
        }
        let axes = |name: &'static str, at: [u32; 3]| {
            "xyz".chars().zip(at).map(move |(axis, at)| format!("{name}.{axis} == {at}"))
        };
        let is_ours = axes("blockIdx", block).chain(axes("threadIdx", thread)).collect::<Vec<_>>().join(" && ");
        let [block, thread] = [block, thread].map(|[x, y, z]| format!("({x},{y},{z})"));
        let (earlier_launches, place) = ("continue\n".repeat(launch as usize), place.unwrap_or("*$pc".into()));
        // A breakpoint with a condition is sure only once the kernel is loaded, so this stops at the launch first.
        // Threads that wait at the entry then miss a breakpoint that is set right there, and need a switch of focus.
        let to_the_launch = format!(
            "set cuda break_on_launch application
            run
            {earlier_launches}set cuda break_on_launch none
            tbreak {place} if {is_ours}
            pipe info breakpoints $bpnum | cat >/dev/null
            set $at_entry = (long)$_ == (long)$pc
            if $at_entry
              cuda block {block} thread {thread}
            end
            "
        );
        let to_the_line = match stop.earlier_visits.unwrap_or(0) {
            0 => format!("if $at_entry && {is_ours}\ndelete $bpnum\nelse\ncontinue\nend\n"),
            visits => format!("pipe ignore $bpnum {visits} | cat >/dev/null\ncontinue\n"),
        };
        vec![to_the_launch, to_the_line]
    }

    /// Writes the scripts that start the program and take it to `stop`. The editor's extension finds them by name.
    pub fn write_route(&self, launch: &Launch, stop: &Breakpoint) -> Result<Vec<PathBuf>> {
        let write = |(number, script)| {
            let path = launch.folder.join(format!("route-{number}.gdb"));
            files::write(&path, script).map(|()| path)
        };
        self.route(stop).into_iter().enumerate().map(write).collect()
    }

    /// `words` are the user's own for the debugger. Its `-ex` commands run once it has stopped.
    pub fn command(
        &self,
        launch: &Launch,
        stop: &Breakpoint,
        words: &[impl AsRef<std::ffi::OsStr>],
    ) -> Result<Command> {
        let mut command = Command::new(&self.path);
        command.args(["-q", "-ix"]).arg(self.settings(launch)?);
        for path in self.write_route(launch, stop)? {
            command.arg("-x").arg(path);
        }
        command.args(words).arg("--args").arg(launch.program()).args(&launch.arguments).current_dir(&launch.cwd);
        Ok(command)
    }
}

/// The major version of gdb, or of the gdb that a cuda-gdb is made from.
fn gdb_version(printed: &str) -> Option<u32> {
    pattern(r"GNU gdb (?:\([^)]*\))?[^\d\n]*(\d+)\.").captures(printed)?[1].parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_found_however_a_distribution_words_it() {
        for (printed, version) in [
            ("GNU gdb (Ubuntu 12.1-0ubuntu1~22.04) 12.1", Some(12)),
            ("GNU gdb (GDB) Red Hat Enterprise Linux 8.2-20.el8", Some(8)),
            ("NVIDIA (R) cuda-gdb 12.4\nBased on GNU gdb 13.1", Some(13)),
            ("NVIDIA (R) CUDA Debugger\n11.0 release", None),
        ] {
            assert_eq!(super::gdb_version(printed), version, "{printed}");
        }
    }
}
