//! A check whose evidence is saved in a file, and the verdict on evidence that was saved.

use super::{gather, load_while_building, report};
use anyhow::Result;
use grader_backend::{Backends, Machine, Subject};
use grader_judge::Judge;
use grader_lab::{
    ExerciseFolder,
    evidence::{self, SavedEvidence},
    seeded::Seeded,
};
use grader_model::{Exercise, Goal, Sources};
use grader_report::Report;
use std::path::Path;

/// The evidence is saved even if it leads to no verdict, as that is when it is most worth sending to someone.
pub fn check_and_save(machine: &Machine, folder: &ExerciseFolder, sources: &Sources, file: &Path) -> Result<Report> {
    let backends = Backends::new(machine, Subject::Exercise(sources));
    let exercise = load_while_building(&backends, folder, sources)?;
    let judge = Judge::new(&exercise);
    let evidence = gather(&judge, &backends, &exercise)?;
    evidence::save(file, &folder.name, &exercise, sources, &evidence)?;
    Ok(report(folder, sources, &judge.verdict(&evidence)?))
}

/// Builds nothing and runs nothing.
pub fn replay(folder: &ExerciseFolder, saved: SavedEvidence) -> Result<Report> {
    let exercise = folder.load(Goal::Check { every_case: false })?;
    let (evidence, sources) = saved.load(&exercise)?;
    let exercise = Exercise { mended: Seeded::read(folder).mended(folder, &sources), ..exercise };
    Ok(report(folder, &sources, &Judge::new(&exercise).verdict(&evidence)?))
}
