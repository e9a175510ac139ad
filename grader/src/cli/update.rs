//! `grader update`.

use super::{Passed, Place, say};
use anyhow::ensure;
use grader_lab::{Lab, update};
use grader_report::words::count;
use grader_sys::files::shown;
use std::path::PathBuf;

/// Take a corrected handout into your lab, keeping your edits
#[derive(clap::Args)]
pub struct Args {
    /// The new handout's folder
    dir: PathBuf,
}

pub fn run(Args { dir }: Args, place: &Place) -> Passed {
    ensure!(
        dir.join("exercises").is_dir(),
        "{} has no exercises/ folder; unpack the new handout, and name the folder that has one",
        dir.display()
    );
    let update = update::take_in(&place.lab()?, &Lab::open(Some(&dir))?)?;
    if update.taken > 0 || update.merged.is_empty() && update.clashes.is_empty() {
        say(format_args!("Took in {} of the course.", count(update.taken, "new or changed file")));
    }
    update
        .merged
        .iter()
        .for_each(|path| say(format_args!("{} has the correction, and any edits of yours.", shown(path))));
    for (path, new) in &update.clashes {
        say(format_args!(
            "{} is as you left it, as the correction touches lines that you changed. The corrected starter is {}: take what you need from it, and delete it.",
            shown(path),
            shown(new)
        ));
    }
    update
        .backup
        .iter()
        .filter(|_| update.taken + update.merged.len() > 0)
        .for_each(|folder| say(format_args!("The files that were replaced are in {}.", shown(folder))));
    Ok(update.clashes.is_empty())
}
