//! `grader handout`.

use super::{Passed, Place, say, say_notes};
use crate::author::{
    container::{self, Package},
    handout::{Handout, edits_rust},
    notebook, roster,
};
use anyhow::{Result, ensure};
use grader_report::text;
use grader_sys::files;
use std::path::{Path, PathBuf};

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
    /// Also write each exercise as a Jupyter notebook, which works alone in Colab
    #[arg(long)]
    notebook: bool,
    /// The grader's wheel, or its address, for the dev container, the workflow and the notebooks to install
    #[arg(long, value_name = "FILE|URL")]
    package: Option<String>,
}

pub fn run(Args { dir, only, roster, column, notebook, package }: Args, place: &Place) -> Passed {
    let package = package.as_deref().map(Package::read).transpose()?;
    let mut lab = place.lab()?;
    lab.course.language = place.lang.clone().or(lab.course.language);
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
    say_notes(&Vec::from_iter(package.is_none().then(|| text!("handout-no-package"))));
    let in_rust = exercises.iter().find(|exercise| notebook && edits_rust(exercise));
    say_notes(&Vec::from_iter(in_rust.map(|it| text!("handout-notebook-needs-cargo", exercise = it.name))));
    let container = container::files(&exercises, handout.needs_cargo(), package.as_ref())?;
    let write = |folder: &Path, student: Option<&str>| -> Result<()> {
        let all = handout.files(student)?;
        all.iter().chain(&container).try_for_each(|(path, contents)| files::write(&folder.join(path), contents))?;
        for exercise in exercises.iter().filter(|_| notebook) {
            let contents = notebook::of(&lab, exercise, &all, package.as_ref().and_then(Package::address))?;
            files::write(&folder.join(format!("{}.ipynb", exercise.name)), contents)?;
        }
        Ok(())
    };
    let (exercises, path) = (exercises.len(), dir.display().to_string());
    let Some(roster) = roster else {
        write(&dir, None)?;
        say(text!("handout-wrote", exercises, path));
        return Ok(true);
    };
    say_notes(&roster.warnings);
    roster.students.iter().try_for_each(|(id, folder)| write(&dir.join(folder), Some(id)))?;
    say(text!("handout-wrote-each", labs = roster.students.len(), exercises, path, column = roster.column));
    Ok(true)
}
