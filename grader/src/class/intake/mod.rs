//! From a folder or a download to one entry for each student and exercise.

mod names;
mod pick;
mod students;
mod walk;

pub use names::{Platform, exercise_in};
pub use students::Student;
pub use walk::What;

use grader_lab::{ExerciseFolder, Lab, bugs::Bugs};
use grader_model::{Form, MAKEFILE, Sources, is_source};
use grader_report::text;

use super::{job::Job, overrides::Overrides, store::Store};
use crate::author::code;
use anyhow::{Result, ensure};
use pick::{Picked, Picker, exercise_of};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
use walk::Found;

pub struct Entry {
    pub student: Student,
    /// The student's name, with the id where two share one.
    pub label: String,
    pub exercise: String,
    pub work: Work,
    /// What was decided about the files.
    pub notes: Vec<String>,
    /// The files that were handed in and are not built, each with its path.
    pub others: Vec<(String, What)>,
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

/// The indices of the exercises that the files in no exercise's folder are for. `held` are those that have folders.
fn takers_of_loose(
    loose: &[&Found],
    exercises: &[(ExerciseFolder, Sources)],
    held: &[usize],
    store: &Store,
) -> Result<Vec<usize>> {
    let owners = |found: &&Found| -> Vec<_> {
        let owns = |index: &usize| exercises[*index].0.editable().any(|name| names::is_copy_of(found.name(), name));
        (0..exercises.len()).filter(owns).collect()
    };
    // A Makefile may come along with any exercise.
    let owners: BTreeSet<_> = loose.iter().filter(|it| !names::is_copy_of(it.name(), MAKEFILE)).map(owners).collect();
    if exercises.len() == 1 {
        return Ok(vec![0]);
    } else if owners.iter().all(|owners| owners.len() == 1) {
        return Ok(owners.into_iter().flatten().collect());
    }
    let texts = loose.iter().filter_map(|found| store.text(found.stored()?).ok());
    let texts: Vec<_> = texts.filter(|text| text.len() < 1 << 16).take(300).collect();
    let likeliest = likeliest(&texts, exercises).or((held.len() == 1).then(|| held[0]));
    ensure!(likeliest.is_some() || texts.is_empty(), text!("intake-loose-files"));
    Ok(likeliest.into_iter().collect())
}

pub fn read(lab: &Lab, request: &Request, store: &Store, overrides: &mut Overrides) -> Result<Intake> {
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
    let editable: BTreeSet<_> =
        exercises.iter().flat_map(|(exercise, _)| exercise.editable()).map(String::from).collect();
    let is_editable = |name: &str| editable.iter().any(|editable| names::is_copy_of(name, editable));
    // Any source may be one that the work includes, or the work itself under another name.
    let is_wanted = |name: &str| is_editable(name) || is_source(&names::own_name(name));
    let found = walk::walk(request.submissions, store, &is_wanted)?;
    let (class, strays) = match request.single {
        None => students::sort(found, &all, &is_editable),
        Some(name) => {
            let inside = |found: Found| Found { path: [vec![String::new()], found.path].concat(), ..found };
            (
                [(Student { name: name.into(), ..Student::default() }, found.into_iter().map(inside).collect())].into(),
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

    let files: Vec<_> = class.values().flatten().filter(|found| found.stored().is_some()).collect();
    // Where nobody has kept a file's name, their kernels tell the exercise.
    let has_own_name =
        files.iter().any(|found| is_editable(found.name()) && !names::is_copy_of(found.name(), MAKEFILE));
    let is_telling = |found: &&Found| {
        let is_kernel = names::own_name(found.name()).ends_with(".cu");
        is_editable(found.name()) || is_kernel && (!has_own_name || exercise_of(found, &all).is_some())
    };
    let files: Vec<_> = files.into_iter().filter(is_telling).collect();
    let is_held = |exercise: &ExerciseFolder| {
        files.iter().any(|found| exercise_of(found, &all) == Some(&exercise.name.to_lowercase()))
    };
    let held: Vec<_> = (0..exercises.len()).filter(|&index| is_held(&exercises[index].0)).collect();
    let loose: Vec<_> = files.iter().copied().filter(|found| exercise_of(found, &all).is_none()).collect();
    let takers = takers_of_loose(&loose, &exercises, &held, store)?;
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

    let label_of = |student: &Student| {
        let is_shared = class.keys().filter(|other| other.name == student.name).count() > 1;
        student.id.as_ref().filter(|_| is_shared).map_or(student.name.clone(), |id| format!("{} ({id})", student.name))
    };
    let labels: Vec<_> = class.keys().map(label_of).collect();
    overrides.learn_names(&labels);
    let mut entries = Vec::new();
    for ((student, files), label) in class.iter().zip(labels) {
        for (exercise, starter) in &exercises {
            let takes_loose = loose_for.contains(&exercise.name);
            let picker = Picker { exercise, starter, store, all: &all, takes_loose, is_editable: &is_editable };
            let mut entry = Entry {
                student: student.clone(),
                label: label.clone(),
                exercise: exercise.name.clone(),
                work: Work::Missing,
                notes: Vec::new(),
                others: Vec::new(),
            };
            let chosen = overrides.of(&entry).map(|own| own.paths()).unwrap_or_default();
            let mut others: Vec<_> =
                files.iter().filter(|it| it.what != What::Folder && picker.may_concern(it)).collect();
            entry.work = match picker.pick(files, &chosen, &mut entry.notes) {
                Picked::Nothing => Work::Missing,
                Picked::Unclear(why) => Work::Unclear(why),
                Picked::Files(picked) => {
                    others.retain(|found| picked.values().all(|taken| taken != found));
                    let mut job = Job::of(exercise, starter, store)?;
                    job.files
                        .extend(picked.into_iter().filter_map(|(name, found)| Some((name, found.stored()?.clone()))));
                    Work::Job(job)
                }
            };
            entry.others = others.into_iter().map(|found| (pick::shown(found), found.what.clone())).collect();
            entries.push(entry);
        }
    }
    Ok(Intake { exercises: exercises.into_iter().map(|(exercise, _)| exercise).collect(), entries, notes })
}
