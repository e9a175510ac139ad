//! One submission of one exercise, in a process of its own that confines whatever it starts.

use super::{
    confinement,
    judging::Work,
    plan::Plan,
    store::{Store, digest},
};
use crate::cache_of;
use anyhow::{Context, Result, ensure};
use grader_backend::{Device, Machine, host};
use grader_lab::{ExerciseFolder, Lab, MAX_SOURCE_BYTES, bugs::Bugs, invocation::files_under};
use grader_model::{Form, Sources, is_source};
use grader_report::{
    class::{ClassMistake, Reason},
    text,
};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, os::fd::AsRawFd, path::Path};

/// The hidden command that runs a [`Step`].
pub const COMMAND: &str = "grade-one";
/// With less room than this, a failure may be the disk's.
const ROOM: i64 = 32 << 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Job {
    pub exercise: String,
    /// The name in the store of each editable file, and of each file of the student's own that those use.
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Builds the host into the store, for a machine that has no cargo.
    Build,
    Judge,
    /// Scores a failure that [`Self::Judge`] has left open. That takes other hosts, and so cargo.
    Score,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Judged {
    pub passed: bool,
    /// There is none until [`Step::Score`], where that step is needed.
    pub score: Option<f64>,
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// Whether only the instructor can mark it, as the checkers cannot vouch for it.
    #[serde(default)]
    pub is_unmarked: bool,
    /// Whether no checker saw all of it.
    #[serde(default)]
    pub is_unchecked: bool,
    /// The outputs that its host computes a part of. A lone output has no name.
    #[serde(default)]
    pub by_the_host: Vec<Option<String>>,
    /// The fingerprint of the grader that judged it.
    #[serde(default)]
    pub grader: String,
    pub stage: Option<String>,
    /// The first finding's kind and summary.
    pub finding: Option<(String, String)>,
    /// The line and the kind of its mistake, if they were found.
    #[serde(default)]
    pub mistake: Option<ClassMistake>,
    pub device: String,
    /// Why the instructor should look at it.
    pub review: Vec<String>,
    /// What the student is told beside the report.
    pub remarks: Vec<String>,
    /// For credit in order: what its Makefile costs if that is broken, and its score by the cases that it passes.
    pub penalty: Option<f64>,
    pub by_cases: f64,
}

impl Judged {
    pub fn is_settled(&self) -> bool {
        self.score.is_some() || self.is_unmarked
    }
}

impl Job {
    pub fn of(exercise: &ExerciseFolder, sources: &Sources, store: &Store) -> Result<Self> {
        let kept = |name: &str| Ok((name.to_owned(), store.keep(sources.get(name).unwrap_or_default())?));
        Ok(Self { exercise: exercise.name.clone(), files: exercise.editable().map(kept).collect::<Result<_>>()? })
    }

    /// The name in the store of its result, its `report.json`, its `page.html` or its `error.json`.
    pub fn file(&self, plan: &Plan, part: &str) -> String {
        let mut setting = format!("{} {:?} {}", plan.exercises[&self.exercise].digest, plan.device, plan.confined);
        setting.extend(Some(plan.language.code()).filter(|&code| code != "en"));
        let files = self.files.iter().flat_map(|(name, kept)| [name, kept]);
        format!("results/{}-{part}", digest([&setting].into_iter().chain(files)))
    }

    pub fn result(&self, plan: &Plan, store: &Store) -> Option<Judged> {
        store.read(&self.file(plan, "result.json"))
    }

    pub fn error(&self, plan: &Plan, store: &Store) -> Option<String> {
        store.read(&self.file(plan, "error.json"))
    }
}

/// The temporary folder is this process's own, and the only one that its children may write.
pub fn run(store: &Store, job: &Job, step: Step) -> Result<()> {
    let (plan, scratch) = (Plan::read(store)?, std::env::temp_dir());
    let lab = Lab::open(Some(&plan.lab))?;
    let (exercise, prepared) = (lab.exercise(&job.exercise)?, &plan.exercises[&job.exercise]);
    let (bugs, cache) = (Bugs::read(&exercise)?, cache_of(&lab)?.apart(&scratch.join("cache"))?);
    let machine = Machine::find(cache, if step == Step::Judge { plan.device } else { Device::Cpu })?;

    let mut sources = bugs.solution.clone();
    sources.files.retain(|name, _| bugs.solution.reference() != Some(name));
    for (name, kept) in &job.files {
        sources.set(name, store.text(kept)?);
    }
    let shared = scratch.join("exercises");
    exercise.shared_files()?.iter().try_for_each(|(name, text)| files::write(&shared.join(name), text))?;
    let sources = Sources { origin: shared.join(&exercise.name), sealed: true, ..sources };
    std::fs::create_dir_all(&sources.origin)?;

    if sources.form() == Form::Program {
        copy_what_builds_may_read(&exercise, &sources)?;
    }

    let jail = confinement::jail(&machine, sources.form(), &plan, store, &scratch)?;
    if plan.confined {
        jail.enforce();
    }
    let hosts = store.path("hosts");
    if sources.form() == Form::RustHost && !host::import(&machine.cache, &sources, &hosts)? && step == Step::Build {
        return host::export(&machine.cache, &sources, &hosts, || has_room(&scratch));
    }
    let solution = Job::of(&exercise, &bugs.solution, store)?;
    let solved = solution.result(&plan, store).filter(|_| solution != *job);
    let mut work = Work { machine, exercise: &exercise, bugs: &bugs, sources, prepared, store, solved };
    let judged = match step {
        Step::Build => return Ok(()),
        Step::Judge => work.judge(|part, contents| files::write(&store.path(job.file(&plan, part)), contents))?,
        Step::Score => work.score(job.result(&plan, store).context("it has not been judged")?)?,
    };
    if !judged.passed {
        has_room(&scratch)?;
    }
    store.write(&job.file(&plan, "result.json"), &judged)
}

/// A program's build may need an archive or another file that is no source, and the lab itself is closed to it.
fn copy_what_builds_may_read(exercise: &ExerciseFolder, sources: &Sources) -> Result<()> {
    for name in files_under(&exercise.folder(), "").iter().filter(|name| !is_source(name)) {
        let (from, to) = (exercise.folder().join(name), sources.origin.join(name));
        let is_needed = from.metadata()?.len() <= MAX_SOURCE_BYTES || name.ends_with(".a") || name.ends_with(".o");
        files::write(&to, if is_needed { files::read(&from)? } else { Vec::new() })?;
    }
    Ok(())
}

/// Asks for the room, as a quota does not show in what a file system says is free.
fn has_room(folder: &Path) -> Result<()> {
    // SAFETY: the descriptor is that of a live file.
    let status = tempfile::tempfile_in(folder).map(|file| unsafe { libc::posix_fallocate(file.as_raw_fd(), 0, ROOM) });
    ensure!(status.is_ok_and(|status| status == 0), text!("grade-disk-full"));
    Ok(())
}
