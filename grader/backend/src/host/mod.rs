//! Builds a `host.rs` or a `reference.rs`: cargo builds their dependencies once, then rustc alone does the rest.

mod diagnostics;
mod packed;
mod project;
mod toolchain;

pub use packed::{Purpose, export, import, prepare, to_hand_out};
pub use project::{PROJECT, write_project};
pub(crate) use toolchain::Toolchain;
pub use toolchain::{has_cargo, rust_tool};

use crate::{
    build::{
        Built,
        copy::{Copied, read_outside},
        executable::make_runnable,
    },
    bundle,
    cache::{Cache, Entry, Key},
};
use anyhow::Result;
use grader_model::{HOST, MachineFault, REFERENCE, Refusal, Sources};
use grader_sys::{files, process};
use std::{fs, path::Path, process::Command};

/// The crates that a host may use, besides the standard library.
const CRATES: [&str; 2] = ["cudarc", "grader_host"];
const EXECUTABLE: &str = "host";

/// It names no path and no tool, so a host that was built elsewhere serves a machine without Rust.
fn key(sources: &Sources, file: &str) -> Key {
    let other = if file == HOST { REFERENCE } else { HOST };
    let rust = sources.iter().filter(|(name, _)| name.ends_with(".rs") && *name != other);
    let key = Key::new("host").with(std::env::consts::ARCH).with_files(bundle::HOST_CRATE.iter().copied());
    key.with(file).with_files(rust)
}

/// The executable.
pub fn build(cache: &Cache, sources: &Sources, file: &str) -> Built<Entry> {
    let key = key(sources, file);
    let built = cache.entry_with_includes(&key, &sources.origin, |folder| {
        if packed::restore(cache, &key, &sources.origin, &folder.join(EXECUTABLE)) {
            return Ok(Ok(cache.includes(&key)));
        }
        let Some(toolchain) = Toolchain::find()? else {
            // An earlier refusal is believed only here, as another rustc may accept the same code.
            let exercise = sources.origin.file_name().unwrap_or_default().display().to_string();
            let refusal = kept_refusal(cache, &key).ok_or(MachineFault::NoCargo { file: file.into(), exercise })?;
            return Ok(Err(refusal));
        };
        let compile = |crates: &Path| compile(&toolchain.rustc, crates, sources, file, &folder.join(EXECUTABLE));
        let compiled = toolchain.with_crates(cache, compile)?;
        if let Err(refusal) = &compiled {
            keep_refusal(cache, &key, refusal)?;
        }
        Ok(compiled)
    })?;
    let built = built.map(|folder| folder.file(EXECUTABLE));
    built.iter().try_for_each(|host| make_runnable(host))?;
    Ok(built)
}

/// Returns the files outside the sources that rustc read.
fn compile(rustc: &Path, crates: &Path, sources: &Sources, file: &str, output: &Path) -> Built<Vec<String>> {
    let copy = Copied::of(sources)?;
    let mut command = Command::new(rustc);
    command.args([file, "--edition=2024", "--crate-name=host", "--error-format=json", "-Awarnings", "-g"]);
    command.args((file == REFERENCE).then_some("-Copt-level=3"));
    command.arg(format!("--remap-path-prefix={}=.", copy.display()));
    // The output's path is relative, because the linker lld replaces each `%` in it with a random letter.
    command.args(["-o", "../host", "--emit=link", "--emit=dep-info=../includes.d"]);
    command.arg("-L").arg(crates).args(CRATES.map(|name| format!("--extern={name}")));
    let finished = process::compiler(command.current_dir(&*copy))?;
    if !finished.succeeded() {
        return Ok(Err(diagnostics::refusal(&finished, file)?));
    }
    let linked = copy.beside("host");
    fs::rename(&linked, output).or_else(|_| fs::copy(&linked, output).map(drop))?;
    let rules = files::read_text(&copy.beside("includes.d"))?;
    Ok(Ok(read_outside(sources, rules.lines().next().unwrap_or_default())))
}

fn keep_refusal(cache: &Cache, key: &Key, refusal: &Refusal) -> Result<Entry> {
    let write = |folder: &Path| Ok(fs::write(folder.join("refusal"), serde_json::to_vec(refusal)?)?);
    cache.entry(&key.of_kind("refused"), write)
}

fn kept_refusal(cache: &Cache, key: &Key) -> Option<Refusal> {
    let entry = cache.find(&key.of_kind("refused"))?;
    serde_json::from_slice(&fs::read(entry.join("refusal")).ok()?).ok()
}
