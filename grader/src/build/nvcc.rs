//! The CUDA toolkit's compiler.

use super::{Built, Cache, Options, Refusal, accepted, cache::Key, messages};
use crate::{
    files::{self, Scratch},
    lab::{KERNEL, Sources},
    process,
};
use anyhow::{Context, Result};
use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

/// The error for an nvcc that is installed but compiles nothing. The CPU device can do without it.
#[derive(Debug)]
pub struct Unusable(String);

impl std::fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Unusable {}

pub struct Nvcc {
    pub path: PathBuf,
    /// As in `13.0.88`.
    pub version: String,
}

/// What the environment adds to every command line.
pub(super) fn flags() -> String {
    ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"].map(|name| env::var(name).unwrap_or_default()).join("\0")
}

impl Nvcc {
    /// `GRADER_NVCC` if it is set (`none` for no nvcc), else the one on `PATH` or in a usual place.
    pub fn find() -> Result<Option<Self>> {
        let path =
            match env::var("GRADER_NVCC").ok().filter(|chosen| !chosen.is_empty()) {
                Some(chosen) if chosen == "none" => None,
                Some(chosen) => Some(process::find(&chosen).with_context(|| {
                    format!("GRADER_NVCC names {chosen}, which is no program; correct it or unset it")
                })?),
                None => process::find("nvcc").or_else(|| Self::installed().next()),
            };
        path.map(Self::at).transpose()
    }

    /// Those in the usual places.
    pub fn installed() -> impl Iterator<Item = PathBuf> {
        let entries = Path::new("/usr/local").read_dir().into_iter().flatten().flatten();
        let mut versioned: Vec<_> = entries
            .map(|entry| entry.path().display().to_string())
            .filter(|path| path.starts_with("/usr/local/cuda-"))
            .collect();
        versioned.sort_by(|a, b| b.cmp(a));
        let homes = ["CUDA_HOME", "CUDA_PATH"].iter().filter_map(|name| env::var(name).ok());
        homes
            .chain(["/usr/local/cuda".into(), "/opt/cuda".into()])
            .chain(versioned)
            .filter_map(|home| process::find(&format!("{home}/bin/nvcc")))
    }

    /// Its version's numbers.
    pub fn release(&self) -> Vec<u32> {
        self.version.split('.').filter_map(|part| part.parse().ok()).collect()
    }

    pub fn at(path: PathBuf) -> Result<Self> {
        let printed = process::tool(Command::new(&path).arg("--version"))?.stdout;
        let version =
            messages::pattern(r"release [\d.]+, V([\d.]+)").captures(&printed).map(|parts| parts[1].to_owned());
        let version = version.with_context(|| {
            format!("{} does not answer as nvcc does; repair the toolkit, or set GRADER_NVCC=none", path.display())
        })?;
        Ok(Self { path, version })
    }

    /// Another of the toolkit's programs.
    pub fn sibling(&self, name: &str) -> Option<PathBuf> {
        let beside = |nvcc: PathBuf| process::find(nvcc.with_file_name(name).to_str()?);
        beside(self.path.clone()).or_else(|| beside(self.path.canonicalize().ok()?)).or_else(|| process::find(name))
    }

    /// With no GPU to build for, it builds for what the CPU device describes itself as.
    fn command(&self, architecture: Option<&str>) -> Command {
        let mut command = Command::new(&self.path);
        let architecture = architecture.or((self.release() >= vec![11]).then_some("sm_80"));
        command.args(architecture.map(|name| format!("-arch={name}")));
        command
    }

    /// Whether nvcc takes this command line, without compiling anything.
    pub fn judge_options(&self, words: &[String], folder: &Path) -> Built<()> {
        self.attempt(Command::new(&self.path).arg("--dryrun").args(words).current_dir(folder), None)
    }

    /// The kernel as machine code, for this architecture or for the CPU device's.
    pub fn kernel(
        &self,
        cache: &Cache,
        sources: &Sources,
        options: &Options,
        architecture: Option<&str>,
    ) -> Built<PathBuf> {
        let key = Key::new("cubin")
            .with(&self.version)
            .with(architecture.unwrap_or(""))
            .with(options.for_nvcc().join("\0"))
            .with(flags());
        let folder = cache.entry_with_includes(&key.with_files(sources.cuda()), &sources.origin, |folder| {
            let copy = sources.copy()?;
            let rule = copy.beside("includes.d");
            let mut command = self.command(architecture);
            command
                .args(options.in_a_copy().for_nvcc())
                .args(["-cubin", KERNEL, "-MD", "-MF"])
                .arg(&rule)
                .args(["-o", "../kernel.cubin"]);
            accepted!(self.attempt(command.arg("-I../origin").current_dir(&*copy), architecture)?);
            // nvcc hands paths to a shell, so it never sees the lab's own.
            std::fs::copy(copy.beside("kernel.cubin"), folder.join("kernel.cubin"))?;
            Ok(Ok(sources.outside(messages::prerequisites(&files::read_text(&rule)?))))
        })?;
        Ok(folder.map(|folder| folder.join("kernel.cubin")))
    }

    /// A whole program with debug information, built from the files where they are.
    pub fn program(&self, options: &Options, openmp: bool, architecture: Option<&str>, output: &Path) -> Built<()> {
        let mut command = self.command(architecture);
        command
            .args(["-g", "-G"])
            .args(options.for_nvcc())
            .args(openmp.then_some("-Xcompiler=-fopenmp"))
            .args(&options.inputs)
            .arg("-o")
            .arg(output);
        self.attempt(&mut command, architecture)
    }

    /// Runs nvcc. If it fails on a trivial kernel too, the set-up is at fault and not the code.
    fn attempt(&self, command: &mut Command, architecture: Option<&str>) -> Built<()> {
        let finished = process::tool(command)?;
        if finished.succeeded() {
            return Ok(Ok(()));
        }
        let mut refusal = messages::refusal("nvcc", &finished)?;
        if command.get_args().any(|word| word == "--dryrun") {
            refusal.log.clear();
        }
        let on_a_line = refusal.line.is_some() && !finished.stderr.contains("/include/");
        if !on_a_line || crate::setup::explain(&finished.stderr).is_some() {
            self.prove(architecture)?;
        }
        Ok(Err(refusal))
    }

    /// [`Self::prove`], remembered while the tools stay the same.
    pub fn prove_once(&self, cache: &Cache, cxx: &str, architecture: &str) -> Result<()> {
        let key = Key::new("proof").with(&self.version).with(cxx).with(architecture).with(flags());
        cache.fixture(&key, |_| self.prove(Some(architecture))).map(drop)
    }

    /// Fails with [`Unusable`] unless it compiles a trivial kernel.
    pub fn prove(&self, architecture: Option<&str>) -> Result<()> {
        let scratch = Scratch::new()?;
        files::write(
            &scratch.join(KERNEL),
            "#include <functional>\n__global__ void trivial(int* out) { *out = 1; }\n",
        )?;
        let finished = process::tool(self.command(architecture).args(["-cubin", KERNEL]).current_dir(&*scratch))?;
        if finished.succeeded() {
            return Ok(());
        }
        let Refusal { message, log, .. } = messages::refusal("nvcc", &finished)?;
        let remedy = crate::setup::explain(&log).unwrap_or("repair the toolkit".into());
        Err(Unusable(format!("nvcc {} cannot compile even a trivial kernel ({message}); {remedy}", self.version))
            .into())
    }
}
