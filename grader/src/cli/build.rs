//! `grader build`.

use super::{Passed, Place, print, say};
use crate::{
    author::mixes,
    build::host,
    diagnose::builds,
    lab::{HOST, REFERENCE, bugs::Bugs},
    report::terminal::{Page, Screen},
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
    let (machine, mut passed) = (place.machine(&lab)?, true);
    host::write_project(&lab)?;
    for exercise in exercises {
        let sources = if args.solution { exercise.solution() } else { exercise.sources() }?;
        // The hosts come first: another machine needs them even while the kernel does not build.
        if args.bugs {
            let bugs = Bugs::read(&exercise)?;
            // One that does not build is a bug like any other, for `verify` to judge.
            mixes::all(&bugs).try_for_each(|mix| host::build(&machine.cache, &bugs.seed(&mix), HOST).map(drop))?;
        }
        let mut refusals = Vec::new();
        for file in [HOST, REFERENCE].into_iter().filter(|file| sources.get(file).is_some()) {
            refusals.extend(host::build(&machine.cache, &sources, file)?.err());
        }
        say(format_args!(
            "{}: {}",
            exercise.name,
            if refusals.is_empty() { "the host is built" } else { "the host does not build" }
        ));
        match machine.build(&sources)? {
            Ok(artifacts) => {
                say(format_args!("{}: the kernel is built with {}", exercise.name, machine.built_with(&artifacts)))
            }
            Err(refused) => refusals.extend(refused.into_iter().filter(|refusal| refusal.tool != "rustc")),
        }
        passed &= refusals.is_empty();
        for mut finding in refusals.into_iter().map(builds::refused) {
            finding.quote(|file| sources.text_of(file));
            let mut page = Page::new(Screen::of(std::io::stdout()));
            page.finding(&finding, None);
            print(page.finish());
        }
    }
    Ok(passed)
}
