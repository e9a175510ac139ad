//! An exercise's cases, and what is known of each so far.

use crate::{
    data::{Data, Tolerance},
    diagnose::{
        Finding, Kind, Source, clues,
        output::{Output, is_tiny},
        patterns::{self, Evidence},
        stage::{self, Choice},
    },
    lab::Exercise,
    report::{CaseReport, Comparison, Verdict},
    run::Request,
};
use anyhow::Result;
use std::{cell::OnceCell, collections::BTreeMap};

/// How many failing cases are searched for a pattern before the first one's plain facts are given.
const CASES_SEARCHED: usize = 3;

pub struct Case {
    pub name: String,
    pub checked: bool,
    pub inputs: Vec<Data>,
    pub parameters: BTreeMap<String, f64>,
    pub expected: Data,
    pub tolerance: Tolerance,
    pub has_run: bool,
    pub output: Option<Output>,
    /// What the CPU device computed, if that was wrong.
    pub wrong_on_cpu: Option<Data>,
    /// From the run and the checkers.
    pub findings: Vec<Finding>,
    /// Whether a right host may have nothing to launch, as for the sum of one value.
    pub is_trivial: bool,
    explained: OnceCell<Vec<Finding>>,
}

impl Case {
    pub fn request(&self, poison: u8, checked: bool) -> Request<'_> {
        Request { inputs: &self.inputs, parameters: &self.parameters, poison, checked }
    }

    pub fn has_wrong_output(&self) -> bool {
        self.output
            .as_ref()
            .is_some_and(|output| !output.data.matches(&self.expected, self.tolerance) || output.has_unwritten())
    }

    pub fn passed(&self) -> Option<bool> {
        self.has_run.then(|| self.findings.is_empty() && self.output.is_some() && !self.has_wrong_output())
    }

    fn is_tiny(&self) -> bool {
        is_tiny(self.inputs.first().unwrap_or(&self.expected).shape)
    }

    fn explanation(&self) -> &[Finding] {
        self.explained.get_or_init(|| {
            let evidence = |output| Evidence {
                input: self.inputs.first(),
                expected: &self.expected,
                output,
                tolerance: self.tolerance,
            };
            self.output.iter().flat_map(|output| patterns::explain(&evidence(output))).collect()
        })
    }

    fn named<'a>(&self, findings: &'a [Finding]) -> impl Iterator<Item = Finding> + use<'a, '_> {
        findings.iter().map(|finding| Finding { case: Some(self.name.clone()), ..finding.clone() })
    }
}

pub struct Cases {
    pub all: Vec<Case>,
}

fn is_named_by_a_rule(exercise: &Exercise, case: &Case) -> bool {
    exercise
        .manifest
        .stages
        .iter()
        .filter_map(|stage| stage.when.as_ref())
        .any(|rule| rule.get_ref().case.as_ref() == Some(&case.name))
}

impl Cases {
    pub fn load(exercise: &Exercise) -> Result<Self> {
        let load = |case: &crate::lab::manifest::Case| {
            Ok(Case {
                name: case.name().into(),
                checked: case.is_checked(),
                inputs: exercise.load_inputs(case)?,
                parameters: exercise.parameters(case),
                expected: exercise.load_expected(case)?,
                tolerance: exercise.tolerance(case),
                has_run: false,
                output: None,
                wrong_on_cpu: None,
                findings: Vec::new(),
                is_trivial: false,
                explained: OnceCell::new(),
            })
        };
        let mut all: Vec<Case> = exercise.manifest.cases.iter().map(load).collect::<Result<_>>()?;
        if !all.iter().all(Case::is_tiny) {
            all.iter_mut().for_each(|case| case.is_trivial = case.is_tiny());
        }
        Ok(Self { all })
    }

    /// Adds a case that is like another but for its data.
    pub fn add_like(&mut self, twin: usize, name: String, inputs: Vec<Data>, expected: Data) {
        let Case { checked, ref parameters, tolerance, is_trivial, .. } = self.all[twin];
        self.all.push(Case {
            name,
            checked,
            inputs,
            parameters: parameters.clone(),
            expected,
            tolerance,
            is_trivial,
            has_run: false,
            output: None,
            wrong_on_cpu: None,
            findings: Vec::new(),
            explained: OnceCell::new(),
        });
    }

    fn indices(&self, wanted: impl Fn(usize, &Case) -> bool) -> Vec<usize> {
        (0..self.all.len()).filter(|&index| wanted(index, &self.all[index])).collect()
    }

    /// The checked cases, the first of the others, and any that a stage's rule reads.
    pub fn first_batch(&self, exercise: &Exercise) -> Vec<usize> {
        let first_unchecked = self.all.iter().position(|case| !case.checked);
        let mut batch = self.indices(|index, case| {
            case.checked || Some(index) == first_unchecked || is_named_by_a_rule(exercise, case)
        });
        // An endless loop shows soonest on a small case.
        batch.sort_by_key(|&case| !self.all[case].checked);
        batch
    }

    /// Those that can still change what is reported; with `thorough`, all that have not run.
    pub fn next_batch(&self, exercise: &Exercise, thorough: bool) -> Vec<usize> {
        match stage::choose(exercise, &self.findings(exercise), &self.passed()) {
            _ if thorough => self.not_run(),
            Choice::Stage(..) => Vec::new(),
            Choice::Needs(needed) => needed,
            // Where some pass, the rest may show what sets the failing ones apart.
            Choice::NoneFits if self.any_large_one_passed() || !self.passed().contains(&Some(false)) => self.not_run(),
            Choice::NoneFits => Vec::new(),
        }
    }

    /// Forgets every run.
    pub fn reset(&mut self) {
        for case in &mut self.all {
            (case.has_run, case.output, case.wrong_on_cpu, case.findings) = (false, None, None, Vec::new());
        }
    }

    fn not_run(&self) -> Vec<usize> {
        self.indices(|_, case| !case.has_run)
    }

    pub fn passed(&self) -> Vec<Option<bool>> {
        self.all.iter().map(Case::passed).collect()
    }

    fn any_large_one_passed(&self) -> bool {
        self.all.iter().any(|case| case.passed() == Some(true) && !case.is_tiny())
    }

    /// What every run showed, then the pattern from the simplest case that has one, then those that rules read.
    pub fn findings(&self, exercise: &Exercise) -> Vec<Finding> {
        let mut ordered: Vec<_> = self.all.iter().collect();
        // A fault is told on a checked case, which both devices run alike and a debugger gets through quickly.
        ordered.sort_by_key(|case| (case.is_tiny(), !case.checked));
        // A grid that is too small is refused only where it comes to no block at all, and a large case says more.
        let large_is_wrong = self.all.iter().any(|case| !case.is_tiny() && case.has_wrong_output());
        let refused = |case: &Case| case.findings.iter().all(|finding| finding.kind == Kind::DriverError);
        ordered.retain(|case| !(large_is_wrong && case.is_tiny() && refused(case)));
        let mut findings: Vec<_> = ordered.iter().flat_map(|case| case.named(&case.findings)).collect();
        let mut ordered: Vec<_> = self.all.iter().filter(|case| case.has_wrong_output()).collect();
        ordered.sort_by_key(|case| case.is_tiny());
        let Some(&first) = ordered.first() else { return findings };
        let clear = |case: &&&Case| case.is_tiny() == first.is_tiny() && case.explanation()[0].kind != Kind::Mismatch;
        let lead = *ordered.iter().take(CASES_SEARCHED).find(clear).unwrap_or(&first);
        findings.extend(lead.named(lead.explanation()));
        for case in ordered.iter().filter(|case| case.name != lead.name && is_named_by_a_rule(exercise, case)) {
            findings.extend(case.named(case.explanation()).map(|finding| Finding { for_rules_only: true, ..finding }));
        }
        findings
    }

    /// A case that ran without the checkers says nothing about what only they can see, nor does one that fails otherwise.
    pub fn clues(&self, lead: Kind) -> Vec<String> {
        let shows = |case: &Case| match lead.source() {
            Source::Output => case.has_wrong_output(),
            _ => case.findings.iter().any(|finding| finding.kind == lead),
        };
        let telling =
            self.all.iter().filter(|case| case.checked || !matches!(lead, Kind::Race | Kind::UninitializedRead));
        let telling = telling.filter(|case| case.passed() == Some(true) || shows(case));
        let verdicts = telling.filter_map(|case| {
            Some(clues::Verdict {
                shape: case.inputs.first()?.shape,
                parameters: &case.parameters,
                passed: case.passed()?,
            })
        });
        clues::find(&verdicts.collect::<Vec<_>>())
    }

    pub fn into_reports(self) -> Vec<CaseReport> {
        let report = |case: Case| CaseReport {
            verdict: case
                .passed()
                .map_or(Verdict::Skipped, |passed| if passed { Verdict::Pass } else { Verdict::Fail }),
            correct: case
                .has_run
                .then(|| case.output.as_ref().map_or(0.0, |output| output.correct(&case.expected, case.tolerance))),
            input: case.inputs.iter().map(|input| crate::data::describe(input.shape)).collect::<Vec<_>>().join(", "),
            comparison: case.output.map(|output| Comparison {
                output,
                expected: case.expected,
                tolerance: case.tolerance,
            }),
            name: case.name,
            parameters: case.parameters,
        };
        self.all.into_iter().map(report).collect()
    }
}
