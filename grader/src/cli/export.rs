//! `grader export`.

use super::{Passed, Place, check, print, say, unjudged};
use crate::class::{
    credit,
    export::{graded, gradescope::autograder},
};
use anyhow::{Result, bail, ensure};
use grader_lab::{ExerciseFolder, Lab};
use grader_report::{
    Status,
    export::{StoredReport, gradescope, junit},
    text,
};
use grader_sys::files;
use std::path::{Path, PathBuf};

/// Write a Gradescope autograder, or JUnit XML for any CI
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Format {
    /// The autograder zip. It holds the solutions, so keep it from students
    Gradescope {
        /// [default: all]
        #[arg(long, value_name = "EX,…", value_delimiter = ',')]
        exercise: Vec<String>,
        #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
        out: PathBuf,
        /// Grade even where Gradescope's kernel cannot confine a submission
        #[arg(long)]
        unconfined: bool,
    },
    /// A test for each stage. Without DIR it checks this lab's own files, and exits 1 unless they pass
    Junit {
        /// A folder that `grader grade` wrote
        dir: Option<PathBuf>,
        /// [default: all]
        #[arg(long, value_name = "EX,…", value_delimiter = ',', conflicts_with = "dir")]
        exercise: Vec<String>,
        /// [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    #[command(hide = true)]
    GradescopeResults {
        dir: PathBuf,
        #[arg(long)]
        out: PathBuf,
    },
}

pub fn chosen(lab: &Lab, names: &[String]) -> Result<Vec<ExerciseFolder>> {
    if names.is_empty() { lab.exercises(None) } else { names.iter().map(|name| lab.exercise(name.trim())).collect() }
}

fn ending_in(extension: &str, out: &Path) -> Result<()> {
    let fits = !out.is_file() || out.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    ensure!(fits, text!("export-would-replace", path = out.display().to_string(), extension));
    Ok(())
}

impl Args {
    /// The exercises that it will check, if it checks any.
    pub fn checks(&self) -> Option<&[String]> {
        if let Format::Junit { dir: None, exercise, .. } = &self.format { Some(exercise) } else { None }
    }
}

pub fn run(args: Args, place: &Place) -> Passed {
    match args.format {
        Format::Gradescope { exercise, out, unconfined } => {
            let lab = place.lab()?;
            ending_in("zip", &out)?;
            let exercises = chosen(&lab, &exercise)?;
            files::write(&out, autograder(&lab, &exercises, !unconfined)?)?;
            let points: f64 = exercises.iter().map(credit::maximum).sum();
            say(text!("export-wrote-autograder", path = out.display().to_string(), points));
            Ok(true)
        }
        Format::GradescopeResults { dir, out } => {
            files::write(&out, gradescope::results(&graded(&dir)?).to_string()).map(|()| true)
        }
        Format::Junit { dir, exercise, out } => {
            out.iter().try_for_each(|out| ending_in("xml", out))?;
            match dir {
                Some(dir) => junit_of_class(&dir, out.as_deref()),
                None => junit_of_lab(place, &exercise, out.as_deref()),
            }
        }
    }
}

fn junit_of_class(dir: &Path, out: Option<&Path>) -> Passed {
    let suites =
        graded(dir)?.into_iter().map(|(grade, report)| (format!("{} · {}", grade.student, grade.exercise), report));
    write_junit(&suites.collect::<Vec<_>>(), out)?;
    Ok(true)
}

fn junit_of_lab(place: &Place, names: &[String], out: Option<&Path>) -> Passed {
    let lab = place.lab()?;
    let mut suites = Vec::new();
    for exercise in chosen(&lab, names)? {
        let judged = check::judge(place, &lab, &exercise, false, true);
        let report = judged.unwrap_or_else(|error| unjudged(Some(exercise.name.clone()), &error));
        suites.push((exercise.name.clone(), StoredReport::of(&report)?));
    }
    write_junit(&suites, out)?;
    if let Some((name, error)) = suites.iter().find_map(|(name, report)| Some((name, report.error.as_ref()?))) {
        bail!(text!("export-unjudged", name, error));
    }
    Ok(suites.iter().all(|(_, report)| report.verdict == Status::Pass))
}

fn write_junit(suites: &[(String, StoredReport)], out: Option<&Path>) -> Result<()> {
    let xml = junit::render(suites)?;
    match out {
        Some(out) => files::write(out, xml)?,
        None => print(xml),
    }
    Ok(())
}
