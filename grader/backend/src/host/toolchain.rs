//! rustc and cargo, and the libraries that every host links.

use crate::{
    bundle,
    cache::{Cache, Entry, Key},
};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Message;
use grader_model::MachineFault;
use grader_sys::{
    files::Scratch,
    process::{self, Finished, Limits},
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

const CARGO_SECONDS: f64 = 1200.0;

pub fn rust_tool(name: &str) -> Option<PathBuf> {
    let home = std::env::var("CARGO_HOME").or_else(|_| std::env::var("HOME").map(|home| home + "/.cargo")).ok();
    process::find(name).or_else(|| process::find(&format!("{}/bin/{name}", home?)))
}

/// Whether hosts can be built on this machine.
pub fn has_cargo() -> bool {
    rust_tool("cargo").is_some() && rust_tool("rustc").is_some()
}

pub struct Toolchain {
    /// The compiler itself, and not rustup's stand-in for it.
    pub rustc: PathBuf,
    cargo: PathBuf,
    crates: Key,
}

impl Toolchain {
    /// There is none on a machine without Rust.
    pub fn find() -> Result<Option<&'static Self>> {
        static FOUND: OnceLock<Toolchain> = OnceLock::new();
        if let Some(found) = FOUND.get() {
            return Ok(Some(found));
        }
        let Some((cargo, rustc)) = rust_tool("cargo").zip(rust_tool("rustc")) else { return Ok(None) };
        // In an empty folder, no file tells rustup to use another toolchain.
        let empty = Scratch::new()?;
        let root = process::tool(Command::new(&rustc).arg("--print=sysroot").current_dir(&*empty))?.stdout;
        let rustc = process::find(&format!("{}/bin/rustc", root.trim())).filter(|_| !root.is_empty()).unwrap_or(rustc);
        let version = process::tool(Command::new(&rustc).arg("-vV").current_dir(&*empty))?;
        let message = version.stderr.lines().next().unwrap_or_default().into();
        ensure!(version.succeeded(), MachineFault::RustcDoesNotStart { message });
        let crates = Key::new("crates").with(version.stdout).with_files(bundle::HOST_CRATE.iter().copied());
        Ok(Some(FOUND.get_or_init(|| Self { rustc, cargo, crates })))
    }

    /// The folder of the libraries that hosts link.
    pub fn crates(&self, cache: &Cache) -> Result<Entry> {
        cache.fixture(&self.crates, |folder| self.build_crates(cache, folder))
    }

    /// Does `work` with that folder.
    pub fn with_crates<T>(&self, cache: &Cache, work: impl Fn(&Path) -> Result<T>) -> Result<T> {
        cache.with_fixture(&self.crates, |folder| self.build_crates(cache, folder), work)
    }

    fn build_crates(&self, cache: &Cache, folder: &Path) -> Result<()> {
        (cache.announce_long_build)();
        // The cache is the first choice, as build scripts may not be allowed to run among the temporary files.
        // But the linker lld cannot write to a path that holds a `%`.
        let places = [folder.into(), std::env::temp_dir(), PathBuf::from("/tmp")];
        let place = places.iter().find(|place| !place.as_os_str().as_encoded_bytes().contains(&b'%'));
        let project = Scratch::inside(place.unwrap_or(&places[0]))?;
        bundle::unpack(bundle::HOST_CRATE, &project)?;
        let mut finished = self.run_cargo(&project, &["--offline"])?;
        if !finished.succeeded() {
            finished = self.run_cargo(&project, &[])?;
        }
        if !finished.succeeded() {
            let error = finished.stderr.lines().find(|line| line.starts_with("error"));
            let message = error.or(finished.stderr.lines().last()).unwrap_or_default().trim().into();
            bail!(MachineFault::CannotBuildCudarc { message });
        }
        for message in Message::parse_stream(finished.stdout.as_bytes()) {
            let Message::CompilerArtifact(artifact) = message? else { continue };
            for path in artifact.filenames.iter().filter(|path| matches!(path.extension(), Some("rlib" | "so"))) {
                fs::copy(path, folder.join(path.file_name().context("cargo named no file")?))?;
            }
        }
        Ok(())
    }

    fn run_cargo(&self, project: &Path, flags: &[&str]) -> Result<Finished> {
        let (empty, target) = (Scratch::new()?, project.join("target"));
        let mut command = Command::new(&self.cargo);
        command.args(["build", "--locked", "--message-format=json"]).args(flags).current_dir(&*empty);
        command.arg("--manifest-path").arg(project.join("host/Cargo.toml")).arg("--target-dir").arg(&target);
        command.env("RUSTC", &self.rustc).env("CARGO_BUILD_BUILD_DIR", &target);
        // cudarc would take this over its feature, and look for symbols that the CPU device lacks.
        command.env_remove("CUDARC_CUDA_VERSION");
        process::run(&mut command, &Limits::seconds(CARGO_SECONDS))
    }
}
