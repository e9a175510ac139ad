//! `grader check`.

use super::{Passed, Place, json, print, say, unjudged};
use crate::{
    check, files,
    lab::{Exercise, Lab, progress::Progress},
    report::{
        Report, Verdict, html,
        terminal::{self, Screen},
    },
};
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Build an exercise, run it, and say what is wrong
#[derive(clap::Args)]
pub struct Args {
    /// [default: the one whose folder you are in, else the first that has not passed]
    pub exercise: Option<String>,
    /// Check the files in solutions/ in place of yours
    #[arg(long)]
    pub solution: bool,
    /// Run it even if nothing has changed since the last check
    #[arg(long)]
    again: bool,
    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
    /// Also write the report as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// A check of the student's files, with the latest hint that they have asked for.
pub fn judge(place: &Place, lab: &Lab, exercise: &Exercise, solution: bool, again: bool) -> Result<Report> {
    let sources = if solution { exercise.solution() } else { exercise.sources() }?;
    let last = lab.private().join("last").join(&exercise.name);
    let mut report =
        place.on_machine(lab, |machine| check::check_if_changed(machine, exercise, &sources, &last, again))?;
    report.notes.extend(crate::lab::extras::warning(exercise, &sources));
    let mut progress = Progress::read(lab);
    let standing = progress.exercises.entry(exercise.name.clone()).or_default();
    if let Some(&number) = report.stage.as_ref().and_then(|stage| standing.hints.get(&stage.id)) {
        report.show_hint(exercise, number);
    }
    let outcome = Some(report.outcome(&sources));
    if !solution && standing.last != outcome {
        standing.last = outcome;
        report.notes.extend(progress.write(lab).err().map(|error| format!("your progress was not saved ({error:#})")));
    }
    Ok(report)
}

fn report(args: &Args, place: &Place) -> Result<Report> {
    let lab = place.lab()?;
    let exercise = lab.exercise_or_current(args.exercise.as_deref())?;
    if let Some(page) = &args.html {
        let is_source =
            page.canonicalize().is_ok_and(|page| exercise.editable().any(|name| page == exercise.folder().join(name)));
        ensure!(
            !is_source && !page.is_dir(),
            "--html would replace {}; name a file such as report.html",
            page.display()
        );
    }
    let mut report = judge(place, &lab, &exercise, args.solution, args.again || args.html.is_some())?;
    match report
        .shown_case()
        .map(|(case, comparison)| comparison.save(&lab.private().join("results").join(&exercise.name), &case.name))
        .transpose()
    {
        Ok(saved) => report.saved = saved,
        Err(error) => report.notes.push(format!("your output was not saved ({error:#})")),
    }
    if let Some(page) = &args.html {
        files::write(page, html::render(&report)?)?;
    }
    Ok(report)
}

pub fn run(args: Args, place: &Place) -> Passed {
    let report = report(&args, place)
        .inspect_err(|error| drop(args.json.then(|| json(&unjudged(args.exercise.clone(), error)))))?;
    if args.json {
        json(&report)?;
    } else {
        print(terminal::render(&report, Screen::of(std::io::stdout())));
        if report.repeated {
            say("  Nothing has changed since this ran. `--again` runs it anew.");
        }
        args.html.iter().for_each(|page| say(format_args!("  The page: {}", page.display())));
    }
    Ok(report.verdict == Verdict::Pass)
}
