//! The findings of one run: what the checkers caught, joined with how the run ended.

use super::{faults, races};
use grader_model::{
    Exercise, Failure, Feature, Finding, Form, Kind, Located, Place, Run, Stop, Unsupported,
    finding::{DriverError, Misuse, Process},
    printable,
    protocol::{HostError, Problem, Reason, Signature},
};

/// The characters of a host's error that a finding keeps.
const LONGEST_MESSAGE: usize = 500;

/// The feature whose lack stopped the run.
pub fn unsupported(run: &Run) -> Option<&Unsupported> {
    if let Some(Stop::Unsupported(unsupported)) = &run.stop { Some(unsupported) } else { None }
}

/// Whether the time ran out on a kernel that was still getting through its blocks.
pub fn is_only_slow(run: &Run) -> bool {
    unsupported(run).is_some_and(|unsupported| matches!(unsupported.feature, Feature::Workload { .. }))
}

pub fn ran_out_of_time(run: &Run) -> bool {
    is_only_slow(run) || matches!(run.stop, Some(Stop::Student(Failure::Limit(limit))) if limit.is_time())
}

/// Whether a kernel that showed this may never end, and so must stay off a GPU.
pub fn may_hang(run: &Run) -> bool {
    let is_stuck = |problem: &Problem| {
        matches!(problem, Problem::Interrupted | Problem::StillWorking | Problem::Divergence { in_warp: true, .. })
    };
    ran_out_of_time(run) || run.faults.iter().any(|fault| is_stuck(&fault.problem))
}

/// After a case that met a limit, each further case would cost as much again.
pub fn may_run_more_cases(run: &Run) -> bool {
    !may_hang(run) && !matches!(run.stop, Some(Stop::Student(Failure::Limit(_) | Failure::WroteOutside(_))))
}

pub fn of_case(run: &Run, exercise: &Exercise) -> Vec<Located> {
    let mut findings = match exercise.form {
        Form::RustHost => return of_rust_host(run, &exercise.kernels),
        Form::CppHost => of_cpp_host(run),
        Form::Program => of_program(run),
    };
    for found in &mut findings {
        if let Finding::DriverError(error) = &mut found.finding {
            let is_of_a_launch = error.reason.as_ref().is_none_or(Reason::is_of_a_launch);
            error.refused_launch = is_of_a_launch && run.summary.is_some_and(|summary| summary.launch_refused);
        }
    }
    findings
}

/// The runtime API lets a host go on from any error, so every refused call counts, as it does in a whole program.
fn of_cpp_host(run: &Run) -> Vec<Located> {
    let mut findings = of_program(run);
    findings.retain(|found| found.kind() != Kind::ExitStatus);
    if findings.is_empty() {
        findings.extend(match &run.stop {
            Some(Stop::Student(Failure::Host(error))) => Some(host_error(error, None, false, Form::CppHost)),
            &Some(Stop::Student(Failure::Misshapen { shape, bytes })) => {
                Some(Finding::Misshapen { shape, bytes }.into())
            }
            &Some(Stop::Student(Failure::Exited(status))) => Some(Finding::EarlyExit { status }.into()),
            _ => None,
        });
    }
    findings
}

fn of_rust_host(run: &Run, signatures: &[Signature]) -> Vec<Located> {
    let caught = run.faults.iter().filter_map(|fault| faults::finding(fault, signatures, Process::Host));
    // A refused call that the host went on from is no failure. One that it returned gives the reason for its error.
    let (mut refusals, mut findings): (Vec<_>, Vec<_>) = caught.partition(|found| found.kind() == Kind::DriverError);
    races::explain(&mut findings, run);
    if !matches!(run.stop, Some(Stop::Student(Failure::Host(_)))) {
        findings.retain(|found| found.kind() != Kind::MissingKernel);
    }
    match &run.stop {
        Some(Stop::Student(Failure::Host(error))) => {
            let refused_launch = run.summary.is_some_and(|summary| summary.launch_refused);
            let failure = host_error(error, refusals.pop(), refused_launch, Form::RustHost);
            let is_unplaced = |found: &&mut Located| found.kind() == Kind::MissingKernel && found.file.is_none();
            if let Some(missing) = findings.iter_mut().find(is_unplaced) {
                (missing.file, missing.line) = (failure.file.clone(), failure.line);
            }
            findings.push(failure);
        }
        &Some(Stop::Student(Failure::Misshapen { shape, bytes })) => {
            findings.push(Finding::Misshapen { shape, bytes }.into())
        }
        &Some(Stop::Student(Failure::Exited(status))) => add_end(&mut findings, Finding::EarlyExit { status }),
        &Some(Stop::Student(Failure::Signalled(signal))) => {
            add_end(&mut findings, Finding::Signal { signal, process: Some(Process::Host) });
        }
        &Some(Stop::Student(Failure::Limit(limit))) => {
            add_end(&mut findings, Finding::LimitReached { limit, interrupted: false });
        }
        Some(Stop::Student(Failure::WroteOutside(_)) | Stop::Unsupported(_) | Stop::Machine(_)) | None => {}
    }
    findings
}

pub fn of_program(run: &Run) -> Vec<Located> {
    let mut findings: Vec<_> =
        run.faults.iter().filter_map(|fault| faults::finding(fault, &[], Process::Program)).collect();
    races::explain(&mut findings, run);
    let Some(Stop::Student(failure)) = &run.stop else { return findings };
    match *failure {
        Failure::Exited(status) => findings.push(Finding::ExitStatus { status }.into()),
        Failure::Signalled(signal) => {
            add_end(&mut findings, Finding::Signal { signal, process: Some(Process::Program) })
        }
        Failure::Limit(limit) => add_end(&mut findings, Finding::LimitReached { limit, interrupted: false }),
        Failure::WroteOutside(ref path) => {
            findings.push(Finding::HostMisuse(Misuse::WroteOutside { path: printable(path) }).into());
        }
        // Only a host can fail in these ways.
        Failure::Host(_) | Failure::Misshapen { .. } => {}
    }
    findings
}

/// Joins how the process ended with where the device saw it end.
fn add_end(findings: &mut Vec<Located>, end: Finding) {
    let Some(seen) = findings.iter_mut().find(|found| matches!(found.kind(), Kind::Timeout | Kind::Crash)) else {
        return findings.push(end.into());
    };
    if let (Finding::Interrupted, Finding::LimitReached { limit, .. }) = (&seen.finding, end) {
        seen.finding = Finding::LimitReached { limit, interrupted: true };
    }
}

/// `refusal` is the last call that the device refused, which has the reason.
fn host_error(error: &HostError, refusal: Option<Located>, refused_launch: bool, form: Form) -> Located {
    let message: String = printable(&error.message).chars().take(LONGEST_MESSAGE).collect();
    let is_in_a_library = error.file.contains('/') || error.file.is_empty();
    let place = (!is_in_a_library).then(|| Place { file: error.file.clone(), line: error.line });
    let Some(name) = error.driver.clone() else {
        return Finding::HostError { panicked: error.panicked, message }.at(place).or_in(form.host());
    };
    let (related, cause) = refusal.as_ref().map(|it| (it.related.clone(), it.cause)).unwrap_or_default();
    let reason = match refusal.map(|refusal| refusal.finding) {
        None if name == DriverError::NOT_FOUND => return Finding::NameNotFound.at(place),
        Some(Finding::DriverError(refused)) if refused.name == name => refused.reason,
        _ => None,
    };
    let description = (!error.panicked).then_some(message);
    let is_explained = reason.is_some();
    let process = if form == Form::RustHost { Process::Host } else { Process::Program };
    let found = Finding::DriverError(DriverError { name, description, reason, process, refused_launch }).at(place);
    if is_explained { Located { related, cause, ..found } } else { found }
}
