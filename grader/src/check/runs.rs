//! Runs a batch of cases on the device at hand, under every checker that it has.

use super::{
    Artifacts, Machine,
    cases::{Case, Cases},
};
use crate::{
    data::Data,
    diagnose::{
        Finding, Kind, Source, failures,
        faults::Wording,
        output::{Output, POISONS},
        sanitized,
    },
    files,
    lab::{Exercise, Sources},
    process::{Limits, joined},
    report::Checker,
    run::{Outcome, Request, Session, sanitizer, session::OUTPUT_LIMIT, symbols::Symbols},
};
use anyhow::{Result, ensure};
use grader_protocol::Problem;
use std::{ffi::OsString, path::Path, thread};

/// The sanitizer's tools take a while to start, and slow a kernel down.
const SANITIZER_PATIENCE: f64 = 6.0;

pub struct Runner<'a> {
    machine: &'a Machine,
    exercise: &'a Exercise,
    sources: &'a Sources,
    artifacts: &'a Artifacts,
    /// The kernel's file for the CPU device, which holds its debug information.
    module: Vec<u8>,
    /// Findings that belong to no one case.
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    pub checkers: Vec<Checker>,
    pub printed: String,
}

/// A case's first or second run.
#[derive(Clone, Copy)]
struct Turn {
    case: usize,
    second: bool,
    checked: bool,
}

/// Whether a kernel that showed this may never end, and must stay off a GPU.
pub fn may_hang(outcome: &Outcome) -> bool {
    outcome.end == Some(crate::process::End::OutOfTime)
        || outcome
            .faults
            .iter()
            .any(|fault| matches!(fault.problem, Problem::Interrupted | Problem::Divergence { in_warp: true, .. }))
}

impl<'a> Runner<'a> {
    pub fn new(
        machine: &'a Machine,
        exercise: &'a Exercise,
        sources: &'a Sources,
        artifacts: &'a Artifacts,
    ) -> Result<Self> {
        let module = artifacts.for_cpu.as_deref().map(files::read).transpose()?.unwrap_or_default();
        let checkers = vec![Checker { name: Checker::CPU_DEVICE, complete: artifacts.for_cpu.is_some() }];
        Ok(Self {
            machine,
            exercise,
            sources,
            artifacts,
            module,
            findings: Vec::new(),
            notes: Vec::new(),
            checkers,
            printed: String::new(),
        })
    }

    pub fn is_on_gpu(&self) -> bool {
        self.machine.gpu.is_some()
    }

    /// Runs on the CPU device. Whether more cases may run: after a timeout, each would cost as long again.
    pub fn run(&mut self, cases: &mut Cases, batch: &[usize]) -> Result<bool> {
        let turns = |case: usize| {
            let checked = cases.all[case].checked;
            [Turn { case, second: false, checked }].into_iter().chain(checked.then_some(Turn {
                case,
                second: true,
                checked: false,
            }))
        };
        let turns: Vec<_> = batch.iter().copied().flat_map(turns).collect();
        if !self.on_cpu(cases, &turns)? {
            return Ok(false);
        }
        // A large case runs twice only when it is wrong; under the checkers, if the small ones gave no lead.
        let no_lead = cases.all.iter().all(|case| !case.checked || case.passed() != Some(false));
        let wrong = batch.iter().filter(|&&case| !cases.all[case].checked && cases.all[case].has_wrong_output());
        let again: Vec<_> = wrong
            .enumerate()
            .map(|(position, &case)| Turn { case, second: true, checked: no_lead && position == 0 })
            .collect();
        self.on_cpu(cases, &again)
    }

    fn session(
        &self,
        on_gpu: bool,
        kernel: Option<&Path>,
        wrapper: &[OsString],
        requests: &[Request],
    ) -> Result<Vec<Outcome>> {
        let support = &self.machine.support;
        let library = if on_gpu { support.before_driver() } else { support.cpu_device() };
        let seconds = self.exercise.manifest.time_limit * if wrapper.is_empty() { 1.0 } else { SANITIZER_PATIENCE };
        let limits = Limits { output: OUTPUT_LIMIT, ..Limits::seconds(seconds) };
        Session { wrapper, ..Session::new(&self.artifacts.host, Some(&library)) }.host(
            kernel,
            &self.exercise.manifest.kernels,
            requests,
            limits,
        )
    }

    /// What another build of the kernel computes on the CPU device.
    pub fn output_with(&self, kernel: &Path, case: &Case) -> Result<Option<Data>> {
        Ok(self.session(false, Some(kernel), &[], &[case.request(POISONS[0], case.checked)])?.swap_remove(0).output)
    }

    /// The findings of one run, and the feature that stopped it on the CPU device.
    fn read(&self, outcome: &Outcome) -> (Vec<Finding>, Option<String>) {
        let symbols = (!outcome.faults.is_empty()).then(|| Symbols::read(&self.module)).flatten();
        let wording = Wording {
            symbols: symbols.as_ref(),
            signatures: &self.exercise.manifest.kernels,
            text_of: &|file| self.sources.text_of(file),
        };
        (
            failures::of_host(outcome, &wording, self.exercise.manifest.time_limit),
            failures::unsupported(outcome, &wording),
        )
    }

    /// A failed run ends its process, so this starts another for the cases that are left.
    fn on_cpu(&mut self, cases: &mut Cases, mut turns: &[Turn]) -> Result<bool> {
        let mut goes_on = true;
        while goes_on && !turns.is_empty() {
            let outcomes = self.session(false, self.artifacts.for_cpu.as_deref(), &[], &requests(cases, turns))?;
            let mut done = outcomes.len();
            for (&turn, outcome) in turns.iter().zip(outcomes) {
                let (findings, unsupported) = self.read(&outcome);
                if let Some(feature) = unsupported {
                    self.checkers[0].complete = false;
                    return self.machine.lacks(&feature, &mut self.notes).map(|()| true);
                }
                self.checkers[0].complete &= outcome.limited.is_empty();
                self.notes.extend(
                    outcome.limited.iter().map(|limit| format!("on the case {}, {limit}", cases.all[turn.case].name)),
                );
                // The checkers are slow, and a large case is not held to the time limit under them.
                if turn.second && turn.checked && may_hang(&outcome) {
                    continue;
                }
                if outcome.too_slow {
                    return self.give_up(cases, turn.case);
                }
                goes_on =
                    !may_hang(&outcome) && !findings.iter().any(|finding| finding.measurements.contains_key("limit"));
                let case = &mut cases.all[turn.case];
                if !turn.second {
                    case.wrong_on_cpu =
                        outcome.output.clone().filter(|output| !output.matches(&case.expected, case.tolerance));
                }
                self.record(case, turn, outcome, findings);
            }
            while turns.get(done).is_some_and(|turn| turn.second && cases.all[turn.case].output.is_none()) {
                done += 1;
            }
            turns = &turns[done..];
        }
        Ok(goes_on)
    }

    /// A kernel that is getting on is not endless, and the CPU device's slowness is no verdict on it.
    fn give_up(&mut self, cases: &Cases, case: usize) -> Result<bool> {
        let cause = format!("the kernel is too slow for the CPU device on the case {}", cases.all[case].name);
        self.checkers[0].complete = false;
        self.notes.push(format!("{cause}, so it ran no more"));
        ensure!(
            self.is_on_gpu() || cases.passed().contains(&Some(false)),
            "{cause}, though it was getting on and nothing was wrong so far; give each thread less work, or check it on a GPU"
        );
        Ok(self.is_on_gpu())
    }

    fn record(&mut self, case: &mut Case, turn: Turn, outcome: Outcome, findings: Vec<Finding>) {
        if self.printed.is_empty() {
            self.printed = outcome.printed;
        }
        case.has_run = true;
        case.findings.extend(findings);
        let (Some(data), Some(summary)) = (outcome.output, outcome.summary) else { return };
        if summary.launches == 0
            && case.findings.is_empty()
            && !(case.is_trivial && data.matches(&case.expected, case.tolerance))
        {
            let finding = Finding::new(Kind::HostMisuse, "the host returns without launching any kernel");
            case.findings.push(finding.advise("The output must come from the device. Look for a loop that runs no times, or a launch that is built and never made."));
        }
        match &mut case.output {
            Some(first) if turn.second => first.compare_with(data, &case.expected, case.tolerance),
            output => *output = Some(Output::of_one_run(data, summary.zeroed)),
        }
    }

    /// The CPU device's checkers first, then the GPU itself beside the sanitizer's four tools.
    /// Whether that settles the check; if not, the kernel is left to the CPU device.
    pub fn on_gpu(&mut self, cases: &mut Cases) -> Result<bool> {
        let batch = cases.not_run();
        let small: Vec<_> = batch
            .iter()
            .filter(|&&case| cases.all[case].checked)
            .map(|&case| Turn { case, second: false, checked: true })
            .collect();
        if self.artifacts.for_cpu.is_some() && !self.on_cpu(cases, &small)? {
            self.notes.push("the GPU was not used, as the kernel did not end on the CPU device".into());
            return Ok(true);
        }
        if cases.all.iter().flat_map(|case| &case.findings).any(|finding| finding.kind == Kind::BarrierDivergence) {
            self.notes.push("the GPU was not used, as threads that wait at different barriers can hang it".into());
            self.printed.clear();
            cases.reset();
            return Ok(false);
        }
        // From here on the GPU's outputs count, and of the CPU device's findings those that a GPU cannot give.
        let mut on_cpu: Vec<_> = cases.all.iter_mut().map(|case| std::mem::take(&mut case.findings)).collect();
        let judged = self.checkers[0].complete
            && small
                .iter()
                .all(|turn| cases.all[turn.case].output.is_some() || on_cpu[turn.case].iter().any(is_the_kernel_s));
        cases.all.iter_mut().for_each(|case| (case.has_run, case.output) = (false, None));
        self.printed.clear();
        let turns: Vec<_> =
            batch.iter().flat_map(|&case| [false, true].map(|second| Turn { case, second, checked: false })).collect();
        let (all, unpoisoned) = (
            requests(cases, &turns),
            small.iter().map(|turn| cases.all[turn.case].request(0, true)).collect::<Vec<_>>(),
        );
        let cubin = self.artifacts.cubin.as_deref();
        let (outcomes, verdicts) = thread::scope(|scope| {
            let native = scope.spawn(|| self.session(true, cubin, &[], &all));
            let ended = |outcomes: Vec<Outcome>| {
                outcomes.iter().filter(|outcome| outcome.output.is_some() && outcome.summary.is_some()).count()
                    == unpoisoned.len()
            };
            let nvcc = self.machine.nvcc.as_ref().filter(|_| !unpoisoned.is_empty());
            let verdicts = nvcc
                .map(|nvcc| sanitizer::run(nvcc, |wrapper| self.session(true, cubin, wrapper, &unpoisoned).map(ended)));
            (joined(native), verdicts.transpose())
        });
        for (&turn, outcome) in turns.iter().zip(outcomes?) {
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
        let verdicts = verdicts?.unwrap_or_default();
        on_cpu.iter_mut().for_each(|findings| findings.retain(is_the_kernel_s));
        let mut known = on_cpu.concat();
        let before = known.len();
        let notes = sanitized::merge(&mut known, &verdicts, judged);
        self.findings = known.split_off(before);
        for (case, findings) in cases.all.iter_mut().zip(on_cpu) {
            case.has_run |= !findings.is_empty();
            case.findings.splice(0..0, known.drain(..findings.len()));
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
        Ok(true)
    }
}

/// Whether a finding of the CPU device's holds on any device, unlike its own limits.
fn is_the_kernel_s(finding: &Finding) -> bool {
    finding.kind.source() == Source::Checkers
        || matches!(finding.kind, Kind::MissingKernel | Kind::Signature | Kind::Assert)
}

fn requests<'a>(cases: &'a Cases, turns: &[Turn]) -> Vec<Request<'a>> {
    turns.iter().map(|turn| cases.all[turn.case].request(POISONS[usize::from(turn.second)], turn.checked)).collect()
}
