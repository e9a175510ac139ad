//! A host with one case, or a whole program, laid out in a folder for a debugger to run.

use crate::{
    build::{Built, Options, Refusal, cpu},
    check::{Artifacts, Machine, program},
    diagnose::output::POISONS,
    lab::{Exercise, manifest::Case},
    run::{Request, Session},
};
use anyhow::{Context, Result};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
};

pub struct Launch {
    /// Holds the program, its input and the debugger's scripts.
    pub folder: PathBuf,
    /// Where the sources are, and so where the debugger runs.
    pub cwd: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(String, String)>,
}

impl Launch {
    fn new(folder: &Path, cwd: PathBuf, command: &Command) -> Self {
        let text = |word: &std::ffi::OsStr| word.to_string_lossy().into_owned();
        let environment = command.get_envs().filter_map(|(name, value)| Some((text(name), text(value?)))).collect();
        Self { folder: folder.into(), cwd, arguments: command.get_args().map(OsString::from).collect(), environment }
    }

    pub fn program(&self) -> PathBuf {
        self.folder.join("program")
    }

    pub fn of_case(
        machine: &Machine,
        exercise: &Exercise,
        artifacts: &Artifacts,
        case: &Case,
        folder: &Path,
    ) -> Result<Self> {
        let (library, kernel) = match machine.gpu {
            Some(_) => (machine.support.before_driver(), &artifacts.cubin),
            None => (machine.support.cpu_device(), &artifacts.for_cpu),
        };
        let (inputs, parameters) = (exercise.load_inputs(case)?, exercise.parameters(case));
        let request = Request { inputs: &inputs, parameters: &parameters, poison: POISONS[0], checked: false };
        let session = Session::new(&artifacts.host, Some(&library));
        let command = session.job(folder, kernel.as_deref(), &exercise.manifest.kernels, &[request])?;

        let launch = Self::new(folder, exercise.folder(), &command);
        std::os::unix::fs::symlink(&artifacts.host, launch.program()).context("cannot link the host")?;
        Ok(launch)
    }

    pub fn of_program(machine: &Machine, options: &Options, arguments: &[OsString], folder: &Path) -> Built<Self> {
        let (program, openmp) = (folder.join("program"), program::uses_openmp(options)?);
        let built = match machine.nvcc.as_ref().filter(|_| machine.gpu.is_some()) {
            Some(nvcc) => nvcc.program(options, openmp, machine.architecture(), &program)?,
            None => cpu::program(&machine.support, options, openmp, cpu::Flavour::Checked, &program)?,
        };
        if let Err(Refusal { unsupported: Some(feature), .. }) = &built {
            machine.lacks(feature, &mut Vec::new())?;
        }
        let library = machine.gpu.is_none().then(|| machine.support.cpu_device());
        let mut command = Session::new(&program, library.as_deref()).command(folder)?;

        let launch = Self::new(folder, std::env::current_dir()?, command.args(arguments));
        Ok(built.map(|()| launch))
    }
}
