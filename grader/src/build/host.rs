//! Builds a `host.rs` or a `reference.rs`: cargo builds their dependencies once, then rustc alone does the rest.

use super::{Built, Cache, Refusal, cache::Key, messages};
use crate::{
    bundle,
    files::{self, Scratch},
    lab::{HOST, Lab, REFERENCE, Sources},
    process::{self, Limits},
};
use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::{
    fs,
    io::{Read, Write},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

/// The crates that a host may use, besides the standard library.
const CRATES: [&str; 2] = ["cudarc", "grader_host"];
/// The editor's project, from the lab's root.
pub const PROJECT: &str = ".grader/hosts/Cargo.toml";

pub fn rust_tool(name: &str) -> Option<PathBuf> {
    let home = std::env::var("CARGO_HOME").or_else(|_| std::env::var("HOME").map(|home| home + "/.cargo")).ok();
    process::find(name).or_else(|| process::find(&format!("{}/bin/{name}", home?)))
}

/// rustc itself, past rustup's stand-in, and the libraries that hosts link.
pub struct Toolchain {
    pub rustc: PathBuf,
    pub crates: PathBuf,
}

impl Toolchain {
    /// Nothing on a machine without Rust.
    pub fn find(cache: &Cache) -> Result<Option<&'static Self>> {
        static FOUND: OnceLock<Toolchain> = OnceLock::new();
        let Some((cargo, rustc)) = rust_tool("cargo").zip(rust_tool("rustc")).filter(|_| FOUND.get().is_none()) else {
            return Ok(FOUND.get());
        };
        let folder = Scratch::new()?;
        let root = process::tool(Command::new(&rustc).arg("--print=sysroot").current_dir(&*folder))?.stdout;
        let rustc = process::find(&format!("{}/bin/rustc", root.trim())).filter(|_| !root.is_empty()).unwrap_or(rustc);
        let crates = dependencies(cache, &cargo, &rustc, &folder)?;
        Ok(Some(FOUND.get_or_init(|| Self { rustc, crates })))
    }
}

/// It names no path and no tool, so a host that was built elsewhere serves a machine without Rust.
fn key(kind: &'static str, sources: &Sources, file: &str) -> Key {
    let other = if file == HOST { REFERENCE } else { HOST };
    let rust = sources.iter().filter(|(name, _)| name.ends_with(".rs") && *name != other);
    Key::new(kind)
        .with(std::env::consts::ARCH)
        .with_files(bundle::HOST_CRATE.iter().copied())
        .with(file)
        .with_files(rust)
}

fn keep_refusal(cache: &Cache, sources: &Sources, file: &str, refusal: &Refusal) -> Result<()> {
    let write = |folder: &Path| Ok(Ok(fs::write(folder.join("refusal"), serde_json::to_vec(refusal)?)?));
    cache.entry(&key("refused", sources, file), write).map(drop)
}

/// The executable.
pub fn build(cache: &Cache, sources: &Sources, file: &str) -> Built<PathBuf> {
    let folder = cache.entry_with_includes(&key("host", sources, file), &sources.origin, |folder| {
        let Some(Toolchain { rustc, crates }) = Toolchain::find(cache)? else {
            // Only here is an earlier refusal believed, as another rustc may take the same code.
            let refused = cache.find(&key("refused", sources, file)).and_then(|folder| fs::read(folder.join("refusal")).ok());
            let exercise = sources.origin.file_name().unwrap_or_default().display();
            let refusal = refused.and_then(|kept| serde_json::from_slice(&kept).ok());
            return refusal.map(Err).with_context(|| format!("{file} must be built, and this machine has no cargo; install Rust, or run `grader build {exercise}` in this lab on a machine that has it (with --bugs, for `verify` or --solution)"));
        };
        let (copy, host) = (sources.copy()?, folder.join("host"));
        let mut command = Command::new(rustc);
        command.args([file, "--edition=2024", "--crate-name=host", "--color=never", "-Awarnings", "-g", "-o"]).arg(&host);
        command.arg(format!("--remap-path-prefix={}=.", copy.display())).args((file == REFERENCE).then_some("-Copt-level=3"));
        command.args(["--emit=link", "--emit=dep-info=../includes.d"]);
        command.arg("-L").arg(crates).args(CRATES.map(|name| format!("--extern={name}")));
        let finished = process::tool(command.current_dir(&*copy))?;
        if finished.succeeded() {
            // A confined linker cannot.
            fs::set_permissions(host, fs::Permissions::from_mode(0o755))?;
            let rules = files::read_text(&copy.beside("includes.d"))?;
            return Ok(Ok(sources.outside(messages::prerequisites(rules.lines().next().unwrap_or_default()))));
        }
        let refusal = messages::refusal("rustc", &finished)?;
        let stopped = !matches!(finished.end, process::End::Exited(_));
        let in_the_code = stopped || refusal.file.is_some() || refusal.log.contains("undefined") || refusal.log.contains("[E0601]");
        ensure!(in_the_code, "rustc could not work ({}); repair the Rust installation with `rustup update`", refusal.message);
        let refusal = Refusal { file: refusal.file.or(Some(file.into())), ..refusal };
        keep_refusal(cache, sources, file, &refusal)?;
        Ok(Err(refusal))
    })?;
    Ok(folder.map(|folder| folder.join("host")))
}

/// Builds the host, and leaves it or its refusal in `folder`, compressed, if the machine `is_sound`.
pub fn export(cache: &Cache, sources: &Sources, folder: &Path, is_sound: impl Fn() -> Result<()>) -> Result<()> {
    let (kind, contents) = match build(cache, sources, HOST)? {
        Ok(host) => ("host", files::read(&host)?),
        Err(refusal) => is_sound().and(Ok(("refused", serde_json::to_vec(&refusal)?)))?,
    };
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&contents)?;
    files::write(&folder.join(key(kind, sources, HOST).name()), packed.finish()?)
}

/// Takes into the cache what [`export`] left. Whether there was anything.
pub fn import(cache: &Cache, sources: &Sources, folder: &Path) -> Result<bool> {
    let unpacked = |kind| {
        let (mut file, mut contents) =
            (GzDecoder::new(fs::File::open(folder.join(key(kind, sources, HOST).name())).ok()?), Vec::new());
        file.read_to_end(&mut contents).ok().map(|_| contents)
    };
    if let Some(host) = unpacked("host") {
        let write = |folder: &Path| {
            Ok(Ok(fs::File::options()
                .write(true)
                .create_new(true)
                .mode(0o755)
                .open(folder.join("host"))?
                .write_all(&host)?))
        };
        return cache.entry(&key("host", sources, HOST), write).map(|_| true);
    }
    unpacked("refused").map_or(Ok(false), |refusal| {
        keep_refusal(cache, sources, HOST, &serde_json::from_slice(&refusal)?).map(|()| true)
    })
}

/// A folder of the libraries that hosts link. Both tools run in `folder`, where no file tells rustup another toolchain.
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
