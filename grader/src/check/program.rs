//! Builds a whole CUDA program and runs it under the checkers.

use super::{Machine, runs::may_hang};
use crate::{
    build::{Options, cpu, options::is_source},
    diagnose::{Finding, Kind, Source, builds, failures, faults::Wording, order, sanitized, traffic},
    files::{self, Scratch},
    process::{self, End, Input, Limits, joined},
    report::{Checker, Counts, Report, Verdict},
    run::{Outcome, Session, sanitizer, session, symbols::Symbols},
};
use anyhow::{Result, ensure};
use grader_protocol::BLOCK_LIMIT_VARIABLE;
use std::{ffi::OsString, path::Path, thread};

/// Seconds for the whole program, and for any one block on the CPU device.
pub const TIME_LIMITS: (f64, f64) = (300.0, 10.0);
/// Beside a GPU, the CPU device's checkers get this share of the time.
const CHECKING_SHARE: f64 = 0.2;

pub struct Program<'a> {
    pub options: Options,
    pub arguments: &'a [OsString],
    /// Replaces both of [`TIME_LIMITS`].
    pub time_limit: Option<f64>,
    /// Whether its output is passed on as it comes.
    pub echo: bool,
    /// Whether the CPU device counts its memory traffic.
    pub counts: bool,
    /// The grader's own, or nothing.
    pub input: Input<'a>,
}

struct Ran {
    outcome: Outcome,
    findings: Vec<Finding>,
    unsupported: Option<String>,
    lines: Vec<traffic::Line>,
    stdout: String,
    stderr: String,
}

fn text_of(file: &str) -> Option<String> {
    files::read_text(Path::new(file)).ok()
}

/// Also makes sure that the files are there.
pub fn uses_openmp(options: &Options) -> Result<bool> {
    let mut openmp = options.for_host_compiler().any(|word| word == "-fopenmp");
    for input in &options.inputs {
        ensure!(Path::new(input).is_file(), "there is no file {input}; check the path");
        openmp |= is_source(input)
            && text_of(input).is_some_and(|text| text.contains("omp.h") || text.contains("#pragma omp"));
    }
    Ok(openmp)
}

pub fn check(machine: &Machine, program: &Program) -> Result<Report> {
    let options = &program.options;
    let openmp = uses_openmp(options)?;
    let mut report = Report::new(None, machine.describe());
    report.notes.clone_from(&machine.notes);
    let branches = |text: String| text.contains("__CUDA_ARCH__") && text.contains("__host__");
    if machine.gpu.is_none()
        && options.inputs.iter().filter(|input| is_source(input)).filter_map(|input| text_of(input)).any(branches)
    {
        report.notes.push("the CPU device defines `__CUDA_ARCH__` in host code too, so the host takes the device's side of any `#if` on it".into());
    }
    // In the cache, as programs may not be allowed to run from the folder for temporary files.
    let scratch = machine.cache.scratch()?;
    let (native, emulated) = (scratch.join("native"), scratch.join("emulated"));
    let flavour = if program.counts { cpu::Flavour::Counted } else { cpu::Flavour::Checked };
    let (by_nvcc, for_cpu) = thread::scope(|scope| {
        let by_nvcc = machine
            .nvcc
            .as_ref()
            .map(|nvcc| scope.spawn(|| nvcc.program(options, openmp, machine.architecture(), &native)));
        let for_cpu = cpu::program(&machine.support, options, openmp, flavour, &emulated);
        (by_nvcc.map(joined).transpose(), for_cpu)
    });
    let by_nvcc = machine.forgive(by_nvcc, &mut report.notes)?;
    let findings = match machine.reconcile(by_nvcc, for_cpu?, &mut report.notes)? {
        Err(refusal) => vec![builds::refused(refusal)],
        Ok((by_nvcc, for_cpu)) => {
            report.built_with = Some(machine.compilers(by_nvcc.is_some(), " -g -G"));
            match machine.gpu {
                None => program.on_cpu(machine, &emulated, &mut report)?,
                Some(_) => program.on_gpu(machine, &native, for_cpu.map(|()| &*emulated), &mut report)?,
            }
        }
    };
    report.findings = order::arrange(findings);
    report.findings.iter_mut().for_each(|finding| finding.quote(text_of));
    report.verdict = if report.findings.is_empty() { Verdict::Pass } else { Verdict::Fail };
    Ok(report)
}

impl Program<'_> {
    fn limits<'a>(&self, echo: bool, input: Input<'a>) -> Limits<'a> {
        Limits { echo, input, ..Limits::seconds(self.time_limit.unwrap_or(TIME_LIMITS.0)) }
    }

    fn run(&self, session: Session, limits: Limits) -> Result<Ran> {
        let scratch = Scratch::new()?;
        let block_limit = self.time_limit.unwrap_or(TIME_LIMITS.1).ceil();
        let mut command = session.command(&scratch)?;
        let finished =
            process::run(command.args(self.arguments).env(BLOCK_LIMIT_VARIABLE, block_limit.to_string()), &limits)?;
        let mut outcome = session::outcomes(&scratch, &finished)?.swap_remove(0);
        let stuck = finished.end == End::Signalled(libc::SIGXCPU);
        outcome.end = Some(if stuck { End::OutOfTime } else { finished.end });
        let file = files::read(session.program)?;
        let symbols =
            (!outcome.faults.is_empty() || !outcome.counts.is_empty()).then(|| Symbols::read(&file)).flatten();
        let wording = Wording { symbols: symbols.as_ref(), signatures: &[], text_of: &text_of };
        let mut findings =
            failures::of_program(&outcome, &wording, if stuck { block_limit } else { limits.time.as_secs_f64() });
        for timeout in
            findings.iter_mut().filter(|finding| finding.kind == Kind::Timeout && outcome.end == Some(End::OutOfTime))
        {
            timeout.message = timeout.message.replacen("it", if stuck { "one block" } else { "the program" }, 1);
            timeout.advice = Some(format!("{} If it is only slow, raise --time-limit.", failures::LOOP_ADVICE));
        }
        // A program that is still getting through its blocks is slow here, not endless.
        let slow =
            !stuck && finished.end == End::OutOfTime && outcome.faults.iter().any(|fault| fault.by.thread.is_some());
        let too_slow = (slow && self.time_limit.is_none())
            .then(|| format!("this much work in {} s (raise --time-limit)", limits.time.as_secs()));
        let unsupported = failures::unsupported(&outcome, &wording).or(too_slow);
        let lines = traffic::by_line(&outcome.counts, symbols.as_ref());
        Ok(Ran { outcome, findings, unsupported, lines, stdout: finished.stdout, stderr: finished.stderr })
    }

    /// Runs on the CPU device, and enters its checkers in the report.
    fn emulate(&self, machine: &Machine, program: &Path, limits: Limits, report: &mut Report) -> Result<Ran> {
        let mut ran = self.run(Session::new(program, Some(&machine.support.cpu_device())), limits)?;
        if let Some(feature) = &ran.unsupported {
            ran.findings.retain(|finding| finding.kind.source() == Source::Checkers);
            if ran.findings.is_empty() {
                machine.lacks(feature, &mut report.notes)?;
            }
        }
        let ended = ran.outcome.summary.is_some() || !ran.findings.is_empty();
        report.notes.extend(ran.outcome.limited.iter().cloned());
        report.notes.extend((!ended && ran.unsupported.is_none()).then(|| {
            "the program left without running its exit handlers, so the checkers left no end-of-run record".into()
        }));
        report.notes.dedup();
        report.counts.extend(self.counts.then(|| Counts {
            case: None,
            outputs: None,
            lines: std::mem::take(&mut ran.lines),
        }));
        report.checkers.push(Checker {
            name: Checker::CPU_DEVICE,
            complete: ended && ran.unsupported.is_none() && ran.outcome.limited.is_empty(),
        });
        Ok(ran)
    }

    fn on_cpu(&self, machine: &Machine, program: &Path, report: &mut Report) -> Result<Vec<Finding>> {
        let ran = self.emulate(machine, program, self.limits(self.echo, self.input), report)?;
        let recorded = ran.outcome.summary.is_some() || !ran.findings.is_empty();
        ensure!(
            recorded,
            "the program ended without its exit handlers, so the checkers left no record; return from `main` or call `exit`"
        );
        report.ran(ran.stdout, ran.stderr, ran.outcome.end);
        Ok(ran.findings)
    }

    /// The GPU's run is the one that shows. The checkers' runs follow, on a copy of its input.
    fn on_gpu(
        &self,
        machine: &Machine,
        program: &Path,
        emulated: Option<&Path>,
        report: &mut Report,
    ) -> Result<Vec<Finding>> {
        let scratch = Scratch::new()?;
        let input = scratch.join("input");
        files::write(&input, "")?;
        let recorded = if matches!(self.input, Input::Own) { Input::Recorded(&input) } else { self.input };
        let native = self.run(Session::new(program, None), self.limits(self.echo, recorded))?;
        report.ran(native.stdout, native.stderr, native.outcome.end);
        if may_hang(&native.outcome) || native.outcome.end == Some(End::Flooded) {
            return Ok(native.findings);
        }
        let again = || self.limits(false, Input::Replayed(&input));
        let briefly = Limits {
            time: again().time.mul_f64(if self.time_limit.is_some() { 1.0 } else { CHECKING_SHARE }),
            ..again()
        };
        let on_cpu = emulated.map(|emulated| self.emulate(machine, emulated, briefly, report)).transpose()?;
        let mut findings = on_cpu.map(|ran| ran.findings).unwrap_or_default();
        // The program has ended on the GPU, so running out of time, or failing, is the CPU device's own affair.
        let own_affair = |finding: &Finding| {
            finding.kind == Kind::Timeout
                || native.findings.is_empty() && matches!(finding.kind, Kind::ExitStatus | Kind::Crash)
        };
        if let Some(stopped) =
            findings.iter().find(|finding| own_affair(finding)).filter(|_| findings.iter().all(own_affair))
        {
            report.notes.push(format!(
                "the CPU device's checkers did not see all of the program, as there {}",
                stopped.message
            ));
            report.checkers.iter_mut().for_each(|checker| checker.complete = false);
        }
        findings.retain(|finding| !own_affair(finding));
        if report.checkers.is_empty() {
            report.checkers.push(Checker { name: Checker::CPU_DEVICE, complete: false });
        }
        let under = |wrapper: &[OsString]| {
            Ok(self.run(Session { wrapper, ..Session::new(program, None) }, again())?.outcome.end == native.outcome.end)
        };
        let verdicts = machine.nvcc.as_ref().map(|nvcc| sanitizer::run(nvcc, under)).transpose()?.unwrap_or_default();
        for error in verdicts.iter().flat_map(|verdict| &verdict.records).map(|record| &record.what.error) {
            crate::setup::explain(error)
                .map_or(Ok(()), |remedy| Err(anyhow::anyhow!("the GPU fails with {error}: {remedy}")))?;
        }
        // Only the GPU knows its own limits, so a call counts as refused only if it is refused there.
        let refused_on_gpu = verdicts
            .iter()
            .flat_map(|verdict| sanitized::findings(&verdict.records))
            .any(|finding| finding.kind == Kind::DriverError);
        if verdicts.first().is_some_and(|memcheck| memcheck.incomplete.is_none())
            && !refused_on_gpu
            && findings.iter().any(|finding| finding.kind == Kind::DriverError)
        {
            findings.clear();
            report
                .notes
                .push("the CPU device's checkers were skipped, as it refuses a call that this GPU accepts".into());
            report.checkers[0].complete = false;
        }
        let notes = sanitized::merge(&mut findings, &verdicts, report.checkers[0].complete);
        report.notes.extend(notes);
        report.checkers.extend(
            verdicts.iter().map(|verdict| Checker { name: verdict.tool, complete: verdict.incomplete.is_none() }),
        );
        findings.extend(native.findings);
        Ok(findings)
    }
}
