//! Builds a subject with every compiler that applies, and reconciles what they say.

use super::{Program, Subject};
use crate::{
    Machine,
    build::{
        Built, Nvcc, Options,
        cpu::{self, Flavour},
        executable::Executable,
        own_names, recipe,
        review::Review,
    },
    cache::Entry,
    host,
};
use anyhow::Result;
use grader_model::{
    Build, CPP_HOST, CPP_REFERENCE, Feature, Form, HOST, KERNEL, MachineFault, Note, Place, REFERENCE, Refusal,
    Sources, Stop, Target, Unsupported,
};
use grader_sys::{
    files::{self, Scratch},
    process::joined,
};
use std::{sync::OnceLock, thread};

pub struct Artifacts {
    pub build: Build,
    pub options: Options,
    /// A Rust host, or a reference. A C++ host is built together with its kernel.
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
            uses_second_axis: false,
            notes: machine.notes.clone(),
        };
        let (options, first_stop) = (Options::default(), OnceLock::new());
        let mut artifacts =
            Self { build, options, host: None, for_cpu: None, for_gpu: None, scratch: None, first_stop };
        match subject {
            Subject::Exercise(sources) => artifacts.add_kernel(machine, sources)?,
            Subject::Optimised(sources) => {
                artifacts.add_kernel(machine, sources)?;
                artifacts.optimise(machine, sources)?;
            }
            Subject::Reference(sources) if sources.form() == Form::CppHost => {
                artifacts.build.target = Target::cpu(CPP_REFERENCE);
                let built = Executable { machine, sources, options: &artifacts.options }.reference()?;
                artifacts.host = artifacts.accept(built);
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

    fn add_kernel(&mut self, machine: &Machine, sources: &Sources) -> Result<()> {
        let Machine { cache, nvcc, .. } = machine;
        let recipe = match &machine.recipe {
            Some(given) => Ok(given.clone()),
            None => match self.excuse_nvcc(recipe::of(cache, sources, nvcc.as_ref()).map(Some))? {
                Some(recipe) => recipe,
                None => recipe::of(cache, sources, None)?,
            },
        };
        if let Some(options) = self.accept(recipe) {
            self.build.has_debug_info = options.has("--device-debug");
            self.options = match sources.form() {
                Form::RustHost => options,
                Form::CppHost => options.with_inputs(&[CPP_HOST]),
                Form::Program => options.debugged(),
            };
            self.compile(machine, sources)?;
            if self.build.refusals.is_empty() {
                self.build.unsupported = own_names::first_in(sources).or(self.build.unsupported.take());
            }
            self.name_compilers(machine, &self.options.summary());
        }
        if !self.build.refusals.is_empty() {
            self.build.notes.clone_from(&machine.notes);
        }
        self.build.refusals.iter().try_for_each(|refusal| excuse_missing_header(refusal, sources))
    }

    /// The compilers work side by side.
    fn compile(&mut self, machine: &Machine, sources: &Sources) -> Result<()> {
        let (options, is_rust) = (&self.options, sources.form() == Form::RustHost);
        let executable = Executable { machine, sources, options };
        // Without a GPU, nvcc is only asked whether the code is legal.
        let only_judges = !is_rust && machine.gpu.is_none();
        let compile = |nvcc: &Nvcc| match only_judges {
            true => executable.judged_by(nvcc).map(Result::transpose),
            false => for_gpu(machine, nvcc, sources, options).map(Some),
        };
        let (mut by_nvcc, for_cpu, host) = thread::scope(|scope| {
            let by_nvcc = machine.nvcc.as_ref().map(|nvcc| scope.spawn(|| compile(nvcc)));
            let host = is_rust.then(|| scope.spawn(|| host::build(&machine.cache, sources, HOST)));
            let for_cpu = for_cpu(machine, sources, options, Flavour::Checked);
            (by_nvcc.map_or(Ok(None), joined), for_cpu, host.map(joined).transpose())
        });
        // nvcc has seen only the device code, and the error may be in the rest.
        if let (true, Ok(Some(Ok(_))), Ok(Err(Refusal { unsupported: None, .. }))) = (only_judges, &by_nvcc, &for_cpu) {
            by_nvcc = machine.nvcc.as_ref().map(|nvcc| executable.for_gpu(nvcc)).transpose();
        }
        let (by_nvcc, host) = (self.excuse_nvcc(by_nvcc)?, host?);
        self.reconcile(by_nvcc, for_cpu?)?;
        self.host = host.and_then(|host| self.accept(host));
        Ok(())
    }

    /// Replaces the target's kernel with one that is built for speed.
    fn optimise(&mut self, machine: &Machine, sources: &Sources) -> Result<()> {
        self.build.refusals.truncate(1);
        let is_stopped = self.build.unsupported.is_some() && machine.gpu.is_none();
        if is_stopped || !self.build.refusals.is_empty() {
            return Ok(());
        }
        let options = self.options.optimised()?;
        self.build.has_debug_info = false;
        if let Some(nvcc) = machine.nvcc_for_gpu() {
            self.for_gpu = self.accept(for_gpu(machine, nvcc, sources, &options)?);
            self.name_compilers(machine, " -O3");
        } else {
            self.for_cpu = self.accept(for_cpu(machine, sources, &options, Flavour::Optimised)?);
            self.build.compilers = vec![format!("{} -O2", machine.support.cxx.name)];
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

    /// Without a GPU, an nvcc that compiles nothing, or lacks a library, is only worth a note.
    fn excuse_nvcc<T>(&mut self, result: Result<Option<T>>) -> Result<Option<T>> {
        match result.as_ref().err().and_then(anyhow::Error::downcast_ref) {
            Some(fault @ (MachineFault::NvccUnusable { .. } | MachineFault::ToolkitLacks { .. }))
                if self.build.target.runs_checkers() =>
            {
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
                let Review { objection, remarks, uses_second_axis } = Review::beside(&for_cpu)?;
                self.build.uses_second_axis = uses_second_axis;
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

/// The code that the CPU device runs: a library for a Rust host to load, or else a program.
pub fn for_cpu(machine: &Machine, sources: &Sources, options: &Options, flavour: Flavour) -> Built<Entry> {
    match sources.form() {
        Form::RustHost => cpu::kernel(&machine.cache, &machine.support, sources, options, flavour),
        Form::CppHost | Form::Program => Executable { machine, sources, options }.for_cpu(flavour),
    }
}

fn for_gpu(machine: &Machine, nvcc: &Nvcc, sources: &Sources, options: &Options) -> Built<Entry> {
    match sources.form() {
        Form::RustHost => nvcc.device_code(machine, sources, options, KERNEL),
        Form::CppHost | Form::Program => Executable { machine, sources, options }.for_gpu(nvcc),
    }
}

/// A library that the instructor's own code uses is for the machine to have.
fn excuse_missing_header(refusal: &Refusal, sources: &Sources) -> Result<()> {
    let is_missing = |header: &&String| {
        [format!("{header}: No such file"), format!("'{header}' file not found")]
            .iter()
            .any(|it| refusal.message.starts_with(it))
    };
    let missing = sources.program.iter().flat_map(|recipe| &recipe.system_headers).find(is_missing);
    missing.map_or(Ok(()), |header| Err(MachineFault::NoHeader { header: header.clone() }.into()))
}

/// What the CPU device lacks, given that the code which its compiler refused is legal.
pub fn unsupported(Refusal { tool, message, file, line, unsupported, .. }: Refusal) -> Unsupported {
    let place = file.zip(line).map(|(file, line)| Place { file, line });
    Unsupported { feature: unsupported.unwrap_or(Feature::Syntax { tool, message }), place }
}
