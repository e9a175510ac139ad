//! What is known of each case so far, and which cases are worth running next.

use crate::{
    assessment::{Assessment, Assessments},
    findings::{
        clues::{self, Trial},
        work,
    },
    lead::stage::{self, Choice},
};
use grader_model::{
    Build, Case, CaseResult, Data, Exercise, Finding, Form, Kind, Located, Run, Source, Turn, Work,
    finding::{Clue, Misuse},
    manifest::{Needs, Stage},
};
use std::{rc::Rc, sync::Arc};

/// How many failing cases are searched for a pattern before the first one's plain facts are given.
const CASES_SEARCHED: usize = 3;

pub struct CaseState<'a> {
    pub case: &'a Case,
    pub has_run: bool,
    /// One for each of the case's references, once a run has given outputs.
    pub outputs: Vec<Rc<Assessment>>,
    /// What the checkers' device computed, if that was wrong.
    pub wrong_under_checkers: Vec<Arc<Data>>,
    /// The findings of its runs and of the checkers, without those of its output.
    pub findings: Vec<Located>,
    /// Whether a right host may have nothing to launch, as for the sum of one value.
    pub is_trivial: bool,
    /// The start of what a program printed in its first run.
    pub printed: String,
    /// How its work was shared, once it has run under every checker.
    pub work: Option<Box<Work>>,
}

impl CaseState<'_> {
    pub fn has_wrong_output(&self) -> bool {
        self.outputs.iter().any(|output| output.is_wrong)
    }

    pub fn passed(&self) -> Option<bool> {
        self.has_run.then(|| self.findings.is_empty() && !self.outputs.is_empty() && !self.has_wrong_output())
    }

    /// The share that is right of its worst output.
    pub fn correct(&self) -> Option<f64> {
        self.has_run.then(|| self.outputs.iter().map(|output| output.correct()).reduce(f64::min).unwrap_or(0.0))
    }

    fn patterns(&self) -> impl Iterator<Item = Located> {
        self.outputs.iter().filter(|output| output.is_wrong).flat_map(|output| output.findings(self.case))
    }

    pub fn result(&self, form: Form) -> CaseResult {
        let with_values = self.outputs.iter().filter(|output| output.comparison.is_some());
        let shown =
            with_values.min_by_key(|output| !output.is_wrong).filter(|it| it.is_wrong == self.has_wrong_output());
        CaseResult {
            name: self.case.name.clone(),
            passed: self.passed(),
            correct: self.correct(),
            inputs: self.case.inputs.iter().map(|input| input.shape).collect(),
            parameters: self.case.parameters.clone(),
            arguments: (form == Form::Program).then(|| self.case.invocation.arguments.clone()),
            comparison: shown.and_then(|output| output.comparison.clone()),
        }
    }
}

pub struct Cases<'a> {
    pub exercise: &'a Exercise,
    build: &'a Build,
    assessments: &'a Assessments,
    pub all: Vec<CaseState<'a>>,
}

impl<'a> Cases<'a> {
    pub fn new(exercise: &'a Exercise, build: &'a Build, assessments: &'a Assessments) -> Self {
        let has_large_case = !exercise.cases.iter().all(Case::is_tiny);
        let state = |case: &'a Case| CaseState {
            case,
            has_run: false,
            outputs: Vec::new(),
            wrong_under_checkers: Vec::new(),
            findings: Vec::new(),
            printed: String::new(),
            work: None,
            is_trivial: exercise.form != Form::Program && has_large_case && case.is_tiny(),
        };
        Self { exercise, build, assessments, all: exercise.cases.iter().map(state).collect() }
    }

    pub fn forget_runs(&mut self) {
        *self = Self::new(self.exercise, self.build, self.assessments);
    }

    /// Takes in one run, with the findings that were made of it.
    pub fn record(&mut self, turn: Turn, run: &Run, findings: Vec<Located>) {
        let state = &mut self.all[turn.case];
        state.has_run = true;
        state.findings.extend(findings);
        state.work = state.work.take().or_else(|| run.work.clone());
        if let Some(streams) = run.streams.as_ref().filter(|_| !turn.is_second()) {
            state.printed = format!("{}{}", streams.stderr, streams.stdout);
        }
        let Some(summary) = run.summary.filter(|_| run.has_output()) else { return };
        let Case { expected, invocation, .. } = state.case;
        // A program that gives up has said why, and the files that it did not write would add nothing.
        if run.stop.is_some() && expected.iter().any(|expected| run.output_named(&expected.name).is_none()) {
            return;
        }
        let assess = |(index, expected)| match state.outputs.get(index) {
            Some(first) if turn.is_second() => self.assessments.with_second_run(first, expected, run),
            _ => self.assessments.of_first_run(expected, run),
        };
        state.outputs = expected.iter().enumerate().map(assess).collect();
        let may_need_one = invocation.needs != Needs::Nothing && invocation.status == 0;
        let needed_a_launch = may_need_one && (!state.is_trivial || state.has_wrong_output());
        if summary.launches == 0 && needed_a_launch && state.findings.is_empty() {
            state.findings.push(Finding::HostMisuse(Misuse::NoLaunch).into());
        }
    }

    pub fn indices(&self, wanted: impl Fn(&CaseState) -> bool) -> Vec<usize> {
        (0..self.all.len()).filter(|&index| wanted(&self.all[index])).collect()
    }

    pub fn any_failed(&self) -> bool {
        self.all.iter().any(|state| state.passed() == Some(false))
    }

    pub fn all_passed(&self) -> bool {
        self.all.iter().all(|state| state.passed() == Some(true))
    }

    fn is_named_by_a_rule(&self, case: &Case) -> bool {
        self.exercise.stages.iter().flat_map(Stage::rules).any(|rule| rule.case.as_ref() == Some(&case.name))
    }

    /// The checked cases, the first of the others, and any that a stage's rule reads.
    pub fn first_batch(&self) -> Vec<usize> {
        let first_unchecked = self.exercise.cases.iter().find(|case| !case.checked).map(|case| &case.name);
        let mut batch = self.indices(|CaseState { case, .. }| {
            case.checked || Some(&case.name) == first_unchecked || self.is_named_by_a_rule(case)
        });
        // An endless loop shows soonest on a small case.
        batch.sort_by_key(|&index| !self.all[index].case.checked);
        batch
    }

    /// The cases that can still change what is reported. With `every_case`, all that have not run.
    pub fn next_batch(&self, every_case: bool) -> Vec<usize> {
        let not_run = self.indices(|state| !state.has_run);
        if every_case {
            return not_run;
        }
        let a_large_one_passed = self.all.iter().any(|state| state.passed() == Some(true) && !state.case.is_tiny());
        let findings = self.findings();
        // Without the checkers, blocks that race give another output each time.
        let has_race = findings.iter().any(|found| found.kind() == Kind::Race);
        match stage::choose(self, &findings) {
            Choice::Needs(needed) => needed,
            // Where some pass, the rest may show what sets the failing ones apart.
            Choice::NoneFits if a_large_one_passed && !has_race || !self.any_failed() => not_run,
            Choice::NoneFits | Choice::Stage { .. } => Vec::new(),
        }
    }

    /// What every run showed, then the pattern of the simplest case that has one, then the patterns that rules read.
    pub fn findings(&self) -> Vec<Located> {
        let mut findings = self.findings_of_runs();
        let mut wrong: Vec<_> = self.all.iter().filter(|state| state.has_wrong_output()).collect();
        wrong.sort_by_key(|state| state.case.is_tiny());
        let Some(&first) = wrong.first() else { return findings };
        let has_a_pattern = |state: &CaseState| state.patterns().next().is_some_and(|it| it.kind() != Kind::Mismatch);
        let searched = wrong.iter().take(CASES_SEARCHED).filter(|state| state.case.is_tiny() == first.case.is_tiny());
        let clearest = searched.copied().find(|state| has_a_pattern(state)).unwrap_or(first);
        findings.extend(clearest.patterns());
        wrong.retain(|state| state.case.name != clearest.case.name && self.is_named_by_a_rule(state.case));
        findings.extend(wrong.into_iter().flat_map(CaseState::patterns));
        let is_telling = |state: &&CaseState| !state.case.is_tiny() && state.has_wrong_output();
        if let Some(counted) = self.all.iter().filter(is_telling).find_map(|state| state.work.as_deref()) {
            for found in findings.iter_mut().filter(|found| found.cause.is_none()) {
                found.cause = work::cause_of_gaps(&found.finding, counted, self.build);
            }
        }
        findings
    }

    fn findings_of_runs(&self) -> Vec<Located> {
        let mut ordered: Vec<_> = self.all.iter().collect();
        // A fault is told on a checked case, which both devices run alike and a debugger gets through quickly.
        ordered.sort_by_key(|state| (state.case.is_tiny(), !state.case.checked));
        // A grid that is too small is refused only where it comes to no block at all, and a large case says more.
        if self.all.iter().any(|state| !state.case.is_tiny() && state.has_wrong_output()) {
            let is_refused = |state: &CaseState| state.findings.iter().all(|found| found.kind() == Kind::DriverError);
            ordered.retain(|state| !(state.case.is_tiny() && is_refused(state)));
        }
        let named = |state: &CaseState| -> Vec<_> {
            state.findings.iter().map(|found| found.clone().on_case(&state.case.name)).collect()
        };
        ordered.into_iter().flat_map(named).collect()
    }

    /// What sets the cases that show this kind of finding apart from those that pass.
    pub fn clues(&self, kind: Kind) -> Vec<Clue> {
        let shows_it = |state: &CaseState| match kind.source() {
            Source::Output => state.has_wrong_output(),
            _ => state.findings.iter().any(|found| found.kind() == kind),
        };
        // A case that ran without the checkers says nothing about what only they can see.
        let could_show_it =
            |state: &CaseState| state.case.checked || !matches!(kind, Kind::Race | Kind::UninitializedRead);
        let mut trials = Vec::new();
        for state in self.all.iter().filter(|state| could_show_it(state)) {
            let (Some(input), Some(passed)) = (state.case.inputs.first(), state.passed()) else { continue };
            if passed || shows_it(state) {
                trials.push(Trial { shape: input.shape, parameters: &state.case.parameters, passed });
            }
        }
        clues::find(&trials)
    }
}
