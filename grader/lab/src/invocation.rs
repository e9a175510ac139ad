//! The files that a case of a program exercise runs among.

use crate::{ExerciseFolder, validation::stays_inside};
use anyhow::{Result, ensure};
use grader_model::{
    Data, Invocation,
    manifest::CaseEntry,
    phrase,
    picture::{self, Channels},
};
use grader_sys::files;
use std::{collections::BTreeSet, path::Path};
use walkdir::WalkDir;

/// The most that a case's files may hold together.
pub const MOST_INPUT_BYTES: u64 = 256 << 20;

/// The parts of an argument that may be paths, as in `a.raw,b.raw` and `--input=a.raw`.
pub fn paths_in(argument: &str) -> impl Iterator<Item = &str> {
    [argument].into_iter().chain(argument.split(['=', ',']).filter(move |part| *part != argument && !part.is_empty()))
}

/// The files at or under a path, by their paths from `root`. Hidden ones are left out.
pub fn files_under(root: &Path, name: &str) -> Vec<String> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(root.join(name)).sort_by_file_name().into_iter().filter_entry(is_visible).flatten();
    let named = |path: &Path| Some(path.strip_prefix(root).ok()?.to_str()?.to_owned());
    entries.filter(|entry| entry.path().is_file()).filter_map(|entry| named(entry.path())).collect()
}

impl ExerciseFolder {
    pub(crate) fn invocation(&self, entry: &CaseEntry) -> Result<Invocation> {
        let (root, Some(program)) = (self.folder(), &self.manifest.program) else { return Ok(Invocation::default()) };
        let listed = || program.files.iter().chain(&entry.files).chain(&entry.stdin);
        let mut names: BTreeSet<_> = listed().flat_map(|name| files_under(&root, name)).collect();

        let named = entry.arguments.iter().flat_map(|argument| paths_in(argument));
        let named: Vec<_> = named.map(|path| path.trim_start_matches("./")).filter(|path| stays_inside(path)).collect();
        // A student who has run the program by hand has its outputs in the folder, and those are no inputs.
        let outputs = self.references().stored(entry.name());
        let is_input = |name: &String| outputs.iter().all(|(output, _)| output != name);
        names.extend(named.iter().flat_map(|name| files_under(&root, name)).filter(is_input));

        let bytes: u64 = names.iter().flat_map(|name| root.join(name).metadata()).map(|file| file.len()).sum();
        ensure!(bytes <= MOST_INPUT_BYTES, phrase!("case-files-too-large", case = entry.name()));
        let with_a_slash = named.into_iter().chain(listed().map(String::as_str));
        let folders = with_a_slash.filter_map(|path| Some(path.rsplit_once('/')?.0.into()));
        let read = |name: String| files::read(&root.join(&name)).map(|bytes| (name, bytes.into()));
        Ok(Invocation {
            arguments: entry.arguments.clone(),
            files: names.into_iter().map(read).collect::<Result<_>>()?,
            folders: folders.collect(),
            stdin: entry.stdin.as_ref().map(|name| name.trim_start_matches("./").into()),
            status: entry.status.into(),
            needs: entry.needs,
        })
    }
}

/// The picture that a program is most likely to work on, which the patterns of a wrong output are compared with.
pub fn first_picture(invocation: &Invocation) -> Option<Data> {
    let named =
        invocation.arguments.iter().flat_map(|argument| paths_in(argument)).map(|path| path.trim_start_matches("./"));
    let mut files = named.filter_map(|name| invocation.files.get(name)).chain(invocation.files.values());
    files.find_map(|file| picture::decode(file, Channels::WithoutAlpha).ok())
}
