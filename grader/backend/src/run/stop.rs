//! Decides why a run did not end normally, and whose fault that is.

use super::{Ran, pace::START, record::Record};
use crate::setup;
use grader_model::{
    Failure, Fault, Feature, Limit, MachineFault, Run, Shape, Stop, Unsupported,
    protocol::{Breakage, Coverage, HostError, Problem},
};
use grader_sys::{
    pattern,
    process::{End, MEMORY_LIMIT, jail},
};

/// What is known of one run of a host, beyond its events.
pub struct Ending {
    /// How the process ended, if it did so during this run.
    pub end: Option<End>,
    pub time_limit: f64,
    /// Whether the time ran out while the CPU device was still finishing blocks.
    pub is_only_slow: bool,
    pub on_gpu: bool,
    /// The shape that the host claimed and the bytes that it returned, if the two disagree.
    pub misshapen: Option<(Shape, usize)>,
}

const TOO_MUCH_MEMORY: Feature = Feature::CheckersMemory { gibibytes: MEMORY_LIMIT >> 30 };

/// A stop of a case's run that is not the student's fault.
fn excuse(record: &Record, faults: &[Fault], ending: &Ending) -> Option<Stop> {
    if let Some(fault) = machine_fault(record) {
        return Some(Stop::Machine(fault));
    }
    let missing_call = record.error.as_ref().filter(|_| !ending.on_gpu).and_then(missing_driver_call);
    let workload = ending.is_only_slow.then_some(Feature::Workload { seconds: ending.time_limit, covered: None });
    let memory = ending.end.and_then(|end| checkers_memory(end, faults));
    unsupported(faults).or(missing_call.or(workload).or(memory).map(Unsupported::from)).map(Stop::Unsupported)
}

/// For a case of a program exercise, which is to exit with `status`.
pub fn of_invocation(record: &Record, faults: &[Fault], ending: &Ending, status: i32) -> Option<Stop> {
    let outside = record.wrote_outside.clone().map(|path| Stop::Student(Failure::WroteOutside(path)));
    let end = ending.end.filter(|&end| end != End::Exited(status));
    let limit = Limit::CaseTime { seconds: ending.time_limit };
    excuse(record, faults, ending).or(outside).or(end.map(|end| of_end(end, limit)))
}

pub fn of_host(record: &Record, faults: &[Fault], ending: &Ending) -> Option<Stop> {
    if let Some(stop) = excuse(record, faults, ending) {
        return Some(stop);
    }
    if let Some(error) = &record.error {
        return Some(Stop::Student(Failure::Host(with_quoted_driver_error(error))));
    }
    if let Some((shape, bytes)) = ending.misshapen {
        return Some(Stop::Student(Failure::Misshapen { shape, bytes }));
    }
    let is_complete = record.has_returned && record.summary.is_some();
    let limit = Limit::CaseTime { seconds: ending.time_limit };
    (!is_complete).then(|| of_end(ending.end.unwrap_or(End::Exited(0)), limit))
}

/// `limits` are the seconds for the whole program and for one block. A kernel that is only slow is excused.
pub fn of_program(ran: &Ran, run: &Run, (program, block): (f64, f64), are_default: bool, on_gpu: bool) -> Option<Stop> {
    if let Some(fault) = of_process(ran).or_else(|| machine_fault(&ran.records.runs[0])) {
        return Some(Stop::Machine(fault));
    }
    let end = ran.finished.end;
    // A kernel that was interrupted before any block had met its own limit is slow here, and not endless.
    let is_only_slow = are_default && end == End::OutOfTime && run.faults.iter().any(|fault| fault.thread.is_some());
    let working = run.faults.iter().find(|fault| fault.problem == Problem::StillWorking);
    let seconds = if end == End::OutOfTime { program } else { block };
    let is_in_it = |covered: &Coverage| run.faults.last().is_some_and(|last| last.launch == Some(covered.launch));
    let covered = ran.coverage.filter(|covered| end == End::OutOfTime && is_in_it(covered));
    let feature = Feature::Workload { seconds, covered };
    let workload = match working {
        Some(fault) => Some(Unsupported { feature, place: fault.place.clone() }),
        None => (is_only_slow || ran.was_given_up && end == End::OutOfTime).then(|| feature.into()),
    };
    // The process holds the device's memory too, so the same program may well fit a machine with a GPU.
    let memory = (end == End::OutOfMemory && !on_gpu).then(|| TOO_MUCH_MEMORY.into());
    if let Some(unsupported) = unsupported(&run.faults).or(memory).or(workload) {
        return Some(Stop::Unsupported(unsupported));
    }
    match end {
        End::Exited(0) => None,
        End::Signalled(libc::SIGXCPU) => Some(Stop::Student(Failure::Limit(Limit::BlockTime { seconds: block }))),
        end => Some(of_end(end, Limit::ProgramTime { seconds: program })),
    }
}

/// A kernel allocates nothing, so memory that runs out while one runs on the CPU device has gone to the checkers.
fn checkers_memory(end: End, faults: &[Fault]) -> Option<Feature> {
    let was_in_kernel = faults.last().is_some_and(|fault| {
        fault.thread.is_some() && matches!(fault.problem, Problem::Interrupted | Problem::StillWorking)
    });
    (end == End::OutOfMemory && was_in_kernel).then_some(TOO_MUCH_MEMORY)
}

/// A fault of the machine that kept the process from beginning its first run.
pub fn of_process(ran: &Ran) -> Option<MachineFault> {
    if ran.finished.end == End::OutOfTime && ran.pace.waits_for_the_device() {
        return Some(MachineFault::GpuBusy { seconds: START.as_secs() });
    }
    let is_from_the_loader = |line: &&str| line.contains("error while loading shared") || line.contains("GLIBC_");
    let line = ran.finished.stderr.lines().find(is_from_the_loader).filter(|_| ran.records.begun == 0)?;
    Some(MachineFault::DoesNotLoad { message: line.trim().into() })
}

fn machine_fault(record: &Record) -> Option<MachineFault> {
    if let Some(breakage) = &record.broken {
        let setup = match breakage {
            Breakage::DeviceUnavailable { error } => setup::recognise(error),
            _ => None,
        };
        return Some(MachineFault::CannotRun { breakage: breakage.clone(), setup });
    }
    // A call that the CPU device has refused for a reason is the host's mistake, whatever its error.
    let is_explained = |name: &String| {
        record.faults.iter().any(|fault| matches!(&fault.problem, Problem::Refused { error, .. } if error == name))
    };
    let error = record.error.as_ref()?.driver.clone().filter(|name| !is_explained(name))?;
    Some(MachineFault::GpuFails { setup: setup::recognise(&error)?, error })
}

fn of_end(end: End, time_limit: Limit) -> Stop {
    Stop::Student(match end {
        // The grader's own limits have ends of their own, so this signal came from outside.
        End::Signalled(libc::SIGKILL) => return Stop::Machine(MachineFault::Killed),
        End::MachineOutOfMemory(bytes) => return Stop::Machine(MachineFault::OutOfMemory { mebibytes: bytes >> 20 }),
        End::OutOfTime => Failure::Limit(time_limit),
        End::Flooded => Failure::Limit(Limit::Output),
        End::OutOfMemory => Failure::Limit(Limit::Memory { gibibytes: MEMORY_LIMIT >> 30 }),
        End::TooManyTasks => Failure::Limit(Limit::Tasks { most: jail::MOST_TASKS }),
        End::OutOfSpace | End::Signalled(libc::SIGXFSZ) => Failure::Limit(Limit::Files),
        End::Signalled(signal) => Failure::Signalled(signal),
        End::Exited(status) => Failure::Exited(status),
    })
}

fn unsupported(faults: &[Fault]) -> Option<Unsupported> {
    faults.iter().find_map(|fault| match fault.problem {
        Problem::Unsupported(runtime) => {
            Some(Unsupported { feature: Feature::Runtime { runtime }, place: fault.place.clone() })
        }
        _ => None,
    })
}

/// cudarc looks functions up as they are needed, and panics at one that is not there.
fn missing_driver_call(error: &HostError) -> Option<Feature> {
    let parts = pattern(r"undefined symbol: (cu\w*)").captures(&error.message).filter(|_| error.panicked)?;
    Some(Feature::DriverCall { name: parts[1].into() })
}

/// `unwrap` turns a driver's error into a panic that quotes it.
fn with_quoted_driver_error(error: &HostError) -> HostError {
    let quoted = pattern(r"CUDA_ERROR_\w+").find(&error.message).filter(|_| error.panicked);
    HostError { driver: error.driver.clone().or(quoted.map(|name| name.as_str().into())), ..error.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending(end: End, on_gpu: bool) -> Ending {
        Ending { end: Some(end), time_limit: 10.0, is_only_slow: false, on_gpu, misshapen: None }
    }

    fn panic_with(message: &str, on_gpu: bool) -> Option<Stop> {
        let mut record = Record::default();
        let (message, file) = (message.into(), "host.rs".into());
        record.error = Some(HostError { driver: None, panicked: true, message, file, line: 3 });
        of_host(&record, &[], &ending(End::Exited(101), on_gpu))
    }

    #[test]
    fn a_kill_from_outside_is_a_fault_of_the_machine_and_a_crash_is_not() {
        let stop = |signal| of_host(&Record::default(), &[], &ending(End::Signalled(signal), false));
        assert!(matches!(stop(libc::SIGKILL), Some(Stop::Machine(MachineFault::Killed))));
        assert!(matches!(stop(libc::SIGSEGV), Some(Stop::Student(Failure::Signalled(libc::SIGSEGV)))));
    }

    #[test]
    fn a_missing_driver_call_is_unsupported_only_on_the_cpu_device() {
        let message = "libcuda.so: undefined symbol: cuGraphLaunch\" }";
        let Some(Stop::Unsupported(unsupported)) = panic_with(message, false) else { panic!("it is blamed") };
        assert_eq!(unsupported.feature, Feature::DriverCall { name: "cuGraphLaunch".into() });
        assert!(matches!(panic_with(message, true), Some(Stop::Student(_))));
    }

    #[test]
    fn an_unwrapped_driver_error_keeps_its_name() {
        let stop = panic_with("`Err` value: DriverError(CUDA_ERROR_INVALID_VALUE, \"invalid\")", false);
        let Some(Stop::Student(Failure::Host(error))) = stop else { panic!("{stop:?}") };
        assert_eq!(error.driver.as_deref(), Some("CUDA_ERROR_INVALID_VALUE"));
    }
}
