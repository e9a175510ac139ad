//! `grader reset`.

use super::{Passed, Place, say};
use grader_report::text;
use grader_sys::files::shown;

/// Go back to the starter that you were given, keeping a copy of your files
#[derive(clap::Args)]
pub struct Args {
    /// [default: the current one]
    exercise: Option<String>,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let exercise = lab.exercise_or_current(args.exercise.as_deref())?;
    let backup = exercise.put(&lab, &exercise.starter()?)?;
    say(text!("reset-done", path = shown(&exercise.folder())));
    backup.iter().for_each(|folder| say(text!("reset-backup", path = shown(folder))));
    Ok(true)
}
