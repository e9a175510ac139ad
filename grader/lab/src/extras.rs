//! Files that a student has added. They work in a check, but only the editable files are handed in.

use crate::ExerciseFolder;
use grader_model::{CPP_HOST, HOST, KERNEL, Note, REFERENCE, Sources};

/// Whether the text includes this file, or has it as a module.
fn names(text: &str, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let module = path.strip_suffix(".rs").and_then(|path| path.trim_end_matches("/mod").rsplit('/').next());
    text.lines().filter(|line| !line.trim_start().starts_with("//")).any(|line| {
        let words: Vec<_> = line.split(|letter: char| letter.is_whitespace() || "\"<>/;=".contains(letter)).collect();
        words.contains(&name) || module.is_some_and(|module| words.windows(2).any(|pair| pair == ["mod", module]))
    })
}

/// A lab does not record what it came with, so this is about the sources that the starter does not use.
pub fn warning(exercise: &ExerciseFolder, sources: &Sources) -> Option<Note> {
    let editable: Vec<_> = exercise.editable().collect();
    let uses = |sources: &Sources, path: &str| editable.iter().any(|file| names(sources.get(file).unwrap_or(""), path));
    let shared = exercise.shared_files().unwrap_or_default();
    let all = sources.iter().map(|(name, _)| name).chain(shared.keys().map(String::as_str));
    let mut own: Vec<_> = all
        .filter(|name| {
            !editable.contains(name) && ![KERNEL, HOST, CPP_HOST, REFERENCE].contains(name) && uses(sources, name)
        })
        .collect();
    let given: Vec<_> = [exercise.starter().ok()?].into_iter().chain(exercise.solution().ok()).collect();
    own.retain(|name| !given.iter().any(|given| uses(given, name)));
    let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
    (!own.is_empty()).then(|| Note::FilesNotHandedIn { used: owned(own), editable: owned(editable) })
}
