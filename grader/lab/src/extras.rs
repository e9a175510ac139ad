//! Files that a student has added to an exercise. Those that the editable files use are handed in and built with them.

use crate::{ExerciseFolder, stays_inside};
use grader_model::{MAKEFILE, Note, Sources, is_source};
use grader_sys::pattern;
use std::{collections::BTreeMap, path::Path};

/// The most files of their own that a student's work is built with.
pub const MOST: usize = 200;

/// The path of a file that another names, from the exercise's folder.
fn beside(file: &str, named: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in named.split('/') {
        match part {
            "." | "" => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The paths that a file may mean by the headers, modules or sources that it names.
fn named_in(file: &str, text: &str) -> Vec<String> {
    let all = |regex: &str| Vec::from_iter(pattern(regex).captures_iter(text).map(|parts| parts[1].to_owned()));
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let sources_of = |stem: &str| ["cu", "cpp", "cc", "c"].map(|kind| format!("{stem}.{kind}"));
    let mut named = Vec::new();
    if file == MAKEFILE || file.ends_with(".mk") {
        named.extend(all(r"([\w./-]+\.\w+)"));
        named.extend(all(r"([\w./-]+)\.o\b").iter().flat_map(|stem| sources_of(stem)));
    } else if file.ends_with(".rs") {
        named.extend(all(r#"(?:#\[path\s*=|include!\s*\()\s*"([^"\n]+)""#));
        let folder = if [grader_model::HOST, "mod.rs"].iter().any(|root| file.ends_with(root)) { "." } else { &stem };
        let modules = all(r"(?m)^[^/\n]*\bmod\s+(\w+)\s*;");
        named.extend(modules.iter().flat_map(|name| [".rs", "/mod.rs"].map(|end| format!("{folder}/{name}{end}"))));
    } else {
        named.extend(all(r#"(?m)^\s*#\s*include\s*["<]([^">\n]+)"#));
        // A Makefile may compile whatever sources it finds, and then a header's own source is needed too.
        named.extend(sources_of(&stem).into_iter().filter(|_| file.ends_with('h') || file.ends_with(".hpp")));
    }
    named.iter().map(|name| beside(file, name)).filter(|path| is_source(path) && path != MAKEFILE).collect()
}

/// The files that these use, directly or through one another. `find` gives the path and the text of one that is named.
pub fn used_by<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
    mut find: impl FnMut(&str) -> Option<(String, String)>,
) -> BTreeMap<String, String> {
    let mut wanted: Vec<_> = files.into_iter().flat_map(|(name, text)| named_in(name, text)).collect();
    let mut used = BTreeMap::new();
    while let Some(path) = wanted.pop().filter(|_| used.len() < MOST) {
        if let Some((path, text)) = find(&path).filter(|(path, _)| !used.contains_key(path)) {
            wanted.extend(named_in(&path, &text));
            used.insert(path, text);
        }
    }
    used
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A lab does not record what it came with, so these are the files that the work uses and the starter does not.
fn added(exercise: &ExerciseFolder, sources: &Sources) -> Vec<String> {
    let shared = exercise.shared_files().unwrap_or_default();
    let find = |work: &Sources, path: &str| {
        let inside = work.iter().filter(|(name, _)| stays_inside(path) && file_name(name) == file_name(path));
        let inside = inside.max_by_key(|(name, _)| *name == path).map(|(name, text)| (name.into(), text.into()));
        inside.or_else(|| Some((path.into(), shared.get(path.strip_prefix("../")?)?.clone())))
    };
    let used = |work: &Sources| {
        used_by(exercise.editable().filter_map(|name| Some((name, work.get(name)?))), |path| find(work, path))
    };
    let given: Vec<_> = exercise.starter().iter().chain(&exercise.solution()).map(used).collect();
    let is_own = |name: &String| {
        exercise.editable().all(|editable| editable != name) && given.iter().all(|given| !given.contains_key(name))
    };
    used(sources).into_keys().filter(is_own).collect()
}

/// The student's own files that are handed in with the editable ones.
pub fn to_hand_in(exercise: &ExerciseFolder, sources: &Sources) -> Vec<String> {
    added(exercise, sources).into_iter().filter(|name| stays_inside(name)).collect()
}

/// About the student's own files that lie outside the exercise's folder.
pub fn warning(exercise: &ExerciseFolder, sources: &Sources) -> Option<Note> {
    let leaves_the_folder = exercise.editable().flat_map(|name| sources.get(name)).any(|text| text.contains("../"));
    let mut used = if leaves_the_folder && exercise.starter().is_ok() { added(exercise, sources) } else { Vec::new() };
    used.retain(|name| !stays_inside(name));
    (!used.is_empty()).then_some(Note::FilesNotHandedIn { used })
}
