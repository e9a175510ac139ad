//! Takes a corrected handout into a student's lab, and keeps the student's edits.

use crate::{Lab, STARTER, seeded::Seeded};
use anyhow::{Result, ensure};
use grader_model::phrase;
use grader_sys::files;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Default)]
pub struct Update {
    /// How many of the course's own files are new or changed.
    pub taken: usize,
    /// The student's files that now have the correction as well as their edits.
    pub merged: Vec<PathBuf>,
    /// The student's files that were left as they were, each with the corrected starter beside it.
    pub clashes: Vec<(PathBuf, PathBuf)>,
    pub backup: Option<PathBuf>,
}

pub fn take_in(lab: &Lab, handout: &Lab) -> Result<Update> {
    ensure!(lab.root != handout.root, phrase!("update-from-itself"));
    let (mut update, mut contents, mut editable) = (Update::default(), Vec::new(), Vec::new());
    for exercise in handout.exercises(None)? {
        let (starter, folder) = (exercise.starter()?, lab.root.join("exercises").join(&exercise.name));
        // Until the student's manifest is replaced, it may be the very thing that is broken.
        let given = lab.exercise(&exercise.name).and_then(|own| own.starter()).ok();
        contents.push(Seeded::read(&exercise).file(&folder)?);
        for name in exercise.editable() {
            let (path, kept, new) =
                (folder.join(name), folder.join(STARTER).join(name), starter.get(name).unwrap_or_default());
            let old = files::read_text(&kept).ok().or_else(|| given.as_ref()?.get(name).map(String::from));
            match files::read(&path).ok().map(|bytes| (files::decode(&bytes), bytes)) {
                None => contents.push((path.clone(), new.into())),
                Some((own, _)) if own == new || old.as_deref() == Some(new) => {}
                Some((own, bytes)) => match old.and_then(|old| merge(&old, &own, new)) {
                    Some(merged) => {
                        let from_windows = bytes.windows(2).any(|pair| pair == b"\r\n");
                        contents.push((
                            path.clone(),
                            if from_windows { merged.replace('\n', "\r\n") } else { merged }.into(),
                        ));
                        update.merged.push(path.clone());
                    }
                    None => {
                        let beside =
                            path.with_file_name(format!("{}.new", path.file_name().unwrap_or_default().display()));
                        contents.push((beside.clone(), new.into()));
                        update.clashes.push((path.clone(), beside));
                    }
                },
            }
            contents.push((kept, new.into()));
            editable.push(path);
        }
    }
    for part in ["exercises", "inputs", "output_examples"] {
        let visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(handout.root.join(part)).into_iter().filter_entry(visible).flatten() {
            let path = lab.root.join(entry.path().strip_prefix(&handout.root)?);
            if entry.file_type().is_file() && !editable.contains(&path) && differs(&path, entry.path())? {
                contents.push((path, files::read(entry.path())?));
                update.taken += 1;
            }
        }
    }
    update.backup = lab
        .replace("update", contents.iter().map(|(path, bytes): &(_, Vec<u8>)| (path.clone(), &bytes[..])).collect())?;
    Ok(update)
}

fn differs(own: &Path, new: &Path) -> Result<bool> {
    Ok(files::read(own).ok() != Some(files::read(new)?))
}

/// Both sets of changes, unless they touch the same line.
fn merge(old: &str, own: &str, new: &str) -> Option<String> {
    const BREAK: &str = "\0\n";
    diffy::merge(old, own, new).ok().or_else(|| {
        // A mark between each two lines keeps changes to neighbours apart, and changes to one line clash still.
        let [old, own, new] = [old, own, new].map(|text| text.replace('\n', &format!("\n{BREAK}")));
        Some(diffy::merge(&old, &own, &new).ok()?.replace(BREAK, ""))
    })
}
