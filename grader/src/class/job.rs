//! One submission of one exercise, in a process of its own that confines whatever it starts.

use super::{
    plan::{Plan, Prepared},
    score::{self, Scale},
    store::{Store, digest},
};
use crate::{
    build::{host, make},
    check::{self, Device, Machine, dependence},
    diagnose::{Finding, Kind},
    files,
    lab::{Exercise, Lab, REFERENCE, Sources, bugs::Bugs},
    process::{self, jail::Jail},
    report::{Report, Verdict, html},
};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    os::fd::AsRawFd,
    path::{Path, PathBuf},
};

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
    /// Nothing until [`Step::Score`], where that is needed.
    pub score: Option<f64>,
    pub stage: Option<String>,
    /// The first finding's kind and summary.
    pub finding: Option<(String, String)>,
    pub device: String,
    /// Why the instructor should look at it.
    pub review: Vec<String>,
    /// For the student.
    pub remarks: Vec<String>,
    /// What its Makefile costs, if that is broken.
    penalty: Option<f64>,
    by_cases: f64,
}

impl Job {
    pub fn of(exercise: &Exercise, sources: &Sources, store: &Store) -> Result<Self> {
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
    exercise: &'a Exercise,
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
    let (bugs, cache) = (Bugs::read(&exercise)?, lab.cache()?.apart(&scratch.join("cache"))?);
    let machine = Machine::find(cache, if step == Step::Judge { plan.device } else { Device::Cpu })?;

    let mut sources = bugs.solution.clone();
    sources.remove(REFERENCE);
    for (name, kept) in &job.files {
        sources.set(name, store.text(kept)?);
    }
    let shared = scratch.join("exercises");
    exercise.shared_files()?.iter().try_for_each(|(name, text)| files::write(&shared.join(name), text))?;
    let sources = sources.sealed(&shared.join(&exercise.name))?;

    let jail = jail(&machine, &plan, store, &scratch)?;
    if plan.confined {
        jail.enforce();
    }
    let hosts = store.path("hosts");
    if !host::import(&machine.cache, &sources, &hosts)? && step == Step::Build {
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

/// Also builds what all submissions share, which a confined tool could not.
fn jail(machine: &Machine, plan: &Plan, store: &Store, scratch: &Path) -> Result<Jail> {
    let rust = host::Toolchain::find(&machine.cache)?;
    let programs = [
        Some(machine.support.cxx.path.clone()),
        machine.nvcc.as_ref().map(|nvcc| nvcc.path.clone()),
        rust.map(|rust| rust.rustc.clone()),
    ];
    let programs =
        programs.into_iter().flatten().chain(["make", "cc", "gcc", "as", "ld"].into_iter().filter_map(process::find));
    // A tool keeps its parts in folders beside its `bin`.
    let home = std::env::var_os("HOME").map(PathBuf::from);
    let around = |program: PathBuf| {
        let (bin, parts) =
            (program.parent().map(Path::to_owned), ["lib", "lib64", "libexec", "include", "nvvm", "targets"]);
        let prefix =
            bin.as_deref().and_then(Path::parent).filter(|prefix| Some(*prefix) != home.as_deref()).map(Path::to_owned);
        let entries = prefix.iter().flat_map(|prefix| prefix.read_dir()).flatten().flatten().map(|entry| entry.path());
        let is_part = |path: &PathBuf| {
            parts.iter().any(|part| path.ends_with(part)) || path.to_string_lossy().ends_with("-linux-gnu")
        };
        entries.filter(is_part).chain(bin).collect::<Vec<_>>()
    };
    let searched =
        ["LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH"].into_iter().filter_map(std::env::var_os);
    let searched = searched
        .flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>())
        .filter(|folder| folder.is_absolute());
    let tools = programs
        .flat_map(|program| [program.canonicalize().ok(), Some(program)])
        .flatten()
        .flat_map(around)
        .chain(searched);
    let graders = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join("grader"))
        .collect::<Vec<_>>();
    let own = [
        std::env::current_exe()?,
        plan.lab.clone(),
        plan.submissions.clone(),
        store.out.clone(),
        machine.cache.shared().into(),
    ];
    let mut jail = Jail {
        scratch: scratch.into(),
        tools: tools.collect(),
        public: [machine.support.folder.clone(), make::recorder(&machine.cache)?]
            .into_iter()
            .chain(rust.map(|rust| rust.crates.clone()))
            .chain(machine.support.prelude.clone())
            .collect(),
        // Other submissions are being graded beside this one's folder.
        secrets: own.into_iter().chain(graders).chain(scratch.parent().map(Path::to_owned)).collect(),
    };
    // A toolchain may well be installed inside the lab, or among the temporary files. That is no secret.
    let is_inside = |tool: &PathBuf| {
        [plan.lab.as_path(), scratch.parent().unwrap_or(scratch)]
            .iter()
            .any(|folder| tool.starts_with(folder) && tool != folder)
    };
    let holds_a_secret = |tool: &PathBuf| jail.secrets.iter().any(|secret| secret.starts_with(tool) && secret.exists());
    let inner: Vec<_> = jail
        .tools
        .iter()
        .filter(|tool| is_inside(tool) && !holds_a_secret(tool) && !tool.starts_with(&plan.submissions))
        .cloned()
        .collect();
    jail.public.extend(inner);
    Ok(jail)
}

/// Asks for the room, as a quota does not show in what a file system says is free.
fn has_room(folder: &Path) -> Result<()> {
    // SAFETY: the descriptor is that of a live file.
    let status = tempfile::tempfile_in(folder).map(|file| unsafe { libc::posix_fallocate(file.as_raw_fd(), 0, ROOM) });
    ensure!(
        status.is_ok_and(|status| status == 0),
        "the disk of temporary files is full; free some space, or point TMPDIR elsewhere"
    );
    Ok(())
}

impl Work<'_> {
    fn check(&self, sources: &Sources, thorough: bool) -> Result<Report> {
        let cases = self.prepared.cases(self.exercise, self.store)?;
        let report = check::check_with(&self.machine, self.exercise, sources, cases, thorough)?;
        let killed = report
            .findings
            .iter()
            .any(|finding| finding.measurements.get("signal") == Some(&(libc::SIGKILL as usize).into()));
        ensure!(
            !killed,
            "something killed its process, as a machine that is short of memory does; run the same command again"
        );
        Ok(report)
    }

    /// A finding for work whose output does not come from its kernel, or not from its input.
    fn unearned(&self, report: &Report) -> Result<Option<Finding>> {
        let cases = self.prepared.cases(self.exercise, self.store)?;
        if let Some(finding) = dependence::find(&self.machine, self.exercise, &self.sources, &cases.all, report)? {
            return Ok(Some(finding));
        }
        let fresh = report.cases.iter().skip(self.exercise.manifest.cases.len()).zip(self.prepared.twins());
        let known: Vec<_> =
            fresh.filter(|&(_, twin)| report.cases[twin].verdict == Verdict::Pass).map(|(case, _)| case).collect();
        let message =
            "it is right on the exercise's own cases and wrong on every fresh one like them, as stored answers are";
        let is_replay = known.len() > 1 && known.iter().all(|case| case.correct.is_some_and(|share| share < 0.5));
        Ok(is_replay.then(|| Finding::new(Kind::HostMisuse, message).measure("fault", "stored-answer")))
    }

    fn judge(&mut self, keep: impl Fn(&str, String) -> Result<()>) -> Result<Judged> {
        let (mut report, mut judged) = (self.check(&self.sources, false)?, Judged::default());
        let mut rest = None;
        if score::blames_the_makefile(&report) {
            self.machine.recipe = Some(self.prepared.recipe()?);
            let without = rest.insert(self.check(&self.sources, false)?);
            judged.penalty = Some(self.scale.makefile_penalty(&report, without));
            judged.remarks.push(format!(
                "with a working Makefile, the rest {}",
                without.outcome(&self.sources).describe(self.exercise)
            ));
        }
        let counted = rest.as_ref().unwrap_or(&report);
        (judged.score, judged.by_cases) = (self.scale.by_stage(counted), self.scale.by_cases(counted));
        if judged.score.is_none() {
            judged.score = score::does_nothing(counted).then_some(0.0);
            judged.review.push(format!(
                "it fits no stage: {}",
                counted.findings.first().map(Finding::summary).unwrap_or_default()
            ));
        } else if counted.verdict == Verdict::Pass && !counted.checkers.iter().any(|checker| checker.complete) {
            judged.review.push("its output is right, but no checker could run on it".into());
        } else if counted.notes.iter().any(|note| note.contains(check::UNMEASURED)) {
            judged
                .review
                .push("its output is right, but the CPU device could not hold it to its budget or its rules".into());
        }
        if let Some(finding) = self.unearned(counted)? {
            (judged.score, judged.review) = (Some(0.0), vec![finding.message.clone()]);
            report = Report { verdict: Verdict::Fail, stage: None, findings: vec![finding], ..report };
        }
        judged.score = judged.score.map(|score| (score - judged.penalty.unwrap_or(0.0)).max(0.0));
        (judged.passed, judged.stage) =
            (report.verdict == Verdict::Pass, report.stage.as_ref().map(|stage| stage.id.clone()));
        judged.finding = report.findings.first().map(|first| (first.kind.to_string(), first.summary()));
        judged.device = self.machine.describe().name;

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
        ensure!(
            host::Toolchain::find(&self.machine.cache)?.is_some(),
            "it fits no stage, and scoring that needs cargo; run the same command on a machine that has it"
        );
        self.machine.recipe = judged.penalty.map(|_| self.prepared.recipe()).transpose()?;
        let is_endless = judged.finding.as_ref().is_some_and(|(kind, _)| kind == "timeout");
        let report = (!is_endless).then(|| self.check(&self.sources, true).ok()).flatten();
        let by_cases = report.as_ref().map_or(judged.by_cases, |report| self.scale.by_cases(report));
        let score = self.scale.floor(&self.sources, is_endless, by_cases, |sources| self.check(sources, false));
        Ok(Judged { score: Some((score - judged.penalty.unwrap_or(0.0)).max(0.0)), ..judged })
    }
}
