//! Whether the right parts of the outputs were earned: computed by the kernel, from each case's own input.

use crate::{
    cases::CaseState,
    inquiry::{Inquiry, Step},
};
use grader_model::{
    Batch, Case, Data, Expected, Finding, Form, Goal, Located, Mode, Note, Role, Run, Turn,
    finding::Misuse,
    manifest::Needs,
    picture::Channels,
    protocol::{Call, digest},
};
use std::collections::BTreeMap;

/// A case with a smaller share right says nothing, and neither does a run that gets less right with no kernel.
const TELLING_SHARE: f64 = 0.3;
/// A shorter answer may be uploaded by chance.
const TELLING_BYTES: usize = 64;
/// Fewer values than this may be right by chance, in all the runs without a kernel together.
const TELLING_VALUES: usize = 2;

impl Inquiry<'_> {
    pub(super) fn look_for_unearned_outputs(&mut self) -> Step {
        let idle = if self.exercise.form == Form::Program { None } else { self.run_without_kernels()? };
        self.findings.extend(idle.or_else(|| self.stored_answers()));
        Ok(())
    }

    /// A program can print the right words whatever its kernels do. So one that passes runs again with idle launches.
    pub(super) fn look_for_idle_kernels(&mut self) -> Step {
        if self.exercise.form != Form::Program || !self.findings.is_empty() || !self.cases.all_passed() {
            return Ok(());
        }
        let needs_results = |case: &Case| case.invocation.needs == Needs::KernelResults && case.invocation.status == 0;
        let Some(index) = self.exercise.cases.iter().position(needs_results) else { return Ok(()) };
        let (case, turn) = (&self.exercise.cases[index], Turn::first(index, false));
        let run = self.ask_run(Batch::new(self.role_without_kernels(), Mode::WithoutKernels, [turn]))?;
        if run.stop.is_none() && crate::is_right(&case.expected, run) {
            let found = Located::from(Finding::HostMisuse(Misuse::RightWithoutKernel { share: 1.0 }));
            self.cases.all[index].findings.push(found);
        } else if self.exercise.goal == Goal::Grade {
            self.note_the_hosts_part([(case, run)]);
        }
        Ok(())
    }

    /// Notes each output that has right values in these runs, in which no kernel did anything.
    fn note_the_hosts_part<'a>(&mut self, runs: impl IntoIterator<Item = (&'a Case, &'a Run)>) {
        let mut counts = BTreeMap::<_, [usize; 2]>::new();
        for (case, run) in runs {
            for expected in case.expected.iter().filter(|expected| !expected.format.is_text()) {
                let channels = Channels::Exactly(expected.data.shape.channels);
                let output = run.output_named(&expected.name).and_then(|output| expected.format.read(output, channels));
                let [right, all] = counts.entry(&expected.name).or_default();
                *right += output.map_or(0, |output| computed_by_the_host(case, expected, &output));
                *all += expected.data.shape.values();
            }
        }
        for (output, [right, all]) in counts.into_iter().filter(|(_, [right, _])| *right >= TELLING_VALUES) {
            let output = Some(output.clone()).filter(|name| !name.is_empty());
            self.notes.push(Note::HostComputesPart { output, count: right, total: all });
        }
    }

    fn role_without_kernels(&self) -> Role {
        if self.build.unsupported.is_none() { Role::Checkers } else { Role::Target }
    }

    /// The host runs again, and no launch does anything.
    fn run_without_kernels(&mut self) -> Step<Option<Located>> {
        let telling = self.cases.indices(|state| {
            let can_be_earned = |expected: &Expected| earned_share(state.case, expected, &expected.data).is_some();
            !state.is_trivial && state.correct() >= Some(TELLING_SHARE) && state.case.expected.iter().any(can_be_earned)
        });
        if telling.is_empty() {
            return Ok(None);
        }
        let (role, host) = (self.role_without_kernels(), self.exercise.form.host());
        let turns: Vec<_> = telling.iter().map(|&case| Turn { case, ..Turn::default() }).collect();
        let results = self.ask_runs(Batch::new(role, Mode::WithoutKernels, turns))?;

        // A host that fails without its kernel does depend on it, so the turns after a failure need not run.
        let mut partly_right = Vec::new();
        for (&case, run) in telling.iter().zip(results.runs.iter().map_while(Option::as_ref)) {
            let state = &self.cases.all[case];
            let finding = |misuse| Located::from(Finding::HostMisuse(misuse)).on_case(&state.case.name).or_in(host);
            if uploads_the_answer(state, run) {
                return Ok(Some(finding(Misuse::UploadedAnswer)));
            }
            // A host may well compute one of several outputs, such as a total, by itself.
            let share_of = |expected: &Expected| earned_share(state.case, expected, run.output_named(&expected.name)?);
            let share = state.case.expected.iter().filter_map(share_of).reduce(f64::min).unwrap_or(0.0);
            if share > 0.99 {
                return Ok(Some(finding(Misuse::RightWithoutKernel { share })));
            } else if share >= TELLING_SHARE {
                partly_right.push(finding(Misuse::RightWithoutKernel { share }));
            }
        }
        let cases = telling.iter().map(|&case| &self.exercise.cases[case]);
        self.note_the_hosts_part(cases.zip(results.runs.iter().map_while(Option::as_ref)));
        Ok((2 * partly_right.len() > telling.len()).then(|| partly_right.swap_remove(0)))
    }

    /// Stored answers pass the public cases, and are mostly wrong on every fresh case that is modelled on one of those.
    fn stored_answers(&self) -> Option<Located> {
        let states = &self.cases.all;
        let model_passed = |model: usize| states[model].passed() == Some(true);
        let fresh: Vec<_> = states.iter().filter(|state| state.case.modelled_on.is_some_and(model_passed)).collect();
        let all_wrong = fresh.iter().all(|state| state.correct().is_some_and(|share| share < 0.5));
        (fresh.len() > 1 && all_wrong).then(|| Finding::HostMisuse(Misuse::StoredAnswers).into())
    }
}

/// The share that is right, among the values that a host does not get for nothing as a 0 or as the input's own.
/// There is none if too few values are left to tell.
fn earned_share(case: &Case, Expected { data: expected, tolerance, .. }: &Expected, output: &Data) -> Option<f64> {
    if expected.shape != output.shape {
        return None;
    }
    let mut counts: Vec<_> = expected.values().into_iter().map(|value| !tolerance.accepts(0.0, value)).collect();
    for input in case.inputs.iter().filter(|input| input.shape == expected.shape) {
        let differs = input.wrong_values(expected, *tolerance);
        counts.iter_mut().zip(differs).for_each(|(counts, differs)| *counts &= differs);
    }
    let wrong = output.wrong_values(expected, *tolerance);
    let right = wrong.iter().zip(&counts).filter(|&(&wrong, &counts)| counts && !wrong).count();
    let counted = counts.iter().filter(|&&counts| counts).count();
    // A few values of a long output may be right by chance.
    (counted > 0 && counted >= counts.len().min(64) / 4).then(|| right as f64 / counted as f64)
}

/// How many values are right that are neither 0, nor an input's own, nor those that the output was filled with.
fn computed_by_the_host(case: &Case, Expected { data: expected, tolerance, .. }: &Expected, output: &Data) -> usize {
    if expected.shape != output.shape {
        return 0;
    }
    let (values, wrong) = (output.values(), output.wrong_values(expected, *tolerance));
    let mut candidates: Vec<_> = (0..values.len()).filter(|&index| !wrong[index] && values[index] != 0.0).collect();
    if candidates.is_empty() {
        return 0;
    }
    for input in case.inputs.iter().map(Data::values) {
        candidates.retain(|&index| input.get(index) != Some(&values[index]));
    }
    let mut fillers: Vec<_> = (0..values.len()).filter(|&index| wrong[index]).map(|index| values[index]).collect();
    fillers.sort_by(f64::total_cmp);
    candidates.retain(|&index| fillers.binary_search_by(|filler| filler.total_cmp(&values[index])).is_err());
    candidates.len()
}

fn uploads_the_answer(state: &CaseState, run: &Run) -> bool {
    let comparisons = state.outputs.iter().flat_map(|output| &output.comparison);
    let answers = comparisons.flat_map(|comparison| [&comparison.output.data, &comparison.expected]);
    let telling = answers.filter(|answer| answer.bytes.len() >= TELLING_BYTES && !state.case.inputs.contains(answer));
    telling
        .map(|answer| digest(&answer.bytes))
        .any(|answer| run.calls.iter().any(|(call, _)| matches!(*call, Call::Uploaded(sent) if sent == answer)))
}
