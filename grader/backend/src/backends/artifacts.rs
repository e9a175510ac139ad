//! Builds a subject with every compiler that applies, and reconciles what they say.

use super::{Program, Subject};
use crate::{
    Machine,
    build::{
        Options,
        cpu::{self, Flavour},
        make,
        review::Review,
    },
    cache::Entry,
    host,
};
use anyhow::Result;
use grader_model::{
    Build, Feature, HOST, MachineFault, Note, Place, REFERENCE, Refusal, Sources, Stop, Target, Unsupported,
};
use grader_sys::{
    files::{self, Scratch},
    process::joined,
};
use std::{sync::OnceLock, thread};

pub struct Artifacts {
    pub build: Build,
    pub options: Options,
    /// A whole program has no host.
    pub host: Option<Entry>,
    /// The kernel, or the whole program, for the CPU device.
    pub for_cpu: Option<Entry>,
    /// The same as nvcc built it, which it also does without a GPU.
    pub for_gpu: Option<Entry>,
    /// This folder holds a whole program, and a copy of its standard input.
    pub scratch: Option<Scratch>,
    /// How a whole program's first run ended, which a rerun must match.
    pub first_stop: OnceLock<Option<Stop>>,
}

/// What came of one compiler's work.
type Compiled = Result<Entry, Refusal>;

impl Artifacts {
    pub fn build(machine: &Machine, subject: Subject) -> Result<Self> {
        let build = Build {
            target: machine.target(),
            compilers: Vec::new(),
            has_debug_info: false,
            refusals: Vec::new(),
            unsupported: None,
            remarks: Vec::new(),
            notes: machine.notes.clone(),
        };
        let (options, first_stop) = (Options::default(), OnceLock::new());
        let mut artifacts =
            Self { build, options, host: None, for_cpu: None, for_gpu: None, scratch: None, first_stop };
        match subject {
            Subject::Kernel(sources) => artifacts.add_kernel(machine, sources)?,
            Subject::Optimised(sources) => {
                artifacts.add_kernel(machine, sources)?;
                artifacts.optimise(machine, sources)?;
            }
            Subject::Reference(sources) => {
                artifacts.build.target = Target::cpu(REFERENCE);
                artifacts.host = artifacts.accept(host::build(&machine.cache, sources, REFERENCE)?);
            }
            Subject::Program(program) => artifacts.add_program(machine, program)?,
        }
        if !artifacts.build.refusals.is_empty() {
            artifacts.build.compilers.clear();
        }
        Ok(artifacts)
    }

    /// The three compilers work side by side.
    fn add_kernel(&mut self, machine: &Machine, sources: &Sources) -> Result<()> {
        let Machine { cache, support, nvcc, .. } = machine;
        let recipe = match &machine.recipe {
            Some(given) => Ok(given.clone()),
            None => match self.excuse_nvcc(make::recipe(cache, sources, nvcc.as_ref()).map(Some))? {
                Some(recipe) => recipe,
                None => make::recipe(cache, sources, None)?,
            },
        };
        if let Some(options) = self.accept(recipe) {
            let (by_nvcc, for_cpu, host) = thread::scope(|scope| {
                let compile = |nvcc: &crate::Nvcc| nvcc.kernel(cache, sources, &options, machine.architecture());
                let by_nvcc = nvcc.as_ref().map(|nvcc| scope.spawn(move || compile(nvcc)));
                let host = scope.spawn(|| host::build(cache, sources, HOST));
                let for_cpu = cpu::kernel(cache, support, sources, &options, Flavour::Checked);
                (by_nvcc.map(joined).transpose(), for_cpu, joined(host))
            });
            let (by_nvcc, host) = (self.excuse_nvcc(by_nvcc)?, host?);
            self.reconcile(by_nvcc, for_cpu?)?;
            self.host = self.accept(host);
            self.name_compilers(machine, &options.summary());
            self.build.has_debug_info = options.has("--device-debug");
            self.options = options;
        }
        if !self.build.refusals.is_empty() {
            self.build.notes.clone_from(&machine.notes);
        }
        Ok(())
    }

    /// Replaces the target's kernel with one that is built for speed.
    fn optimise(&mut self, machine: &Machine, sources: &Sources) -> Result<()> {
        self.build.refusals.truncate(1);
        let is_stopped = self.build.unsupported.is_some() && machine.gpu.is_none();
        if is_stopped || !self.build.refusals.is_empty() {
            return Ok(());
        }
        let Machine { cache, support, .. } = machine;
        let options = self.options.optimised()?;
        self.build.has_debug_info = false;
        if let Some(nvcc) = machine.nvcc_for_gpu() {
            self.for_gpu = self.accept(nvcc.kernel(cache, sources, &options, machine.architecture())?);
            self.name_compilers(machine, " -O3");
        } else {
            self.for_cpu = self.accept(cpu::kernel(cache, support, sources, &options, Flavour::Optimised)?);
            self.build.compilers = vec![format!("{} -O2", support.cxx.name)];
        }
        Ok(())
    }

    fn add_program(&mut self, machine: &Machine, program: &Program) -> Result<()> {
        let (options, openmp) = (&program.options, program.uses_openmp()?);
        // It is built in the cache, as programs may not be allowed to run from the folder for temporary files.
        let scratch = machine.cache.scratch()?;
        files::write(&scratch.join("input"), "")?;
        let (native, emulated) = (scratch.join("native"), scratch.join("emulated"));
        let flavour = if program.counts { Flavour::Counted } else { Flavour::Checked };
        let (by_nvcc, for_cpu) = thread::scope(|scope| {
            let nvcc = machine.nvcc.as_ref();
            let by_nvcc =
                nvcc.map(|nvcc| scope.spawn(|| nvcc.program(options, openmp, machine.architecture(), &native)));
            let for_cpu = cpu::program(&machine.support, options, openmp, flavour, &emulated);
            (by_nvcc.map(joined).transpose(), for_cpu)
        });
        let by_nvcc = self.excuse_nvcc(by_nvcc)?.map(|built| built.map(|()| native.into()));
        self.reconcile(by_nvcc, for_cpu?.map(|()| emulated.into()))?;
        self.name_compilers(machine, " -g -G");
        (self.build.has_debug_info, self.options, self.scratch) = (true, options.clone(), Some(scratch));
        Ok(())
    }

    /// The result of a step, unless it is a refusal, which is recorded.
    fn accept<T>(&mut self, result: Result<T, Refusal>) -> Option<T> {
        result.map_err(|refusal| self.build.refusals.push(refusal)).ok()
    }

    /// Without a GPU, an nvcc that compiles nothing is only worth a note.
    fn excuse_nvcc<T>(&mut self, result: Result<Option<T>>) -> Result<Option<T>> {
        match result.as_ref().err().and_then(anyhow::Error::downcast_ref) {
            Some(fault @ MachineFault::NvccUnusable { .. }) if self.build.target.runs_checkers() => {
                self.build.notes.push(Note::NvccUnusable { fault: fault.clone() });
                self.build.notes.dedup();
                Ok(None)
            }
            _ => result,
        }
    }

    /// Where nvcc ran, it alone decides whether the code is legal.
    fn reconcile(&mut self, by_nvcc: Option<Compiled>, for_cpu: Compiled) -> Result<()> {
        let Some(for_gpu) = self.accept(by_nvcc.transpose()) else { return Ok(()) };
        match for_cpu {
            Ok(for_cpu) => {
                let Review { objection, remarks } = Review::beside(&for_cpu)?;
                self.build.refusals.extend(objection.filter(|_| for_gpu.is_none()));
                (self.for_cpu, self.build.remarks) = (Some(for_cpu), remarks);
            }
            Err(refusal) if for_gpu.is_none() && refusal.unsupported.is_none() => self.build.refusals.push(refusal),
            Err(refusal) => self.build.unsupported = Some(unsupported(refusal)),
        }
        self.for_gpu = for_gpu;
        Ok(())
    }

    fn name_compilers(&mut self, machine: &Machine, flags: &str) {
        let cxx = machine.gpu.is_none().then(|| machine.support.cxx.name.clone());
        let nvcc = machine.nvcc.as_ref().filter(|_| self.for_gpu.is_some());
        self.build.compilers =
            cxx.into_iter().chain(nvcc.map(|nvcc| format!("nvcc {}{flags}", nvcc.version))).collect();
    }
}

/// What the CPU device lacks, given that the code which its compiler refused is legal.
pub fn unsupported(Refusal { tool, message, file, line, unsupported, .. }: Refusal) -> Unsupported {
    let place = file.zip(line).map(|(file, line)| Place { file, line });
    Unsupported { feature: unsupported.unwrap_or(Feature::Syntax { tool, message }), place }
}
