//! `grader build`.

use super::{Passed, Place, print, say};
use crate::author::mixes;
use anyhow::bail;
use grader_backend::{
    Backends, Machine, Subject,
    host::{self, Purpose},
    text_of,
};
use grader_lab::{ExerciseFolder, bugs::Bugs};
use grader_model::{Finding, Form, Unjudged};
use grader_report::{
    FindingReport,
    terminal::{Page, Screen},
    text,
};

/// Build without running, for example before going to a machine that has no cargo or no network
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    pub exercise: Option<String>,
    /// Build the files in solutions/ in place of yours
    #[arg(long)]
    pub solution: bool,
    /// Also build the hosts of the solution and of every mix of bugs that `verify` tries
    #[arg(long)]
    pub bugs: bool,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let exercises = lab.exercises(args.exercise.as_deref())?;
    let machine = place.machine(&lab)?;
    host::write_project(&lab.root, &lab.names()?)?;
    let mut passed = true;
    for exercise in exercises {
        passed &= build(&machine, &exercise, &args)?;
    }
    Ok(passed)
}

fn build(machine: &Machine, exercise: &ExerciseFolder, args: &Args) -> Passed {
    let (name, cache) = (&exercise.name, &machine.cache);
    let (sources, purpose) = match args.solution {
        true => (exercise.solution()?, Purpose::Solved),
        false => (exercise.sources()?, Purpose::Own),
    };
    // The hosts come first, because another machine needs them even while the kernel does not build.
    if args.bugs {
        let bugs = Bugs::read(exercise)?;
        let seeded: Vec<_> = mixes::all(&bugs).map(|mix| bugs.seed(&mix)).collect();
        // A host that does not build is a bug like any other, for `verify` to judge.
        host::prepare(cache, Purpose::EveryMix, &seeded)?;
    }
    let mut refusals = host::prepare(cache, purpose, std::slice::from_ref(&sources))?;
    if sources.form() == Form::RustHost {
        say(text!("build-host", name, is_built = refusals.is_empty()));
    }

    let backends = Backends::new(machine, Subject::Exercise(&sources));
    let built = backends.build()?;
    if let Some(unsupported) = built.unsupported.clone().filter(|_| built.target.runs_checkers()) {
        bail!(Unjudged::Unsupported(unsupported));
    }
    if built.refusals.is_empty() {
        say(text!("build-kernel", compilers = built.compilers, name));
    }
    refusals.extend(built.refusals.iter().filter(|refusal| refusal.tool != "rustc").cloned());
    for refusal in &refusals {
        let finding = Finding::CompileError(refusal.clone()).into();
        let mut page = Page::new(Screen::of(std::io::stdout()));
        page.finding(&FindingReport::new(&finding, &|file| text_of(&sources, file)), None);
        print(page.finish());
    }
    Ok(refusals.is_empty())
}
