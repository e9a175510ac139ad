//! `grader seed`.

use super::{Passed, Place, say};
use anyhow::ensure;
use grader_lab::{STARTER, bugs::Bugs, suggestion};
use grader_model::manifest::Stage;
use grader_report::text;

use grader_sys::files;

/// Write an exercise's starter: its solution with the bugs put in
#[derive(clap::Args)]
pub struct Args {
    /// One of those that `grader list` shows
    exercise: String,
    /// Only these stages' bugs, or `none`
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// Choose among each stage's bugs, always alike for one ID
    #[arg(long, value_name = "ID")]
    student: Option<String>,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let exercise = lab.exercise(&args.exercise)?;
    let (bugs, ids) = (Bugs::read(&exercise)?, || exercise.manifest.stages.iter().map(Stage::id));
    let only: Option<Vec<_>> = args.only.as_ref().map(|only| only.iter().map(|id| id.trim()).collect());
    for id in only.iter().flatten() {
        ensure!(
            matches!(*id, "" | "none") || ids().any(|known| known == *id),
            text!("seed-unknown-stage", exercise = exercise.name, suggestion = suggestion(id, ids()), id)
        );
    }
    let wanted = |id: &&str| only.as_ref().is_none_or(|only| only.contains(id));
    ensure!(ids().count() > 0, text!("seed-no-stages", exercise = exercise.name));
    let chosen = bugs.choose(&exercise, args.student.as_deref());
    let sources = bugs.seed(&ids().zip(chosen).map(|(id, bug)| bug.filter(|_| wanted(&id))).collect::<Vec<_>>());
    let backup = exercise.put(&lab, &sources)?;
    for name in exercise.editable() {
        files::write(&exercise.folder().join(STARTER).join(name), sources.get(name).unwrap_or_default())?;
    }
    let seeded: Vec<_> = ids().filter(wanted).collect();
    say(text!("seed-done", path = files::shown(&exercise.folder()), count = seeded.len(), stages = seeded));
    backup.iter().for_each(|folder| say(text!("seed-backup", path = files::shown(folder))));
    Ok(true)
}
