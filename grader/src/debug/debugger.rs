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

    fn route(&self, launch: &Launch, stop: &Stop) -> String {
        let place =
            stop.place.as_ref().map(|(file, line)| format!("'{}':{line}", file.trim_start_matches("../origin/")));
        let Some(Thread { launch: number, block, thread }) = stop.thread else {
            return format!("tbreak {}\nrun\n", place.unwrap_or("main".into()));
        };
        if !self.is_cuda {
            return format!("grader-go {}\n", serde_json::json!([number, block, thread, place]));
        }
        let axes = |name: &'static str, at: [u32; 3]| {
            "xyz".chars().zip(at).map(move |(axis, at)| format!("{name}.{axis} == {at}"))
        };
        let condition = axes("blockIdx", block).chain(axes("threadIdx", thread)).collect::<Vec<_>>().join(" && ");
        let places = place.map_or(launch.kernels.clone(), |place| vec![place]);
        let breaks: String = places.iter().map(|place| format!("tbreak {place} if {condition}\n")).collect();
        match number {
            0 => format!("{breaks}run\n"),
            _ => format!(
                "set cuda break_on_launch application\nrun\n{}set cuda break_on_launch none\n{breaks}continue\n",
                "continue\n".repeat(number as usize)
            ),
        }
    }

    /// `words` are the user's own for the debugger. Its `-ex` commands run once it has stopped.
    pub fn command(&self, launch: &Launch, stop: &Stop, words: &[impl AsRef<std::ffi::OsStr>]) -> Result<Command> {
        let route = launch.folder.join("route.gdb");
        files::write(&route, self.route(launch, stop))?;
        let mut command = Command::new(&self.path);
        command.args(["-q", "-ix"]).arg(self.settings(launch)?).arg("-x").arg(route).args(words);
        command.arg("--args").arg(launch.program()).args(&launch.arguments).current_dir(&launch.cwd);
        Ok(command)
    }
}
