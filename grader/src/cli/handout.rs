//! `grader handout`.

use super::{Passed, Place, say, say_notes};
use crate::author::{handout::Handout, roster};
use anyhow::{Result, ensure};
use grader_report::text;

use std::path::PathBuf;

/// Write the students' lab, with no solutions and no hints past the course's limit
#[derive(clap::Args)]
pub struct Args {
    /// A folder that is new or empty
    dir: PathBuf,
    /// Only these exercises
    #[arg(long, value_name = "EX,…", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// A class list. Each student gets a lab of their own, with their own choice of bugs
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The header of the roster's column of ids, where the usual ones do not fit
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
}

pub fn run(Args { dir, only, roster, column }: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    lab.check_order()?;
    let is_free = !dir.exists() || dir.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, text!("handout-not-empty", path = dir.display().to_string()));
    let mut exercises = lab.exercises(None)?;
    if let Some(only) = only {
        let chosen: Vec<_> = only.iter().map(|name| Ok(lab.exercise(name.trim())?.name)).collect::<Result<_>>()?;
        exercises.retain(|exercise| chosen.contains(&exercise.name));
    }
    let roster = roster.map(|path| roster::read(&path, column.as_deref())).transpose()?;
    let handout = Handout::new(&lab, &exercises)?;
    handout.withheld.iter().for_each(|reason| say(text!("handout-left-out", reason)));
    say_notes(&handout.warnings);
    let (exercises, path) = (exercises.len(), dir.display().to_string());
    let Some(roster) = roster else {
        handout.write(&dir, None)?;
        say(text!("handout-wrote", exercises, path));
        return Ok(true);
    };
    say_notes(&roster.warnings);
    roster.students.iter().try_for_each(|(id, folder)| handout.write(&dir.join(folder), Some(id)))?;
    say(text!("handout-wrote-each", labs = roster.students.len(), exercises, path, column = roster.column));
    Ok(true)
}
