//! `--slurm`: builds a command's hosts here, where there is cargo, and runs the command on a node.

use super::{Command, Place};
use crate::{author::mixes, cache_of};
use anyhow::{Result, bail};
use grader_backend::{host, host::Purpose, options, slurm};
use grader_lab::{ExerciseFolder, Lab, SlurmSettings, bugs::Bugs};
use grader_report::text;

fn build(place: &Place, exercises: impl FnOnce(&Lab) -> Result<Vec<ExerciseFolder>>, hosts: Purpose) -> Result<()> {
    let lab = place.lab()?;
    let cache = cache_of(&lab)?;
    for exercise in exercises(&lab)? {
        let mut all = vec![if hosts == Purpose::Solved { exercise.solution() } else { exercise.sources() }?];
        if hosts == Purpose::EveryMix {
            let bugs = Bugs::read(&exercise)?;
            all.extend(mixes::all(&bugs).map(|mix| bugs.seed(&mix)));
        }
        // A refusal is kept in the cache too, and the node reports it.
        host::prepare(&cache, hosts, &all)?;
    }
    Ok(())
}

/// The exit status, or nothing for a command that sees to Slurm itself.
pub fn run(command: &Command, place: &Place, settings: &SlurmSettings) -> Result<Option<u8>> {
    let whose = |solution: bool| if solution { Purpose::Solved } else { Purpose::Own };
    let one = |name: Option<&String>, hosts| {
        build(place, |lab| Ok(vec![lab.exercise_or_current(name.map(String::as_str))?]), hosts)
    };
    let all = |name: &Option<String>, hosts| build(place, |lab| lab.exercises(name.as_deref()), hosts);
    slurm::program("srun")?;
    match command {
        Command::Grade(_) | Command::Watch(_) | Command::Lsp(_) => return Ok(None),
        Command::Check(args) => one(args.exercise.as_ref(), whose(args.solution)),
        Command::Bench(args) => one(args.exercise.as_ref(), whose(args.solution)),
        Command::Run(args) => one(Some(&args.exercise), whose(args.solution)),
        Command::Hint(args) => one(args.exercise.as_ref(), Purpose::Own),
        Command::Debug(args) if !args.subject.iter().any(|subject| options::is_source(subject)) => {
            one(args.subject.first(), Purpose::Own)
        }
        Command::Pack(args) => all(&args.exercise, Purpose::Own),
        Command::Build(args) => all(&args.exercise, if args.bugs { Purpose::EveryMix } else { whose(args.solution) }),
        Command::Bless(args) => all(&args.exercise, Purpose::Solved),
        Command::Verify(args) => all(&args.exercise, Purpose::EveryMix),
        Command::Export(args) if args.checks().is_some() => {
            build(place, |lab| super::export::chosen(lab, args.checks().unwrap_or_default()), Purpose::Own)
        }
        Command::Debug(_) | Command::Exec(_) | Command::Devices(_) | Command::Bandwidth(_) | Command::Doctor(_) => {
            Ok(())
        }
        _ => bail!(text!("cli-slurm-not-needed")),
    }?;
    slurm::run_there(&settings.words(), matches!(command, Command::Debug(_) | Command::Bless(_))).map(Some)
}
