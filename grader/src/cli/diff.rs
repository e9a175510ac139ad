//! `grader diff`.

use super::{Passed, Place, say};
use colored::Colorize;
use grader_report::{terminal::Screen, text, words::printable};
use similar::TextDiff;

/// Show what you have changed since you were given the exercise
#[derive(clap::Args)]
pub struct Args {
    /// [default: the current one]
    exercise: Option<String>,
    /// Show what is left to change to reach the solution, where the lab has one
    #[arg(long)]
    solution: bool,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let exercise = place.lab()?.exercise_or_current(args.exercise.as_deref())?;
    let yours = (exercise.sources()?, "yours");
    let [old, new] = if args.solution {
        [yours, (exercise.solution()?, "solution")]
    } else {
        [(exercise.starter()?, "starter"), yours]
    };
    let mut patch = String::new();
    for name in exercise.editable() {
        let [before, after] = [&old, &new].map(|(sources, _)| sources.get(name).unwrap_or_default());
        let [from, to] = [&old, &new].map(|(_, label)| format!("{label}/{name}"));
        patch += &TextDiff::from_lines(before, after).unified_diff().header(&from, &to).to_string();
    }
    if patch.is_empty() {
        say(text!("diff-none", solution = args.solution));
    }
    // This decides whether there is colour.
    Screen::of(std::io::stdout());
    for line in printable(&patch).lines() {
        say(match line.chars().next() {
            Some('-') => line.red(),
            Some('+') => line.green(),
            Some('@') => line.cyan(),
            _ => line.normal(),
        });
    }
    Ok(true)
}
