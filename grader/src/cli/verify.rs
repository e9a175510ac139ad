//! `grader verify`.

use super::{Passed, Place, json, json_error, say, say_notes, worded};
use crate::author::{
    repair, verify,
    verify::{Observer, Proof},
};
use anyhow::Result;
use grader_backend::Machine;
use grader_lab::{ExerciseFolder, Lab};
use grader_model::manifest;
use grader_report::{
    DeviceReport, FORMAT, text,
    words::{printable, sentence},
};
use grader_sys::files;
use serde_json::json as object;
use std::io::{IsTerminal, Write, stderr};

/// Prove that the solution passes, and that every bug and every mix of bugs gives the right stage
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    pub exercise: Option<String>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
    /// Store the rules that it suggests in exercise.toml, and any references that are missing
    #[arg(long)]
    write: bool,
}

pub struct Printer {
    pub json: bool,
}

impl Observer for Printer {
    fn advanced(&self, done: usize, of: usize) {
        if stderr().is_terminal() {
            let shown = if done < of { format!("    {}", text!("verify-progress", done, of)) } else { String::new() };
            let _ = write!(stderr(), "\r\x1b[K{shown}");
        } else if done.is_multiple_of(25) && !self.json {
            say(format_args!("    {}", text!("verify-progress", done, of)));
        }
    }

    fn proved(&self, proof: &Proof) {
        if self.json {
            return;
        }
        say(format_args!("  {}", text!("verify-claim", claim = proof.claim, holds = proof.problems.is_empty())));
        for problem in &proof.problems {
            say(format_args!("    {}", printable(&sentence(&problem.message))));
            problem
                .rule
                .iter()
                .flat_map(|rule| rule.lines())
                .for_each(|line| say(format_args!("      {}", printable(line))));
            problem.observed.iter().for_each(|finding| {
                say(format_args!("      {}", text!("verify-observed", finding = printable(finding))))
            });
        }
    }
}

fn write(machine: &Machine, lab: &Lab, exercise: &ExerciseFolder, printer: &Printer) -> Result<Vec<Proof>> {
    let path = exercise.folder().join(manifest::FILE);
    let old = files::read(&path)?;
    repair::add_missing_references(machine, exercise)?;
    let repaired = repair::repair(machine, lab, &exercise.name, printer);
    let kept = files::unused(&lab.private().join("backups").join(&exercise.name)).join(manifest::FILE);
    if files::read(&path)? != old {
        files::write(&kept, old)?;
    }
    let repair::Repaired { proofs, stages } = repaired?;
    if !stages.is_empty() && !printer.json {
        let stages: Vec<_> = stages.iter().map(|id| format!("`{id}`")).collect();
        say(format_args!("  {}", text!("verify-wrote", stages, path = files::shown(&kept))));
    }
    proofs.iter().for_each(|proof| printer.proved(proof));
    Ok(proofs)
}

fn prove(args: &Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    lab.check_order()?;
    let exercises = lab.exercises(args.exercise.as_deref())?;
    let (machine, mut results, mut passed) = (place.machine(&lab)?, Vec::new(), true);
    for exercise in exercises {
        if !args.json {
            say(format_args!("{} · {}", exercise.name, machine.target().name));
        }
        let printer = Printer { json: args.json };
        let proofs = match args.write {
            true => write(&machine, &lab, &exercise, &printer)?,
            false => verify::verify(&machine, &exercise, &printer)?,
        };
        if !args.json && !args.write && proofs.iter().flat_map(|proof| &proof.problems).any(|it| it.rule.is_some()) {
            say(format_args!("  {}", text!("verify-offer-write", exercise = exercise.name)));
        }
        passed &= proofs.iter().all(|proof| proof.problems.is_empty());
        results.push(object!({ "name": exercise.name, "claims": proofs }));
    }
    let (device, notes) = (DeviceReport::from(&machine.target()), worded(&machine.notes));
    if args.json {
        let verdict = if passed { "pass" } else { "fail" };
        json(
            &object!({ "format": FORMAT, "verdict": verdict, "device": device, "exercises": results, "notes": notes }),
        )?;
    } else {
        say_notes(&notes);
    }
    Ok(passed)
}

pub fn run(args: Args, place: &Place) -> Passed {
    json_error(args.json, prove(&args, place))
}
