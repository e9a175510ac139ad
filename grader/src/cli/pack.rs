//! `grader pack`.

use super::{Passed, Place, check::judge, say};
use crate::check;
use anyhow::ensure;
use grader_lab::extras;
use grader_report::{describe_error, text, words};
use grader_sys::files;
use std::{
    io::{Cursor, Write},
    path::PathBuf,
};
use zip::{ZipWriter, write::SimpleFileOptions};

/// Zip the files to hand in, and say which stage they reach
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    pub exercise: Option<String>,
    /// [default: submission.zip in the lab]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let out = args.out.unwrap_or(lab.root.join("submission.zip"));
    ensure!(
        out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")),
        text!("pack-not-a-zip", path = out.display().to_string())
    );
    let mut warnings = Vec::new();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for exercise in lab.exercises(args.exercise.as_deref())? {
        let sources = exercise.sources()?;
        let names: Vec<_> =
            exercise.editable().map(String::from).chain(extras::to_hand_in(&exercise, &sources)).collect();
        for name in &names {
            zip.start_file(format!("exercises/{}/{name}", exercise.name), SimpleFileOptions::default())?;
            zip.write_all(&files::read(&exercise.folder().join(name))?)?;
        }
        warnings.extend(
            extras::warning(&exercise, &sources)
                .map(|note| text!("pack-warning", exercise = exercise.name, note = grader_report::say(&note))),
        );
        // A machine that cannot judge must not keep a student from handing in.
        let untouched = args.exercise.is_none() && exercise.starter().is_ok_and(|starter| starter == sources);
        let standing = match (!untouched).then(|| judge(place, &lab, &exercise, false, true)).transpose() {
            Ok(None) => text!("pack-not-started"),
            Ok(Some(report)) => grader_report::say(&check::outcome(&report, &sources).describe(&exercise)),
            Err(error) => text!("pack-not-checked", cause = describe_error(&error)),
        };
        say(format_args!("{} ({}): {standing}", exercise.name, words::list(&names)));
    }
    let contents = zip.finish()?.into_inner();
    if let Some(earlier) = files::read(&out).ok().filter(|earlier| *earlier != contents) {
        let kept = files::unused(&lab.private().join("backups/pack")).join(out.file_name().unwrap_or_default());
        files::write(&kept, earlier)?;
        say(text!("pack-backup", path = files::shown(&kept)));
    }
    files::write(&out, contents)?;
    warnings.iter().for_each(say);
    match warnings.is_empty() {
        true => say(text!("pack-done", path = files::shown(&out))),
        false => say(text!("pack-incomplete", path = files::shown(&out))),
    }
    Ok(true)
}
