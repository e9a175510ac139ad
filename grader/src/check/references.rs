//! Computes the references, from a reference on the CPU or else from the solution, and finds those that are out of date.

use anyhow::{Result, bail, ensure};
use grader_backend::{Backends, Machine, Subject};
use grader_lab::{ExerciseFolder, references::read_file};
use grader_model::{Case, Data, Expected, Form, Run, manifest::CaseEntry, printable};
use grader_report::{FindingReport, describe, summary, text, words};
use std::{path::PathBuf, sync::Arc};
use walkdir::WalkDir;

pub struct Change {
    pub path: PathBuf,
    pub what: String,
    /// There is no data for a file that no case needs.
    pub data: Option<Arc<Data>>,
}

impl Change {
    pub fn apply(&self, exercise: &ExerciseFolder) -> Result<()> {
        match &self.data {
            Some(data) => exercise.references().write(data, &self.path),
            None => Ok(std::fs::remove_file(&self.path)?),
        }
    }
}

/// The error for a source of references that does not run, which is the author's fault and not the machine's.
#[derive(Debug)]
pub struct Failed(pub String);

impl std::fmt::Display for Failed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Failed {}

/// A run's outputs as the references of a case, but for those that the exercise ignores.
pub fn as_expected(exercise: &ExerciseFolder, entry: Option<&CaseEntry>, run: &Run) -> Vec<Expected> {
    let manifest = &exercise.manifest;
    let reference = |(name, output): (&str, &Arc<Data>)| {
        let values = Expected::values(name, output.clone(), manifest.tolerance_of(name, entry));
        let of_file = (exercise.form() == Form::Program).then(|| read_file(&manifest.output(name), output)).flatten();
        of_file.map_or(values.clone(), |(format, data)| Expected { format, data, ..values })
    };
    run.outputs().filter(|(name, _)| !manifest.output(name).ignore).map(reference).collect()
}

/// The run that a case's references are taken from. `file` names the reference on the CPU, if that is what runs.
pub fn clean_run(backends: &Backends, exercise: &ExerciseFolder, case: &Case, file: Option<&str>) -> Result<Run> {
    let verdict = super::output(backends, exercise, case)?;
    let Some(run) = verdict.clean_run() else {
        let finding = verdict.findings.first().map(summary).unwrap_or_default();
        bail!(Failed(text!("bless-source-fails", file, case = case.name, finding)));
    };
    for name in run.named.keys().filter(|_| exercise.form() != Form::Program) {
        let is_plain = name.split('.').all(|part| grader_lab::is_plain_name(part.trim_start_matches('_')));
        ensure!(is_plain, Failed(text!("bless-bad-output-name", name = printable(name))));
    }
    Ok(run.clone())
}

/// A program may print anything, such as a time, so it must be seen to pass by its own outputs.
fn require_steady(backends: &Backends, exercise: &ExerciseFolder, case: Case) -> Result<()> {
    let run = clean_run(backends, exercise, &case, None)?;
    let Some(found) = grader_judge::first_difference(&case, &run) else { return Ok(()) };
    let FindingReport { message, detail, .. } = FindingReport::new(&found, &|_| None);
    let diff = detail.map(|diff| format!("\n{}", diff.trim_end())).unwrap_or_default();
    bail!(Failed(text!("bless-unsteady", case = case.name, finding = message, diff)))
}

pub fn changes(machine: &Machine, exercise: &ExerciseFolder) -> Result<Vec<Change>> {
    let own = grader_lab::read_sources(&exercise.folder())?;
    let file = own.reference().filter(|_| exercise.form() != Form::Program);
    let sources = if file.is_some() { exercise.sources() } else { exercise.solution() }?;
    let backends =
        Backends::new(machine, if file.is_some() { Subject::Reference(&sources) } else { Subject::Exercise(&sources) });
    let (references, mut changes, mut needed) = (exercise.references(), Vec::new(), Vec::new());
    for entry in &exercise.manifest.cases {
        let case = exercise.load_question(entry)?;
        let run = clean_run(&backends, exercise, &case, file)?;
        let expected = as_expected(exercise, Some(entry), &run);
        for (new, data) in expected.iter().filter_map(|new| Some((new, run.output_named(&new.name)?))) {
            let path = references.path(&case.name, &new.name, data);
            needed.push(path.clone());
            let what = match references.read(&new.name, &path, entry) {
                Ok(stored) => match grader_judge::share_if_wrong(&stored, &run) {
                    None => continue,
                    Some(share) if stored.format.is_text() || stored.data.shape == new.data.shape => {
                        text!("bless-values-change", share = words::percent(1.0 - share))
                    }
                    Some(_) => text!("bless-shape-changes", shape = describe(new.data.shape)),
                },
                Err(_) if path.exists() => text!("bless-damaged"),
                Err(_) => text!("bless-new"),
            };
            changes.push(Change { path, what, data: Some(data.clone()) });
        }
        if exercise.form() == Form::Program
            && changes.iter().any(|change| needed[needed.len() - expected.len()..].contains(&change.path))
        {
            require_steady(&backends, exercise, Case { expected, ..case })?;
        }
    }
    let is_a_reference = |path: &PathBuf| {
        let is_of_a_case = exercise.form() == Form::Program && path.parent() != Some(&references.folder);
        path.is_file()
            && (is_of_a_case || path.extension().is_some_and(|extension| extension == "png" || extension == "npy"))
    };
    let stored =
        WalkDir::new(&references.folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    let stale = stored.filter(|path| is_a_reference(path) && !needed.contains(path));
    changes.extend(stale.map(|path| Change { path, what: text!("bless-unused"), data: None }));
    Ok(changes)
}
