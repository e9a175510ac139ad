//! `verify --write`: stores the rules that a verification suggests, until it suggests no more.

use super::{
    rules,
    verify::{self, Observer, Proof, Remedy},
};
use crate::check::references;
use anyhow::{Context, Result};
use grader_backend::Machine;
use grader_lab::{ExerciseFolder, Lab};
use grader_model::manifest::{self, Rule};
use grader_sys::files;
use std::collections::BTreeSet;
use toml_edit::DocumentMut;

/// A rule that names a case shows the other bugs on that case too, so one round may call for another.
const MOST_ROUNDS: usize = 8;

pub struct Repaired {
    /// Those of the last round.
    pub proofs: Vec<Proof>,
    /// The ids of the stages whose rules were written.
    pub stages: BTreeSet<String>,
}

/// Shows the progress of the rounds, and none of their proofs.
struct Quiet<'a>(&'a dyn Observer);

impl Observer for Quiet<'_> {
    fn advanced(&self, done: usize, of: usize) {
        self.0.advanced(done, of);
    }

    fn proved(&self, _: &Proof) {}
}

/// Only references that are not there yet are written, as replacing one is for `bless`.
pub fn add_missing_references(machine: &Machine, exercise: &ExerciseFolder) -> Result<()> {
    let is_missing = |case: &manifest::CaseEntry| exercise.references().stored(case.name()).is_empty();
    if !exercise.manifest.cases.iter().any(is_missing) {
        return Ok(());
    }
    match references::changes(machine, exercise) {
        // The verification says why.
        Err(error) if error.is::<references::Failed>() => Ok(()),
        changes => changes?.iter().filter(|change| !change.path.exists()).try_for_each(|change| change.apply(exercise)),
    }
}

pub fn repair(machine: &Machine, lab: &Lab, name: &str, observer: &dyn Observer) -> Result<Repaired> {
    let (mut stages, mut round) = (BTreeSet::new(), 0);
    loop {
        round += 1;
        let exercise = lab.exercise(name)?;
        let proofs = verify::verify(machine, &exercise, &Quiet(observer))?;
        let remedies = proofs.iter().flat_map(|proof| &proof.remedies);
        let suggested: Vec<_> = remedies
            .filter_map(|it| if let Remedy::Rules(stage, rules) = it { Some((*stage, &rules[..])) } else { None })
            .collect();
        if round == MOST_ROUNDS || !store(&exercise, &suggested)? {
            return Ok(Repaired { proofs, stages });
        }
        stages.extend(suggested.iter().map(|&(stage, _)| exercise.manifest.stages[stage].id().to_owned()));
    }
}

/// The rest of the manifest keeps its layout and its comments. Returns whether anything has changed.
fn store(exercise: &ExerciseFolder, suggested: &[(usize, &[Rule])]) -> Result<bool> {
    let path = exercise.folder().join(manifest::FILE);
    let old = files::read_text(&path)?;
    let mut document: DocumentMut = old.parse()?;
    for &(index, rules) in suggested {
        let written: DocumentMut = rules::written(rules).parse()?;
        let stage = document["stage"].get_mut(index).and_then(|stage| stage.as_table_like_mut());
        let stage = stage.context("a stage is no table")?;
        stage.remove("or_when");
        written.iter().for_each(|(key, value)| _ = stage.insert(key, value.clone()));
    }
    let new = document.to_string();
    let has_changed = !suggested.is_empty() && new != old;
    if has_changed {
        files::write(&path, new)?;
    }
    Ok(has_changed)
}
