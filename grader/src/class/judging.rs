//! The verdict on one submission, and its mark.

use super::{
    conditionals,
    credit::{
        self,
        in_order::{self, Scale},
        per_bug::{self, Standing},
        trials::{Outcome, Trials},
    },
    job::Judged,
    mistakes,
    plan::Prepared,
    store::Store,
};
use crate::{bundle, check};
use anyhow::{Result, ensure};
use grader_backend::{Backends, Machine, Subject, has_cargo};
use grader_lab::{ExerciseFolder, bugs::Bugs};
use grader_model::{
    Exercise, Finding, Form, Goal, Kind, MAKEFILE, MachineFault, Note, Sources, Unjudged, Verdict, manifest::Credit,
};
use grader_report::{Report, Status, class::Reason, html, say, summary, text};
use std::cell::RefCell;

pub struct Work<'a> {
    pub machine: Machine,
    pub exercise: &'a ExerciseFolder,
    pub bugs: &'a Bugs,
    pub sources: Sources,
    pub prepared: &'a Prepared,
    pub store: &'a Store,
    /// The solution's own result, unless this is the solution.
    pub solved: Option<Judged>,
}

fn is_unchecked(verdict: &Verdict) -> bool {
    !verdict.checkers.iter().any(|checker| checker.complete)
}

impl Work<'_> {
    fn load(&self, goal: Goal) -> Result<Exercise> {
        self.prepared.load(self.exercise, self.store, goal)
    }

    fn verdict(&self, sources: &Sources, exercise: &Exercise) -> Result<Verdict> {
        check::verdict(&Backends::new(&self.machine, Subject::Exercise(sources)), exercise)
    }

    fn scale(&self) -> Scale<'_> {
        Scale { exercise: self.exercise, bugs: self.bugs, prepared: self.prepared }
    }

    fn is_per_bug(&self) -> bool {
        self.prepared.credit == Credit::PerBug && !self.exercise.manifest.stages.is_empty()
    }

    /// Whether the checkers can vouch for the solution, and so must for any work that is to pass.
    fn needs_checkers(&self) -> bool {
        self.solved.as_ref().is_some_and(|solved| !solved.is_unchecked)
    }

    /// `keep` stores a file beside the result.
    pub fn judge(&mut self, keep: impl Fn(&str, String) -> Result<()>) -> Result<Judged> {
        let device = self.machine.target().name;
        let mut judged = Judged { grader: bundle::FINGERPRINT.into(), device, ..Judged::default() };
        let unmarked = |why: String, judged: Judged| {
            Ok(Judged { is_unmarked: true, review: vec![why], remarks: vec![text!("feedback-unchecked")], ..judged })
        };
        let exercise = self.load(Goal::Grade)?;
        let mut verdict = match self.verdict(&self.sources, &exercise) {
            Err(error) => match error.downcast_ref() {
                Some(Unjudged::Unsupported(it)) if it.feature.evades_the_checkers() && self.solved.is_some() => {
                    return unmarked(text!("grade-evasion", unsupported = say(it)), judged);
                }
                _ => return Err(error),
            },
            verdict => verdict?,
        };
        judged.is_unchecked = is_unchecked(&verdict);
        if verdict.passed() && judged.is_unchecked && self.needs_checkers() {
            let notes: Vec<_> = verdict.build.notes.iter().map(say).collect();
            return unmarked(text!("grade-unvouched", notes = notes.join("; ")), judged);
        }
        self.flag_the_hosts_part(&mut verdict, &mut judged);
        judged.review.extend(conditionals::review(&self.sources, self.bugs));

        let mut report = check::report(self.exercise, &self.sources, &verdict);
        if verdict.passed() {
            judged.reasons = credit::all_or_nothing(self.exercise, true, text!("credit-passes"));
            let is_unmeasured = verdict.build.notes.iter().any(|note| matches!(note, Note::Unmeasured { .. }));
            judged.review.extend(judged.is_unchecked.then(|| text!("grade-unchecked")));
            judged.review.extend((is_unmeasured && !judged.is_unchecked).then(|| text!("grade-unmeasured")));
        } else if self.is_per_bug() {
            match self.credit_per_bug(&verdict, &exercise, &report, judged.clone()) {
                Err(error) if matches!(error.downcast_ref(), Some(MachineFault::NoCargo { .. })) => {}
                scored => judged = scored?,
            }
        } else {
            report = self.credit_in_order(report, &exercise, &mut judged)?;
        }
        judged.score = (!judged.reasons.is_empty()).then(|| credit::total(&judged.reasons));
        judged.passed = report.verdict == Status::Pass;
        judged.stage = report.stage.as_ref().map(|stage| stage.id.clone());
        judged.finding = report.findings.first().map(|first| (first.kind.to_string(), first.summary()));
        let by_bug = if self.is_per_bug() { &judged.reasons[..] } else { &[] };
        mistakes::withhold_stale_hint(self.exercise, &self.sources, by_bug, &mut report);

        // One picture keeps a class's pages small, and the fresh cases stay unseen.
        let shown = report.shown_case().map(|(case, _)| case.name.clone());
        for (index, case) in report.cases.iter_mut().enumerate() {
            if index >= self.exercise.manifest.cases.len() || Some(&case.name) != shown.as_ref() {
                case.comparison = None;
            }
        }
        keep("report.json", serde_json::to_string(&report)?)?;
        keep("page.html", html::render(&report)?)?;
        Ok(judged)
    }

    /// What the solution's host computes too is no sin, and goes unsaid.
    fn flag_the_hosts_part(&self, verdict: &mut Verdict, judged: &mut Judged) {
        verdict.build.notes.retain(|note| {
            let Note::HostComputesPart { output, .. } = note else { return true };
            let is_unusual = self.solved.as_ref().is_some_and(|solved| !solved.by_the_host.contains(output));
            if !judged.by_the_host.contains(output) {
                judged.by_the_host.push(output.clone());
                judged.review.extend(is_unusual.then(|| say(note)));
            }
            is_unusual
        });
    }

    /// The work with the solution's Makefile, if its own builds in the same way.
    fn with_usual_makefile(&self, report: &Report) -> Result<Sources> {
        let mut work = self.sources.clone();
        let Some(usual) = self.bugs.solution.get(MAKEFILE).filter(|usual| work.get(MAKEFILE) != Some(usual)) else {
            return Ok(work);
        };
        let recipe = grader_backend::recipe(&self.machine.cache, &work)?.map(|options| options.words());
        if !in_order::blames_the_makefile(report) && recipe == Ok(self.prepared.recipe()?.words()) {
            work.set(MAKEFILE, usual.into());
        }
        Ok(work)
    }

    fn credit_per_bug(
        &mut self,
        verdict: &Verdict,
        exercise: &Exercise,
        report: &Report,
        judged: Judged,
    ) -> Result<Judged> {
        // On the CPU device a mark comes out the same everywhere. nvcc is needed only to repeat its own refusal.
        if verdict.build.unsupported.is_none() && self.needs_checkers() {
            self.machine.gpu = None;
            let is_nvccs = |finding: &Finding| matches!(finding, Finding::CompileError(it) if it.tool == "nvcc");
            self.machine.nvcc.take_if(|_| !verdict.findings.iter().any(|found| is_nvccs(&found.finding)));
        }
        let outcome = |verdict: &Verdict| Outcome::of(verdict, !(self.needs_checkers() && is_unchecked(verdict)));
        let judged = RefCell::new(judged);
        let check = |sources: &Sources| match self.verdict(sources, exercise) {
            Ok(mut verdict) => {
                self.flag_the_hosts_part(&mut verdict, &mut judged.borrow_mut());
                Ok(outcome(&verdict))
            }
            Err(error) => match error.downcast_ref() {
                None | Some(Unjudged::Machine(_)) => Err(error),
                Some(_) => Ok(Outcome::default()),
            },
        };
        let (first, stages) = (outcome(verdict), &self.exercise.manifest.stages);
        if let Some(unearned) = first.unearned {
            return Ok(self.without_credit(unearned, judged.take()));
        }
        let work = self.with_usual_makefile(report)?;
        let mut assessment = per_bug::assess(self.exercise, self.bugs, &work, &mut Trials::new(&work, first, &check))?;
        let mut judged = judged.take();
        if let Some(unearned) = assessment.unearned {
            return Ok(self.without_credit(unearned, judged));
        }

        let seeded =
            verdict.stage.filter(|_| report.is_on_course()).and_then(|stage| match &assessment.standings[stage] {
                Standing::Remains(Some(place)) => Some(place),
                _ => None,
            });
        let search = mistakes::Search { machine: &self.machine, is_for_a_mark: assessment.hangs_on_one_slip() };
        let found = mistakes::of(&search, self.exercise, &self.sources, &self.bugs.solution, report, seeded);
        if search.is_for_a_mark && found.as_ref().is_some_and(|found| found.is_proved) {
            assessment.allow_for_one_slip(stages);
        }
        judged.mistake = found.map(|found| found.mistake);
        judged.review.extend(assessment.review(stages, &verdict.findings.first().map(summary).unwrap_or_default()));
        Ok(Judged { reasons: assessment.reasons(stages), ..judged })
    }

    fn without_credit(&self, unearned: String, mut judged: Judged) -> Judged {
        judged.review.push(unearned);
        Judged { reasons: credit::all_or_nothing(self.exercise, false, text!("credit-unearned")), ..judged }
    }

    /// Returns the report to keep. A failure that fits no stage may be left without reasons, for [`Self::score`].
    fn credit_in_order(&mut self, report: Report, exercise: &Exercise, judged: &mut Judged) -> Result<Report> {
        let mut with_working_makefile = None;
        if in_order::blames_the_makefile(&report) {
            self.machine.recipe = Some(self.prepared.recipe()?);
            let verdict = self.verdict(&self.sources, exercise)?;
            let rest = with_working_makefile.insert(check::report(self.exercise, &self.sources, &verdict));
            judged.penalty = Some(self.scale().makefile_penalty(&report, rest));
            let standing = check::outcome(rest, &self.sources).describe(self.exercise);
            judged.remarks.push(text!("grade-with-working-makefile", standing));
        }
        let counted = with_working_makefile.as_ref().unwrap_or(&report);
        judged.by_cases = self.scale().by_cases(counted);
        if let Some(unearned) = counted.findings.iter().find(|found| found.located.finding.is_unearned()) {
            *judged = self.without_credit(say(&unearned.located), judged.clone());
            return Ok(with_working_makefile.unwrap_or(report));
        }
        match self.scale().by_stage(counted) {
            Some(reasons) => judged.reasons = with_penalty(reasons, judged.penalty),
            None => {
                let finding = counted.findings.first().map(|first| first.summary()).unwrap_or_default();
                judged.review.push(text!("grade-no-stage", finding));
                if in_order::does_nothing(counted) {
                    judged.reasons = credit::all_or_nothing(self.exercise, false, text!("credit-does-nothing"));
                }
            }
        }
        let search = mistakes::Search { machine: &self.machine, is_for_a_mark: false };
        let found = mistakes::of(&search, self.exercise, &self.sources, &self.bugs.solution, &report, None);
        judged.mistake = found.map(|found| found.mistake);
        Ok(report)
    }

    pub fn score(&mut self, judged: Judged) -> Result<Judged> {
        ensure!(self.sources.form() != Form::RustHost || has_cargo(), text!("grade-scoring-needs-cargo"));
        let judged = if self.is_per_bug() {
            let exercise = self.load(Goal::Grade)?;
            let verdict = self.verdict(&self.sources, &exercise)?;
            let report = check::report(self.exercise, &self.sources, &verdict);
            self.credit_per_bug(&verdict, &exercise, &report, judged)?
        } else {
            self.score_without_a_stage(judged)?
        };
        Ok(Judged { score: Some(credit::total(&judged.reasons)), ..judged })
    }

    fn score_without_a_stage(&mut self, judged: Judged) -> Result<Judged> {
        self.machine.recipe = judged.penalty.map(|_| self.prepared.recipe()).transpose()?;
        let check = |sources: &Sources, every_case: bool| {
            let verdict = self.verdict(sources, &self.load(Goal::Check { every_case })?)?;
            Ok(check::report(self.exercise, sources, &verdict))
        };
        let is_endless = judged.finding.as_ref().is_some_and(|(kind, _)| *kind == Kind::Timeout.to_string());
        let report = (!is_endless).then(|| check(&self.sources, true).ok()).flatten();
        let by_cases = report.as_ref().map_or(judged.by_cases, |report| self.scale().by_cases(report));
        let score = self.scale().floor(&self.sources, is_endless, by_cases, |sources| check(sources, false));
        let why = if score > by_cases { text!("credit-floor") } else { text!("credit-by-cases") };
        let reason = Reason { out_of: Some(credit::maximum(self.exercise)), ..Reason::new(score, why) };
        Ok(Judged { reasons: with_penalty(vec![reason], judged.penalty), ..judged })
    }
}

fn with_penalty(mut reasons: Vec<Reason>, for_makefile: Option<f64>) -> Vec<Reason> {
    let penalty = for_makefile.unwrap_or(0.0).min(credit::total(&reasons));
    reasons.extend((penalty > 0.0).then(|| Reason::new(-penalty, text!("credit-broken-makefile"))));
    reasons
}
