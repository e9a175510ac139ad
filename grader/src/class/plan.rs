//! What is settled before anyone is graded: the secret seed, and for each exercise its fresh cases and its baseline.

use super::{
    fresh,
    store::{Store, digest},
};
use crate::{
    build::{Options, make},
    check::{
        self, Cases, Device, Machine,
        once::{self, Target},
    },
    data::Data,
    files,
    lab::{Exercise, Lab, REFERENCE, Sources, bugs::Bugs, manifest},
    report::Verdict,
};
use anyhow::{Context, Result, anyhow};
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
            .map_err(|error| anyhow!("there is no source of random numbers ({error}); give --seed"))
    };
    let seed = given.or_else(|| store.read(SEED)).map_or_else(random, Ok)?;
    store.write(SEED, &seed).map(|()| seed)
}

impl Plan {
    pub fn read(store: &Store) -> Result<Self> {
        store.read(PLAN).context("the plan of this run is gone; run `grader grade` again")
    }

    pub fn write(&self, store: &Store) -> Result<()> {
        store.write(PLAN, self)
    }
}

fn fingerprint(exercise: &Exercise, seed: &str) -> Result<String> {
    let (bugs, mut parts) =
        (Bugs::read(exercise)?, vec![seed.to_owned(), crate::bundle::FINGERPRINT.into(), exercise.name.clone()]);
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
    for case in &exercise.manifest.cases {
        parts.push(digest(
            exercise.load_inputs(case)?.iter().chain([&exercise.load_expected(case)?]).map(|data| &data.bytes),
        ));
    }
    Ok(digest(parts))
}

impl Prepared {
    /// Made on the CPU device, so that it is the same wherever the grading runs.
    pub fn make(lab: &Lab, exercise: &Exercise, store: &Store, seed: &str) -> Result<Self> {
        let digest = fingerprint(exercise, seed)?;
        let name = format!("exercises/{digest}/prepared.json");
        if let Some(kept) = store.read::<Self>(&name).filter(|kept| kept.cases(exercise, store).is_ok()) {
            return Ok(kept);
        }
        let (machine, solution) = (Machine::find(lab.cache()?, Device::Cpu)?, exercise.solution()?);
        let refused = |refusal: crate::build::Refusal| {
            anyhow!("the solution's Makefile fails ({}); run `grader verify {}`", refusal.message, exercise.name)
        };
        let recipe = make::recipe(&machine.cache, &solution, None)?.map_err(refused)?.words();
        let mut prepared = Self { digest, fresh: Vec::new(), baseline: 0, recipe };
        for (number, twin) in fresh::twins(exercise)?.into_iter().enumerate() {
            let case = &exercise.manifest.cases[twin];
            let (mut data, parameters) = (fresh::inputs(exercise, case, seed, number)?, exercise.parameters(case));
            let run = |target| {
                once::run(&machine, exercise, &solution, target, &data, &parameters, false).map(|ran| ran.output)
            };
            // A kernel that only a GPU runs has its word in the check of the solution that follows.
            let solved = run(Target::Device).ok();
            let expected =
                if solution.get(REFERENCE).is_some() { run(Target::Reference)? } else { solved.clone().flatten() };
            // Other data may be more than the exercise promises to handle.
            let agrees = |expected: &Data| {
                solved.is_none_or(|solved| {
                    solved.is_some_and(|solved| solved.matches(expected, exercise.tolerance(case)))
                })
            };
            let Some(expected) = expected.filter(agrees) else { continue };
            data.push(expected);
            let named = |(index, data): (usize, &Data)| {
                format!("exercises/{}/{number}-{index}.{}", prepared.digest, data.extension())
            };
            let files: Vec<_> = data.iter().enumerate().map(named).collect();
            data.iter().zip(&files).try_for_each(|(data, name)| data.write(&store.path(name)))?;
            prepared.fresh.push(Fresh { twin, files });
        }
        let starter = exercise.seeded(&Bugs::read(exercise)?, None)?;
        let machine = Machine { recipe: Some(prepared.recipe()?), ..machine };
        let report = check::check_with(&machine, exercise, &starter, prepared.cases(exercise, store)?, true);
        prepared.baseline =
            report.map_or(0, |report| report.cases.iter().filter(|case| case.verdict == Verdict::Pass).count());
        store.write(&name, &prepared).map(|()| prepared)
    }

    pub fn recipe(&self) -> Result<Options> {
        Options::parse(&self.recipe, false).map_err(|message| anyhow!(message))
    }

    /// For each fresh case, the index of the exercise's own that it is made from.
    pub fn twins(&self) -> impl Iterator<Item = usize> {
        self.fresh.iter().map(|fresh| fresh.twin)
    }

    /// The exercise's own cases, and then the fresh ones.
    pub fn cases(&self, exercise: &Exercise, store: &Store) -> Result<Cases> {
        let mut cases = Cases::load(exercise)?;
        for (Fresh { twin, files }, number) in self.fresh.iter().zip(1..) {
            let mut inputs: Vec<_> =
                files.iter().map(|name| Data::read(&store.path(name), None)).collect::<Result<_>>()?;
            let expected = inputs.pop().context("a fresh case has no reference")?;
            cases.add_like(*twin, format!("fresh.{number}"), inputs, expected);
        }
        Ok(cases)
    }
}
