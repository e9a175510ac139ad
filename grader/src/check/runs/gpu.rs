//! Runs the cases on a GPU: the CPU device's checkers first, then the GPU itself and the sanitizer's four tools.

use super::{Runner, Turn, requests};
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

impl Runner<'_> {
    /// Whether that settles the check; if not, the kernel is left to the CPU device.
    pub fn on_gpu(&mut self, cases: &mut Cases) -> Result<bool> {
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
        let mut on_cpu: Vec<_> = cases.all.iter_mut().map(|case| std::mem::take(&mut case.findings)).collect();
        let judged = self.checkers[0].complete
            && small
                .iter()
                .all(|turn| cases.all[turn.case].output.is_some() || on_cpu[turn.case].iter().any(is_the_kernel_s));
        cases.all.iter_mut().for_each(|case| (case.has_run, case.output) = (false, None));

        let turns: Vec<_> =
            all.flat_map(|case| [false, true].map(|second| Turn { case, second, checked: false })).collect();
        let (outcomes, verdicts) = self.natively(cases, &turns, may_pass.then_some(&small))?;
        for (&turn, outcome) in turns.iter().zip(outcomes) {
            let (mut findings, _) = self.read(&outcome);
            // A real driver keeps its reasons to itself; the CPU device gives them.
            for finding in findings.iter_mut().filter(|finding| finding.kind == Kind::DriverError) {
                let same = on_cpu.iter().flatten().find(|known| {
                    known.kind == finding.kind && known.error == finding.error && known.line == finding.line
                });
                finding.message = same.map_or(&finding.message, |known| &known.message).clone();
            }
            self.record(&mut cases.all[turn.case], turn, outcome, findings);
        }
        for (case, findings) in cases.all.iter_mut().zip(&mut on_cpu) {
            findings.retain(is_the_kernel_s);
            case.has_run |= !findings.is_empty();
            case.findings.splice(0..0, findings.clone());
        }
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
        sanitizer::run(nvcc, |wrapper| {
            self.session(true, self.artifacts.cubin.as_deref(), wrapper, requests).map(ended)
        })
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
