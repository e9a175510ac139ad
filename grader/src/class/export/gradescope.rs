//! Gradescope's autograder zip.

use anyhow::Result;
use grader_lab::{Course, ExerciseFolder, Lab, bugs::Bugs};
use grader_sys::files;
use std::{
    collections::BTreeSet,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};
use zip::{ZipWriter, write::SimpleFileOptions};

const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("../../../templates/gradescope/setup.sh")),
    ("run_autograder", include_str!("../../../templates/gradescope/run_autograder.sh")),
];

/// It holds this very program, and the exercises with their solutions.
pub fn autograder(lab: &Lab, exercises: &[ExerciseFolder], confined: bool) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, contents: &[u8], mode: u32| -> Result<()> {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(contents)?)
    };
    SCRIPTS.iter().try_for_each(|(name, text)| add(name, text.as_bytes(), 0o755))?;
    add("grader", &files::read(Path::new("/proc/self/exe"))?, 0o755)?;
    let names: Vec<_> = exercises.iter().map(|exercise| exercise.name.clone()).collect();
    let options = format!("--exercise={}\n{}", names.join(","), if confined { "" } else { "--unconfined\n" });
    add("options", options.as_bytes(), 0o644)?;
    // Gradescope has late penalties of its own.
    let Course { hint_limit, credit, .. } = lab.course;
    let course = Course { format: 1, order: names, hint_limit, credit, ..Course::default() };
    add("lab/exercises/course.toml", toml::to_string(&course)?.as_bytes(), 0o644)?;
    for path in lab_files(lab, exercises)? {
        add(&format!("lab/{}", path.strip_prefix(&lab.root)?.display()), &files::read(&path)?, 0o644)?;
    }
    // `setup.sh` grades these as a student's work.
    for exercise in exercises {
        for name in exercise.editable() {
            add(
                &format!("trial/{}/{name}", exercise.name),
                &files::read(&exercise.solution_folder().join(name))?,
                0o644,
            )?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// Every file that grading these exercises reads.
fn lab_files(lab: &Lab, exercises: &[ExerciseFolder]) -> Result<BTreeSet<PathBuf>> {
    let is_visible =
        |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "target";
    let mut paths = BTreeSet::new();
    for exercise in exercises {
        // An exercise without its solution is refused here, and not on Gradescope.
        Bugs::read(exercise)?;
        for folder in [exercise.folder(), exercise.solution_folder(), exercise.references().folder] {
            let entries = WalkDir::new(folder).into_iter().filter_entry(is_visible).flatten();
            paths.extend(entries.map(DirEntry::into_path).filter(|path| path.is_file()));
        }
        paths.extend(exercise.input_files());
        paths.extend(exercise.shared_files()?.keys().map(|name| lab.root.join("exercises").join(name)));
    }
    Ok(paths)
}
