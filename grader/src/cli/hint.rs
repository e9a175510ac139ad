//! `grader hint`.

use super::{Passed, Place, check, json, json_error, print};
use crate::hint::{Effort, Work};
use anyhow::Result;
use grader_backend::{Device, Machine};
use grader_edits::line_in;
use grader_lab::{
    ExerciseFolder, Lab,
    history::History,
    progress::{self, Progress},
};
use grader_model::{
    Sources,
    mistake::{Mistake, Support},
};
use grader_report::{
    Report,
    hints::{Hints, STEPS},
    terminal::{self, Screen},
    text,
};
use grader_sys::files;
use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// The search ends this long after the command began, but it gets at least the second time after a slow check.
const TIME: (Duration, Duration) = (Duration::from_secs(28), Duration::from_secs(10));
/// The record of progress counts the hints for a student's own mistake under a name that starts so, as no stage's does.
const OWN: &str = "own mistake: ";

/// Reveal the next hint, for a seeded bug or for a mistake of your own
#[derive(clap::Args)]
pub struct Args {
    /// [default: the one whose folder you are in, else the first that has not passed]
    pub exercise: Option<String>,
    /// Reveal every hint at once
    #[arg(long)]
    all: bool,
    /// Print the hints as one JSON document
    #[arg(long)]
    json: bool,
}

/// What the last search found, which stands until a file changes.
#[derive(Serialize, Deserialize)]
struct Remembered {
    digest: String,
    mistake: Option<Mistake>,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let (report, hints) = json_error(args.json, reveal(&args, place))?;
    let screen = Screen::of(std::io::stdout());
    if args.json {
        json(&hints)?;
    } else if report.findings.is_empty() {
        print(terminal::render(&report, screen));
    } else {
        print(hints.render(screen));
    }
    Ok(true)
}

fn reveal(args: &Args, place: &Place) -> Result<(Report, Hints)> {
    let (began, lab) = (Instant::now(), place.lab()?);
    let exercise = lab.exercise_or_current(args.exercise.as_deref())?;
    // The files may have changed since the last check, and a hint for a mended bug would mislead.
    let (sources, report) = (exercise.sources()?, check::judge(place, &lab, &exercise, false, false)?);
    if report.findings.is_empty() {
        return Ok((report, Hints::none(&exercise.name)));
    }
    let earlier = History::read(&lab, &exercise).before(&exercise, &sources);
    let work = Work::new(&exercise, &sources, &report, &earlier);
    let limit = lab.course.hint_limit.unwrap_or(usize::MAX);
    let mut progress = Progress::read(&lab);
    let asked = &mut progress.exercises.entry(exercise.name.clone()).or_default().hints;
    let next = |shown: usize| if args.all { usize::MAX } else { shown + 1 };

    let stage = report.stage.as_ref().filter(|_| work.stage().is_some());
    let wants_place = limit >= STEPS && (args.json || stage.is_none_or(|stage| next(stage.hint_number) >= stage.hints));
    let is_worth_a_search = match (stage, work.seeded_lines()) {
        (None, _) => true,
        (Some(_), Some(_)) => args.json && wants_place && work.remaining().count() == 1,
        // The student has changed the stage's lines, and the search may show that the mistake is now another.
        (Some(_), None) => wants_place || work.stage_in_starter().is_some(),
    };
    let mistake = if is_worth_a_search && limit > 0 { locate(&lab, &work, began)? } else { None };

    let mut hints = match stage.filter(|_| mistake.as_ref().is_none_or(|mistake| may_be_the_stages(&work, mistake))) {
        Some(stage) => {
            let mut hints = Hints::of_stage(&exercise.name, stage, &exercise.manifest.stages[stage.number - 1].hints);
            hints.reveal(next(stage.hint_number), limit);
            asked.insert(stage.id.clone(), hints.hints.len());
            match (&mistake, work.seeded_lines()) {
                (Some(mistake), _) => hints.point_at(&mistake.place, mistake.support),
                (None, Some([place])) => hints.point_at(place, Support::Stage),
                (None, _) => {}
            }
            hints
        }
        None => {
            let changed = earlier.first().map(|last| work.changes(|name| last.files.get(name).map(String::as_str)));
            let mut hints = Hints::of_mistake(&report, mistake.as_ref(), &sources, &changed.unwrap_or_default());
            let name = format!("{OWN}{}", mistake.as_ref().map(|it| it.place.to_string()).unwrap_or_default());
            asked.retain(|other, _| !other.starts_with(OWN) || *other == name);
            let shown = asked.entry(name).or_default();
            hints.reveal(next(*shown), limit);
            *shown = hints.hints.len();
            hints
        }
    };
    hints.place = hints.place.filter(|_| limit >= STEPS);
    progress.write(&lab)?;
    Ok((report, hints))
}

/// Whether the mistake is at the lines of the stage's own bug, as far as those are known.
fn may_be_the_stages(work: &Work, mistake: &Mistake) -> bool {
    let (file, line) = (&mistake.place.file, mistake.place.line);
    let texts = work.starter.as_ref().and_then(|starter| starter.get(file)).zip(work.sources.get(file));
    let Some((seeded, (starter, own))) = work.stage_in_starter().zip(texts) else { return true };
    let in_starter = line_in(starter, own, line);
    seeded.iter().any(|place| place.file == *file && in_starter.is_none_or(|line| line.abs_diff(place.line) <= 1))
}

fn locate(lab: &Lab, work: &Work, began: Instant) -> Result<Option<Mistake>> {
    let machine = Machine { nvcc: None, ..Machine::find(crate::cache_of(lab)?, Device::Cpu)? };
    let path = lab.private().join("hints").join(format!("{}.json", work.folder.name));
    let digest = digest(&machine, work.folder, work.sources);
    let last = files::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Remembered>(&bytes).ok());
    if let Some(last) = last.filter(|last| last.digest == digest) {
        return Ok(last.mistake);
    }
    let style = ProgressStyle::with_template(&format!("{{spinner}} {}", text!("hint-progress", tried = "{pos}", taken = "{elapsed}")))?;
    let bar = ProgressBar::new_spinner().with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    if bar.is_hidden() {
        eprintln!("{}", text!("hint-searching"));
    }
    let deadline = (began + TIME.0).max(Instant::now() + TIME.1);
    let found = work.locate(&machine, &Effort { deadline, tries_pairs: true, tick: &|| bar.inc(1) });
    bar.finish_and_clear();
    let remembered = Remembered { digest, mistake: found? };
    // If it cannot be kept, the next hint only takes longer.
    let _ = files::write(&path, serde_json::to_vec(&remembered)?);
    Ok(remembered.mistake)
}

fn digest(machine: &Machine, folder: &ExerciseFolder, sources: &Sources) -> String {
    progress::digest(sources) + &crate::check::last::digest_given(machine, folder).unwrap_or_default()
}
