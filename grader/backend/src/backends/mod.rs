//! The back ends of one machine, which answer the judge's requests about one subject.

mod artifacts;
mod cpu;
mod gpu;
mod program;
mod sanitizer;
mod traced;
mod trial;

pub use program::{Program, TIME_LIMITS};
pub use traced::TracedBuild;
pub use trial::TrialBuild;

use crate::{
    Launch, Machine,
    build::cpu::unset_local,
    cache::{Entry, Key},
    run::Session,
};
use anyhow::{Context, Result};
use artifacts::Artifacts;
use cpu::CpuDevice;
use gpu::GpuDevice;
use grader_model::{Batch, Build, Exercise, Form, Mode, Observation, Request, Role, Sources, Turn};
use grader_sys::process::Limits;
use sanitizer::Sanitizer;
use std::{
    fs::{self, File},
    path::Path,
    sync::{Mutex, OnceLock, PoisonError},
    time::SystemTime,
};

/// A case that prints more than this is a flood.
const OUTPUT_LIMIT: usize = 1 << 20;

/// What is built and run.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// An exercise's host and kernel, or its whole program.
    Exercise(&'a Sources),
    /// The same, with the kernel built for speed.
    Optimised(&'a Sources),
    /// An exercise's `reference.rs` or `reference.cpp`.
    Reference(&'a Sources),
    Program(&'a Program<'a>),
}

/// Something that can run a batch: the CPU device, a GPU, or the sanitizer.
pub trait Backend {
    fn run(&self, exercise: &Exercise, batch: &Batch) -> Result<Observation>;
}

pub struct Backends<'a> {
    machine: &'a Machine,
    subject: Subject<'a>,
    echo: bool,
    artifacts: OnceLock<Artifacts>,
    /// A second thread waits here for the first one's build.
    building: Mutex<()>,
}

/// What every back end works with.
#[derive(Clone, Copy)]
struct Work<'a> {
    machine: &'a Machine,
    subject: Subject<'a>,
    artifacts: &'a Artifacts,
    echo: bool,
}

impl<'a> Backends<'a> {
    pub fn new(machine: &'a Machine, subject: Subject<'a>) -> Self {
        Self { machine, subject, echo: false, artifacts: OnceLock::new(), building: Mutex::new(()) }
    }

    /// Whether what the student's code prints is passed on as it comes.
    pub fn echoing(self, echo: bool) -> Self {
        Self { echo, ..self }
    }

    /// Builds the subject, unless that has been done.
    pub fn build(&self) -> Result<&Build> {
        Ok(&self.work()?.artifacts.build)
    }

    pub fn run(&self, exercise: &Exercise, request: &Request) -> Result<Observation> {
        let work = self.work()?;
        match request {
            // A program's case is no larger for its references than for a check, and it may never end.
            Request::Run(batch) if batch.mode == Mode::Unhurried && exercise.form == Form::Program => {
                work.backend(batch.role).run(exercise, &Batch { mode: Mode::Judged, ..batch.clone() })
            }
            Request::Build => Ok(Observation::Built(work.artifacts.build.clone())),
            Request::Run(batch) => work.backend(batch.role).run(exercise, batch),
            Request::UnsetLocal => {
                let ask = |sources| unset_local(&self.machine.support, sources, &work.artifacts.options);
                let with_a_kernel = work.sources().filter(|sources| sources.form() != Form::Program);
                Ok(Observation::UnsetLocal(with_a_kernel.map(ask).transpose()?.flatten()))
            }
        }
    }

    /// A digest of what was built. An artifact's path holds that of its sources, their includes and its tools.
    pub fn fingerprint(&self) -> Result<String> {
        let Artifacts { build, options, host, for_cpu, for_gpu, .. } = self.work()?.artifacts;
        let paths = [host, for_cpu, for_gpu].map(|artifact| artifact.as_deref());
        Ok(Key::new("built").with(format!("{:?} {paths:?} {build:?}", options.words())).name())
    }

    /// Lays the first case, or the whole program, out in `folder` for a debugger. The build must have succeeded.
    pub fn launch(&self, exercise: &Exercise, folder: &Path) -> Result<Launch> {
        let work @ Work { machine, artifacts, .. } = self.work()?;
        let (code, library) = match machine.gpu {
            Some(_) => (&artifacts.for_gpu, machine.support.before_driver()),
            None => (&artifacts.for_cpu, machine.support.cpu_device()),
        };
        let code = built(code)?;
        match self.subject {
            Subject::Program(program) => {
                let library = machine.gpu.is_none().then_some(&*library);
                let mut command = Session::new(code, library).command(folder)?;
                let launch = Launch::new(folder, std::env::current_dir()?, command.args(program.arguments));
                fs::copy(code, launch.program()).context("cannot copy the program")?;
                Ok(launch)
            }
            Subject::Exercise(sources) | Subject::Optimised(sources) | Subject::Reference(sources) => {
                let session = work.session(Some(code), &library, machine.gpu.is_some())?;
                let host = session.program;
                let command = match sources.form() {
                    Form::Program => session.debugged_invocation(folder, &exercise.cases[0].invocation)?,
                    _ => session.job(folder, exercise, &[Turn::first(0, false)], Mode::Judged)?,
                };
                let mut launch = Launch::new(folder, sources.origin.clone(), &command);
                std::os::unix::fs::symlink(host, launch.program()).context("cannot link the host")?;
                launch._artifacts =
                    [&artifacts.host, &artifacts.for_cpu, &artifacts.for_gpu].into_iter().flatten().cloned().collect();
                // Otherwise gdb warns that the source is newer than a build from the cache.
                for artifact in [host, code] {
                    let _ = File::open(artifact).and_then(|file| file.set_modified(SystemTime::now()));
                }
                Ok(launch)
            }
        }
    }

    fn work(&self) -> Result<Work<'_>> {
        let _turn = self.building.lock().unwrap_or_else(PoisonError::into_inner);
        let artifacts = match self.artifacts.get() {
            Some(artifacts) => artifacts,
            None => {
                let artifacts = Artifacts::build(self.machine, self.subject)?;
                self.artifacts.get_or_init(|| artifacts)
            }
        };
        Ok(Work { machine: self.machine, subject: self.subject, artifacts, echo: self.echo })
    }
}

impl<'a> Work<'a> {
    fn backend(self, role: Role) -> Box<dyn Backend + 'a> {
        match role {
            Role::Target if !self.artifacts.build.target.runs_checkers() => Box::new(GpuDevice::new(self, &[])),
            Role::Target | Role::Checkers => Box::new(CpuDevice(self)),
            Role::Sanitizer => Box::new(Sanitizer(self)),
        }
    }

    fn sources(&self) -> Option<&'a Sources> {
        match self.subject {
            Subject::Exercise(sources) | Subject::Optimised(sources) | Subject::Reference(sources) => Some(sources),
            Subject::Program(_) => None,
        }
    }

    /// A Rust host loads the code, and a reference needs none. Any other code is a program itself.
    fn session<'b>(&self, code: Option<&'b Path>, library: &'b Path, on_gpu: bool) -> Result<Session<'b>>
    where
        'a: 'b,
    {
        Ok(match self.artifacts.host.as_deref() {
            Some(host) => Session { kernel: code, ..Session::new(host, Some(library)) },
            None => Session::new(code.context("code that was not built cannot run")?, (!on_gpu).then_some(library)),
        })
    }

    /// The limits for each run of a host. With `shows_progress`, the device reports the blocks that it finishes.
    fn limits(&self, exercise: &Exercise, mode: Mode, shows_progress: bool) -> Limits<'static> {
        let patience = match mode {
            Mode::Judged | Mode::ZeroedLocals | Mode::WithoutKernels | Mode::Program { .. } => 1.0,
            // Such a run goes on for as long as it finishes blocks.
            Mode::Unhurried if shows_progress => 1.0,
            Mode::Unhurried | Mode::Timed => 60.0,
            // Tracing and counting traffic both slow a kernel down.
            Mode::Traced | Mode::Measured { .. } => 6.0,
        };
        let limits = Limits { echo: self.echo, ..Limits::seconds(patience * exercise.time_limit) };
        match mode {
            Mode::Timed => limits,
            _ => Limits { output: OUTPUT_LIMIT, ..limits },
        }
    }
}

fn built(artifact: &Option<Entry>) -> Result<&Path> {
    artifact.as_deref().context("code that was not built cannot run")
}
