//! Runs an exercise's Makefile in a copy, with stand-ins for the compilers, to learn how it builds the code.

use super::{Built, Nvcc, Options, accepted, copy::Copied, messages};
use crate::cache::{Cache, Entry, Key};
use anyhow::Result;
use grader_model::{CPP_HOST, KERNEL, MAKEFILE, MachineFault, Refusal, RefusalCause, Sources, is_source};
use grader_sys::{
    files,
    process::{self, Limits},
};
use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

/// Notes its folder, its name and its arguments, and leaves an empty output for the rules that follow.
const RECORDER: &str = r#"#!/bin/sh
printf '%s\0' "$(pwd -P)" "${0##*/}" "$@" "$GRADER_RECORD" >>"$GRADER_RECORD"
while [ $# -gt 1 ]; do
    case $1 in -o | --output-file) : >"$2" || exit; chmod +x "$2" 2>/dev/null || : ;; esac
    shift
done
"#;
/// A whole program's Makefile may call any of these. The first is the only one that a kernel's has a stand-in for.
pub const COMPILERS: [&str; 7] = ["nvcc", "g++", "gcc", "c++", "cc", "clang++", "clang"];
const SECONDS: f64 = 10.0;

/// One call of a compiler.
pub struct Call {
    /// From the exercise's folder.
    pub folder: PathBuf,
    pub tool: String,
    pub words: Vec<String>,
}

impl Call {
    /// The options of a call of nvcc, unless nvcc refuses them. Where it is installed, it is asked.
    pub fn judged(&self, copy: &Copied, makefile: &str, nvcc: Option<&Nvcc>) -> Built<Options> {
        let folder = copy.join(&self.folder);
        let refuse = |message| placed_in(makefile, Refusal { tool: "nvcc".into(), message, ..Refusal::default() });
        if let Some(nvcc) = nvcc {
            accepted!(nvcc.judge_options(&self.words, &folder)?.map_err(|refusal| placed_in(makefile, refusal)));
        }
        let options = accepted!(Options::parse(&self.words, nvcc.is_none()).map_err(refuse));
        match options.inputs.iter().find(|input| super::options::is_source(input) && !folder.join(input).exists()) {
            Some(missing) => Ok(Err(refuse(format!("'{missing}': No such file or directory")))),
            None => Ok(Ok(options)),
        }
    }
}

/// The options that the kernel is built with.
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
    let mut recipe = None;
    for call in accepted!(calls.map_err(|refusal| placed_in(makefile, refusal))) {
        let options = accepted!(call.judged(&copy, makefile, nvcc)?);
        if options.inputs.iter().any(|input| [KERNEL, CPP_HOST].iter().any(|name| Path::new(input).ends_with(name))) {
            recipe.get_or_insert(options);
        }
    }
    Ok(recipe.ok_or_else(|| idle(makefile, RefusalCause::NeverRunsNvcc)))
}

/// The refusal of a Makefile that does not build what it should.
pub fn idle(makefile: &str, cause: RefusalCause) -> Refusal {
    placed_in(makefile, Refusal { tool: "make".into(), cause, ..Refusal::default() })
}

/// Blames the Makefile: the line that the tool names, or else the only line that holds what the tool quotes.
pub fn placed_in(makefile: &str, refusal: Refusal) -> Refusal {
    let quoted = refusal.message.split('\'').nth(1).unwrap_or("\n");
    let holds = |line: &str| !line.starts_with('#') && line.split([' ', '\t', '=', ',']).any(|word| word == quoted);
    let holding: Vec<_> = (1..).zip(makefile.lines()).filter(|(_, line)| holds(line)).collect();
    let named = refusal.line.filter(|_| refusal.file.as_deref() == Some(MAKEFILE));
    let line = named.or((holding.len() == 1).then(|| holding[0].0));
    Refusal { file: Some(MAKEFILE.into()), line, ..refusal }
}

/// The stand-ins: those for a kernel's Makefile in the folder `kernel`, and those for a program's in `program`.
pub fn recorder(cache: &Cache) -> Result<Entry> {
    cache.fixture(&Key::new("recorder").with(RECORDER).with(COMPILERS.concat()), |folder| {
        let of_a_program = COMPILERS.iter().map(|name| folder.join("program").join(name));
        for path in of_a_program.chain([folder.join("kernel/nvcc")]) {
            files::write(&path, RECORDER)?;
            fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
        }
        Ok(())
    })
}

/// Each call of a compiler that `make` makes, given these words.
pub fn record(cache: &Cache, sources: &Sources, copy: &Copied, words: &[&str]) -> Built<Vec<Call>> {
    let make = process::find("make").ok_or(MachineFault::NoMake)?;
    let recorder = recorder(cache)?;
    // The lab's own path may hold a colon, which PATH cannot.
    let (bin, record) = (copy.beside("bin"), copy.beside("calls"));
    let _ = symlink(recorder.join(if sources.program.is_some() { "program" } else { "kernel" }), &bin);
    fs::write(&record, "")?;
    let shared = sources.origin.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
    for file in shared.filter(|file| file.path().is_file() && file.file_name().to_str().is_some_and(is_source)) {
        fs::write(copy.beside(file.file_name()), files::read_text(&file.path())?)?;
    }
    let mut command = Command::new(make);
    command.args(["--always-make", "--silent", "--include-dir"]).arg(&sources.origin).args(words).current_dir(&**copy);
    for inherited in ["MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEFILES", "GNUMAKEFLAGS", "CC", "CXX"] {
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
    let top = copy.canonicalize()?;
    let call = |fields: &[String]| {
        let [folder, tool, words @ .., _] = fields else { return None };
        let folder = Path::new(folder).strip_prefix(&top).unwrap_or(Path::new("")).into();
        Some(Call { folder, tool: tool.clone(), words: words.into() })
    };
    Ok(Ok(calls.filter_map(call).collect()))
}
