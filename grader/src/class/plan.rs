//! What is settled before anyone is graded: the secret seed, and for each exercise its fresh cases and its baseline.

use super::{
    fresh,
    store::{Store, digest},
};
use crate::{bundle, cache_of, check};
use anyhow::{Context, Result, anyhow};
use grader_backend::{Device, Machine, Options};
use grader_lab::{ExerciseFolder, Lab, bugs::Bugs, data};
use grader_model::{Case, Exercise, Goal, Refusal, Sources, manifest};
use grader_report::{Status, text};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

const SEED: &str = "seed.json";
const PLAN: &str = "plan.json";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub lab: PathBuf,
    pub submissions: PathBuf,
    pub seed: String,
    pub device: Device,
    pub confined: bool,
    pub exercises: BTreeMap<String, Prepared>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prepared {
    /// Of the seed, the grader, and all of the exercise that a grade can depend on.
    pub digest: String,
    fresh: Vec<Fresh>,
    /// How many cases the starter passes.
    pub baseline: usize,
    /// nvcc's words in the solution's Makefile.
    recipe: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Fresh {
    /// The case that it is made from.
    twin: usize,
    /// In the store: its inputs, and then its reference.
    files: Vec<String>,
}

/// The one given, else that of the last run into this folder, else a new one.
pub fn seed(store: &Store, given: Option<String>) -> Result<String> {
    let random = || {
        getrandom::u64()
            .map(|number| format!("{number:016x}"))
            .map_err(|error| anyhow!(text!("grade-no-randomness", error = error.to_string())))
    };
    let seed = given.or_else(|| store.read(SEED)).map_or_else(random, Ok)?;
    store.write(SEED, &seed).map(|()| seed)
}

impl Plan {
    pub fn read(store: &Store) -> Result<Self> {
        store.read(PLAN).with_context(|| text!("grade-no-plan"))
    }

    pub fn write(&self, store: &Store) -> Result<()> {
        store.write(PLAN, self)
    }
}

fn fingerprint(exercise: &ExerciseFolder, seed: &str) -> Result<String> {
    let (bugs, mut parts) =
        (Bugs::read(exercise)?, vec![seed.to_owned(), bundle::FINGERPRINT.into(), exercise.name.clone()]);
    let texts = |sources: &Sources| digest(sources.iter().flat_map(|(name, text)| [name, text]));
    parts.extend([
        texts(&bugs.solution),
        texts(&exercise.seeded(&bugs, None)?),
        digest([files::read(&exercise.folder().join(manifest::FILE))?]),
    ]);
    parts.extend(
        bugs.by_stage.iter().enumerate().flat_map(|(stage, all)| all.iter().map(move |bug| format!("{stage} {bug:?}"))),
    );
    parts.extend(exercise.shared_files()?.into_iter().map(|(name, text)| digest([name, text])));
    parts.extend(exercise.manifest.stages.iter().map(|stage| stage.hints.len().to_string()));
    for case in exercise.load(Goal::Grade)?.cases {
        parts.push(digest(case.inputs.iter().chain(case.expected.as_deref()).map(|data| &data.bytes)));
    }
    Ok(digest(parts))
}

impl Prepared {
    /// Made on the CPU device, so that it is the same wherever the grading runs.
    pub fn make(lab: &Lab, exercise: &ExerciseFolder, store: &Store, seed: &str) -> Result<Self> {
        let digest = fingerprint(exercise, seed)?;
        let name = format!("exercises/{digest}/prepared.json");
        if let Some(kept) = store.read::<Self>(&name).filter(|kept| kept.load(exercise, store, Goal::Grade).is_ok()) {
            return Ok(kept);
        }
        let (machine, solution) = (Machine::find(cache_of(lab)?, Device::Cpu)?, exercise.solution()?);
        let refused = |refusal: Refusal| {
            anyhow!(text!("grade-makefile-fails", refusal = grader_report::say(&refusal), exercise = exercise.name))
        };
        let recipe = grader_backend::recipe(&machine.cache, &solution)?.map_err(refused)?.words();
        let mut prepared = Self { digest, fresh: Vec::new(), baseline: 0, recipe };
        for (number, twin) in fresh::twins(exercise)?.into_iter().enumerate() {
            let entry = &exercise.manifest.cases[twin];
            let case = Case { inputs: fresh::inputs(exercise, entry, seed, number)?, ..exercise.load_question(entry)? };
            let Some(expected) = fresh::reference(&machine, exercise, &solution, &case)? else { continue };
            let mut files = Vec::new();
            for (index, data) in case.inputs.iter().chain([&*expected]).enumerate() {
                let name = format!("exercises/{}/{number}-{index}.{}", prepared.digest, data::extension(data));
                data::write(data, &store.path(&name))?;
                files.push(name);
            }
            prepared.fresh.push(Fresh { twin, files });
        }
        let starter = exercise.seeded(&Bugs::read(exercise)?, None)?;
        let machine = Machine { recipe: Some(prepared.recipe()?), ..machine };
        let loaded = prepared.load(exercise, store, Goal::Check { every_case: true })?;
        let report = check::check_loaded(&machine, exercise, &starter, &loaded);
        prepared.baseline =
            report.map_or(0, |report| report.cases.iter().filter(|case| case.verdict == Status::Pass).count());
        store.write(&name, &prepared).map(|()| prepared)
    }

    pub fn recipe(&self) -> Result<Options> {
        Options::parse(&self.recipe, false).map_err(|message| anyhow!(message))
    }

    /// The exercise with its own cases, and then the fresh ones.
    pub fn load(&self, folder: &ExerciseFolder, store: &Store, goal: Goal) -> Result<Exercise> {
        let mut exercise = folder.load(goal)?;
        for (Fresh { twin, files }, number) in self.fresh.iter().zip(1..) {
            let mut inputs: Vec<_> =
                files.iter().map(|name| data::read(&store.path(name), None)).collect::<Result<_>>()?;
            let expected = inputs.pop().context("a fresh case has no reference")?;
            let model = &exercise.cases[*twin];
            exercise.cases.push(Case {
                name: format!("fresh.{number}"),
                inputs,
                parameters: model.parameters.clone(),
                expected: Some(expected.into()),
                tolerance: model.tolerance,
                checked: model.checked,
                budget: None,
                host_rules: None,
                modelled_on: Some(*twin),
            });
        }
        Ok(exercise)
    }
}
