//! `grader bless`.

use super::{Passed, Place, print, say};
use crate::{check::references, explain::dependencies};

use grader_report::text;
use grader_sys::files;
use std::io::IsTerminal;

/// Make output_examples/ anew, showing what changes before anything is replaced
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    pub exercise: Option<String>,
    /// Only show what would change, and exit 1 if anything would
    #[arg(long)]
    dry_run: bool,
    /// Do not ask at a terminal
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let (machine, mut current) = (place.machine(&lab)?, true);
    for exercise in lab.exercises(args.exercise.as_deref())? {
        let changes = references::changes(&machine, &exercise)?;
        say(text!("bless-changes", exercise = exercise.name, changes = changes.len()));
        changes.iter().for_each(|change| say(format_args!("  {} {}", files::shown(&change.path), change.what)));
        let replaces = changes.iter().any(|change| change.path.exists());
        if args.dry_run || replaces && !args.yes && std::io::stdin().is_terminal() && !agrees()? {
            current &= changes.is_empty();
            continue;
        }
        let backup = lab.back_up(&exercise.name, changes.iter().map(|change| change.path.as_path()))?;
        changes.iter().try_for_each(|change| change.apply(&exercise))?;
        backup.iter().for_each(|folder| say(format_args!("  {}", text!("bless-backup", path = files::shown(folder)))));
        let cases = dependencies::store(&machine, &exercise)?;
        (cases > 0).then(|| say(format_args!("  {}", text!("bless-dependencies", cases))));
    }
    Ok(current)
}

fn agrees() -> anyhow::Result<bool> {
    print(format!("{} ", text!("bless-question")));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    let answer = answer.trim().to_lowercase();
    Ok(answer.starts_with('y') || answer.starts_with(&text!("bless-yes")))
}
