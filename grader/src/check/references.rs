//! Computes the references, from `reference.rs` or else from the solution, and finds those that are out of date.

use super::{
    Machine,
    once::{self, Target},
};
use crate::{
    data::Data,
    diagnose::output::Output,
    lab::{Exercise, REFERENCE},
    words,
};
use anyhow::{Result, bail};
use std::path::PathBuf;

pub struct Change {
    pub path: PathBuf,
    pub what: String,
    /// Nothing for a file that no case needs.
    pub data: Option<Data>,
}

impl Change {
    pub fn apply(&self) -> Result<()> {
        self.data
            .as_ref()
            .map_or_else(|| Ok(std::fs::remove_file(&self.path)?), |data| crate::data::write_small(data, &self.path))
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

pub fn changes(machine: &Machine, exercise: &Exercise) -> Result<Vec<Change>> {
    let (target, sources) = match exercise.folder().join(REFERENCE).exists() {
        true => (Target::Reference, exercise.sources()?),
        false => (Target::Device, exercise.solution()?),
    };
    let (mut changes, mut needed) = (Vec::new(), Vec::new());
    for case in &exercise.manifest.cases {
        let ran = once::run(
            machine,
            exercise,
            &sources,
            target,
            &exercise.load_inputs(case)?,
            &exercise.parameters(case),
            false,
        )?;
        let Some(data) = ran.output else {
            let why = ran.report.findings.first().map(|finding| finding.summary()).unwrap_or_default();
            bail!(Failed(format!(
                "{} fails on the case {} ({why}); mend that first",
                if target == Target::Reference { REFERENCE } else { "the solution" },
                case.name()
            )));
        };
        let path = exercise.references().join(format!("{}.{}", case.name(), data.extension()));
        needed.push(path.clone());
        let what = match Data::read(&path, None) {
            Ok(stored) if data.matches(&stored, exercise.tolerance(case)) => continue,
            Ok(stored) if stored.shape == data.shape => format!(
                "changes in {} of its values",
                words::percent(
                    1.0 - Output::of_one_run(data.clone(), false).correct(&stored, exercise.tolerance(case))
                )
            ),
            Ok(_) => format!("becomes {}", crate::data::describe(data.shape)),
            Err(_) => if path.exists() { "is damaged" } else { "is new" }.into(),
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
    changes.extend(stale.into_iter().map(|path| Change { path, what: "belongs to no case".into(), data: None }));
    Ok(changes)
}
