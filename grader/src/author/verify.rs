//! Proves that an exercise teaches what it claims.

use super::{
    mixes::{self, EXHAUSTIVE, Mix},
    rules,
};
use crate::check::{self, references};
use anyhow::Result;
use grader_backend::Machine;
use grader_lab::{ExerciseFolder, bugs::Bugs, progress};
use grader_model::Goal;
use grader_report::{FindingReport, Report, Status, say, text};
use grader_sys::files;
use rayon::{ThreadPoolBuilder, prelude::*};
use serde::Serialize;
use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

const MOST_AT_ONCE: usize = 4;
/// One wrong rule spoils many mixes, and the smallest say it best.
const MIXES_EXPLAINED: usize = 3;

#[derive(Serialize)]
pub struct Proof {
    pub claim: String,
    /// Empty when the claim holds.
    pub problems: Vec<Problem>,
}

#[derive(Default, Serialize)]
pub struct Problem {
    pub message: String,
    /// The findings, with their measurements.
    pub observed: Vec<String>,
    /// A `when` line that would fit.
    pub rule: Option<String>,
}

pub trait Observer: Sync {
    fn advanced(&self, done: usize, of: usize);
    fn proved(&self, proof: &Proof);
}

struct Verifier<'a> {
    machine: &'a Machine,
    exercise: &'a ExerciseFolder,
    bugs: Bugs,
    observer: &'a dyn Observer,
}

fn problem(message: String) -> Problem {
    Problem { message, ..Problem::default() }
}

fn observed(finding: &FindingReport) -> String {
    let error = finding.error.iter().map(|error| format!("error = {error}"));
    let measured: Vec<_> =
        error.chain(finding.measurements.iter().map(|(name, value)| format!("{name} = {}", say(value)))).collect();
    let measured = if measured.is_empty() { String::new() } else { format!(" ({})", measured.join(", ")) };
    text!("verify-finding", kind = finding.kind.to_string(), case = finding.case, summary = finding.summary())
        + &measured
}

/// Later claims are left out once one fails that they rest on.
pub fn verify(machine: &Machine, exercise: &ExerciseFolder, observer: &dyn Observer) -> Result<Vec<Proof>> {
    let verifier = Verifier { machine, exercise, bugs: Bugs::read(exercise)?, observer };
    let mut proofs = Vec::new();
    for (step, is_needed) in [
        (Verifier::references as fn(&_) -> _, true),
        (Verifier::solution, true),
        (Verifier::starter, false),
        (Verifier::bugs_alone, true),
        (Verifier::mixes, true),
    ] {
        let proof: Proof = step(&verifier)?;
        observer.proved(&proof);
        let stops = is_needed && !proof.problems.is_empty();
        proofs.push(proof);
        if stops {
            break;
        }
    }
    Ok(proofs)
}

impl Verifier<'_> {
    fn stages(&self) -> usize {
        self.bugs.by_stage.len()
    }

    fn id(&self, stage: usize) -> &str {
        self.exercise.manifest.stages[stage].id()
    }

    fn check(&self, mixes: &[Mix]) -> Result<Vec<Report>> {
        let done = AtomicUsize::new(0);
        let exercise = self.exercise.load(Goal::Check { every_case: false })?;
        let check = |mix: &Mix| {
            let mut report = check::check_loaded(self.machine, self.exercise, &self.bugs.seed(mix), &exercise)?;
            report.cases.iter_mut().for_each(|case| case.comparison = None);
            self.observer.advanced(1 + done.fetch_add(1, Relaxed), mixes.len());
            Ok(report)
        };
        let workers = thread::available_parallelism()?.get().min(MOST_AT_ONCE);
        let pool = ThreadPoolBuilder::new().num_threads(workers).build()?;
        pool.install(|| mixes.par_iter().with_max_len(1).map(check).collect())
    }

    fn references(&self) -> Result<Proof> {
        let stale = |change: &references::Change| {
            problem(text!(
                "verify-stale-reference",
                path = files::shown(&change.path),
                change = change.what,
                exercise = self.exercise.name
            ))
        };
        let problems = match references::changes(self.machine, self.exercise) {
            Err(error) if error.is::<references::Failed>() => vec![problem(error.to_string())],
            changes => changes?.iter().map(stale).collect(),
        };
        Ok(Proof { claim: text!("verify-references"), problems })
    }

    fn solution(&self) -> Result<Proof> {
        let reports = self.check(&[vec![None; self.stages()]])?;
        let failed = reports.iter().filter(|report| report.verdict != Status::Pass).map(|report| Problem {
            observed: report.findings.iter().map(observed).collect(),
            ..problem(text!("verify-solution-fails", exercise = self.exercise.name))
        });
        Ok(Proof { claim: text!("verify-solution"), problems: failed.collect() })
    }

    fn starter(&self) -> Result<Proof> {
        let (seeded, committed) = (self.bugs.seed(&vec![Some(0); self.stages()]), self.exercise.sources()?);
        let differing =
            self.exercise.editable().filter(|name| self.stages() > 0 && seeded.get(name) != committed.get(name));
        let mut problems: Vec<_> =
            differing.map(|name| problem(text!("verify-stale-starter", exercise = self.exercise.name, name))).collect();
        if check::check(self.machine, self.exercise, &committed)?.verdict == Status::Pass {
            problems.push(problem(text!("verify-starter-passes")));
        }
        Ok(Proof { claim: text!("verify-starter"), problems })
    }

    fn bugs_alone(&self) -> Result<Proof> {
        let (singles, alone): (Vec<_>, Vec<_>) = mixes::alone(&self.bugs).unzip();
        let reports = self.check(&alone)?;
        let of = |wanted: &dyn Fn(usize) -> bool| -> Vec<&Report> {
            let failing = singles.iter().zip(&reports).filter(|(_, report)| report.verdict != Status::Pass);
            failing.filter(|((stage, _), _)| wanted(*stage)).map(|(_, report)| report).collect()
        };
        let (mut problems, mut explained) = (Vec::new(), BTreeSet::new());
        for (&(stage, bug), report) in singles.iter().zip(&reports) {
            let subject = text!("verify-bug", place = self.bugs.by_stage[stage][bug].place, stage = self.id(stage));
            let shown = report.stage.as_ref().map(|shown| shown.number - 1);
            if report.verdict == Status::Pass {
                problems.push(problem(text!("verify-bug-passes", subject)));
            } else if shown != Some(stage) && explained.insert((stage, shown)) {
                // An earlier stage's rule is too wide; otherwise this one's is too narrow.
                let culprit = shown.unwrap_or(stage).min(stage);
                let rule = rules::suggest(&of(&|other| other == culprit), &of(&|other| other != culprit));
                let twin = (culprit + 1..self.stages()).find(|&later| {
                    of(&|other| other == later)
                        .iter()
                        .any(|report| rule.as_ref().is_some_and(|rule| rules::holds(rule, report)))
                });
                let id = self.id(culprit);
                let remedy = match (&rule, twin) {
                    (None, _) => {
                        text!("verify-no-common-symptom", id)
                    }
                    (_, Some(twin)) => text!("verify-twins", twin = self.id(twin), id),
                    _ => text!("verify-rule-fits", id),
                };
                problems.push(Problem {
                    message: text!("verify-bug-misleads", gives = self.gives(report), subject, remedy),
                    observed: report.findings.iter().take(3).map(observed).collect(),
                    rule: rule.as_ref().filter(|_| twin.is_none()).map(rules::written),
                });
            }
        }
        let claim = text!("verify-bugs-alone", bugs = singles.len());
        Ok(Proof { claim, problems })
    }

    fn gives(&self, report: &Report) -> String {
        match &report.stage {
            Some(stage) => text!("verify-gives-stage", stage = stage.id),
            None if report.verdict == Status::Pass => text!("verify-gives-pass"),
            None => text!("verify-gives-no-stage"),
        }
    }

    fn mixes(&self) -> Result<Proof> {
        let (plain, varied) = mixes::together(&self.bugs);
        let claim =
            text!("verify-mixes", is_all = self.stages() <= EXHAUSTIVE, plain = plain.len(), varied = varied.len());
        // Those of no bug or of one have been tried.
        let mut mixes: Vec<_> =
            plain.into_iter().chain(varied).filter(|mix| mix.iter().flatten().count() > 1).collect();
        mixes.sort_by_key(|mix| mix.iter().flatten().count());
        // A whole version hides the later stages' bugs, so many mixes are the same files.
        let first = |mix: &Mix| mix.iter().position(Option::is_some);
        let identity = |mix: &Mix| (first(mix), progress::digest(&self.bugs.seed(mix)));
        let mut tried: BTreeSet<_> = mixes::alone(&self.bugs).map(|(_, mix)| identity(&mix)).collect();
        mixes.retain(|mix| tried.insert(identity(mix)));
        let reports = self.check(&mixes)?;
        let shown = |report: &Report| report.stage.as_ref().map(|stage| stage.number - 1);
        let wrong: Vec<_> = mixes.iter().zip(&reports).filter(|(mix, report)| first(mix) != shown(report)).collect();
        let mut problems: Vec<_> =
            wrong.iter().take(MIXES_EXPLAINED).map(|(mix, report)| self.explain(mix, report)).collect::<Result<_>>()?;
        let more = wrong.len() - problems.len();
        problems.extend((more > 0).then(|| problem(text!("verify-more", more))));
        Ok(Proof { claim, problems })
    }

    fn explain(&self, mix: &Mix, report: &Report) -> Result<Problem> {
        let present = || mix.iter().enumerate().filter_map(|(stage, bug)| Some((stage, (*bug)?)));
        let named =
            |(stage, bug): (usize, usize)| format!("`{}` ({})", self.id(stage), self.bugs.by_stage[stage][bug].place);
        let first = present().next().map_or(0, |(stage, _)| stage);
        let only = |stage: usize| (0..mix.len()).map(|other| mix[other].filter(|_| other == stage)).collect::<Mix>();
        let alone = self.check(&present().map(|(stage, _)| only(stage)).collect::<Vec<_>>())?;
        let later: Vec<_> = alone[1..].iter().collect();
        let rule = rules::suggest(&[&alone[0], report], &later)
            .filter(|rule| !later.iter().any(|report| rules::holds(rule, report)));
        let id = self.id(first);
        let is_taken_by_earlier_stage = report.stage.as_ref().is_some_and(|shown| shown.number - 1 < first);
        let remedy = match (&report.stage, &rule) {
            (Some(shown), _) if is_taken_by_earlier_stage => text!("verify-narrow", stage = shown.id),
            (_, Some(_)) => text!("verify-rule-fits", id),
            (Some(shown), _) => text!("verify-hidden", stage = shown.id, id),
            _ => text!("verify-new-symptom"),
        };
        let bugs: Vec<_> = present().map(named).collect();
        Ok(Problem {
            message: text!("verify-mix-misleads", bugs, gives = self.gives(report), id, remedy),
            observed: report.findings.iter().take(3).map(observed).collect(),
            rule: rule.as_ref().filter(|_| !is_taken_by_earlier_stage).map(rules::written),
        })
    }
}
