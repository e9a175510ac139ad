//! `grader hint`.

use super::{Passed, Place, check, json, json_error, print};
use crate::hint::{Effort, Work};
use anyhow::Result;
use grader_backend::Machine;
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

/// The search ends this long after the command began, and sooner where a stage's hints can be given in its place.
const TIME: Duration = Duration::from_secs(28);
const TIME_BESIDE_A_STAGE: Duration = Duration::from_secs(12);
/// After a check that was slow, the search still gets this long.
const LEAST_TIME: Duration = Duration::from_secs(8);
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
    /// For an editor: search no longer than without --json, so that a seeded bug may get no place
    #[arg(long, hide = true)]
    quick: bool,
}

/// What the last search found, which stands until a file changes.
#[derive(Serialize, Deserialize)]
struct Remembered {
    digest: String,
    /// The time that it had.
    time: Duration,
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
    let wants_place = limit >= STEPS && args.json && !args.quick;
    let time = match (stage, work.seeded_lines()) {
        _ if limit == 0 => None,
        (None, _) => Some(TIME),
        (Some(_), Some(_)) => (wants_place && work.remaining().count() == 1).then_some(TIME),
        _ if work.starter.as_ref().is_some_and(|starter| starter.files == sources.files) => None,
        // The stage's lines have been changed, so the mistake may now be another.
        (Some(_), None) => Some(if wants_place { TIME } else { TIME_BESIDE_A_STAGE }),
    };
    let mistake = time.map(|time| locate(&lab, &work, began, time)).transpose()?.flatten();

    let mut hints = match stage.filter(|_| mistake.as_ref().is_none_or(|mistake| is_the_stages(&work, mistake))) {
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

/// Whether the mistake is known to be at the lines of the stage's own bug. The stage's hints are written for those.
fn is_the_stages(work: &Work, mistake: &Mistake) -> bool {
    let (file, line) = (&mistake.place.file, mistake.place.line);
    let texts = work.starter.as_ref().and_then(|starter| starter.get(file)).zip(work.sources.get(file));
    let in_starter = texts.and_then(|(starter, own)| line_in(starter, own, line));
    let is_there = |place: &grader_model::Place| place.file == *file && Some(place.line) == in_starter;
    work.seeded_lines().is_some() || work.stage_in_starter().is_some_and(|seeded| seeded.iter().any(is_there))
}

fn locate(lab: &Lab, work: &Work, began: Instant, time: Duration) -> Result<Option<Mistake>> {
    let (machine, _builds) = Machine::for_trials(&crate::cache_of(lab)?, None)?;
    let path = lab.private().join("hints").join(format!("{}.json", work.folder.name));
    let digest = digest(&machine, work.folder, work.sources);
    let last = files::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Remembered>(&bytes).ok());
    if let Some(last) = last.filter(|last| last.digest == digest && (last.mistake.is_some() || last.time >= time)) {
        return Ok(last.mistake);
    }
    let style = ProgressStyle::with_template(&format!(
        "{{spinner}} {}",
        text!("hint-progress", tried = "{pos}", taken = "{elapsed}")
    ))?;
    let bar = ProgressBar::new_spinner().with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    if bar.is_hidden() {
        eprintln!("{}", text!("hint-searching"));
    }
    let deadline = (began + time).max(Instant::now() + LEAST_TIME);
    let found = work.locate(&machine, &Effort { deadline, tries_pairs: true, tick: &|| bar.inc(1) });
    bar.finish_and_clear();
    let remembered = Remembered { digest, time, mistake: found? };
    // If it cannot be kept, the next hint only takes longer.
    let _ = files::write(&path, serde_json::to_vec(&remembered)?);
    Ok(remembered.mistake)
}

fn digest(machine: &Machine, folder: &ExerciseFolder, sources: &Sources) -> String {
    progress::digest(sources) + &crate::check::last::digest_given(machine, folder).unwrap_or_default()
}
