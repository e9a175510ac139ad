//! The CUDA toolkit's compiler.

use super::{
    Built, Options, accepted,
    copy::{Copied, read_outside},
    libraries, messages,
    options::is_architecture,
};
use crate::{
    Machine,
    cache::{Cache, Entry, Key},
    setup,
};
use anyhow::{Result, bail};
use grader_model::{KERNEL, MachineFault, Sources};
use grader_sys::{
    files::{self, Scratch},
    pattern, process,
};
use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

pub struct Nvcc {
    pub path: PathBuf,
    /// As in `13.0.88`.
    pub version: String,
}

/// What the environment adds to every command line.
pub(super) fn flags() -> String {
    ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"].map(|name| env::var(name).unwrap_or_default()).join("\0")
}

fn numbers(version: &str) -> Vec<u32> {
    version.split('.').filter_map(|part| part.parse().ok()).collect()
}

/// The folders such as `cuda-13.0`, the newest first.
fn versioned_toolkits(parent: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        if let Some(version) = entry.file_name().to_string_lossy().strip_prefix("cuda-") {
            found.push((numbers(version), entry.path().display().to_string()));
        }
    }
    found.sort();
    found.into_iter().rev().map(|(_, folder)| folder).collect()
}

/// The word, with each architecture that exists replaced by one that every toolkit since CUDA 10 knows.
fn for_any_toolkit(word: &str) -> String {
    let replace = |parts: &regex_lite::Captures| match is_architecture(&parts[0]) {
        true => format!("{}_75", &parts[1]),
        false => parts[0].to_owned(),
    };
    pattern(r"\b(sm|compute|lto)_\w+").replace_all(word, replace).into()
}

impl Nvcc {
    /// `GRADER_NVCC` if it is set (`none` for no nvcc), else the one on `PATH` or in a usual place.
    pub fn find() -> Result<Option<Self>> {
        let path = match env::var("GRADER_NVCC").ok().filter(|chosen| !chosen.is_empty()) {
            Some(chosen) if chosen == "none" => None,
            Some(chosen) => Some(process::find(&chosen).ok_or(MachineFault::BadNvccVariable { chosen })?),
            None => process::find("nvcc").or_else(|| Self::installed().next()),
        };
        path.map(Self::at).transpose()
    }

    /// Those in the usual places, in order of preference.
    pub fn installed() -> impl Iterator<Item = PathBuf> {
        let versioned = versioned_toolkits(Path::new("/usr/local"));
        let homes = ["CUDA_HOME", "CUDA_PATH"].iter().filter_map(|name| env::var(name).ok());
        homes
            .chain(["/usr/local/cuda".into(), "/opt/cuda".into()])
            .chain(versioned)
            .filter_map(|home| process::find(&format!("{home}/bin/nvcc")))
    }

    /// Its version's numbers.
    pub fn release(&self) -> Vec<u32> {
        numbers(&self.version)
    }

    pub fn at(path: PathBuf) -> Result<Self> {
        let printed = process::tool(Command::new(&path).arg("--version"))?.stdout;
        let version = pattern(r"release [\d.]+, V([\d.]+)").captures(&printed).map(|parts| parts[1].to_owned());
        let version = version.ok_or_else(|| MachineFault::NotNvcc { path: path.display().to_string() })?;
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
        let attempt = |words: &[String]| {
            self.attempt(Command::new(&self.path).arg("--dryrun").args(words).current_dir(folder), None)
        };
        match attempt(words)? {
            // The student's toolkit may know an architecture that this one does not, and the grader picks its own.
            Err(refusal) if pattern("gpu.(architecture|code)").is_match(&refusal.message) => {
                attempt(&words.iter().map(|word| for_any_toolkit(word)).collect::<Vec<_>>())
            }
            judged => Ok(judged),
        }
    }

    /// The key with all that a build depends on besides its sources and their options.
    pub(super) fn key(&self, key: Key, architecture: Option<&str>) -> Key {
        key.with(&self.version).with(architecture.unwrap_or("")).with(flags())
    }

    /// The kernels of one file as machine code, for the machine's GPU or else for the CPU device's architecture.
    pub fn device_code(&self, machine: &Machine, sources: &Sources, options: &Options, input: &str) -> Built<Entry> {
        let architecture = machine.architecture();
        let key = self.key(Key::new("cubin"), architecture).with(options.for_nvcc().join("\0")).with(input);
        let folder = machine.cache.entry_with_includes(&key.with_files(sources.cuda()), &sources.origin, |folder| {
            // nvcc hands paths to a shell, so it never sees the lab's own.
            let copy = Copied::of(sources)?;
            std::os::unix::fs::symlink(machine.support.host_headers(), copy.beside("grader"))?;
            let rule = copy.beside("includes.d");
            let mut command = self.command(architecture);
            command.args(options.in_a_copy().for_nvcc()).args(["-cubin", input, "-MD", "-MF"]).arg(&rule);
            command.args(["-o", "../kernel.cubin", "-I.", "-I../origin", "-I../grader"]);
            accepted!(self.attempt(command.current_dir(&*copy), architecture)?);
            std::fs::copy(copy.beside("kernel.cubin"), folder.join("kernel.cubin"))?;
            Ok(Ok(read_outside(sources, &files::read_text(&rule)?)))
        })?;
        Ok(folder.map(|folder| folder.file("kernel.cubin")))
    }

    /// The command that compiles and links a whole program. It lacks the output.
    pub(super) fn whole_build(&self, options: &Options, openmp: bool, architecture: Option<&str>) -> Command {
        let mut command = self.command(architecture);
        command.args(options.for_nvcc()).args(openmp.then_some("-Xcompiler=-fopenmp")).args(&options.inputs);
        command
    }

    /// A whole program with debug information, built from the files where they are.
    pub fn program(&self, options: &Options, openmp: bool, architecture: Option<&str>, output: &Path) -> Built<()> {
        let mut command = self.whole_build(options, openmp, architecture);
        command.args(["-g", "-G", "-o"]).arg(output);
        // The CPU device needs no `-l` for its libraries, and no `-rdc` for a launch in a kernel, so
        // the same command is to do on a GPU.
        let mut unlinked = libraries::OF_NVIDIA.to_vec();
        let mut may_relocate = true;
        loop {
            let built = self.attempt(&mut command, architecture)?;
            let message = built.as_ref().err().map_or("", |refusal| &refusal.message);
            if message.contains("requires separate compilation mode") && std::mem::take(&mut may_relocate) {
                command.arg("-rdc=true");
                continue;
            }
            let is_lacking = |library: &&str| message.starts_with(&format!("undefined reference to `{library}"));
            let Some(lacking) = unlinked.iter().position(is_lacking) else { return Ok(built) };
            command.arg(format!("-l{}", unlinked.swap_remove(lacking)));
        }
    }

    /// Runs nvcc. If it fails on a trivial kernel too, the set-up is at fault and not the code.
    pub(super) fn attempt(&self, command: &mut Command, architecture: Option<&str>) -> Built<()> {
        let finished = process::compiler(command)?;
        if finished.succeeded() {
            return Ok(Ok(()));
        }
        let mut refusal = messages::refusal("nvcc", &finished)?;
        if command.get_args().any(|word| word == "--dryrun") {
            refusal.log.clear();
        }
        let names = libraries::OF_NVIDIA.join("|");
        let absent = pattern(&format!(r"({names})(?:_v2|_kernel)?\.h: No such file|cannot find -l({names})\b"));
        if let Some(library) = absent.captures(&finished.stderr).and_then(|parts| parts.get(1).or(parts.get(2))) {
            bail!(MachineFault::ToolkitLacks { library: library.as_str().into() });
        }
        let on_a_line = refusal.line.is_some() && !finished.stderr.contains("/include/");
        if !on_a_line || setup::recognise(&finished.stderr).is_some() {
            self.prove(architecture)?;
        }
        Ok(Err(refusal))
    }

    /// [`Self::prove`], remembered while the tools stay the same.
    pub fn prove_once(&self, cache: &Cache, cxx: &str, architecture: &str) -> Result<()> {
        let key = Key::new("proof").with(&self.version).with(cxx).with(architecture).with(flags());
        cache.fixture(&key, |_| self.prove(Some(architecture))).map(drop)
    }

    /// Fails with [`MachineFault::NvccUnusable`] unless it compiles a trivial kernel.
    pub fn prove(&self, architecture: Option<&str>) -> Result<()> {
        let scratch = Scratch::new()?;
        files::write(
            &scratch.join(KERNEL),
            "#include <functional>\n__global__ void trivial(int* out) { *out = 1; }\n",
        )?;
        let finished = process::compiler(self.command(architecture).args(["-cubin", KERNEL]).current_dir(&*scratch))?;
        if finished.succeeded() {
            return Ok(());
        }
        let refusal = messages::refusal("nvcc", &finished)?;
        let setup = setup::recognise(&refusal.log);
        bail!(MachineFault::NvccUnusable {
            version: self.version.clone(),
            message: messages::complaint(refusal),
            setup
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toolkits_are_ordered_by_the_numbers_of_their_versions() {
        let parent = Scratch::new().unwrap();
        for name in ["cuda-9.2", "cuda-13.0", "cuda-12.10", "cuda-12.9", "share"] {
            std::fs::create_dir(parent.join(name)).unwrap();
        }
        let found = versioned_toolkits(&parent);
        let versions: Vec<_> = found.iter().filter_map(|folder| folder.rsplit('-').next()).collect();
        assert_eq!(versions, ["13.0", "12.10", "12.9", "9.2"]);
    }

    #[test]
    fn only_architectures_that_exist_are_replaced() {
        assert_eq!(for_any_toolkit("arch=compute_61,code=[sm_120a,sm_35]"), "arch=compute_75,code=[sm_75,sm_35]");
    }
}
