//! Who has handed in the same work as whom. It flags, and changes no mark.

use super::{
    intake::{Intake, Work},
    job::Job,
    store::Store,
};
use crate::author::mixes;
use anyhow::Result;
use grader_edits::copies::{self, Given, Pair};
use grader_lab::{ExerciseFolder, bugs::Bugs};
use grader_model::Sources;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Where the solution adds more tokens than this to a whole file of the starter's, nobody writes it alike by chance.
const LONGEST_OBVIOUS_SOLUTION: usize = 100;

fn editable<'a>(exercise: &'a ExerciseFolder, sources: &'a Sources) -> Vec<(&'a str, &'a str)> {
    exercise.editable().filter_map(|name| Some((name, sources.get(name)?))).collect()
}

/// The starters, and the minimal fixes.
fn given(exercise: &ExerciseFolder) -> Result<Given> {
    let (bugs, mut given) = (Bugs::read(exercise)?, Given::default());
    given.add(&editable(exercise, &exercise.seeded(&bugs, None)?));
    let is_written_anew = bugs.by_stage.is_empty() || bugs.by_stage.iter().flatten().any(|bug| bug.is_version());
    let solution = editable(exercise, &bugs.solution);
    if !is_written_anew || given.fingerprint(&solution).own_tokens() <= LONGEST_OBVIOUS_SOLUTION {
        given.add(&solution);
        mixes::alone(&bugs).for_each(|(_, mix)| given.add(&editable(exercise, &bugs.seed(&mix))));
    }
    Ok(given)
}

/// Each pair's sides are indices of the entries, and its files are counted in the order of their jobs'.
pub fn find(intake: &Intake, store: &Store) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for exercise in &intake.exercises {
        let entries = intake.entries.iter().enumerate().filter_map(|(index, entry)| match &entry.work {
            Work::Job(job) if job.exercise == exercise.name => Some((index, job)),
            _ => None,
        });
        let (indices, jobs): (Vec<_>, Vec<&Job>) = entries.unzip();
        if jobs.len() < 2 {
            continue;
        }
        let given = given(exercise)?;
        let fingerprint = |job: &Job| {
            let texts: Vec<_> = job.files.values().map(|kept| store.text(kept)).collect::<Result<_>>()?;
            anyhow::Ok(
                given.fingerprint(&Vec::from_iter(job.files.keys().zip(&texts).map(|(name, text)| (&**name, &**text)))),
            )
        };
        let distinct = BTreeSet::from_iter(jobs.iter().copied()).into_par_iter();
        let known: BTreeMap<_, _> = distinct.map(|job| Ok((job, fingerprint(job)?))).collect::<Result<_>>()?;
        let found = copies::find(&Vec::from_iter(jobs.iter().map(|job| &known[job])));
        pairs.extend(found.into_iter().map(|pair| Pair { sides: pair.sides.map(|side| indices[side]), ..pair }));
    }
    Ok(pairs)
}
