//! `--slurm`: builds a command's hosts here, where there is cargo, and runs the command on a node.

use super::{Command, Place};
use crate::{
    author::mixes,
    build::{host, options::is_source},
    lab::{Exercise, HOST, REFERENCE, SlurmSettings, bugs::Bugs},
    run::slurm,
};
use anyhow::{Result, bail};

/// Which of an exercise's hosts a command runs.
#[derive(Clone, Copy, PartialEq)]
enum Hosts {
    Own,
    Solved,
    EveryMix,
}

fn build(place: &Place, exercises: impl FnOnce(&crate::lab::Lab) -> Result<Vec<Exercise>>, hosts: Hosts) -> Result<()> {
    let lab = place.lab()?;
    let cache = lab.cache()?;
    for exercise in exercises(&lab)? {
        let mut all = vec![if hosts == Hosts::Solved { exercise.solution() } else { exercise.sources() }?];
        if hosts == Hosts::EveryMix {
            let bugs = Bugs::read(&exercise)?;
            all.extend(mixes::all(&bugs).map(|mix| bugs.seed(&mix)));
        }
        // A refusal is kept in the cache too, and the node reports it.
        for sources in &all {
            [HOST, REFERENCE]
                .into_iter()
                .filter(|file| sources.get(file).is_some())
                .try_for_each(|file| host::build(&cache, sources, file).map(drop))?;
        }
    }
    Ok(())
}

/// The exit status, or nothing for a command that sees to Slurm itself.
pub fn run(command: &Command, place: &Place, settings: &SlurmSettings) -> Result<Option<u8>> {
    let whose = |solution: bool| if solution { Hosts::Solved } else { Hosts::Own };
    let one = |name: Option<&String>, hosts| {
        build(place, |lab| Ok(vec![lab.exercise_or_current(name.map(String::as_str))?]), hosts)
    };
    let all = |name: &Option<String>, hosts| build(place, |lab| lab.exercises(name.as_deref()), hosts);
    slurm::program("srun")?;
    match command {
        Command::Grade(_) | Command::Watch(_) => return Ok(None),
        Command::Check(args) => one(args.exercise.as_ref(), whose(args.solution)),
        Command::Bench(args) => one(args.exercise.as_ref(), whose(args.solution)),
        Command::Run(args) => one(Some(&args.exercise), whose(args.solution)),
        Command::Hint(args) => one(args.exercise.as_ref(), Hosts::Own),
        Command::Debug(args) if !args.subject.iter().any(|subject| is_source(subject)) => {
            one(args.subject.first(), Hosts::Own)
        }
        Command::Pack(args) => all(&args.exercise, Hosts::Own),
        Command::Build(args) => all(&args.exercise, if args.bugs { Hosts::EveryMix } else { whose(args.solution) }),
        Command::Bless(args) => all(&args.exercise, Hosts::Solved),
        Command::Verify(args) => all(&args.exercise, Hosts::EveryMix),
        Command::Export(args) if args.checks().is_some() => {
            build(place, |lab| super::export::chosen(lab, args.checks().unwrap_or_default()), Hosts::Own)
        }
        Command::Debug(_) | Command::Exec(_) | Command::Devices(_) | Command::Bandwidth(_) | Command::Doctor(_) => {
            Ok(())
        }
        _ => bail!("this command needs no GPU; leave out --slurm"),
    }?;
    slurm::run_there(settings, matches!(command, Command::Debug(_) | Command::Bless(_))).map(Some)
}
