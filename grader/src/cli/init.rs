//! `grader init`.

use super::{Passed, Place, say};
use crate::author::{course, schema};
use anyhow::ensure;
use grader_backend::host;
use grader_lab::{HostLanguage, Lab, STARTER, bugs::Bugs, seeded::Seeded};
use grader_model::manifest;
use grader_model::{CPP_HOST, HOST};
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
    /// The language of the hosts [default: that of the lab in the folder, else rust]
    #[arg(long, value_enum, value_name = "LANGUAGE", ignore_case = true)]
    host: Option<HostLanguage>,
}

pub fn run(Args { dir, instructor, host }: Args, place: &Place) -> Passed {
    ensure!(dir.is_dir() || !dir.exists(), text!("init-not-a-folder", path = dir.display().to_string()));
    let present = Lab::open(Some(&dir)).ok().map(|lab| lab.course.host.unwrap_or_default());
    let language = host.or(present).unwrap_or_default();
    let mut course = course::files(language)?;
    if let Some(spoken) = &place.lang {
        course::set(&mut course, "language", spoken.code())?;
    }
    let other_host = if language == HostLanguage::Rust { CPP_HOST } else { HOST };
    let has_other_host =
        course.keys().any(|path| path.ends_with(".toml") && dir.join(path).with_file_name(other_host).exists());
    ensure!(!has_other_host, text!("init-other-language", path = dir.display().to_string(), other_host));
    let wanted = course.iter().filter(|(path, _)| instructor || !path.starts_with("solutions/"));
    let all = wanted
        .map(|(path, contents)| (path.as_str(), &contents[..]))
        .chain(grader_lab::settings(language == HostLanguage::Rust));
    let (kept, new): (Vec<_>, Vec<_>) = all.partition(|(path, _)| dir.join(path).symlink_metadata().is_ok());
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
            course.get(&path).filter(|_| !kept.exists()).map_or(Ok(()), |contents| files::write(&kept, contents))?;
        }
    }
    let (_folder, bundled) = course::unpacked(&course)?;
    for exercise in bundled.iter().filter(|_| !instructor) {
        let seeded = Seeded::of(exercise, &Bugs::read(exercise)?);
        let (path, digests) = seeded.file(&lab.root.join("exercises").join(&exercise.name))?;
        // A lab that came from a handout has its own bugs.
        if new.iter().any(|(written, _)| *written == format!("exercises/{}/{}", exercise.name, manifest::FILE)) {
            files::write(&path, digests)?;
        }
    }
    say(text!("init-wrote", new = new.len(), kept = kept.len(), path = dir.display().to_string()));
    if instructor {
        say(text!("init-next-for-instructor"));
    } else if let Some(first) = lab.names()?.first() {
        let readme = lab.exercise(first).map_or_else(|_| "README.md".into(), |exercise| exercise.readme());
        say(text!("init-next", first, readme));
    }
    Ok(true)
}
