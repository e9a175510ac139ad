//! Runs the cases on a GPU: the CPU device's checkers first, then the GPU itself and the sanitizer's four tools.

use super::{Runner, Turn, leaves_time, requests};
use crate::{
    check::cases::Cases,
    diagnose::{Finding, Kind, Source, sanitized, stage},
    process::{End, joined},
    report::Checker,
    run::{Outcome, Request, sanitizer},
};
use anyhow::Result;
use std::thread;

/// Whether a finding of the CPU device's holds on any device, unlike its own limits.
fn is_the_kernel_s(finding: &Finding) -> bool {
    finding.kind.source() == Source::Checkers
        || matches!(finding.kind, Kind::MissingKernel | Kind::Signature | Kind::Assert)
}

fn fail_alike(one: &Finding, other: &Finding) -> bool {
    one.line.is_some() && (one.kind, &one.error, one.line) == (other.kind, &other.error, other.line)
}

fn both_turns(cases: impl Iterator<Item = usize>) -> Vec<Turn> {
    cases.flat_map(|case| [false, true].map(|second| Turn { case, second, checked: false })).collect()
}

impl Runner<'_> {
    /// Whether that settles the check; if not, the kernel is left to the CPU device.
    pub fn on_gpu(&mut self, cases: &mut Cases, thorough: bool) -> Result<bool> {
        let all = 0..cases.all.len();
        let small: Vec<_> = all
            .clone()
            .filter(|&case| cases.all[case].checked)
            .map(|case| Turn { case, second: false, checked: true })
            .collect();
        if self.artifacts.for_cpu.is_some() && !self.on_cpu(cases, &small)? {
            self.notes.push("the GPU was not used, as the kernel did not end on the CPU device".into());
            return Ok(true);
        }
        self.printed.clear();
        if cases.all.iter().flat_map(|case| &case.findings).any(|finding| finding.kind == Kind::BarrierDivergence) {
            self.notes.push("the GPU was not used, as threads that wait at different barriers can hang it".into());
            cases.reset();
            return Ok(false);
        }
        // From here on the GPU's outputs count, and of the CPU device's findings those that a GPU cannot give.
        let may_pass = !cases.passed().contains(&Some(false));
        let unfinished: Vec<_> =
            small.iter().map(|turn| turn.case).filter(|&case| cases.all[case].output.is_none()).collect();
        let (mut on_cpu, mut stops) = (Vec::new(), Vec::new());
        for case in &mut cases.all {
            let (kept, others): (Vec<_>, Vec<_>) =
                std::mem::take(&mut case.findings).into_iter().partition(is_the_kernel_s);
            case.findings.clone_from(&kept);
            (case.has_run, case.output) = (!kept.is_empty(), None);
            on_cpu.push(kept);
            stops.push(others);
        }

        let turns = both_turns(all);
        let (outcomes, verdicts) = self.natively(cases, &turns, may_pass.then_some(&small))?;
        let mut goes_on = self.take_in(cases, &turns, outcomes, &stops);
        // A failed run ends its process. The cases that the CPU device would go on to get another.
        let mut batch = cases.first_batch(self.exercise);
        while goes_on {
            batch.retain(|&case| !cases.all[case].has_run);
            if batch.is_empty() {
                batch = cases.next_batch(self.exercise, thorough);
            }
            let turns = both_turns(batch.iter().copied());
            goes_on = !turns.is_empty() && {
                let (outcomes, _) = self.natively(cases, &turns, None)?;
                self.take_in(cases, &turns, outcomes, &stops)
            };
        }
        let was_bound_to_stop = |&case: &usize| {
            let on_gpu = &cases.all[case].findings;
            !on_cpu[case].is_empty() || stops[case].iter().any(|stop| on_gpu.iter().any(|seen| fail_alike(stop, seen)))
        };
        let judged = self.checkers[0].complete && unfinished.iter().all(was_bound_to_stop);
        // The tools cost four more contexts, and are not needed once a stage's own symptom shows.
        let decided = || {
            matches!(
                stage::choose(self.exercise, &cases.findings(self.exercise), &cases.passed()),
                stage::Choice::Stage(..)
            )
        };
        let verdicts = match verdicts {
            Some(verdicts) => verdicts,
            None if judged && decided() => Vec::new(),
            None => self.under_the_tools(&unpoisoned(cases, &small))?,
        };
        self.merge(cases, &on_cpu, &verdicts, judged);
        Ok(true)
    }

    /// Records one process's runs. `stops` has, for each case, what stopped it on the CPU device. Whether more may run.
    fn take_in(&mut self, cases: &mut Cases, turns: &[Turn], outcomes: Vec<Outcome>, stops: &[Vec<Finding>]) -> bool {
        let (mut goes_on, mut failures) = (true, Vec::new());
        for (&turn, outcome) in turns.iter().zip(outcomes) {
            (failures, _) = self.read(&outcome);
            // A real driver keeps its reasons to itself; the CPU device gives them.
            for failure in failures.iter_mut().filter(|failure| failure.kind == Kind::DriverError) {
                let known = stops[turn.case]
                    .iter()
                    .chain(stops.iter().flatten())
                    .find(|stop| (stop.kind, &stop.error, stop.line) == (failure.kind, &failure.error, failure.line));
                failure.message = known.map_or(&failure.message, |known| &known.message).clone();
            }
            goes_on = leaves_time(&outcome, &failures);
            self.record(&mut cases.all[turn.case], turn, outcome, failures.clone());
        }
        // A context is slow to open, so none is spent on a case that the CPU device saw fail in this very way.
        for (case, stops) in cases.all.iter_mut().zip(stops).filter(|(case, _)| !case.has_run) {
            case.findings
                .extend(stops.iter().filter(|stop| failures.iter().any(|seen| fail_alike(stop, seen))).cloned());
            case.has_run = !case.findings.is_empty();
        }
        goes_on
    }

    /// Runs the turns, and beside them the sanitizer's tools on `small` if that is given.
    fn natively(
        &self,
        cases: &Cases,
        turns: &[Turn],
        small: Option<&[Turn]>,
    ) -> Result<(Vec<Outcome>, Option<Vec<sanitizer::Verdict>>)> {
        let (all, unpoisoned) = (requests(cases, turns), small.map(|small| unpoisoned(cases, small)));
        let native = || self.session(true, self.artifacts.cubin.as_deref(), &[], &all);
        let (outcomes, verdicts) = thread::scope(|scope| {
            let native = scope.spawn(native);
            let verdicts = unpoisoned.map(|requests| self.under_the_tools(&requests)).transpose();
            (joined(native), verdicts)
        });
        // A GPU is often shared, with those tools if with nothing else, so one timeout proves nothing.
        let outcomes = outcomes?;
        let timed_out = outcomes.last().is_some_and(|last| last.end == Some(End::OutOfTime));
        Ok((if timed_out { native()? } else { outcomes }, verdicts?))
    }

    fn under_the_tools(&self, requests: &[Request]) -> Result<Vec<sanitizer::Verdict>> {
        // The tools talk to the program through sockets, and allowing those would open the machine's other services.
        let can_run = !requests.is_empty() && crate::process::jail::current().is_none();
        let Some(nvcc) = self.machine.nvcc.as_ref().filter(|_| can_run) else { return Ok(Vec::new()) };
        let ended = |outcomes: Vec<Outcome>| {
            outcomes.iter().filter(|outcome| outcome.output.is_some() && outcome.summary.is_some()).count()
                == requests.len()
        };
        let mut verdicts = sanitizer::run(nvcc, |wrapper| {
            self.session(true, self.artifacts.cubin.as_deref(), wrapper, requests).map(ended)
        })?;
        // A host's own run tells which refused call it failed on, and where. One that it goes on from is no failure.
        verdicts.iter_mut().for_each(|verdict| verdict.records.retain(|record| !record.is_of_a_call()));
        Ok(verdicts)
    }

    /// Each case's findings start with those of the CPU device, which the tools may confirm.
    fn merge(&mut self, cases: &mut Cases, on_cpu: &[Vec<Finding>], verdicts: &[sanitizer::Verdict], judged: bool) {
        let mut known = on_cpu.concat();
        let before = known.len();
        let notes = sanitized::merge(&mut known, verdicts, judged);
        self.findings = known.split_off(before);
        for (case, findings) in cases.all.iter_mut().zip(on_cpu) {
            case.findings.splice(0..findings.len(), known.drain(..findings.len()));
        }
        if cases.all.iter().all(|case| case.findings.is_empty()) {
            self.notes.extend(notes);
            self.notes.extend(
                (self.checkers[0].complete && !judged)
                    .then(|| "the CPU device's checkers were skipped on the cases that fail there alone".into()),
            );
        }
        self.checkers[0].complete = judged;
        self.checkers.extend(
            verdicts.iter().map(|verdict| Checker { name: verdict.tool, complete: verdict.incomplete.is_none() }),
        );
    }
}

/// Poison would hide from initcheck what was never written.
fn unpoisoned<'a>(cases: &'a Cases, small: &[Turn]) -> Vec<Request<'a>> {
    small.iter().map(|turn| cases.all[turn.case].request(0, true)).collect()
}
