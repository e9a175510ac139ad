//! Builds an exercise's C++ host, its C++ reference or its whole program from a snapshot, cached by content.

use super::{
    Built, Nvcc, Options, accepted,
    copy::{Copied, read_outside},
    cpu::{self, Compilation, Flavour},
    messages,
    options::is_source,
    review::Review,
};
use crate::{
    Machine,
    cache::{Entry, Key},
};
use anyhow::Result;
use grader_model::{CPP_REFERENCE, Form, Sources};
use grader_sys::{
    files,
    process::{self, joined},
};
use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    thread,
};

const PROGRAM: &str = "program";
const OBJECT: &str = "object.o";
const MOST_AT_ONCE: usize = 4;
/// The functions that `cuda/on_gpu.cpp` stands in for.
const WRAPPED_ON_GPU: &str = "main __cudaRegisterVar cudaMalloc cudaMemset cudaMemcpy cudaMemcpyAsync cudaLaunchKernel \
    cudaLaunchKernel_ptsz __cudaLaunchKernel __cudaLaunchKernel_ptsz cudaLaunchCooperativeKernel cudaLaunchKernelExC \
    cudaGraphLaunch cudaMallocPitch cudaMemcpy2D";

pub struct Executable<'a> {
    pub machine: &'a Machine,
    pub sources: &'a Sources,
    pub options: &'a Options,
}

impl Executable<'_> {
    fn key(&self, kind: &'static str) -> Key {
        let support = self.machine.support.folder.file_name().unwrap_or_default().as_encoded_bytes();
        let key =
            Key::new(kind).with(support).with(self.options.for_nvcc().join("\0")).with([self.uses_openmp().into()]);
        key.with([self.sources.form() as u8]).with_files(crate::bundle::BUILD_RULES.iter().copied())
    }

    fn uses_openmp(&self) -> bool {
        self.options.uses_openmp(self.sources.cuda().filter(|(name, _)| *name != CPP_REFERENCE).map(|(_, text)| text))
    }

    fn compiled(&self) -> Vec<&str> {
        self.options.inputs.iter().map(String::as_str).filter(|input| is_source(input)).collect()
    }

    /// The objects and archives that the exercise brings ready-made. They are named from its real folder.
    fn ready_made(&self) -> Vec<String> {
        let archives = |folder: &str| -> Vec<_> {
            self.options.list("--library").map(|library| format!("{folder}/lib{library}.a")).collect()
        };
        let given = self.options.inputs.iter().filter(|input| !is_source(input)).cloned();
        given.chain(self.options.list("--library-path").flat_map(archives)).collect()
    }

    /// The files that an input can depend on: all but the other inputs, unless some file includes one.
    fn read_by<'b>(&'b self, input: &'b str) -> impl Iterator<Item = (&'b str, &'b str)> {
        let is_included = |name: &str| {
            let name = name.rsplit('/').next().unwrap_or(name);
            let mut lines = self.sources.cuda().flat_map(|(_, text)| text.lines());
            lines.any(|line| line.trim_start().starts_with('#') && line.contains(name))
        };
        self.sources.cuda().filter(move |(name, _)| *name == input || !is_source(name) || is_included(name))
    }

    /// For the CPU device. Its [`Review`] lies beside it.
    pub fn for_cpu(&self, flavour: Flavour) -> Built<Entry> {
        accepted!(cpu::has_every_library(self.options));
        let objects = accepted!(for_each(&self.compiled(), |input| self.object(input, flavour))?);
        let names = objects.iter().map(|object| object.file_name().unwrap_or_default().as_encoded_bytes());
        let key = names.fold(self.key("program").with(self.ready_made().join("\0")), Key::with);
        self.entry(&key, |copy, output| {
            let (parts, mut review) = (self.machine.support.parts()?, Review::default());
            let mut linked: Vec<_> = objects.iter().map(|object| object.join(OBJECT)).collect();
            for object in &linked {
                review.extend(Review::beside(object)?);
            }
            review.save_beside(output)?;
            linked.extend(self.options.in_a_copy().inputs.iter().filter(|input| !is_source(input)).map(Into::into));
            let own: &[_] = if self.sources.form() == Form::Program { &["start.o", "fence.o"] } else { &["harness.o"] };
            linked.extend(own.iter().map(|part| parts.join(part)));
            Ok(self.compilation(copy)?.link(&linked, output)?.map(|()| self.ready_made()))
        })
    }

    fn compilation<'b>(&'b self, copy: &'b Copied) -> Result<Compilation<'b>> {
        Ok(Compilation::in_a_copy(&self.machine.support, self.options, copy, true)?.with_openmp(self.uses_openmp()))
    }

    fn object(&self, input: &str, flavour: Flavour) -> Built<Entry> {
        let key = self.key("object").with(input).with([flavour as u8]).with_files(self.read_by(input));
        self.machine.cache.entry_with_includes(&key, &self.sources.origin, |folder| {
            let copy = Copied::of(self.sources)?;
            let build = self.compilation(&copy)?;
            let (object, review) = accepted!(build.object(0, input, flavour)?);
            fs::copy(object, folder.join(OBJECT))?;
            review.save_beside(&folder.join(OBJECT))?;
            Ok(Ok(build.read_outside(self.sources)?))
        })
    }

    /// Has nvcc compile just the device code, which takes a fraction of a whole build and finds the same errors in it.
    pub fn judged_by(&self, nvcc: &Nvcc) -> Built<Option<Entry>> {
        let inputs: Vec<_> = self.compiled().into_iter().filter(|input| self.options.is_cuda(input)).collect();
        let compile = |input: &str| {
            let files = self.read_by(input).map(|(name, text)| (name.into(), text.into())).collect();
            nvcc.device_code(self.machine, &Sources { files, ..self.sources.clone() }, self.options, input)
        };
        Ok(for_each(&inputs, compile)?.map(|mut compiled| compiled.pop()))
    }

    /// The whole build by nvcc.
    pub fn for_gpu(&self, nvcc: &Nvcc) -> Built<Entry> {
        let architecture = self.machine.architecture();
        let key = nvcc.key(self.key("program"), architecture).with(self.options.inputs.join("\0"));
        self.entry(&key.with_files(self.sources.cuda()), |copy, output| {
            // nvcc hands paths to a shell, so it never sees the cache's own.
            let parts = self.machine.support.parts()?;
            symlink(&*parts, copy.beside("parts"))?;
            symlink(self.machine.support.host_headers(), copy.beside("grader"))?;
            let own = if self.sources.form() == Form::Program { "../parts/start.o" } else { "../parts/harness.o" };
            let wrapped = WRAPPED_ON_GPU.split_whitespace().map(|name| format!("-Xlinker=--wrap={name}"));
            let extra = ["-I.", "-I../origin", "-I../grader", "../parts/on_gpu.o", own].map(String::from);
            let mut command = nvcc.whole_build(&self.options.in_a_copy(), self.uses_openmp(), architecture);
            command.args(extra).args(wrapped).args(["-o", "../program"]).current_dir(&**copy);
            accepted!(nvcc.attempt(&mut command, architecture)?);
            fs::copy(copy.beside("program"), output)?;
            Ok(Ok([self.ready_made(), self.included_from_outside()].concat()))
        })
    }

    /// nvcc lists the includes of one file only, so these are read from the text.
    fn included_from_outside(&self) -> Vec<String> {
        let include = grader_sys::pattern(r#"(?m)^\s*#\s*include\s*["<]([^">\n]+)"#);
        let named =
            self.sources.cuda().flat_map(|(_, text)| include.captures_iter(text)).map(|parts| parts[1].to_owned());
        let folders: Vec<_> = ["."].into_iter().chain(self.options.list("--include-path")).collect();
        let places =
            named.flat_map(|name| folders.iter().map(move |folder| super::options::joined(Path::new(folder), &name)));
        places.filter(|path| self.sources.get(path).is_none() && self.sources.origin.join(path).is_file()).collect()
    }

    /// `reference.cpp`, built for speed.
    pub fn reference(&self) -> Built<Entry> {
        let support = &self.machine.support;
        self.entry(&self.key("program").with(CPP_REFERENCE).with_files(self.read_by(CPP_REFERENCE)), |copy, output| {
            let (parts, rule, mut command) = (support.parts()?, copy.beside("includes.d"), support.cxx.command());
            command
                .args([cpu::STANDARD, "-O2", "-w", "-ffp-contract=off", "-pthread", "-I../origin", "-MMD", "-MF"])
                .arg(&rule);
            // Clang's OpenMP is a package of its own, and the loops are right without it.
            command.args((!support.cxx.clang).then_some("-fopenmp")).arg("-isystem").arg(support.host_headers());
            command.arg(CPP_REFERENCE).args(["harness.o", "no_device.o"].map(|part| parts.join(part)));
            let finished = process::compiler(command.arg("-o").arg(output).current_dir(&**copy))?;
            if !finished.succeeded() {
                return Ok(Err(messages::refusal(support.cxx.tool(), &finished)?));
            }
            Ok(Ok(read_outside(self.sources, &files::read_text(&rule)?)))
        })
    }

    /// `make` writes the program to the given path, and returns the files outside the snapshot that it read.
    fn entry(&self, key: &Key, make: impl FnOnce(&Copied, &Path) -> Built<Vec<String>>) -> Built<Entry> {
        let fill = |folder: &Path| make(&Copied::of(self.sources)?, &folder.join(PROGRAM));
        let program = accepted!(self.machine.cache.entry_with_includes(key, &self.sources.origin, fill)?).file(PROGRAM);
        make_runnable(&program)?;
        Ok(Ok(program))
    }
}

/// A confined linker cannot set the mode, and a cache that travelled in an archive may have lost it.
pub fn make_runnable(program: &Path) -> Result<()> {
    if program.metadata()?.permissions().mode() & 0o100 == 0 {
        fs::set_permissions(program, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// Compiles a few inputs at a time, up to the first that is refused.
fn for_each(inputs: &[&str], compile: impl Fn(&str) -> Built<Entry> + Sync) -> Built<Vec<Entry>> {
    let mut compiled = Vec::new();
    for some in inputs.chunks(MOST_AT_ONCE) {
        let results: Vec<_> = thread::scope(|scope| {
            let running: Vec<_> = some.iter().map(|input| scope.spawn(|| compile(input))).collect();
            running.into_iter().map(joined).collect()
        });
        for result in results {
            compiled.push(accepted!(result?));
        }
    }
    Ok(Ok(compiled))
}
