//! Takes over a class that was graded before there was credit for each bug. It keeps its marks and its rule.
//!
//! In that format, a result's name followed from the grader's build, and from the editable files without their names.

use super::{
    credit,
    grades::Grades,
    job::{Job, Judged},
    plan::{PLAN, Plan},
    store::{Store, digest},
};
use anyhow::Result;
use grader_backend::Device;
use grader_lab::ExerciseFolder;
use grader_model::manifest::Credit;
use grader_sys::files;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The plan of that format, kept for as long as the class is not graded anew.
const KEPT_PLAN: &str = "earlier-plan.json";
/// The digests with which its exercises were taken over. An exercise that has changed since is graded anew.
const TAKEN_OVER: &str = "taken-over.json";

#[derive(Deserialize)]
struct EarlierPlan {
    seed: String,
    device: Device,
    confined: bool,
    exercises: BTreeMap<String, EarlierExercise>,
}

#[derive(Deserialize)]
struct EarlierExercise {
    digest: String,
    /// Only the present format has this.
    credit: Option<Credit>,
}

/// Comes before the plan is written. Returns the credit that holds where the lab names none.
pub fn usual_credit(store: &Store, regrades: bool) -> Result<Credit> {
    let is_earlier = |plan: EarlierPlan| plan.exercises.values().all(|exercise| exercise.credit.is_none());
    if store.read(PLAN).is_some_and(is_earlier) {
        std::fs::rename(store.path(PLAN), store.path(KEPT_PLAN))?;
    }
    if regrades || !store.path("results").exists() {
        [KEPT_PLAN, TAKEN_OVER].iter().for_each(|name| drop(std::fs::remove_file(store.path(name))));
    }
    Ok(if store.path(KEPT_PLAN).exists() { Credit::InOrder } else { Credit::default() })
}

impl EarlierPlan {
    fn file(&self, exercise: &ExerciseFolder, job: &Job, part: &str) -> Option<String> {
        let setting = format!("{} {:?} {}", self.exercises.get(&exercise.name)?.digest, self.device, self.confined);
        let editable = job.files.iter().filter(|(name, _)| exercise.editable().any(|editable| editable == *name));
        Some(format!("results/{}-{part}", digest([&setting].into_iter().chain(editable.map(|(_, kept)| kept)))))
    }

    fn result(&self, store: &Store, exercise: &ExerciseFolder, job: &Job) -> Option<Judged> {
        store.read(&self.file(exercise, job, "result.json")?).filter(Judged::is_settled)
    }

    /// The earlier digest cannot be made again, so this compares what can still be compared.
    fn is_of(&self, store: &Store, exercise: &ExerciseFolder) -> Result<bool> {
        let mut grades = Grades::read(&store.out).into_iter().flat_map(|all| all.grades);
        let has_same_points =
            grades.all(|it| it.exercise != exercise.name || it.max_score == credit::maximum(exercise));
        Ok(has_same_points && self.result(store, exercise, &Job::of(exercise, &exercise.solution()?, store)?).is_some())
    }
}

/// Gives the earlier results their present names.
pub fn keep_marks(store: &Store, plan: &Plan, exercises: &[ExerciseFolder], jobs: &[Job]) -> Result<()> {
    let is_same_run = |it: &EarlierPlan| (&it.seed, it.device, it.confined) == (&plan.seed, plan.device, plan.confined);
    let Some(earlier) = store.read(KEPT_PLAN).filter(is_same_run) else { return Ok(()) };
    let mut taken_over: BTreeMap<String, String> = store.read(TAKEN_OVER).unwrap_or_default();
    for exercise in exercises {
        let digest = &plan.exercises[&exercise.name].digest;
        if !earlier.is_of(store, exercise)?
            || taken_over.entry(exercise.name.clone()).or_insert(digest.clone()) != digest
        {
            continue;
        }
        store.write(TAKEN_OVER, &taken_over)?;
        let open = jobs.iter().filter(|job| job.exercise == exercise.name && job.result(plan, store).is_none());
        for job in open.filter(|job| earlier.result(store, exercise, job).is_some()) {
            // The result comes last, as it stands for all three.
            for part in ["report.json", "page.html", "result.json"] {
                let Some(name) = earlier.file(exercise, job, part) else { continue };
                files::write(&store.path(job.file(plan, part)), files::read(&store.path(name))?)?;
            }
        }
    }
    Ok(())
}
