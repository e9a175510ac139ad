//! `grader hint`.

use super::{Passed, Place, check, print};
use grader_lab::progress::Progress;
use grader_report::{
    terminal::{self, Page, Screen},
    text,
};

/// Reveal the next hint for the bug that is showing
#[derive(clap::Args)]
pub struct Args {
    /// [default: the one whose folder you are in, else the first that has not passed]
    pub exercise: Option<String>,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let exercise = lab.exercise_or_current(args.exercise.as_deref())?;
    // The files may have changed since the last check, and a hint for a mended bug would mislead.
    let report = check::judge(place, &lab, &exercise, false, false)?;
    let screen = Screen::of(std::io::stdout());
    let Some(stage) = &report.stage else {
        print(terminal::render(&report, screen));
        return Ok(true);
    };
    let shown = stage.hints.min(stage.hint_number + 1);
    let mut progress = Progress::read(&lab);
    progress.exercises.entry(exercise.name.clone()).or_default().hints.insert(stage.id.clone(), shown);
    progress.write(&lab)?;
    let mut page = Page::new(screen);
    page.heading(&text!(
        "hint-heading",
        exercise = exercise.name,
        stage = stage.id,
        number = stage.number,
        of = stage.of
    ));
    for (hint, number) in exercise.manifest.stages[stage.number - 1].hints.iter().zip(1..=shown) {
        page.hint(number, stage.hints, hint, number == shown);
    }
    if stage.hint_number == stage.hints {
        page.aside(&text!("hint-no-more"));
    }
    print(page.finish());
    Ok(true)
}
