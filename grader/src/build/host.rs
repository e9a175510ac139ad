//! Builds a `host.rs` or a `reference.rs`: cargo builds their dependencies once, then rustc alone does the rest.

use super::{Built, Cache, cache::Key, messages};
use crate::{
    bundle,
    files::{self, Scratch},
    lab::{HOST, Lab, REFERENCE, Sources},
    process::{self, Limits},
};
use anyhow::{Context, Result, bail, ensure};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// The crates that a host may use, besides the standard library.
const CRATES: [&str; 2] = ["cudarc", "grader_host"];
/// The editor's project, from the lab's root.
pub const PROJECT: &str = ".grader/hosts/Cargo.toml";

pub fn rust_tool(name: &str) -> Option<PathBuf> {
    let home = std::env::var("CARGO_HOME").or_else(|_| std::env::var("HOME").map(|home| home + "/.cargo")).ok();
    process::find(name).or_else(|| process::find(&format!("{}/bin/{name}", home?)))
}

/// The executable. Its key names no path and no tool, so one built elsewhere serves a machine without Rust.
pub fn build(cache: &Cache, sources: &Sources, file: &str) -> Built<PathBuf> {
    let other = if file == HOST { REFERENCE } else { HOST };
    let rust = sources.iter().filter(|(name, _)| name.ends_with(".rs") && *name != other);
    let key = Key::new("host")
        .with(std::env::consts::ARCH)
        .with_files(bundle::HOST_CRATE.iter().copied())
        .with(file)
        .with_files(rust);
    let folder = cache.entry(&key, |folder| {
        let Some((cargo, rustc)) = rust_tool("cargo").zip(rust_tool("rustc")) else {
            let exercise = sources.origin.file_name().unwrap_or_default().display();
            bail!("{file} must be built, and this machine has no cargo; install Rust, or run `grader build {exercise}` in this lab on a machine that has it (with --bugs, for `verify` or --solution)");
        };
        let copy = sources.copy()?;
        let dependencies = dependencies(cache, &cargo, &rustc, &copy)?;
        let mut command = Command::new(rustc);
        command.args([file, "--edition=2024", "--crate-name=host", "--color=never", "-Awarnings", "-g", "-o"]).arg(folder.join("host"));
        command.arg(format!("--remap-path-prefix={}=.", copy.display())).args((file == REFERENCE).then_some("-Copt-level=3"));
        command.arg("-L").arg(&dependencies).args(CRATES.map(|name| format!("--extern={name}")));
        let finished = process::tool(command.current_dir(&*copy))?;
        if finished.succeeded() {
            return Ok(Ok(()));
        }
        let refusal = messages::refusal("rustc", &finished)?;
        let in_the_code = refusal.file.is_some() || refusal.log.contains("undefined") || refusal.log.contains("[E0601]");
        ensure!(in_the_code, "rustc could not work ({}); repair the Rust installation with `rustup update`", refusal.message);
        Ok(Err(super::Refusal { file: refusal.file.or(Some(file.into())), ..refusal }))
    })?;
    Ok(folder.map(|folder| folder.join("host")))
}

/// A folder of the libraries that hosts link. Both tools run in `folder`, so that rustup picks one toolchain.
fn dependencies(cache: &Cache, cargo: &Path, rustc: &Path, folder: &Path) -> Result<PathBuf> {
    let version = process::tool(Command::new(rustc).arg("-vV").current_dir(folder))?;
    ensure!(
        version.succeeded(),
        "rustc does not start ({}); run `rustup default stable`",
        version.stderr.lines().next().unwrap_or_default()
    );
    cache.fixture(&Key::new("crates").with(version.stdout).with_files(bundle::HOST_CRATE.iter().copied()), |entry| {
        eprintln!("Building cudarc for the hosts. This happens once.");
        let scratch = Scratch::inside(entry)?;
        bundle::unpack(bundle::HOST_CRATE, &scratch)?;
        let attempt = |offline: bool| {
            let mut command = Command::new(cargo);
            command.args(["build", "--locked", "--message-format=json", "--manifest-path"]).arg(scratch.join("host/Cargo.toml"));
            command.arg("--target-dir").arg(scratch.join("target")).args(offline.then_some("--offline")).current_dir(folder);
            // cudarc would take this over its feature, and look for symbols that the CPU device lacks.
            command.env_remove("CUDARC_CUDA_VERSION").env("RUSTC", rustc).env("CARGO_BUILD_BUILD_DIR", scratch.join("target"));
            process::run(&mut command, &Limits::seconds(1200.0))
        };
        let finished = attempt(true).and_then(|finished| if finished.succeeded() { Ok(finished) } else { attempt(false) })?;
        if !finished.succeeded() {
            let cause = finished.stderr.lines().find(|line| line.starts_with("error")).unwrap_or("it was stopped");
            bail!("cargo could not build cudarc ({cause}); the first build needs the network, so run `grader build` in this lab on a machine that has it");
        }
        let messages = finished.stdout.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let made = messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
        for path in made.filter_map(|name| name.as_str().map(PathBuf::from)) {
            if path.extension().is_some_and(|extension| extension == "rlib" || extension == "so") {
                fs::copy(&path, entry.join(path.file_name().context("cargo named no file")?))?;
            }
        }
        Ok(())
    })
}

/// Writes a cargo project that holds every host of the lab, for rust-analyzer and clippy.
pub fn write_project(lab: &Lab) -> Result<()> {
    let manifest = lab.root.join(PROJECT);
    let crates = manifest.with_file_name("crates");
    let own = bundle::HOST_CRATE
        .iter()
        .find(|(path, _)| *path == "host/Cargo.toml")
        .map(|(_, text)| files::decode(text))
        .unwrap_or_default();
    let cudarc = own.lines().find(|line| line.starts_with("cudarc")).unwrap_or_default();
    let mut text = format!(
        "[package]\nname = \"hosts\"\nedition = \"2024\"\n\n[dependencies]\n{cudarc}\ngrader-host = {{ path = \"crates/host\" }}\n\n[workspace]\nexclude = [\"crates\"]\n"
    );
    for name in lab.names()? {
        for (folder, file) in [("exercises", HOST), ("exercises", REFERENCE), ("solutions", HOST)] {
            if lab.root.join(folder).join(&name).join(file).exists() {
                let quoted = |text: String| toml::Value::String(text).to_string();
                let target = format!("{folder}-{name}-{}", file.trim_end_matches(".rs"))
                    .replace(|letter: char| !letter.is_alphanumeric(), "-");
                text += &format!(
                    "\n[[bin]]\nname = {}\npath = {}\n",
                    quoted(target),
                    quoted(format!("../../{folder}/{name}/{file}"))
                );
            }
        }
    }
    // An editor reloads whatever is written.
    let is_current = |path: PathBuf, contents: &[u8]| fs::read(path).is_ok_and(|there| there == contents);
    for (path, contents) in
        bundle::HOST_CRATE.iter().filter(|(path, contents)| !is_current(crates.join(path), contents))
    {
        files::write(&crates.join(path), contents)?;
    }
    if !manifest.with_extension("lock").exists() {
        fs::copy(crates.join("host/Cargo.lock"), manifest.with_extension("lock"))?;
    }
    if is_current(manifest.clone(), text.as_bytes()) { Ok(()) } else { files::write(&manifest, text) }
}
