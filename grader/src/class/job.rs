//! One submission of one exercise, in a process of its own that confines whatever it starts.

use super::{
    confinement, mistakes,
    plan::{Plan, Prepared},
    score::{self, Scale},
    store::{Store, digest},
};
use crate::{cache_of, check};
use anyhow::{Context, Result, ensure};
use grader_backend::{Backends, Device, Machine, Subject, has_cargo, host};
use grader_lab::{ExerciseFolder, Lab, MAX_SOURCE_BYTES, bugs::Bugs, invocation::files_under};
use grader_model::{Form, Goal, Kind, Note, Sources, Verdict, is_source};
use grader_report::{Report, Status, class::ClassMistake, html, say, summary, text};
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
    /// Each editable file, by its name in the store.
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Builds the host into the store, for a machine that has no cargo.
    Build,
    Judge,
    /// Scores a failure that fits no stage. That takes other hosts, and is on the CPU device wherever the verdict was.
    Score,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Judged {
    pub passed: bool,
    /// There is none until [`Step::Score`], where that step is needed.
    pub score: Option<f64>,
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
    /// What its Makefile costs, if that is broken.
    penalty: Option<f64>,
    by_cases: f64,
}

impl Job {
    pub fn of(exercise: &ExerciseFolder, sources: &Sources, store: &Store) -> Result<Self> {
        let kept = |name: &str| Ok((name.to_owned(), store.keep(sources.get(name).unwrap_or_default())?));
        Ok(Self { exercise: exercise.name.clone(), files: exercise.editable().map(kept).collect::<Result<_>>()? })
    }

    /// The name in the store of its result, its `report.json`, its `page.html` or its `error.json`.
    pub fn file(&self, plan: &Plan, part: &str) -> String {
        let setting = format!("{} {:?} {}", plan.exercises[&self.exercise].digest, plan.device, plan.confined);
        format!("results/{}-{part}", digest([&setting].into_iter().chain(self.files.values())))
    }

    pub fn result(&self, plan: &Plan, store: &Store) -> Option<Judged> {
        store.read(&self.file(plan, "result.json"))
    }

    pub fn error(&self, plan: &Plan, store: &Store) -> Option<String> {
        store.read(&self.file(plan, "error.json"))
    }
}

struct Work<'a> {
    machine: Machine,
    exercise: &'a ExerciseFolder,
    sources: Sources,
    prepared: &'a Prepared,
    store: &'a Store,
    scale: Scale<'a>,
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
    let scale = Scale { exercise: &exercise, bugs: &bugs, prepared };
    let mut work = Work { machine, exercise: &exercise, sources, prepared, store, scale };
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

impl Work<'_> {
    fn verdict(&self, sources: &Sources, goal: Goal) -> Result<Verdict> {
        let exercise = self.prepared.load(self.exercise, self.store, goal)?;
        check::verdict(&Backends::new(&self.machine, Subject::Exercise(sources)), &exercise)
    }

    fn check(&self, sources: &Sources, goal: Goal) -> Result<Report> {
        Ok(check::report(self.exercise, sources, &self.verdict(sources, goal)?))
    }

    fn judge(&mut self, keep: impl Fn(&str, String) -> Result<()>) -> Result<Judged> {
        let mut judged = Judged::default();
        let mut verdict = self.verdict(&self.sources, Goal::Grade)?;
        let mut report = check::report(self.exercise, &self.sources, &verdict);
        let mut with_working_makefile = None;
        if score::blames_the_makefile(&report) {
            self.machine.recipe = Some(self.prepared.recipe()?);
            verdict = self.verdict(&self.sources, Goal::Grade)?;
            let rest = with_working_makefile.insert(check::report(self.exercise, &self.sources, &verdict));
            judged.penalty = Some(self.scale.makefile_penalty(&report, rest));
            let standing = check::outcome(rest, &self.sources).describe(self.exercise);
            judged.remarks.push(text!("grade-with-working-makefile", standing));
        }
        let counted = with_working_makefile.as_ref().unwrap_or(&report);
        (judged.score, judged.by_cases) = (self.scale.by_stage(counted), self.scale.by_cases(counted));
        if let Some(unearned) = verdict.findings.iter().find(|found| found.finding.is_unearned()) {
            judged.score = Some(0.0);
            judged.review.push(say(unearned));
            report = with_working_makefile.unwrap_or(report);
        } else if judged.score.is_none() {
            judged.score = score::does_nothing(counted).then_some(0.0);
            judged
                .review
                .push(text!("grade-no-stage", finding = verdict.findings.first().map(summary).unwrap_or_default()));
        } else if verdict.passed() && !verdict.checkers.iter().any(|checker| checker.complete) {
            judged.review.push(text!("grade-unchecked"));
        } else if verdict.build.notes.iter().any(|note| matches!(note, Note::Unmeasured { .. })) {
            judged.review.push(text!("grade-unmeasured"));
        }
        judged.score = judged.score.map(|score| (score - judged.penalty.unwrap_or(0.0)).max(0.0));
        (judged.passed, judged.stage) =
            (report.verdict == Status::Pass, report.stage.as_ref().map(|stage| stage.id.clone()));
        judged.finding = report.findings.first().map(|first| (first.kind.to_string(), first.summary()));
        judged.device = self.machine.target().name;
        judged.mistake = mistakes::of(&self.machine, self.exercise, &self.sources, &self.scale.bugs.solution, &report);
        mistakes::withhold_stale_hint(self.exercise, &self.sources, &mut report);

        // One picture keeps a class's pages small, and the fresh cases stay unseen.
        let shown = report.shown_case().map(|(case, _)| case.name.clone());
        let public = self.exercise.manifest.cases.len();
        for (_, case) in report
            .cases
            .iter_mut()
            .enumerate()
            .filter(|(index, case)| *index >= public || Some(&case.name) != shown.as_ref())
        {
            case.comparison = None;
        }
        keep("report.json", serde_json::to_string(&report)?)?;
        keep("page.html", html::render(&report)?)?;
        Ok(judged)
    }

    fn score(&mut self, judged: Judged) -> Result<Judged> {
        ensure!(self.sources.form() != Form::RustHost || has_cargo(), text!("grade-scoring-needs-cargo"));
        self.machine.recipe = judged.penalty.map(|_| self.prepared.recipe()).transpose()?;
        let is_endless = judged.finding.as_ref().is_some_and(|(kind, _)| *kind == Kind::Timeout.to_string());
        let report = (!is_endless).then(|| self.check(&self.sources, Goal::Check { every_case: true }).ok()).flatten();
        let by_cases = report.as_ref().map_or(judged.by_cases, |report| self.scale.by_cases(report));
        let check = |sources: &Sources| self.check(sources, Goal::Check { every_case: false });
        let score = self.scale.floor(&self.sources, is_endless, by_cases, check);
        Ok(Judged { score: Some((score - judged.penalty.unwrap_or(0.0)).max(0.0)), ..judged })
    }
}
