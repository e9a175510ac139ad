//! `grader update`.

use super::{Passed, Place, say};
use anyhow::ensure;
use grader_lab::{Lab, update};
use grader_report::text;

use grader_sys::files::shown;
use std::path::PathBuf;

/// Take a corrected handout into your lab, keeping your edits
#[derive(clap::Args)]
pub struct Args {
    /// The new handout's folder
    dir: PathBuf,
}

pub fn run(Args { dir }: Args, place: &Place) -> Passed {
    ensure!(dir.join("exercises").is_dir(), text!("update-not-a-handout", path = dir.display().to_string()));
    let update = update::take_in(&place.lab()?, &Lab::open(Some(&dir))?)?;
    if update.taken > 0 || update.merged.is_empty() && update.clashes.is_empty() {
        say(text!("update-taken", files = update.taken));
    }
    update.merged.iter().for_each(|path| say(text!("update-merged", path = shown(path))));
    for (path, new) in &update.clashes {
        say(text!("update-clash", path = shown(path), corrected = shown(new)));
    }
    update
        .backup
        .iter()
        .filter(|_| update.taken + update.merged.len() > 0)
        .for_each(|folder| say(text!("update-backup", path = shown(folder))));
    Ok(update.clashes.is_empty())
}
