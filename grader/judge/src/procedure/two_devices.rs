//! Runs cases on a target that lacks the grader's checkers, such as a GPU.
//!
//! The checked cases run under the checkers first, which keeps a kernel that may hang off the target. Then all cases run
//! on the target, whose outputs count. The sanitizer runs unless the stage is already known.

use super::one_device::Next;
use crate::{
    findings::{failures, sanitizer},
    inquiry::{Inquiry, Step},
    lead::stage::{self, Choice},
};
use grader_model::{
    Batch, Finding, Form, Kind, Located, Mode, Note, Role, Source, ToolReport, Turn, Unjudged, finding::Misuse,
};

/// What the checkers' device made of one case.
struct Rehearsal {
    /// These findings hold on any device.
    sure_faults: Vec<Located>,
    /// These may be due to that device's own limits.
    failures: Vec<Located>,
    /// Whether the case should have run there to its end, and did not.
    is_unfinished: bool,
    /// Whether more of its output was wrong there than rounding could explain.
    is_far_off: bool,
}

/// The share of an output that two devices agree on at least, if they run the same sound code.
const AGREEMENT: f64 = 0.9;

fn belongs_to_kernel(found: &Located) -> bool {
    found.source() == Source::Checkers || matches!(found.kind(), Kind::MissingKernel | Kind::Signature | Kind::Assert)
}

/// Code on the runtime API may ignore an error, so a GPU's run alone would not show its mistakes.
fn is_sure_mistake_of_host(found: &Located) -> bool {
    match &found.finding {
        Finding::DriverError(error) => error.reason.as_ref().is_some_and(|reason| !reason.depends_on_the_device()),
        Finding::Slip(_) | Finding::HostTouchedDevice(_) => true,
        _ => false,
    }
}

fn same_failure(one: &Located, other: &Located) -> bool {
    (one.kind(), one.finding.error(), one.line) == (other.kind(), other.finding.error(), other.line)
}

fn is_among(failure: &Located, others: &[Located]) -> bool {
    failure.line.is_some() && others.iter().any(|other| same_failure(failure, other))
}

fn both_turns(cases: impl IntoIterator<Item = usize>) -> Batch {
    let turns = cases.into_iter().flat_map(|case| [Turn::first(case, false), Turn::second(case, false)]);
    Batch::new(Role::Target, Mode::Judged, turns.collect::<Vec<_>>())
}

impl Inquiry<'_> {
    pub(super) fn run_on_two_devices(&mut self, every_case: bool) -> Step {
        let checked = self.cases.indices(|state| state.case.checked);
        let turns: Vec<_> = checked.iter().map(|&case| Turn::first(case, true)).collect();
        if self.build.unsupported.is_none() && self.run_under_checkers(&turns)? == Next::Nothing {
            let mut findings = self.cases.all.iter().flat_map(|state| &state.findings);
            let ends = findings.any(|it| {
                matches!(it.finding, Finding::HostMisuse(Misuse::WroteOutside { .. }) | Finding::Shortcut(_))
            });
            self.notes.extend((!ends).then_some(Note::EndlessKernelKeptOffGpu));
            return Ok(());
        }
        self.printed.clear();
        if self.cases.all.iter().flat_map(|state| &state.findings).any(|found| found.kind() == Kind::BarrierDivergence)
        {
            self.notes.push(Note::DivergentKernelKeptOffGpu);
            self.cases.forget_runs();
            return self.run_on_one_device(every_case);
        }

        // Poison would hide from initcheck what was never written.
        let unpoisoned: Vec<_> = turns.iter().map(|&turn| Turn { poison: 0, ..turn }).collect();
        let sanitized = (!checked.is_empty()).then(|| Batch::new(Role::Sanitizer, Mode::Judged, unpoisoned));
        let all_cases = both_turns(0..self.cases.all.len());
        let may_pass = !self.cases.any_failed();
        if may_pass {
            self.ask_together([&all_cases].into_iter().chain(&sanitized))?;
        }
        let rehearsals = self.set_aside_rehearsals();
        self.run_on_target_until_decided(all_cases, &rehearsals, every_case)?;

        let checkers_saw_all = self.checkers_saw_all() && self.ran_alike(&rehearsals);
        // The tools cost four more contexts, and are not needed once a stage's own symptom shows.
        let is_decided = || matches!(stage::choose(&self.cases, &self.cases.findings()), Choice::Stage { .. });
        let mut reports = match sanitized {
            Some(batch) if may_pass || !(checkers_saw_all && is_decided()) => self.ask_sanitizer(batch)?.to_vec(),
            _ => Vec::new(),
        };
        // The host's own run tells which refused call it failed on, and where. One that it goes on from is no failure.
        for report in &mut reports {
            report.findings.retain(|found| found.kind() != Kind::DriverError);
        }
        self.merge_sanitizer(&rehearsals, &reports, checkers_saw_all);
        Ok(())
    }

    /// From here on the target's outputs count, and the cases keep only the findings that hold on any device.
    fn set_aside_rehearsals(&mut self) -> Vec<Rehearsal> {
        let (mut rehearsals, form) = (Vec::new(), self.exercise.form);
        let is_sure =
            |found: &Located| belongs_to_kernel(found) || form != Form::RustHost && is_sure_mistake_of_host(found);
        for state in &mut self.cases.all {
            let (sure_faults, failures): (Vec<_>, Vec<_>) = state.findings.drain(..).partition(is_sure);
            let is_far_off = state.has_wrong_output() && state.correct() < Some(AGREEMENT);
            let is_unfinished = std::mem::take(&mut state.outputs).is_empty() && state.case.checked;
            state.findings.clone_from(&sure_faults);
            state.has_run = !sure_faults.is_empty();
            rehearsals.push(Rehearsal { sure_faults, failures, is_unfinished, is_far_off });
        }
        rehearsals
    }

    /// Whether each case that went wrong under the checkers did so on the target as well.
    /// If not, the checkers may have seen other code than the target ran.
    fn ran_alike(&self, rehearsals: &[Rehearsal]) -> bool {
        rehearsals.iter().zip(&self.cases.all).all(|(rehearsal, state)| {
            !(rehearsal.is_unfinished || rehearsal.is_far_off && state.passed() == Some(true))
                || !rehearsal.sure_faults.is_empty()
                || rehearsal.failures.iter().any(|failure| is_among(failure, &state.findings))
        })
    }

    /// A failed run ends its process. The cases that a check on one device would go on to get another.
    fn run_on_target_until_decided(&mut self, first: Batch, rehearsals: &[Rehearsal], every_case: bool) -> Step {
        let mut may_go_on = self.run_on_target(first, rehearsals)?;
        let mut wanted = self.cases.first_batch();
        while may_go_on {
            wanted.retain(|&case| !self.cases.all[case].has_run);
            if wanted.is_empty() {
                wanted = self.cases.next_batch(every_case);
            }
            may_go_on = !wanted.is_empty() && self.run_on_target(both_turns(wanted.clone()), rehearsals)?;
        }
        Ok(())
    }

    /// Returns whether more cases may run.
    fn run_on_target(&mut self, batch: Batch, rehearsals: &[Rehearsal]) -> Step<bool> {
        let mut results = self.ask_runs(batch.clone())?;
        // A GPU is often shared, with the sanitizer if with nothing else, so one timeout proves nothing.
        if results.runs.iter().flatten().any(failures::ran_out_of_time) {
            results = self.ask_runs(Batch { attempt: 1, ..batch.clone() })?;
        }
        self.keep_printed(results);
        let (mut may_go_on, mut last_findings) = (true, Vec::new());
        for (&turn, run) in batch.turns.iter().zip(results.runs.iter().map_while(Option::as_ref)) {
            if let Some(unsupported) = failures::unsupported(run) {
                return Err(Unjudged::Unsupported(unsupported.clone()).into());
            }
            last_findings = failures::of_case(run, self.exercise);
            for found in &mut last_findings {
                place_refusal(found, [&rehearsals[turn.case]].into_iter().chain(rehearsals));
                add_reason(found, [&rehearsals[turn.case]].into_iter().chain(rehearsals));
            }
            may_go_on = failures::may_run_more_cases(run);
            self.cases.record(turn, run, last_findings.clone());
        }
        // A context is slow to open, so none is spent on a case that was seen to fail in this very way.
        for (state, rehearsal) in self.cases.all.iter_mut().zip(rehearsals).filter(|(state, _)| !state.has_run) {
            state.findings.extend(rehearsal.failures.iter().filter(|it| is_among(it, &last_findings)).cloned());
            state.has_run = !state.findings.is_empty();
        }
        Ok(may_go_on)
    }

    /// Each case's findings start with its sure faults, which the sanitizer may confirm.
    fn merge_sanitizer(&mut self, rehearsals: &[Rehearsal], reports: &[ToolReport], checkers_saw_all: bool) {
        let mut known: Vec<_> = rehearsals.iter().flat_map(|rehearsal| rehearsal.sure_faults.clone()).collect();
        let notes = sanitizer::merge(&mut known, reports, checkers_saw_all);
        for (state, rehearsal) in self.cases.all.iter_mut().zip(rehearsals) {
            let count = rehearsal.sure_faults.len();
            state.findings.splice(..count, known.drain(..count));
        }
        self.findings = known;
        if self.cases.all.iter().all(|state| state.findings.is_empty()) {
            self.notes.extend(notes);
            if self.checkers_saw_all() && !checkers_saw_all {
                self.notes.push(Note::CheckersFailAlone);
            }
        }
        self.set_checkers_saw_all(checkers_saw_all);
        self.add_coverage(reports);
    }
}

/// A C++ host learns of an error on the line that checks for it. The checkers' device knows the call that was refused.
fn place_refusal<'a>(found: &mut Located, rehearsals: impl Iterator<Item = &'a Rehearsal>) {
    let mut known = rehearsals.flat_map(|rehearsal| &rehearsal.sure_faults);
    let is_same =
        |known: &&Located| known.kind() == Kind::DriverError && known.finding.error() == found.finding.error();
    if let Some(known) = known.find(is_same) {
        found.clone_from(known);
    }
}

/// A real driver gives no reason for refusing a call. The checkers' device does, when it refuses the same one.
fn add_reason<'a>(found: &mut Located, rehearsals: impl Iterator<Item = &'a Rehearsal>) {
    let rehearsed = rehearsals.flat_map(|rehearsal| &rehearsal.failures).find(|failure| same_failure(failure, found));
    if let (Finding::DriverError(error), Some(Finding::DriverError(known))) =
        (&mut found.finding, rehearsed.map(|failure| &failure.finding))
    {
        error.reason.clone_from(&known.reason);
        error.description.clone_from(&known.description);
    }
}
