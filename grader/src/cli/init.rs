//! `grader init`.

use super::{Passed, say};
use crate::{author::schema, bundle};
use anyhow::ensure;
use grader_backend::host;
use grader_lab::{Lab, SETTINGS, STARTER};
use grader_report::text;

use grader_sys::files;
use std::path::PathBuf;

/// Write a lab with the bundled course. Files that are already there are kept
#[derive(clap::Args)]
pub struct Args {
    /// The lab's folder; files that are there are kept
    dir: PathBuf,
    /// Include the solutions and their bugs
    #[arg(long)]
    instructor: bool,
}

pub fn run(Args { dir, instructor }: Args) -> Passed {
    ensure!(dir.is_dir() || !dir.exists(), text!("init-not-a-folder", path = dir.display().to_string()));
    let course = bundle::COURSE.iter().copied().filter(|(path, _)| instructor || !path.starts_with("solutions/"));
    let (kept, new): (Vec<_>, Vec<_>) =
        course.chain(SETTINGS).partition(|(path, _)| dir.join(path).symlink_metadata().is_ok());
    new.iter().try_for_each(|(path, contents)| files::write(&dir.join(path), contents))?;
    let lab = Lab::open(Some(&dir))?;
    host::write_project(&lab.root, &lab.names()?)?;
    lab.link_grader();
    if instructor {
        schema::write(&lab)?;
    }
    for exercise in lab.names()?.iter().filter_map(|name| lab.exercise(name).ok()) {
        for name in exercise.editable() {
            let (kept, path) =
                (exercise.folder().join(STARTER).join(name), format!("exercises/{}/{name}", exercise.name));
            let bundled = bundle::COURSE.iter().find(|file| file.0 == path && !kept.exists());
            bundled.map_or(Ok(()), |(_, contents)| files::write(&kept, contents))?;
        }
    }
    say(text!("init-wrote", new = new.len(), kept = kept.len(), path = dir.display().to_string()));
    if instructor {
        say(text!("init-next-for-instructor"));
    } else if let Some(first) = lab.names()?.first() {
        say(text!("init-next", first));
    }
    Ok(true)
}
