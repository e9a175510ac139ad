//! How a run failed: a driver's error, a panic, a signal or a limit.

use super::{Finding, Kind, faults::Wording};
use crate::{
    data,
    lab::{HOST, KERNEL},
    process::{End, MEMORY_LIMIT, jail},
    run::Outcome,
    words,
};
use grader_protocol::{HostError, Problem};

pub const NOT_FOUND: &str = "CUDA_ERROR_NOT_FOUND";
pub const KERNEL_ADVICE: &str =
    "A host loads a kernel by its exact name. It must be `extern \"C\" __global__`, and no template.";
pub const LOOP_ADVICE: &str = "Look for a loop whose counter is changed inside it, steps by 0, or is unsigned and counts down past 0; or for a wait that nothing ends.";

/// A whole program knows the driver's refusals by the runtime API's names.
const RUNTIME_NAMES: [(&str, &str); 5] = [
    ("CUDA_ERROR_INVALID_VALUE", "cudaErrorInvalidValue"),
    ("CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation"),
    ("CUDA_ERROR_INVALID_DEVICE", "cudaErrorInvalidDevice"),
    ("CUDA_ERROR_INVALID_HANDLE", "cudaErrorInvalidResourceHandle"),
    (NOT_FOUND, "cudaErrorInvalidSymbol"),
];

pub fn signal_name(signal: i32) -> String {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => "a segmentation fault".into(),
        libc::SIGABRT => "an abort".into(),
        libc::SIGFPE => "an arithmetic fault, such as a division by zero".into(),
        libc::SIGILL | libc::SIGTRAP => {
            "an illegal instruction (does a function end without returning its value?)".into()
        }
        _ => format!("signal {signal}"),
    }
}

/// The feature that stopped this run on the CPU device, with its place.
pub fn unsupported(outcome: &Outcome, wording: &Wording) -> Option<String> {
    outcome
        .faults
        .iter()
        .find_map(|fault| {
            let Problem::Unsupported(feature) = &fault.problem else { return None };
            let feature = crate::reasons::feature(*feature);
            Some(format!(
                "{feature}{}",
                wording.place(&fault.by).map(|(file, line)| format!(" ({file}:{line})")).unwrap_or_default()
            ))
        })
        // cudarc looks functions up as they are needed, and panics at one that is not there.
        .or_else(|| {
            let panic = outcome
                .error
                .as_ref()
                .filter(|error| error.panicked && error.message.contains("undefined symbol: cu"))?;
            let name = panic
                .message
                .split("undefined symbol: ")
                .nth(1)?
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()?;
            Some(format!("the driver call `{name}`"))
        })
}

/// The findings of one run of a host.
pub fn of_host(outcome: &Outcome, wording: &Wording, time_limit: f64) -> Vec<Finding> {
    let mut findings: Vec<_> = outcome.faults.iter().filter_map(|fault| wording.finding(fault)).collect();
    // A refusal that the host went on from is no failure; one that it returned gives the reason.
    let refusal = findings.iter().rfind(|found| found.kind == Kind::DriverError).cloned();
    let error = outcome.error.as_ref();
    findings.retain(|found| found.kind != Kind::DriverError && (found.kind != Kind::MissingKernel || error.is_some()));
    if let Some(error) = error {
        let mut failure = host_error(error, refusal);
        if failure.kind == Kind::DriverError && outcome.summary.is_some_and(|summary| summary.launch_refused) {
            failure = failure.measure("call", "launch");
        }
        if let Some(missing) =
            findings.iter_mut().find(|found| found.kind == Kind::MissingKernel && found.file.is_none())
        {
            (missing.file, missing.line) = (failure.file.clone(), failure.line);
        }
        findings.push(failure);
    } else if let Some((shape, len)) = outcome.misshapen {
        let message = format!(
            "the host returns {} as {}, which take {}",
            words::count(len, "byte"),
            data::describe(shape),
            words::number(shape.bytes())
        );
        findings.push(
            Finding::new(Kind::Mismatch, message)
                .advise("Check the length of the output buffer: it counts values, and a colour pixel is three."),
        );
    } else if outcome.summary.is_none() || outcome.output.is_none() {
        let early = |status| {
            Finding::new(Kind::Crash, format!("the host exits with status {status} before it returns an output"))
        };
        let end = outcome.end.unwrap_or(End::Exited(0));
        add_end(
            &mut findings,
            if let End::Exited(status) = end { early(status) } else { stopped(end, "the host", time_limit) },
        );
    }
    findings
}

/// The findings of a whole program.
pub fn of_program(outcome: &Outcome, wording: &Wording, time_limit: f64) -> Vec<Finding> {
    let mut findings: Vec<_> = outcome.faults.iter().filter_map(|fault| wording.finding(fault)).collect();
    for (driver_s, runtime_s) in RUNTIME_NAMES {
        findings.iter_mut().for_each(|finding| finding.message = finding.message.replace(driver_s, runtime_s));
    }
    match outcome.end {
        None | Some(End::Exited(0)) => {}
        Some(End::Exited(status)) => {
            findings.push(Finding::new(Kind::ExitStatus, format!("the program exits with status {status}")))
        }
        Some(end) => add_end(&mut findings, stopped(end, "the program", time_limit)),
    }
    findings
}

/// Joins how the process ended with where the device saw it end.
fn add_end(findings: &mut Vec<Finding>, end: Finding) {
    match findings.iter_mut().find(|found| matches!(found.kind, Kind::Timeout | Kind::Crash)) {
        Some(seen) if seen.kind == Kind::Timeout && end.measurements.contains_key("limit") => {
            let running = seen.message.split(" was still").next().unwrap_or_default();
            *seen = Finding {
                message: format!("{}; {running} was at this line", end.message),
                kind: end.kind,
                advice: end.advice,
                measurements: end.measurements,
                ..seen.clone()
            };
        }
        Some(_) => {}
        None => findings.push(end),
    }
}

fn stopped(end: End, subject: &str, time_limit: f64) -> Finding {
    match end {
        End::OutOfTime => Finding::new(Kind::Timeout, format!("it did not finish within {} s", words::value(time_limit))).advise(LOOP_ADVICE).measure("limit", "time"),
        End::Flooded => Finding::new(Kind::Timeout, "it was stopped for printing a flood of text")
            .advise("Every thread runs a `printf` in a kernel. Print from one thread only, as in `if (blockIdx.x == 0 && threadIdx.x == 0)`, and check that the loop around it ends.")
            .measure("limit", "output"),
        End::OutOfMemory => Finding::new(Kind::Crash, format!("it was stopped for using more than {} GiB of memory", MEMORY_LIMIT >> 30)).measure("limit", "memory"),
        End::TooManyTasks => Finding::new(Kind::Crash, format!("it was stopped for starting more than {} threads", jail::MOST_TASKS)).measure("limit", "tasks"),
        End::OutOfSpace | End::Signalled(libc::SIGXFSZ) => Finding::new(Kind::Crash, "it was stopped for writing too many files, or too large ones").measure("limit", "files"),
        End::Signalled(signal) => Finding::new(Kind::Crash, format!("{subject} crashes with {}", signal_name(signal))).measure("signal", signal as usize),
        End::Exited(status) => Finding::new(Kind::ExitStatus, format!("{subject} exits with status {status}")),
    }
}

fn host_error(HostError { driver, panicked, message, file, line }: &HostError, refusal: Option<Finding>) -> Finding {
    let message: String = words::printable(message).chars().take(500).collect();
    let place = if file.contains('/') { None } else { Some((file.clone(), *line)) };
    // `unwrap` turns a driver's error into a panic that quotes it.
    let quoted = || {
        crate::build::messages::pattern(r"CUDA_ERROR_\w+")
            .find(&message)
            .filter(|_| *panicked)
            .map(|name| name.as_str().to_owned())
    };
    let Some(error) = driver.clone().or_else(quoted) else {
        let what = if *panicked { "panics" } else { "returns an error" };
        let finding = Finding::new(Kind::Crash, format!("the host {what}: {message}")).at(place);
        return Finding { file: finding.file.clone().or(Some(HOST.into())), ..finding };
    };
    let finding = match error.as_str() {
        NOT_FOUND if refusal.is_none() => {
            Finding::new(Kind::MissingKernel, format!("the host asks for a name that {KERNEL} does not have"))
                .advise(KERNEL_ADVICE)
        }
        _ => {
            let reason =
                refusal.filter(|refusal| refusal.error.as_ref() == Some(&error)).map(|refusal| refusal.message);
            let plain = format!(
                "a CUDA call fails with {error}{}",
                if *panicked { String::new() } else { format!(" ({message})") }
            );
            let late = ["ILLEGAL", "MISALIGNED", "ASSERT", "LAUNCH_FAILED", "INVALID_PC", "HARDWARE"]
                .iter()
                .any(|part| error.contains(part));
            let advice = late.then(|| "A kernel's fault is reported by whichever call comes next, so the cause is in the launch before this line.".into());
            Finding { advice, ..Finding::new(Kind::DriverError, reason.unwrap_or(plain)) }
        }
    };
    Finding { error: Some(error), ..finding.at(place) }
}
