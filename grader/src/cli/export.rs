//! `grader export`.

use super::{Passed, Place, check, print, say, unjudged};
use crate::{
    class::export::{gradescope, junit},
    files,
    lab::{Exercise, Lab},
};
use anyhow::{Result, ensure};
use std::path::PathBuf;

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

pub fn chosen(lab: &Lab, names: &[String]) -> Result<Vec<Exercise>> {
    if names.is_empty() { lab.exercises(None) } else { names.iter().map(|name| lab.exercise(name.trim())).collect() }
}

fn ending_in(extension: &str, out: &std::path::Path) -> Result<()> {
    let fits = !out.is_file() || out.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    ensure!(fits, "--out would replace {}; name a .{extension} file", out.display());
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
            files::write(&out, gradescope::autograder(&lab, &exercises, !unconfined)?)?;
            let points: f64 = exercises.iter().map(crate::class::score::maximum).sum();
            say(format_args!(
                "Wrote {}. Upload it as the autograder of an assignment worth {points} points.",
                out.display()
            ));
            Ok(true)
        }
        Format::GradescopeResults { dir, out } => {
            files::write(&out, gradescope::results(&dir)?.to_string()).map(|()| true)
        }
        Format::Junit { dir, exercise, out } => {
            out.iter().try_for_each(|out| ending_in("xml", out))?;
            let reports = match &dir {
                Some(dir) => junit::of_class(dir)?,
                None => {
                    let lab = place.lab()?;
                    let judge = |exercise: &Exercise| {
                        check::judge(place, &lab, exercise, false, true)
                            .unwrap_or_else(|error| unjudged(Some(exercise.name.clone()), &error))
                    };
                    chosen(&lab, &exercise)?
                        .iter()
                        .map(|exercise| Ok((exercise.name.clone(), serde_json::to_value(judge(exercise))?)))
                        .collect::<Result<_>>()?
                }
            };
            let xml = junit::render(&reports)?;
            match out {
                Some(out) => files::write(&out, &xml)?,
                None => print(String::from_utf8_lossy(&xml)),
            }
            let mut own = reports.iter().filter(|_| dir.is_none());
            if let Some((name, error)) = own.clone().find_map(|(name, report)| Some((name, report["error"].as_str()?)))
            {
                anyhow::bail!("{name} could not be judged: {error}");
            }
            Ok(own.all(|(_, report)| report["verdict"] == "pass"))
        }
    }
}
