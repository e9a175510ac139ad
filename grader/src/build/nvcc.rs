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

/// What nvcc's complaint about a trivial kernel means, and the remedy.
const SET_UP_FAULTS: [(&str, &str); 5] = [
    (
        "unsupported GNU version",
        "the C++ compiler is newer than this toolkit allows, so install an older g++ and set NVCC_PREPEND_FLAGS='-ccbin g++-12'",
    ),
    ("parameter packs not expanded", "nvcc 11.5 does not work with g++ 11, so install a newer toolkit"),
    (
        "exception specification is incompatible",
        "the C library is newer than this toolkit allows, so install a newer toolkit",
    ),
    (
        "gpu architecture",
        "this toolkit cannot build for this GPU, so install one that can (CUDA 12.9 or older for a GPU before sm_75)",
    ),
    ("'gpu-architecture'", "this toolkit is older than the GPU, so install a newer one"),
];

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

impl Nvcc {
    /// `GRADER_NVCC` if it is set (`none` for no nvcc), else the one on `PATH` or in a usual place.
    pub fn find() -> Result<Option<Self>> {
        let path =
            match env::var("GRADER_NVCC").ok().filter(|chosen| !chosen.is_empty()) {
                Some(chosen) if chosen == "none" => None,
                Some(chosen) => Some(process::find(&chosen).with_context(|| {
                    format!("GRADER_NVCC names {chosen}, which is no program; correct it or unset it")
                })?),
                None => {
                    let homes = ["CUDA_HOME", "CUDA_PATH"].iter().filter_map(|name| env::var(name).ok());
                    let mut usual = homes.chain(["/usr/local/cuda".into(), "/opt/cuda".into()]);
                    process::find("nvcc").or_else(|| usual.find_map(|home| process::find(&format!("{home}/bin/nvcc"))))
                }
            };
        let Some(path) = path else { return Ok(None) };
        let printed = process::tool(Command::new(&path).arg("--version"))?.stdout;
        let version =
            messages::pattern(r"release [\d.]+, V([\d.]+)").captures(&printed).map(|parts| parts[1].to_owned());
        let version = version.with_context(|| {
            format!("{} does not answer as nvcc does; repair the toolkit, or set GRADER_NVCC=none", path.display())
        })?;
        Ok(Some(Self { path, version }))
    }

    /// Another of the toolkit's programs.
    pub fn sibling(&self, name: &str) -> Option<PathBuf> {
        let beside = |nvcc: PathBuf| process::find(nvcc.with_file_name(name).to_str()?);
        beside(self.path.clone()).or_else(|| beside(self.path.canonicalize().ok()?)).or_else(|| process::find(name))
    }

    fn command(&self, architecture: Option<&str>) -> Command {
        let mut command = Command::new(&self.path);
        command.args(architecture.map(|name| format!("-arch={name}")));
        command
    }

    /// Whether nvcc takes this command line, without compiling anything.
    pub fn judge_options(&self, words: &[String], folder: &Path) -> Built<()> {
        self.attempt(self.command(None).arg("--dryrun").args(words).current_dir(folder), None)
    }

    /// The kernel as machine code, for this architecture or for nvcc's default one.
    pub fn kernel(
        &self,
        cache: &Cache,
        sources: &Sources,
        options: &Options,
        architecture: Option<&str>,
    ) -> Built<PathBuf> {
        let flags = ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"].map(|name| env::var(name).unwrap_or_default());
        let key = Key::new("cubin")
            .with(&self.version)
            .with(architecture.unwrap_or(""))
            .with(options.for_nvcc().join("\0"))
            .with(flags.join("\0"));
        let folder = cache.entry_with_includes(&key.with_files(sources.cuda()), &sources.origin, |folder| {
            let copy = sources.copy()?;
            let rule = copy.beside("includes.d");
            let mut command = self.command(architecture);
            command
                .args(options.for_nvcc())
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
    pub fn program(&self, options: &Options, extra: &[&str], architecture: Option<&str>, output: &Path) -> Built<()> {
        let mut command = self.command(architecture);
        command.args(["-g", "-G"]).args(options.for_nvcc()).args(extra).args(&options.inputs).arg("-o").arg(output);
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
        if !on_a_line {
            self.prove(architecture)?;
        }
        Ok(Err(refusal))
    }

    fn prove(&self, architecture: Option<&str>) -> Result<()> {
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
        let remedy = SET_UP_FAULTS.iter().find(|(sign, _)| log.contains(sign)).map(|fault| fault.1);
        let without = if architecture.is_some() { ", or use --device cpu" } else { "" };
        let remedy = remedy.unwrap_or("repair the toolkit");
        Err(Unusable(format!(
            "nvcc {} cannot compile even a trivial kernel ({message}); {remedy}{without}",
            self.version
        ))
        .into())
    }
}
