//! Runs an exercise's Makefile in a copy, with a stand-in nvcc, to learn how it builds the kernel.

use super::{Built, Nvcc, Options, accepted, copy::Copied, messages};
use crate::cache::{Cache, Entry, Key};
use anyhow::Result;
use grader_model::{KERNEL, MAKEFILE, MachineFault, Refusal, RefusalCause, Sources, is_source};
use grader_sys::{
    files,
    process::{self, Limits},
};
use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::Command,
};

/// Notes its arguments, and leaves an empty output for the rules that follow.
const RECORDER: &str = r#"#!/bin/sh
printf '%s\0' "$@" "$GRADER_RECORD" >>"$GRADER_RECORD"
while [ $# -gt 1 ]; do
    case $1 in -o | --output-file) : >"$2" || exit ;; esac
    shift
done
"#;
const SECONDS: f64 = 10.0;

/// The options that the kernel is built with. Where nvcc is installed, it judges them.
pub fn recipe(cache: &Cache, sources: &Sources, nvcc: Option<&Nvcc>) -> Built<Options> {
    let Some(makefile) = sources.get(MAKEFILE) else { return Ok(Ok(Options::debug(KERNEL))) };
    let copy = Copied::of(sources)?;
    let mut calls = record(cache, sources, &copy, &[])?;
    if !calls.as_ref().is_ok_and(|calls| !calls.is_empty())
        && makefile.contains("/nvcc ") | makefile.contains("/nvcc\n")
    {
        // A Makefile that names nvcc by its full path goes past the stand-in.
        calls = record(cache, sources, &copy, &["NVCC=nvcc"])?;
    }
    let blame = |refusal: Refusal| placed_in(makefile, refusal);
    let refuse = |tool: &str, message: String| blame(Refusal { tool: tool.into(), message, ..Refusal::default() });
    let mut recipe = None;
    for call in accepted!(calls.map_err(blame)) {
        if let Some(nvcc) = nvcc {
            accepted!(nvcc.judge_options(&call, &copy)?.map_err(blame));
        }
        let options = accepted!(Options::parse(&call, nvcc.is_none()).map_err(|message| refuse("nvcc", message)));
        if let Some(missing) =
            options.inputs.iter().find(|input| super::options::is_source(input) && !copy.join(input).exists())
        {
            return Ok(Err(refuse("nvcc", format!("'{missing}': No such file or directory"))));
        }
        if options.inputs.iter().any(|input| Path::new(input).ends_with(KERNEL)) {
            recipe.get_or_insert(options);
        }
    }
    Ok(recipe.ok_or_else(|| Refusal { cause: RefusalCause::NeverRunsNvcc, ..refuse("make", String::new()) }))
}

/// Blames the Makefile: the line that the tool names, or else the only line that holds what the tool quotes.
fn placed_in(makefile: &str, refusal: Refusal) -> Refusal {
    let quoted = refusal.message.split('\'').nth(1).unwrap_or("\n");
    let holds = |line: &str| !line.starts_with('#') && line.split([' ', '\t', '=', ',']).any(|word| word == quoted);
    let holding: Vec<_> = (1..).zip(makefile.lines()).filter(|(_, line)| holds(line)).collect();
    let named = refusal.line.filter(|_| refusal.file.as_deref() == Some(MAKEFILE));
    let line = named.or((holding.len() == 1).then(|| holding[0].0));
    Refusal { file: Some(MAKEFILE.into()), line, ..refusal }
}

/// The folder of the stand-in nvcc.
pub fn recorder(cache: &Cache) -> Result<Entry> {
    cache.fixture(&Key::new("recorder").with(RECORDER), |folder| {
        fs::write(folder.join("nvcc"), RECORDER)?;
        Ok(fs::set_permissions(folder.join("nvcc"), fs::Permissions::from_mode(0o755))?)
    })
}

/// Each call of nvcc that `make` makes.
fn record(cache: &Cache, sources: &Sources, copy: &Copied, overrides: &[&str]) -> Built<Vec<Vec<String>>> {
    let make = process::find("make").ok_or(MachineFault::NoMake)?;
    let recorder = recorder(cache)?;
    // The lab's own path may hold a colon, which PATH cannot.
    let (bin, record) = (copy.beside("bin"), copy.beside("calls"));
    let _ = symlink(&*recorder, &bin);
    fs::write(&record, "")?;
    let shared = sources.origin.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
    for file in shared.filter(|file| file.path().is_file() && file.file_name().to_str().is_some_and(is_source)) {
        fs::write(copy.beside(file.file_name()), files::read_text(&file.path())?)?;
    }
    let mut command = Command::new(make);
    command
        .args(["--always-make", "--silent", "--include-dir"])
        .arg(&sources.origin)
        .args(overrides)
        .current_dir(&**copy);
    for inherited in ["MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEFILES", "GNUMAKEFLAGS"] {
        command.env_remove(inherited);
    }
    command.env("PATH", process::prepend(&bin, "PATH")).env("GRADER_RECORD", &record).env("LC_ALL", "C");
    let finished = process::run(&mut command, &Limits::seconds(SECONDS))?;
    if !finished.succeeded() {
        return Ok(Err(messages::refusal("make", &finished)?));
    }
    let text = String::from_utf8_lossy(&files::read(&record)?).into_owned();
    let words: Vec<_> = text.split_terminator('\0').map(String::from).collect();
    let calls = words.split_inclusive(|word| Path::new(word) == record);
    Ok(Ok(calls.map(|call| call[..call.len() - 1].to_vec()).collect()))
}
