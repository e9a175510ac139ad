//! A scratch lab, and what a command did in it.

use grader_sys::process;
use serde_json::Value;
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Program(&'static str),
    /// This compiler, with its library for OpenMP.
    OpenMp(&'static str),
    /// NVIDIA's headers of Thrust.
    Thrust,
    /// A package of `make dist`, by its extension.
    Package(&'static str),
    Gpu,
    Root,
    /// Leave to mount a small disk that no other process sees.
    Mounts,
}

pub const NVCC: Need = Need::Program("nvcc");

impl Need {
    pub fn is_met(self) -> bool {
        static GPU: OnceLock<bool> = OnceLock::new();
        let probe = || Command::new(binary()).arg("probe-gpu").output().unwrap().stdout.starts_with(b"{\n  \"Ok\"");
        match self {
            Self::Program(name) => process::find(name).is_some(),
            Self::OpenMp(compiler) => Command::new(compiler)
                .args(["-fopenmp", "-include", "omp.h", "-fsyntax-only", "-xc++", "/dev/null"])
                .output()
                .is_ok_and(|ran| ran.status.success()),
            Self::Package(extension) => package(extension).is_some(),
            Self::Thrust => grader_backend::Cccl::find().is_some(),
            Self::Gpu => *GPU.get_or_init(probe),
            // SAFETY: `geteuid` has no preconditions.
            Self::Root => (unsafe { libc::geteuid() }) == 0,
            Self::Mounts => Command::new("unshare")
                .args(["--map-root-user", "--mount", "true"])
                .output()
                .is_ok_and(|ran| ran.status.success()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Device {
    /// With no nvcc, whether or not one is installed.
    Cpu,
    Gpu,
}

impl Device {
    pub const BOTH: [Self; 2] = [Self::Cpu, Self::Gpu];

    pub fn name(self) -> &'static str {
        if self == Self::Cpu { "cpu" } else { "gpu" }
    }

    pub fn needs(self) -> &'static [Need] {
        if self == Self::Cpu { &[] } else { &[Need::Gpu, NVCC, Need::Program("compute-sanitizer")] }
    }
}

/// `make gpu-test` runs this program on another machine than built it, and says where things are there.
fn place(variable: &str, when_built: impl Into<PathBuf>) -> PathBuf {
    env::var_os(variable).map_or(when_built.into(), PathBuf::from)
}

pub fn binary() -> PathBuf {
    place("GRADER_TEST_BINARY", env!("CARGO_BIN_EXE_grader"))
}

pub fn cache() -> PathBuf {
    place("GRADER_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"))
}

pub fn repository() -> PathBuf {
    place("GRADER_TEST_REPOSITORY", Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap())
}

pub fn package(extension: &str) -> Option<PathBuf> {
    let built = repository().join("target/dist").read_dir().ok()?;
    built.flatten().map(|entry| entry.path()).find(|path| path.extension().is_some_and(|it| it == extension))
}

pub fn fixture(path: &str) -> PathBuf {
    repository().join("grader/tests").join(path)
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// The `.cu` files at or below a folder, in order.
pub fn cuda_files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.extension() == Some("cu".as_ref())).collect()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().into()
}

pub const KERNEL: &str = "exercises/tp0/kernel.cu";
pub const HOST: &str = "exercises/tp0/host.rs";
pub const MANIFEST: &str = "exercises/tp0/exercise.toml";

pub struct Lab {
    _folder: TempDir,
    pub root: PathBuf,
    pub device: Device,
    pub variables: Vec<(&'static str, String)>,
}

impl Lab {
    /// A folder with nothing in it. Its name has a space and an accent, so that every test tries those.
    pub fn empty(device: Device) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("mon été");
        fs::create_dir(&root).unwrap();
        let variables = if device == Device::Cpu { vec![("GRADER_NVCC", "none".into())] } else { Vec::new() };
        Self { _folder: folder, root, device, variables }
    }

    /// An instructor's lab with every bundled exercise.
    pub fn course(device: Device) -> Self {
        let lab = Self::empty(device);
        lab.grader("init . --instructor").exits(0);
        lab
    }

    /// The same with hosts in C++. On the CPU device, the machine has no cargo.
    pub fn cpp_course(device: Device) -> Self {
        let lab = Self::empty(device).without_cargo();
        lab.grader("init . --instructor --host cpp").exits(0);
        lab
    }

    pub fn without_cargo(self) -> Self {
        // nvcc finds its own files only if it is not run through a link.
        if self.device == Device::Gpu {
            return self;
        }
        let path = crate::commands::path_without(&self, |name| ["cargo", "rustc", "rustup"].contains(&name));
        self.with("PATH", path).with("CARGO_HOME", "/nonexistent")
    }

    /// An instructor's lab with tp0 alone.
    pub fn starter(device: Device) -> Self {
        Self::course(device).only_tp0()
    }

    pub fn only_tp0(self) -> Self {
        let folders = ["exercises", "solutions", "output_examples"]
            .into_iter()
            .flat_map(|part| self.path(part).read_dir())
            .flatten();
        for folder in folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir() && !path.ends_with("tp0"))
        {
            fs::remove_dir_all(folder).unwrap();
        }
        let host = if self.path("exercises/tp0/host.cu").exists() { "host = \"cpp\"\n" } else { "" };
        self.write("exercises/course.toml", format!("format = 1\n{host}order = [\"tp0\"]\n"));
        self
    }

    pub fn solved(device: Device) -> Self {
        Self::seeded(device, "none")
    }

    pub fn seeded(device: Device, only: &str) -> Self {
        let lab = Self::starter(device);
        lab.grader(&format!("seed tp0 --only {only}")).exits(0);
        lab
    }

    pub fn with(mut self, variable: &'static str, value: impl ToString) -> Self {
        self.variables.push((variable, value.to_string()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn read(&self, name: &str) -> String {
        read(self.path(name))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        grader_sys::files::write(&self.path(name), contents).unwrap();
    }

    /// Replaces the first `old`, and returns its line.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> usize {
        let line = self.line_of(name, old);
        self.write(name, self.read(name).replacen(old, new, 1));
        line
    }

    #[track_caller]
    pub fn line_of(&self, name: &str, wanted: &str) -> usize {
        let text = self.read(name);
        assert!(text.contains(wanted), "{name} has no `{wanted}`");
        1 + text.split(wanted).next().unwrap().matches('\n').count()
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        for inherited in ["CXX", "GRADER_NVCC", "NO_COLOR", "CLICOLOR_FORCE", "COLORTERM", "COLUMNS", "MAKEFLAGS"] {
            command.env_remove(inherited);
        }
        for language in ["GRADER_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"] {
            command.env_remove(language);
        }
        command.env("LANG", "C.UTF-8");
        // All tests share one cache, which must hold what each of them builds.
        command.env("GRADER_CACHE", cache()).env("GRADER_CACHE_LIMIT", "4000");
        command.envs(self.variables.iter().cloned()).current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// The words are split at spaces, and `~` stands for a space inside one.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.program(binary());
        if self.device == Device::Gpu {
            command.arg("--device=gpu");
        }
        command.args(words.split_whitespace().map(|word| word.replace('~', " ")));
        command
    }

    pub fn grader(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    #[track_caller]
    pub fn check(&self) -> Report {
        self.grader("check tp0 --json").report()
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.printed());
        self
    }

    #[track_caller]
    pub fn says(self, wanted: &str) -> Self {
        assert!(self.printed().contains(wanted), "no `{wanted}` in:\n{}", self.printed());
        self
    }

    #[track_caller]
    pub fn never_says(self, unwanted: &str) -> Self {
        assert!(!self.printed().contains(unwanted), "`{unwanted}` in:\n{}", self.printed());
        self
    }

    /// Exit status 2, and one sentence that has the cause and the remedy.
    #[track_caller]
    pub fn cannot_judge(self, cause: &str, remedy: &str) {
        let ran = self.exits(2).says(cause).says(remedy);
        assert_eq!(ran.stderr.lines().filter(|line| !line.starts_with("Building")).count(), 1, "{}", ran.stderr);
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in:\n{}", self.printed()))
    }

    #[track_caller]
    pub fn report(self) -> Report {
        let report = self.json();
        let verdict = self.status.and_then(|status| ["pass", "fail"].get(status as usize));
        assert_eq!(report["verdict"].as_str(), verdict.copied(), "{}", self.printed());
        Report(report)
    }
}

pub struct Report(pub Value);

impl Report {
    pub fn findings(&self) -> &[Value] {
        self.0["findings"].as_array().unwrap()
    }

    /// The first finding's kind, or `pass`.
    pub fn kind(&self) -> &str {
        self.findings().first().map_or("pass", |finding| finding["kind"].as_str().unwrap())
    }

    pub fn stage(&self) -> Option<&str> {
        self.0["stage"]["id"].as_str()
    }

    /// `a|b` allows either.
    #[track_caller]
    pub fn is(self, kinds: &str) -> Self {
        assert!(kinds.split('|').any(|kind| kind == self.kind()), "not {kinds}: {:#}", self.0["findings"]);
        self
    }

    #[track_caller]
    pub fn at(self, file: &str, line: usize) -> Self {
        let first = &self.findings()[0];
        assert!(first["file"] == file && first["line"] == line, "not at {file}:{line}: {first:#}");
        self
    }

    /// Anywhere in the first finding.
    #[track_caller]
    pub fn says(self, wanted: &str) -> Self {
        let first = &self.findings()[0];
        assert!(first.to_string().contains(wanted), "no `{wanted}` in {first:#}");
        self
    }
}
