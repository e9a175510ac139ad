//! What is settled before anyone is graded: the secret seed, and for each exercise its fresh cases and its baseline.

use super::{
    fresh,
    store::{Store, digest},
};
use crate::{cache_of, check};
use anyhow::{Context, Result, anyhow, ensure};
use grader_backend::{Device, Machine, Options};
use grader_lab::{ExerciseFolder, Lab, bugs::Bugs, data, invocation::first_picture, references::References};
use grader_model::{Case, Exercise, Form, Goal, Refusal, Run, Sources, manifest, manifest::Credit, picture::Channels};
use grader_report::{Status, text};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

const SEED: &str = "seed.json";
pub const PLAN: &str = "plan.json";
/// The names of a fresh case's two parts in its folder.
const INPUTS: &str = "inputs";
const OUTPUTS: &str = "outputs";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub lab: PathBuf,
    pub submissions: PathBuf,
    pub seed: String,
    pub device: Device,
    pub confined: bool,
    /// That of the stored reports.
    #[serde(default = "grader_model::Language::english")]
    pub language: grader_model::Language,
    pub exercises: BTreeMap<String, Prepared>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prepared {
    /// Of the seed, and of all of the exercise that a grade can depend on. A new grader leaves marks as they are.
    pub digest: String,
    pub credit: Credit,
    fresh: Vec<Fresh>,
    /// How many cases the starter passes, where a score can depend on that.
    pub baseline: usize,
    /// nvcc's words in the solution's Makefile.
    recipe: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Fresh {
    /// The case that it is made from.
    twin: usize,
    /// A host's inputs, or a program's files, by their paths from the case's folder in the store.
    files: Vec<String>,
    #[serde(default)]
    arguments: Vec<String>,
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

fn fingerprint(exercise: &ExerciseFolder, seed: &str, credit: Credit) -> Result<String> {
    let (bugs, mut parts) =
        (Bugs::read(exercise)?, vec![seed.to_owned(), format!("{credit:?}"), exercise.name.clone()]);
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
        parts.push(digest(case.contents()));
    }
    for (_, script) in exercise.manifest.cases.iter().flat_map(|case| check::generated::scripts(exercise, case)) {
        parts.push(digest([files::read(&script)?]));
    }
    Ok(digest(parts))
}

impl Prepared {
    /// Made on the CPU device, so that it is the same wherever the grading runs.
    /// `usual` is the credit that holds where neither the exercise nor the course names one.
    pub fn make(lab: &Lab, exercise: &ExerciseFolder, store: &Store, seed: &str, usual: Credit) -> Result<Self> {
        let credit = exercise.manifest.credit.or(lab.course.credit).unwrap_or(usual);
        let digest = fingerprint(exercise, seed, credit)?;
        let name = format!("exercises/{digest}/prepared.json");
        if let Some(kept) = store.read::<Self>(&name).filter(|kept| kept.load(exercise, store, Goal::Grade).is_ok()) {
            return Ok(kept);
        }
        let (machine, solution) = (Machine::find(cache_of(lab)?, Device::Cpu)?, exercise.solution()?);
        let refused = |refusal: Refusal| {
            anyhow!(text!("grade-makefile-fails", refusal = grader_report::say(&refusal), exercise = exercise.name))
        };
        let recipe = grader_backend::recipe(&machine.cache, &solution)?.map_err(refused)?.words();
        let mut prepared = Self { digest, credit, fresh: Vec::new(), baseline: 0, recipe };
        for (number, twin) in fresh::twins(exercise)?.into_iter().enumerate() {
            let entry = &exercise.manifest.cases[twin];
            let case = fresh::case(exercise, entry, seed, number)?;
            if let Some(run) = fresh::reference(&machine, exercise, &solution, (entry, &case))? {
                prepared.keep(exercise, store, twin, &case, &run)?;
            }
        }
        if credit == Credit::PerBug && !exercise.manifest.stages.is_empty() {
            return store.write(&name, &prepared).map(|()| prepared);
        }
        let starter = exercise.seeded(&Bugs::read(exercise)?, None)?;
        let machine = Machine { recipe: Some(prepared.recipe()?), ..machine };
        let loaded = prepared.load(exercise, store, Goal::Check { every_case: true })?;
        let report = check::check_loaded(&machine, exercise, &starter, &loaded);
        prepared.baseline =
            report.map_or(0, |report| report.cases.iter().filter(|case| case.verdict == Status::Pass).count());
        store.write(&name, &prepared).map(|()| prepared)
    }

    /// The folder of the fresh case that has this index.
    fn folder(&self, store: &Store, index: usize) -> PathBuf {
        store.path(format!("exercises/{}/{index}", self.digest))
    }

    fn keep(&mut self, exercise: &ExerciseFolder, store: &Store, twin: usize, case: &Case, run: &Run) -> Result<()> {
        let folder = self.folder(store, self.fresh.len());
        let mut files: Vec<_> = case.invocation.files.keys().cloned().collect();
        case.invocation
            .files
            .iter()
            .try_for_each(|(name, bytes)| files::write(&folder.join(INPUTS).join(name), bytes))?;
        for (index, input) in case.inputs.iter().enumerate().filter(|_| exercise.form() != Form::Program) {
            files.push(format!("{index}.{}", data::extension(input)));
            data::write(input, &folder.join(INPUTS).join(&files[index]))?;
        }
        let references = References { folder, ..exercise.references() };
        run.outputs()
            .try_for_each(|(name, output)| references.write(output, &references.path(OUTPUTS, name, output)))?;
        self.fresh.push(Fresh { twin, files, arguments: case.invocation.arguments.clone() });
        Ok(())
    }

    pub fn recipe(&self) -> Result<Options> {
        Options::parse(&self.recipe, false).map_err(|message| anyhow!(message))
    }

    /// The exercise with its own cases, and then the fresh ones.
    pub fn load(&self, folder: &ExerciseFolder, store: &Store, goal: Goal) -> Result<Exercise> {
        let mut exercise = folder.load(goal)?;
        for (index, Fresh { twin, files, arguments }) in self.fresh.iter().enumerate() {
            let (mut case, kept) = (exercise.cases[*twin].clone(), self.folder(store, index));
            let path = |name: &String| kept.join(INPUTS).join(name);
            if exercise.form == Form::Program {
                let read = |name: &String| Ok((name.clone(), files::read(&path(name))?.into()));
                (case.invocation.files, case.invocation.arguments) =
                    (files.iter().map(read).collect::<Result<_>>()?, arguments.clone());
                case.inputs = first_picture(&case.invocation).into_iter().collect();
            } else {
                case.inputs = files.iter().map(|name| data::read(&path(name), Channels::Own)).collect::<Result<_>>()?;
            }
            case.expected =
                References { folder: kept, ..folder.references() }.load(OUTPUTS, &folder.manifest.cases[*twin])?;
            ensure!(!case.expected.is_empty(), "a fresh case has no reference");
            let name = format!("fresh.{}", index + 1);
            exercise.cases.push(Case {
                name,
                budget: None,
                host_rules: None,
                work_rules: None,
                modelled_on: Some(*twin),
                ..case
            });
        }
        Ok(exercise)
    }
}
