//! gdb and cuda-gdb, and the commands that take each to a [`Stop`].

use super::{Launch, Stop, target::Thread};
use crate::{check::Machine, files, process, setup};
use anyhow::{Context, Result, bail};
use grader_protocol::FOCUS_VARIABLE;
use std::{path::PathBuf, process::Command};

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
        let path = process::find("gdb")
            .context("gdb is not installed; install it, for example with `sudo apt install gdb`")?;
        Self::answering(path, false, "python pass")
    }

    pub fn cuda_gdb(path: Option<PathBuf>) -> Result<Self> {
        let path =
            path.context("cuda-gdb is not installed; install it with the toolkit, or debug with --device cpu")?;
        Self::answering(path, true, "echo")
    }

    fn answering(path: PathBuf, is_cuda: bool, trial: &str) -> Result<Self> {
        let finished = process::tool(Command::new(&path).args(["-nx", "-batch", "-ex", "show version", "-ex", trial]))?;
        if !finished.succeeded() {
            let said = finished.stderr.lines().next().unwrap_or_default().trim_end_matches('.');
            let remedy = setup::explain(&finished.printed()).unwrap_or("install it again".into());
            bail!("{} does not work ({said}); {remedy}", path.display());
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
            files::write(&commands, include_str!("../../debugger/cuda.py"))?;
            script += &format!("set environment {FOCUS_VARIABLE} none\nsource {}\n", commands.display());
        }
        let path = launch.folder.join("settings.gdb");
        files::write(&path, script).map(|()| path)
    }

    /// Scripts to run in turn. An error ends only its own.
    fn route(&self, stop: &Stop) -> Vec<String> {
        let place =
            stop.place.as_ref().map(|(file, line)| format!("'{}':{line}", file.trim_start_matches("../origin/")));
        let Some(Thread { launch, block, thread }) = stop.thread else {
            return vec![format!("tbreak {}\nrun\n", place.unwrap_or("main".into()))];
        };
        if !self.is_cuda {
            return vec![format!("grader-go {}\n", serde_json::json!([launch, block, thread, place]))];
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
        vec![to_the_launch, format!("if $at_entry && {is_ours}\ndelete $bpnum\nelse\ncontinue\nend\n")]
    }

    /// `words` are the user's own for the debugger. Its `-ex` commands run once it has stopped.
    pub fn command(&self, launch: &Launch, stop: &Stop, words: &[impl AsRef<std::ffi::OsStr>]) -> Result<Command> {
        let mut command = Command::new(&self.path);
        command.args(["-q", "-ix"]).arg(self.settings(launch)?);
        for (number, script) in self.route(stop).iter().enumerate() {
            let path = launch.folder.join(format!("route-{number}.gdb"));
            files::write(&path, script)?;
            command.arg("-x").arg(path);
        }
        command.args(words).arg("--args").arg(launch.program()).args(&launch.arguments).current_dir(&launch.cwd);
        Ok(command)
    }
}
