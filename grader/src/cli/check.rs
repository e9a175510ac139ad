//! `grader check`.

use super::{Passed, Place, explain, json, print, say, unjudged};
use crate::{
    check::{self, last, saved},
    explain::Asked,
};
use anyhow::{Result, ensure};
use grader_backend::Machine;
use grader_lab::{ExerciseFolder, Lab, data, evidence::SavedEvidence, extras, history::History, progress::Progress};
use grader_model::{Data, Note, Sources};
use grader_report::{
    FilesToSave, Report, Saved, Status, describe_error, files_to_save, html,
    terminal::{self, Screen},
    text,
};
use grader_sys::{files, process::joined};
use std::{
    path::{Path, PathBuf},
    thread,
};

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
    /// For the IPython extension: print the report as a notebook's output
    #[arg(long, hide = true, conflicts_with = "json")]
    notebook: bool,
    /// Also write the report as a page that works offline, and beside it that of `grader explain`
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also save all that was observed, so that --replay can judge it on another machine
    #[arg(long, value_name = "FILE")]
    save_evidence: Option<PathBuf>,
    /// Judge saved evidence, and build and run nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["exercise", "solution", "again", "save_evidence", "slurm"])]
    replay: Option<PathBuf>,
}

/// A check of the student's files, with the latest hint that they have asked for.
pub fn judge(place: &Place, lab: &Lab, exercise: &ExerciseFolder, solution: bool, again: bool) -> Result<Report> {
    let last = lab.private().join("last").join(&exercise.name);
    judge_by(place, lab, exercise, solution, |machine, sources| last::check(machine, exercise, sources, &last, again))
}

fn judge_by(
    place: &Place,
    lab: &Lab,
    exercise: &ExerciseFolder,
    solution: bool,
    check: impl Fn(&Machine, &Sources) -> Result<Report>,
) -> Result<Report> {
    let sources = if solution { exercise.solution() } else { exercise.sources() }?;
    let mut report = place.on_machine(lab, |machine| check(machine, &sources))?;
    if let Some(warning) = extras::warning(exercise, &sources) {
        report.note(&warning);
    }
    let mut progress = Progress::read(lab);
    let standing = progress.exercises.entry(exercise.name.clone()).or_default();
    if let Some(&number) = report.stage.as_ref().and_then(|stage| standing.hints.get(&stage.id)) {
        report.show_hint(&exercise.manifest, number);
    }
    // Without its history, a hint only searches for longer.
    if !solution {
        let _ = History::add(lab, exercise, &sources, report.is_on_course());
    }
    let outcome = Some(check::outcome(&report, &sources));
    if !solution && standing.last != outcome {
        standing.last = outcome;
        if let Err(error) = progress.write(lab) {
            report.note(&Note::ProgressNotSaved { cause: describe_error(&error) });
        }
    }
    Ok(report)
}

/// Writes the output that the report shows, and a picture of where it is wrong.
fn save_output(report: &Report, folder: &Path) -> Result<Option<Saved>> {
    let Some((case, comparison)) = report.shown_case() else { return Ok(None) };
    let FilesToSave { output, difference } = files_to_save(comparison);
    let write = |data: Data, suffix: &str| {
        let output = comparison.name.replace(['/', '.'], "-");
        let stem = if output.is_empty() { case.name.clone() } else { format!("{}-{output}", case.name) };
        let path = folder.join(format!("{stem}{suffix}.{}", data::extension(&data)));
        data::write(&data, &path).map(|()| path)
    };
    let (output, difference) = thread::scope(|scope| {
        let difference = difference.map(|data| scope.spawn(|| write(data, "-difference")));
        (write(output, ""), difference.map(joined))
    });
    Ok(Some(Saved { output: output?, difference: difference.transpose()? }))
}

/// Writes the page of `grader explain` beside a report's, and returns its name. A report can do without.
fn write_explanation(lab: &Lab, exercise: &ExerciseFolder, solution: bool, report: &Path) -> Result<Option<String>> {
    let sources = if solution { exercise.solution() } else { exercise.sources() }?;
    let told = explain::of_exercise(lab, exercise, &sources, &Asked { wants_page: true, ..Asked::default() })?;
    let name = format!("{}-explain.html", report.file_stem().unwrap_or_default().display());
    let page = told.ok().and_then(|told| told.page);
    page.map(|page| files::write(&report.with_file_name(&name), page).map(|()| name)).transpose()
}

fn report(args: &Args, place: &Place) -> Result<Report> {
    let lab = place.lab()?;
    let replayed = args.replay.as_deref().map(SavedEvidence::open).transpose()?;
    let exercise =
        lab.exercise_or_current(replayed.as_ref().map(SavedEvidence::exercise).or(args.exercise.as_deref()))?;
    for (flag, path, example) in
        [("html", &args.html, "report.html"), ("save-evidence", &args.save_evidence, "evidence.zip")]
    {
        let Some(path) = path else { continue };
        let is_editable = |path: PathBuf| exercise.editable().any(|name| path == exercise.folder().join(name));
        ensure!(
            !path.canonicalize().is_ok_and(is_editable) && !path.is_dir(),
            text!("check-would-replace", path = path.display().to_string(), flag, example)
        );
    }
    let mut report = match (replayed, &args.save_evidence) {
        (Some(evidence), _) => saved::replay(&exercise, evidence),
        (None, Some(file)) => judge_by(place, &lab, &exercise, args.solution, |machine, sources| {
            saved::check_and_save(machine, &exercise, sources, file)
        }),
        (None, None) => judge(place, &lab, &exercise, args.solution, args.again || args.html.is_some()),
    }?;
    match save_output(&report, &lab.private().join("results").join(&exercise.name)) {
        Ok(saved) => report.saved = saved,
        Err(error) => report.note(&Note::OutputNotSaved { cause: describe_error(&error) }),
    }
    if let Some(page) = &args.html {
        let is_traceable = args.replay.is_none() && report.can_be_explained();
        let linked = is_traceable.then(|| write_explanation(&lab, &exercise, args.solution, page).ok()).flatten();
        files::write(page, html::render_linking(&report, linked.flatten().as_deref())?)?;
    }
    Ok(report)
}

pub fn run(args: Args, place: &Place) -> Passed {
    if !args.json {
        check::long_runs::show();
    }
    let report = report(&args, place)
        .inspect_err(|error| drop(args.json.then(|| json(&unjudged(args.exercise.clone(), error)))))?;
    if args.json {
        json(&report)?;
    } else if args.notebook {
        json(&grader_report::notebook::bundle(&report)?)?;
    } else {
        print(terminal::render(&report, Screen::of(std::io::stdout())));
        if report.repeated {
            say(format!("  {}", text!("check-repeated")));
        }
        args.html
            .iter()
            .for_each(|page| say(format_args!("  {}", text!("check-page", path = page.display().to_string()))));
    }
    Ok(report.verdict == Status::Pass)
}
