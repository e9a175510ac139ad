//! From a folder or a download to one entry for each student and exercise.

mod names;
mod pick;
mod students;
mod walk;

pub use names::{Platform, exercise_in};
pub use students::Student;

use grader_lab::{ExerciseFolder, Lab, bugs::Bugs};
use grader_model::{Form, MAKEFILE, Sources};
use grader_report::text;

use super::{job::Job, overrides::Overrides, store::Store};
use crate::author::code;
use anyhow::{Result, ensure};
use pick::{Picked, Picker, exercise_of};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
use walk::{Found, What};

pub struct Entry {
    pub student: Student,
    /// The student's name, with the id where two share one.
    pub label: String,
    pub exercise: String,
    pub work: Work,
    /// What was decided about the files.
    pub notes: Vec<String>,
}

pub enum Work {
    Job(Job),
    Missing,
    Unclear(String),
}

pub struct Intake {
    pub exercises: Vec<ExerciseFolder>,
    pub entries: Vec<Entry>,
    /// About the download as a whole.
    pub notes: Vec<String>,
}

pub struct Request<'a> {
    pub submissions: &'a Path,
    /// Unless there are any, those that the submissions hold.
    pub exercises: &'a [String],
    /// All of it is this one student's.
    pub single: Option<&'a str>,
}

fn editable_cuda<'a>(exercise: &'a ExerciseFolder, starter: &'a Sources) -> impl Iterator<Item = &'a str> {
    exercise.editable().filter(|name| name.ends_with(".cu")).filter_map(|name| starter.get(name))
}

/// The exercise whose starter most of these kernels are nearest to, among those whose kernels' names they have.
fn likeliest(kernels: &[String], exercises: &[(ExerciseFolder, Sources)]) -> Option<usize> {
    let mut votes = BTreeMap::<_, usize>::new();
    for kernel in kernels {
        let has = |name: &str| {
            kernel.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
        };
        let is_named = |(exercise, starter): &(ExerciseFolder, Sources)| match &exercise.manifest.kernels[..] {
            [] => editable_cuda(exercise, starter).flat_map(code::kernel_names).any(|name| has(&name)),
            known => known.iter().any(|known| has(&known.name)),
        };
        let likeness = |index: &usize| {
            let (exercise, starter) = &exercises[*index];
            editable_cuda(exercise, starter).map(|text| (1e6 * strsim::sorensen_dice(kernel, text)) as u32).max()
        };
        let nearest = (0..exercises.len()).filter(|&index| is_named(&exercises[index])).max_by_key(likeness);
        nearest.into_iter().for_each(|index| *votes.entry(index).or_default() += 1);
    }
    let all: usize = votes.values().sum();
    votes.into_iter().find(|(_, votes)| 2 * votes > all).map(|(index, _)| index)
}

pub fn read(lab: &Lab, request: &Request, store: &Store, overrides: &Overrides) -> Result<Intake> {
    let (name, all) = (
        request.submissions.display().to_string(),
        lab.names()?.iter().map(|name| name.to_lowercase()).collect::<Vec<_>>(),
    );
    let mut exercises = Vec::new();
    for name in if request.exercises.is_empty() { lab.names()? } else { request.exercises.to_vec() } {
        let exercise = lab.exercise(name.trim())?;
        let starter = exercise.seeded(&Bugs::read(&exercise)?, None)?;
        if exercises.iter().all(|(known, _): &(ExerciseFolder, _)| known.name != exercise.name) {
            exercises.push((exercise, starter));
        }
    }
    // Any kernel is kept, so that the instructor can choose one of another name.
    let editable: std::collections::BTreeSet<_> =
        exercises.iter().flat_map(|(exercise, _)| exercise.editable()).map(String::from).collect();
    let is_wanted = |name: &str| {
        editable.iter().any(|editable| names::is_copy_of(name, editable))
            || [".cu", ".rs"].iter().any(|kind| name.to_lowercase().ends_with(kind))
    };
    let found = walk::walk(request.submissions, store, &is_wanted)?;
    let (class, strays) = match request.single {
        None => students::sort(found, &all),
        Some(name) => {
            let inside = |found: Found| Found { path: [vec![String::new()], found.path].concat(), ..found };
            (
                [(Student { name: name.into(), id: None, platform: None }, found.into_iter().map(inside).collect())]
                    .into(),
                Vec::new(),
            )
        }
    };
    let is_a_lab = class.keys().any(|student| student.name == "exercises");
    ensure!(!class.is_empty() && !is_a_lab, text!("intake-no-students", name));
    let mut notes = Vec::new();
    let stray_names: Vec<_> = strays.iter().take(5).map(|found| found.path.join("/")).collect();
    notes.extend(
        (!strays.is_empty()).then(|| text!("intake-strays", files = strays.len(), names = stray_names.join(", "))),
    );

    let kept = || {
        class.values().flatten().filter(|found| {
            matches!(found.what, What::Kept(_))
                && editable.iter().any(|name| names::is_copy_of(&found.path[found.path.len() - 1], name))
        })
    };
    let is_held =
        |exercise: &ExerciseFolder| kept().any(|found| exercise_of(found, &all) == Some(&exercise.name.to_lowercase()));
    let loose = kept()
        .filter(|found| exercise_of(found, &all).is_none())
        .filter_map(|found| if let What::Kept(name) = &found.what { store.text(name).ok() } else { None });
    let loose: Vec<_> = loose.filter(|text| text.len() < 1 << 16).take(300).collect();
    let held: Vec<_> = (0..exercises.len()).filter(|&index| is_held(&exercises[index].0)).collect();
    let owners = |found: &Found| -> Vec<_> {
        let name = &found.path[found.path.len() - 1];
        let owns = |index: &usize| exercises[*index].0.editable().any(|editable| names::is_copy_of(name, editable));
        (0..exercises.len()).filter(owns).collect()
    };
    // A Makefile may come along with any exercise.
    let is_telling = |found: &&Found| {
        exercise_of(found, &all).is_none() && !found.path.last().is_some_and(|name| names::is_copy_of(name, MAKEFILE))
    };
    let owners: BTreeSet<_> = kept().filter(is_telling).map(owners).collect();
    let takers = if exercises.len() == 1 {
        vec![0]
    } else if owners.iter().all(|owners| owners.len() == 1) {
        owners.into_iter().flatten().collect()
    } else {
        let likeliest = likeliest(&loose, &exercises).or((held.len() == 1).then(|| held[0]));
        ensure!(likeliest.is_some() || loose.is_empty(), text!("intake-loose-files"));
        likeliest.into_iter().collect()
    };
    let loose_for: Vec<_> = takers.into_iter().map(|index| exercises[index].0.name.clone()).collect();
    if exercises.len() > 1 && !loose_for.is_empty() {
        notes.push(text!("intake-loose-files-taken", exercise = loose_for));
    }
    if request.exercises.is_empty() && exercises.len() > 1 {
        exercises.retain(|(exercise, _)| is_held(exercise) || loose_for.contains(&exercise.name));
    }
    let has_fixed_inputs = |exercise: &&ExerciseFolder| {
        exercise.form() == Form::Program && exercise.manifest.cases.iter().all(|case| case.generator.is_none())
    };
    let fixed = exercises.iter().map(|(exercise, _)| exercise).filter(has_fixed_inputs);
    notes.extend(fixed.map(|exercise| text!("intake-no-generator", exercise = exercise.name)));
    ensure!(!exercises.is_empty(), text!("intake-nothing", name));

    let mut entries = Vec::new();
    for (student, files) in &class {
        let is_shared = class.keys().filter(|other| other.name == student.name).count() > 1;
        let label = student
            .id
            .as_ref()
            .filter(|_| is_shared)
            .map_or(student.name.clone(), |id| format!("{} ({id})", student.name));
        for (exercise, starter) in &exercises {
            let picker = Picker { exercise, starter, all: &all, takes_loose: loose_for.contains(&exercise.name) };
            let mut entry = Entry {
                student: student.clone(),
                label: label.clone(),
                exercise: exercise.name.clone(),
                work: Work::Missing,
                notes: Vec::new(),
            };
            let chosen = overrides.of(&entry).map(|own| own.paths()).unwrap_or_default();
            entry.work = match picker.pick(files, &chosen, &mut entry.notes) {
                Picked::Nothing => Work::Missing,
                Picked::Unclear(why) => Work::Unclear(why),
                Picked::Files(files) => {
                    let filled = |(name, kept): (String, Option<String>)| {
                        Ok((name.clone(), kept.map_or_else(|| store.keep(starter.get(&name).unwrap_or_default()), Ok)?))
                    };
                    Work::Job(Job {
                        exercise: exercise.name.clone(),
                        files: files.into_iter().map(filled).collect::<Result<_>>()?,
                    })
                }
            };
            entries.push(entry);
        }
    }
    Ok(Intake { exercises: exercises.into_iter().map(|(exercise, _)| exercise).collect(), entries, notes })
}
