//! Runs a batch of cases on the device at hand, under every checker that it has.

mod gpu;

use super::{
    Artifacts, Machine,
    cases::{Case, Cases},
};
use crate::{
    data::Data,
    diagnose::{
        Finding, Kind, failures,
        faults::Wording,
        output::{Output, POISONS},
    },
    files,
    lab::{Exercise, Sources},
    process::{Limits, joined},
    report::Checker,
    run::{Outcome, Request, Session, session::OUTPUT_LIMIT, symbols::Symbols},
};
use anyhow::{Result, ensure};
use grader_protocol::Problem;
use std::{ffi::OsString, ops::ControlFlow, path::Path, thread};

/// The sanitizer's tools take a while to start, and slow a kernel down.
const SANITIZER_PATIENCE: f64 = 6.0;
const MOST_PROCESSES: usize = 4;
/// Fewer checked cases do not pay for a process.
const LEAST_EACH: usize = 3;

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

/// Whether more cases may run: after one that met a limit, each would cost as much again.
fn leaves_time(outcome: &Outcome, findings: &[Finding]) -> bool {
    !may_hang(outcome) && !findings.iter().any(|finding| finding.measurements.contains_key("limit"))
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

    /// Runs on the CPU device. Whether more cases may run.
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
        Session { wrapper, on_gpu, ..Session::new(&self.artifacts.host, Some(&library)) }.host(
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

    /// A checked run has one core, so the turns are shared among several processes.
    fn on_cpu(&mut self, cases: &mut Cases, turns: &[Turn]) -> Result<bool> {
        let shares = share(turns, thread::available_parallelism().map_or(1, usize::from).min(MOST_PROCESSES));
        let requests: Vec<_> = shares.iter().map(|turns| requests(cases, turns)).collect();
        let run = |requests: &[Request]| self.session(false, self.artifacts.for_cpu.as_deref(), &[], requests);
        let mut firsts = thread::scope(|scope| {
            let running: Vec<_> = requests.iter().map(|requests| scope.spawn(|| run(requests))).collect();
            running.into_iter().map(joined).collect::<Result<Vec<_>>>()
        })?;
        // What one process would have printed: all of it, up to the first run that fails.
        let is_whole = |(outcomes, turns): &(&Vec<Outcome>, &&[Turn])| {
            outcomes.get(turns.len() - 1).is_some_and(|last| last.output.is_some())
        };
        let whole = firsts.iter().zip(&shares).take_while(is_whole).count();
        if self.printed.is_empty() {
            self.printed =
                firsts.iter_mut().take(whole + 1).map(|outcomes| std::mem::take(&mut outcomes[0].printed)).collect();
        }
        for (turns, first) in shares.into_iter().zip(firsts) {
            if let ControlFlow::Break(goes_on) = self.follow(cases, turns, first)? {
                return Ok(goes_on);
            }
        }
        Ok(true)
    }

    /// A failed run ends its process, so this starts another for the cases that are left.
    fn follow(&mut self, cases: &mut Cases, mut turns: &[Turn], first: Vec<Outcome>) -> Result<ControlFlow<bool>> {
        let (mut goes_on, mut first) = (true, Some(first));
        while goes_on && !turns.is_empty() {
            let next = || self.session(false, self.artifacts.for_cpu.as_deref(), &[], &requests(cases, turns));
            let outcomes = first.take().map_or_else(next, Ok)?;
            let mut done = outcomes.len();
            for (&turn, outcome) in turns.iter().zip(outcomes) {
                let (findings, unsupported) = self.read(&outcome);
                if let Some(feature) = unsupported {
                    self.checkers[0].complete = false;
                    return self.machine.lacks(&feature, &mut self.notes).map(|()| ControlFlow::Break(true));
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
                    return self.give_up(cases, turn.case).map(ControlFlow::Break);
                }
                goes_on = leaves_time(&outcome, &findings);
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
        Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(false) })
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
}

/// Up to `parts` stretches of the turns, each with its part of the checked ones. A case's two turns stay together.
fn share(turns: &[Turn], parts: usize) -> Vec<&[Turn]> {
    let starts: Vec<_> = (0..turns.len()).filter(|&index| turns[index].checked && !turns[index].second).collect();
    let each = starts.len().div_ceil(parts).max(LEAST_EACH);
    let cuts: Vec<_> = [0].into_iter().chain(starts.into_iter().step_by(each).skip(1)).chain([turns.len()]).collect();
    cuts.windows(2).map(|cut| &turns[cut[0]..cut[1]]).filter(|turns| !turns.is_empty()).collect()
}

fn requests<'a>(cases: &'a Cases, turns: &[Turn]) -> Vec<Request<'a>> {
    turns.iter().map(|turn| cases.all[turn.case].request(POISONS[usize::from(turn.second)], turn.checked)).collect()
}
