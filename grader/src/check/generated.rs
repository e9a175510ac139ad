//! Fresh inputs for a case of a program exercise, from the generator that the case names.

use super::references::Failed;
use anyhow::{Result, ensure};
use grader_lab::{
    ExerciseFolder,
    invocation::{MOST_INPUT_BYTES, files_under, first_picture},
    stays_inside,
};
use grader_model::{Case, Invocation, manifest::CaseEntry, phrase, printable};
use grader_report::text;
use grader_sys::{
    files::{self, Scratch},
    process::{self, End, Limits},
};
use std::{collections::BTreeMap, path::PathBuf, process::Command};

/// A generator may write the program's arguments to this file, one to a line.
const ARGUMENTS: &str = "arguments";
const SECONDS: f64 = 60.0;
/// Every language's generator of random numbers takes a seed below this.
const SEEDS: u64 = 1 << 31;

/// The files that a case's generator names, each with its name in the command. Those in `solutions/` stay secret.
pub fn scripts(exercise: &ExerciseFolder, entry: &CaseEntry) -> Vec<(String, PathBuf)> {
    let words = entry
        .generator
        .iter()
        .flat_map(|command| command.split(|letter: char| letter.is_whitespace() || "\"';<>|&".contains(letter)));
    let found = |word: &str| {
        let name = Some(word.trim_start_matches("./")).filter(|name| stays_inside(name))?;
        let places = [exercise.solution_folder(), exercise.folder()].map(|folder| folder.join(name));
        Some((name.to_owned(), places.into_iter().find(|path| path.is_file())?))
    };
    words.filter_map(found).collect()
}

/// The case with what its generator makes of this seed, and without references.
pub fn case(exercise: &ExerciseFolder, entry: &CaseEntry, seed: u64) -> Result<Case> {
    let (public, folder) = (exercise.load_question(entry)?, Scratch::new()?);
    let mut scripts = scripts(exercise, entry);
    scripts.retain(|(name, _)| !public.invocation.files.contains_key(name));
    for (name, path) in &scripts {
        files::write(&folder.join(name), "")?;
        std::fs::copy(path, folder.join(name))?;
    }
    public.invocation.files.iter().try_for_each(|(name, contents)| files::write(&folder.join(name), contents))?;

    let mut command = Command::new("/bin/sh");
    command.arg("-c").args(&entry.generator).env("SEED", (seed % SEEDS).to_string()).current_dir(&*folder);
    let finished =
        process::run(&mut command, &Limits { file_size: Some(MOST_INPUT_BYTES), ..Limits::seconds(SECONDS) })?;
    let message = match finished.end {
        End::OutOfTime => text!("limit-case-time", seconds = SECONDS),
        _ => printable(finished.stderr.lines().last().unwrap_or_default()),
    };
    ensure!(finished.succeeded(), Failed(text!("generator-fails", case = entry.name(), message)));

    let names = files_under(&folder, "").into_iter().filter(|name| scripts.iter().all(|(script, _)| script != name));
    let read = |name: String| files::read(&folder.join(&name)).map(|bytes| (name, bytes.into()));
    let mut invocation =
        Invocation { files: names.map(read).collect::<Result<BTreeMap<_, _>>>()?, ..public.invocation.clone() };
    let bytes: usize = invocation.files.values().map(|file| file.len()).sum();
    ensure!(bytes as u64 <= MOST_INPUT_BYTES, phrase!("case-files-too-large", case = entry.name()));
    if let Some(lines) = invocation.files.remove(ARGUMENTS) {
        invocation.arguments = files::decode(&lines).lines().map(String::from).collect();
    }
    let is_fresh = invocation.arguments != public.invocation.arguments
        || public.invocation.files.iter().any(|(name, old)| invocation.files.get(name) != Some(old));
    ensure!(is_fresh, Failed(text!("generator-changes-nothing", case = entry.name())));
    Ok(Case { inputs: first_picture(&invocation).into_iter().collect(), invocation, ..public })
}
