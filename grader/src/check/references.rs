//! Computes the references, from `reference.rs` or else from the solution, and finds those that are out of date.

use anyhow::{Result, bail};
use grader_backend::{Backends, Machine, Subject};
use grader_lab::{ExerciseFolder, data};
use grader_model::{Data, Output, REFERENCE};
use grader_report::{describe, summary, text, words};
use std::{path::PathBuf, sync::Arc};

pub struct Change {
    pub path: PathBuf,
    pub what: String,
    /// There is no data for a file that no case needs.
    pub data: Option<Arc<Data>>,
}

impl Change {
    pub fn apply(&self) -> Result<()> {
        self.data
            .as_ref()
            .map_or_else(|| Ok(std::fs::remove_file(&self.path)?), |data| data::write_small(data, &self.path))
    }
}

/// The error for a source of references that does not run, which is the author's fault and not the machine's.
#[derive(Debug)]
pub struct Failed(String);

impl std::fmt::Display for Failed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Failed {}

pub fn changes(machine: &Machine, exercise: &ExerciseFolder) -> Result<Vec<Change>> {
    let has_reference = exercise.folder().join(REFERENCE).exists();
    let sources = if has_reference { exercise.sources() } else { exercise.solution() }?;
    let subject = if has_reference { Subject::Reference(&sources) } else { Subject::Kernel(&sources) };
    let backends = Backends::new(machine, subject);
    let (mut changes, mut needed) = (Vec::new(), Vec::new());
    for entry in &exercise.manifest.cases {
        let case = exercise.load_question(entry)?;
        let verdict = super::output(&backends, exercise, &case)?;
        let Some(data) = verdict.output().cloned() else {
            let finding = verdict.findings.first().map(summary).unwrap_or_default();
            let file = has_reference.then_some(REFERENCE);
            bail!(Failed(text!("bless-source-fails", file, case = case.name, finding)));
        };
        let path = exercise.references().join(format!("{}.{}", case.name, data::extension(&data)));
        needed.push(path.clone());
        let what = match data::read(&path, None) {
            Ok(stored) if data.matches(&stored, case.tolerance) => continue,
            Ok(stored) if stored.shape == data.shape => text!(
                "bless-values-change",
                share = words::percent(1.0 - Output::of_one_run(data.clone(), false).correct(&stored, case.tolerance))
            ),
            Ok(_) => text!("bless-shape-changes", shape = describe(data.shape)),
            Err(_) if path.exists() => text!("bless-damaged"),
            Err(_) => text!("bless-new"),
        };
        changes.push(Change { path, what, data: Some(data) });
    }
    let stored = exercise.references().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut stale: Vec<_> = stored
        .filter(|path| {
            !needed.contains(path) && path.extension().is_some_and(|extension| extension == "png" || extension == "npy")
        })
        .collect();
    stale.sort();
    changes.extend(stale.into_iter().map(|path| Change { path, what: text!("bless-unused"), data: None }));
    Ok(changes)
}
