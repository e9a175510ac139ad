//! Gradescope's autograder zip, and the results file that its script must leave.

use super::{plain, report_of};
use crate::{
    class::grades::{Grades, Status},
    files,
    lab::{Course, Exercise, Lab, bugs::Bugs},
};
use anyhow::Result;
use serde_json::{Value, json};
use std::{
    io::{Cursor, Write},
    path::Path,
};
use zip::{ZipWriter, write::SimpleFileOptions};

const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("../../../templates/gradescope/setup.sh")),
    ("run_autograder", include_str!("../../../templates/gradescope/run_autograder.sh")),
];

/// It holds this very program, and the exercises with their solutions.
pub fn autograder(lab: &Lab, exercises: &[Exercise], confined: bool) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, contents: &[u8], mode: u32| -> Result<()> {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(contents)?)
    };
    SCRIPTS.iter().try_for_each(|(name, text)| add(name, text.as_bytes(), 0o755))?;
    add("grader", &files::read(Path::new("/proc/self/exe"))?, 0o755)?;
    let names: Vec<_> = exercises.iter().map(|exercise| exercise.name.clone()).collect();
    add(
        "options",
        format!("--exercise={}\n{}", names.join(","), if confined { "" } else { "--unconfined\n" }).as_bytes(),
        0o644,
    )?;
    let course = Course { format: 1, order: names, hint_limit: lab.course.hint_limit, ..Course::default() };
    add("lab/exercises/course.toml", toml::to_string(&course)?.as_bytes(), 0o644)?;
    let mut paths = std::collections::BTreeSet::new();
    for exercise in exercises {
        Bugs::read(exercise)?;
        let folders = [exercise.folder(), exercise.solution_folder(), exercise.references()];
        let is_visible = |entry: &walkdir::DirEntry| {
            !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "target"
        };
        let entries = folders
            .iter()
            .flat_map(|folder| walkdir::WalkDir::new(folder).into_iter().filter_entry(is_visible))
            .flatten();
        paths.extend(entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()));
        paths.extend(exercise.input_files());
        paths.extend(exercise.shared_files()?.keys().map(|name| lab.root.join("exercises").join(name)));
    }
    for path in paths {
        add(&format!("lab/{}", path.strip_prefix(&lab.root)?.display()), &files::read(&path)?, 0o644)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// What could not be graded gets no score, which Gradescope shows as a fault of the autograder and not as a 0.
pub fn results(out: &Path) -> Result<Value> {
    let (grades, mut tests) = (Grades::read(out)?.grades, Vec::new());
    let score: Option<f64> = grades.iter().map(|grade| grade.score).sum();
    for grade in &grades {
        let mut output = plain(&report_of(out, grade)?);
        output.extend(
            grade
                .review
                .iter()
                .filter(|_| grade.status == Status::Error)
                .map(|why| format!("\n{}", crate::words::sentence(why))),
        );
        let mut test = json!({
            "name": grade.stage.as_ref().map_or(grade.exercise.clone(), |stage| format!("{}: stopped at the stage {stage}", grade.exercise)),
            "status": if grade.status == Status::Pass { "passed" } else { "failed" },
            "output": output,
            "output_format": "text",
            "visibility": "visible",
        });
        if score.is_some() {
            (test["score"], test["max_score"]) = (grade.score.into(), grade.max_score.into());
        }
        tests.push(test);
    }
    Ok(match score {
        Some(score) => json!({ "score": score, "tests": tests }),
        None => {
            json!({ "output": "This could not be graded, which is no verdict on it.", "output_format": "text", "tests": tests })
        }
    })
}
