//! Proves that an exercise teaches what it claims.

use super::{
    code,
    mixes::{self, EXHAUSTIVE, Mix},
    rules,
};
use crate::check::{self, generated, references};
use anyhow::Result;
use grader_backend::{Backends, Machine, Subject};
use grader_lab::{ExerciseFolder, bugs::Bugs, progress};
use grader_model::{Form, Goal, manifest::Rule};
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
const FINDINGS_SHOWN: usize = 3;

#[derive(Serialize)]
pub struct Proof {
    pub claim: String,
    /// Empty when the claim holds.
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub remedies: Vec<Remedy>,
    #[serde(skip)]
    pub is_about_mixes: bool,
}

#[derive(Default, Serialize)]
pub struct Problem {
    pub message: String,
    /// The findings, with their measurements.
    pub observed: Vec<String>,
    /// The lines of a `when`, and of any `or_when`, that would fit.
    pub rule: Option<String>,
}

/// What would mend a stage, which is known by its index.
#[derive(Clone)]
pub enum Remedy {
    Rules(usize, Vec<Rule>),
    /// No rule tells the stage from this later one.
    Confused(usize, usize),
    /// Its bug passes, alone or with that of another stage.
    Harmless(usize, Option<usize>),
}

pub trait Observer: Sync {
    fn advanced(&self, done: usize, of: usize);
    fn proved(&self, proof: &Proof);
}

/// The check of one mix.
struct Tried {
    mix: Mix,
    report: Report,
}

impl Tried {
    /// The stage that it should give.
    fn first(&self) -> usize {
        self.mix.iter().position(Option::is_some).unwrap_or(0)
    }

    fn shown(&self) -> Option<usize> {
        self.report.stage.as_ref().map(|stage| stage.number - 1)
    }

    fn present(&self) -> impl Iterator<Item = (usize, usize)> {
        self.mix.iter().enumerate().filter_map(|(stage, bug)| Some((stage, (*bug)?)))
    }

    fn passed(&self) -> bool {
        self.report.verdict == Status::Pass
    }

    /// An earlier stage's rule is too wide; otherwise that of its own stage is too narrow.
    fn culprit(&self) -> usize {
        self.shown().unwrap_or(usize::MAX).min(self.first())
    }
}

struct Verifier<'a> {
    machine: &'a Machine,
    exercise: &'a ExerciseFolder,
    bugs: Bugs,
    observer: &'a dyn Observer,
    tried: Vec<Tried>,
}

fn problem(message: String) -> Problem {
    Problem { message, ..Problem::default() }
}

fn proof(claim: String, problems: impl IntoIterator<Item = Problem>) -> Proof {
    Proof { claim, problems: problems.into_iter().collect(), remedies: Vec::new(), is_about_mixes: false }
}

fn observed(finding: &FindingReport) -> String {
    let error = finding.error.iter().map(|error| format!("error = {error}"));
    let measured: Vec<_> =
        error.chain(finding.measurements.iter().map(|(name, value)| format!("{name} = {}", say(value)))).collect();
    let measured = if measured.is_empty() { String::new() } else { format!(" ({})", measured.join(", ")) };
    text!("verify-finding", kind = finding.kind.to_string(), case = finding.case, summary = finding.summary())
        + &measured
}

/// The objection to a `<<<…>>>` that the student edits and that no host would run.
pub fn idle_launch(exercise: &ExerciseFolder, bugs: &Bugs) -> Result<Option<String>> {
    let versions = [&bugs.solution, &exercise.seeded(bugs, None)?];
    let editable = exercise.editable().filter(|name| exercise.form() == Form::RustHost && !name.ends_with(".rs"));
    let mut launches = editable
        .flat_map(|file| versions.iter().filter_map(move |it| Some((file, code::first_launch(it.get(file)?)?))));
    Ok(launches.next().map(|(file, line)| text!("verify-idle-launch", exercise = exercise.name, file, line)))
}

/// Later claims are left out once one fails that they rest on.
pub fn verify(machine: &Machine, exercise: &ExerciseFolder, observer: &dyn Observer) -> Result<Vec<Proof>> {
    let mut verifier = Verifier { machine, exercise, bugs: Bugs::read(exercise)?, observer, tried: Vec::new() };
    let mut proofs = Vec::new();
    for (step, is_needed) in [
        (Verifier::references as fn(&mut _) -> _, true),
        (Verifier::solution, true),
        (Verifier::starter, false),
        (Verifier::bugs_alone, true),
        (Verifier::mixes, true),
    ] {
        let proof: Proof = step(&mut verifier)?;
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

    fn check(&self, mixes: Vec<Mix>) -> Result<Vec<Tried>> {
        let (done, total) = (AtomicUsize::new(0), mixes.len());
        let exercise = self.exercise.load(Goal::Check { every_case: false })?;
        let check = |mix: Mix| {
            let mut report = check::check_loaded(self.machine, self.exercise, &self.bugs.seed(&mix), &exercise)?;
            report.cases.iter_mut().for_each(|case| case.comparison = None);
            self.observer.advanced(1 + done.fetch_add(1, Relaxed), total);
            Ok(Tried { mix, report })
        };
        let workers = thread::available_parallelism()?.get().min(MOST_AT_ONCE);
        let pool = ThreadPoolBuilder::new().num_threads(workers).build()?;
        pool.install(|| mixes.into_par_iter().with_max_len(1).map(check).collect())
    }

    fn references(&mut self) -> Result<Proof> {
        let stale = |change: &references::Change| {
            let path = files::shown(&change.path);
            problem(text!("verify-stale-reference", path, change = change.what, exercise = self.exercise.name))
        };
        let problems = match references::changes(self.machine, self.exercise)
            .and_then(|changes| self.generators().and(Ok(changes)))
        {
            Err(error) if error.is::<references::Failed>() => vec![problem(error.to_string())],
            changes => changes?.iter().map(stale).collect(),
        };
        Ok(proof(text!("verify-references"), problems))
    }

    /// Each generator must give inputs that the solution runs on.
    fn generators(&self) -> Result<()> {
        let backends = Backends::new(self.machine, Subject::Exercise(&self.bugs.solution));
        for entry in self.exercise.manifest.cases.iter().filter(|entry| entry.generator.is_some()) {
            // The public files may well have come from a small seed.
            let mut case = generated::case(self.exercise, entry, 1_000_003)?;
            case.name = text!("verify-generated-case", case = case.name);
            references::clean_run(&backends, self.exercise, &case, None)?;
        }
        Ok(())
    }

    fn solution(&mut self) -> Result<Proof> {
        let tried = self.check(vec![vec![None; self.stages()]])?;
        let failed = tried.iter().filter(|tried| !tried.passed()).map(|tried| Problem {
            observed: tried.report.findings.iter().map(observed).collect(),
            ..problem(text!("verify-solution-fails", exercise = self.exercise.name))
        });
        Ok(proof(text!("verify-solution"), failed))
    }

    fn starter(&mut self) -> Result<Proof> {
        let (seeded, committed) = (self.bugs.seed(&vec![Some(0); self.stages()]), self.exercise.sources()?);
        let differing =
            self.exercise.editable().filter(|name| self.stages() > 0 && seeded.get(name) != committed.get(name));
        let mut problems: Vec<_> =
            differing.map(|name| problem(text!("verify-stale-starter", exercise = self.exercise.name, name))).collect();
        problems.extend(idle_launch(self.exercise, &self.bugs)?.map(problem));
        if check::check(self.machine, self.exercise, &committed)?.verdict == Status::Pass {
            problems.push(problem(text!("verify-starter-passes")));
        }
        Ok(proof(text!("verify-starter"), problems))
    }

    /// What would mend a stage, by all that has been tried.
    fn remedy(&self, stage: usize) -> Remedy {
        let failing = || self.tried.iter().filter(|tried| !tried.passed());
        let of = |wanted: &dyn Fn(usize) -> bool| -> Vec<_> {
            failing().filter(|tried| wanted(tried.first())).map(|tried| &tried.report).collect()
        };
        let (own, present) = (of(&|first| first == stage), || self.exercise.manifest.stages[stage].rules());
        // An earlier stage is tested first, but a rule that keeps it out too says more.
        let mut candidates = [of(&|first| first != stage), of(&|first| first > stage)].into_iter();
        if let Some(rules) = candidates.find_map(|others| rules::cover(present(), &own, &others)) {
            return Remedy::Rules(stage, rules);
        }
        let is_like = |&later: &usize| rules::cover(present(), &own, &of(&|first| first == later)).is_none();
        Remedy::Confused(stage, (stage + 1..self.stages()).find(is_like).unwrap_or(stage + 1))
    }

    /// The proof that each mix which was tried, from this one on, gives its first stage.
    fn judge(&self, claim: String, from: usize, explain: impl Fn(&Tried, &Remedy) -> String) -> Proof {
        let (mut result, mut explained) = (proof(claim, []), BTreeSet::new());
        for tried in self.tried[from..].iter().filter(|tried| tried.shown() != Some(tried.first())) {
            let other = tried.present().nth(1).map(|(stage, _)| stage);
            if !tried.passed() && !explained.insert((tried.first(), tried.shown())) {
                continue;
            }
            let remedy =
                if tried.passed() { Remedy::Harmless(tried.first(), other) } else { self.remedy(tried.culprit()) };
            result.problems.push(Problem {
                message: explain(tried, &remedy),
                observed: tried.report.findings.iter().take(FINDINGS_SHOWN).map(observed).collect(),
                rule: if let Remedy::Rules(_, rules) = &remedy { Some(rules::written(rules)) } else { None },
            });
            result.remedies.push(remedy);
        }
        result
    }

    fn rule_fits(&self, stage: usize) -> String {
        text!("verify-rule-fits", id = self.id(stage))
    }

    fn bugs_alone(&mut self) -> Result<Proof> {
        self.tried = self.check(mixes::alone(&self.bugs).map(|(_, mix)| mix).collect())?;
        let explain = |tried: &Tried, remedy: &Remedy| {
            let (stage, bug) = tried.present().next().unwrap_or_default();
            let subject = text!("verify-bug", place = self.bugs.by_stage[stage][bug].place, stage = self.id(stage));
            let remedy = match *remedy {
                Remedy::Harmless(..) => return text!("verify-bug-passes", subject),
                Remedy::Rules(stage, _) => self.rule_fits(stage),
                Remedy::Confused(stage, twin) => {
                    text!("verify-twins", twin = self.id(twin.min(self.stages() - 1)), id = self.id(stage))
                }
            };
            text!("verify-bug-misleads", gives = self.gives(&tried.report), subject, remedy)
        };
        Ok(self.judge(text!("verify-bugs-alone", bugs = self.tried.len()), 0, explain))
    }

    fn gives(&self, report: &Report) -> String {
        match &report.stage {
            Some(stage) => text!("verify-gives-stage", stage = stage.id),
            None if report.verdict == Status::Pass => text!("verify-gives-pass"),
            None => text!("verify-gives-no-stage"),
        }
    }

    fn mixes(&mut self) -> Result<Proof> {
        let (plain, varied) = mixes::together(&self.bugs);
        let claim =
            text!("verify-mixes", is_all = self.stages() <= EXHAUSTIVE, plain = plain.len(), varied = varied.len());
        // Those of no bug or of one have been tried.
        let mut mixes: Vec<_> =
            plain.into_iter().chain(varied).filter(|mix| mix.iter().flatten().count() > 1).collect();
        mixes.sort_by_key(|mix| mix.iter().flatten().count());
        // A whole version hides the later stages' bugs, so many mixes are the same files.
        let identity = |mix: &Mix| (mix.iter().position(Option::is_some), progress::digest(&self.bugs.seed(mix)));
        let mut known: BTreeSet<_> = self.tried.iter().map(|tried| identity(&tried.mix)).collect();
        mixes.retain(|mix| known.insert(identity(mix)));
        let (alone, together) = (self.tried.len(), self.check(mixes)?);
        self.tried.extend(together);

        let mut result = self.judge(claim, alone, |tried, remedy| self.explain_mix(tried, remedy));
        result.problems.truncate(MIXES_EXPLAINED);
        let wrong = self.tried[alone..].iter().filter(|tried| tried.shown() != Some(tried.first())).count();
        let more = wrong - result.problems.len();
        result.problems.extend((more > 0).then(|| problem(text!("verify-more", more))));
        Ok(Proof { is_about_mixes: true, ..result })
    }

    fn explain_mix(&self, tried: &Tried, remedy: &Remedy) -> String {
        let named =
            |(stage, bug): (usize, usize)| format!("`{}` ({})", self.id(stage), self.bugs.by_stage[stage][bug].place);
        let id = self.id(tried.first());
        let remedy = match (remedy, tried.shown()) {
            (&Remedy::Rules(stage, _), _) => self.rule_fits(stage),
            (Remedy::Confused(..), Some(shown)) if shown < tried.first() => {
                text!("verify-narrow", stage = self.id(shown))
            }
            (Remedy::Confused(..), Some(shown)) => text!("verify-hidden", stage = self.id(shown), id),
            _ => text!("verify-new-symptom"),
        };
        let bugs: Vec<_> = tried.present().map(named).collect();
        text!("verify-mix-misleads", bugs, gives = self.gives(&tried.report), id, remedy)
    }
}
