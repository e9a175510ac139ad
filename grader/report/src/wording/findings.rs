//! Chooses the message for each kind of finding.

use super::{Worded, Wording, address, describe, hosts, outputs, patterns, say, threads};
use crate::{
    catalogue::{Message, message},
    text,
    words::{figure, number},
};
use grader_model::{
    Finding, Located, MAKEFILE, Refusal,
    finding::{Cause, Cost, DriverError, Misuse, Process},
    printable,
    protocol::{Class, Parameter, Reason},
};

/// The most characters of a host's own error that are quoted.
const QUOTED_CHARACTERS: usize = 500;

/// A whole program knows the driver's errors by the runtime API's names.
const RUNTIME_NAMES: [(&str, &str); 6] = [
    ("CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "cudaErrorCooperativeLaunchTooLarge"),
    ("CUDA_ERROR_INVALID_VALUE", "cudaErrorInvalidValue"),
    ("CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation"),
    ("CUDA_ERROR_INVALID_DEVICE", "cudaErrorInvalidDevice"),
    ("CUDA_ERROR_INVALID_HANDLE", "cudaErrorInvalidResourceHandle"),
    (DriverError::NOT_FOUND, "cudaErrorInvalidSymbol"),
];

pub fn of(found: &Located) -> Wording {
    let wording = what_was_seen(found);
    match found.cause {
        Some(cause) => hosts::with_cause(wording, found, cause),
        None => wording,
    }
}

fn what_was_seen(found: &Located) -> Wording {
    let is_in_library = found.cause == Some(Cause::InLibrary);
    let subject = if is_in_library { text!("subject-library") } else { threads::subject(found.thread) };
    let output = found.output.as_deref();
    let message = match &found.finding {
        Finding::CompileError(refusal) => {
            let detail = (refusal.log.lines().count() > 1).then(|| refusal.log.clone());
            return Wording { message: say(refusal), advice: refusal_cause(refusal).attribute("advice"), detail };
        }
        Finding::NoDebugInfo => message!("no-debug-info"),

        Finding::MangledKernel { wanted, symbol } => message!("mangled-kernel", wanted = printable(wanted), symbol),
        Finding::MissingKernel { wanted, present } => {
            let present: Vec<_> = present.iter().map(|name| format!("`{name}`")).collect();
            message!("missing-kernel", wanted = printable(wanted), present, count = present.len())
        }
        Finding::NameNotFound => message!("name-not-found"),
        Finding::WrongSignature { kernel, found, wanted } => signature(found, wanted).with("kernel", kernel),
        Finding::MissingArguments { kernel, needed } => message!("missing-arguments", kernel, needed),

        Finding::OutOfBounds(access) if found.thread.is_none() && found.launch.is_some() => {
            address::out_of_bounds_in_host(access)
        }
        Finding::OutOfBounds(access) => address::out_of_bounds(access),
        Finding::BadIndex { index, array_type, array } => address::bad_index(*index, array_type, array.as_ref()),
        Finding::HostOverrun { action, size, buffer_size, variable } => {
            message!("host-overrun", action, size, buffer_size, has_name = variable.is_some(), variable)
        }
        Finding::Misaligned { access, alignment } => address::about("misaligned", access).with("alignment", alignment),
        Finding::Divergence { other, in_warp } => threads::divergence(found, *other, *in_warp),
        Finding::NotInMask { mask } => message!("not-in-mask", mask = format!("{mask:#010x}")),
        Finding::Race { access, earlier, earlier_action } => threads::race(found, access, *earlier, *earlier_action),
        &Finding::Unordered { work, action, earlier, earlier_action } => {
            hosts::unordered(found, (work, action), (earlier, earlier_action))
        }
        Finding::UninitializedRead { access, inherited } => match (access.is_shared(), inherited) {
            (true, _) => address::about("uninitialized-shared", access),
            (false, true) => address::about("uninitialized-inherited", access),
            (false, false) => address::about("uninitialized", access),
        },
        Finding::PartlyWritten(access) => address::about("partly-written", access),
        Finding::UnsetLocal { name, is_array: false } => message!("unset-local", name),
        Finding::UnsetLocal { name, is_array: true } => message!("unset-local-array", name),
        Finding::AbsentLane { lane } => message!("absent-lane", lane),
        Finding::DivisionByZero => message!("division-by-zero"),
        Finding::SignedOverflow { expression, target } => {
            message!("signed-overflow", expression, target = type_name(target))
        }
        Finding::OversizedShift { distance, target } => {
            message!("oversized-shift", distance, target = type_name(target))
        }
        Finding::CastOutOfRange { value, target } => message!("cast-out-of-range", value, target = type_name(target)),
        Finding::InputModified(access) => address::about("input-modified", access),
        Finding::Sanitizer(error) => return threads::sanitized(error, found.thread).into(),
        Finding::OverBudget { cost, operation, ratio, limit, total } => {
            let id = match cost {
                Cost::Sectors => "uncoalesced",
                Cost::BankConflicts => "bank-conflicts",
                Cost::Accesses => "too-many-accesses",
            };
            let operations = Message::of_variant("operation", operation).attribute("plural");
            message!(id, operation, operations, total, ratio = figure(*ratio), limit = figure(*limit))
        }
        Finding::Shortcut(shortcut) => Message::of_variant("shortcut", shortcut),

        Finding::Assert { condition } => message!("assertion-fails", condition = printable(condition)),
        Finding::Trap => message!("trap"),
        Finding::DriverError(error) => return driver_error(error),
        Finding::HostError { panicked, message } => message!("host-error", panicked, message = quoted(message)),
        Finding::HostTouchedDevice(action) => message!("host-touches-device", action),
        Finding::StackOverflow => message!("stack-overflow"),
        Finding::Signal { signal, process } => return crash(*signal, *process, subject).into(),
        Finding::EarlyExit { status } => message!("early-exit", status),
        Finding::ExitStatus { status } => message!("exit-status", status),
        Finding::Interrupted => message!("interrupted"),
        Finding::LimitReached { limit, interrupted: false } => Message::of_variant("limit", limit),
        Finding::LimitReached { limit, interrupted: true } => {
            let limit = Wording::from(Message::of_variant("limit", limit));
            return Wording { message: text!("stopped-at-line", limit = limit.message, subject), ..limit };
        }
        Finding::HostMisuse(misuse) => host_misuse(misuse),
        Finding::Breach(breach) => Message::of_variant("breach", breach),
        Finding::Slip(slip) => Message::of_variant("slip", slip),
        Finding::Remark(remark) => hosts::remark(remark),

        Finding::Misshapen { shape, bytes } => {
            message!("misshapen", bytes, shape = describe(*shape), needed = number(shape.bytes()))
        }
        Finding::WrongShape { shape, expected } => {
            let message = message!("wrong-shape", shape = describe(*shape), expected = describe(*expected));
            return outputs::within(output, message.into());
        }
        &Finding::WrongOutput { ref pattern, shape, unwritten, first } => {
            return outputs::within(output, patterns::of(pattern, shape, unwritten, output, first));
        }
        Finding::WrongAlpha { wrong, is_unwritten } => {
            return outputs::within(output, message!("wrong-alpha", wrong, is_unwritten).into());
        }
        Finding::WrongText(wrong) => {
            let message = outputs::wrong_text(wrong).with("output", outputs::name(output));
            return Wording { detail: outputs::diff(wrong), ..message.into() };
        }
        Finding::MissingOutput => message!("output-missing", output = outputs::name(output)),
        Finding::UnreadableOutput { bytes, is_picture } => {
            message!("output-unreadable", output = outputs::name(output), bytes, is_picture)
        }
        Finding::WrongWhenOptimised { bench } => message!("wrong-when-optimised", bench),
    };
    message.with("subject", subject).into()
}

/// The compiler quotes a type, and may give an alias before it.
fn type_name(quoted: &str) -> &str {
    quoted.split('\'').rfind(|part| part.contains(char::is_alphabetic)).unwrap_or(quoted)
}

fn refusal_cause(refusal: &Refusal) -> Message {
    Message::of_variant("refusal-cause", &refusal.cause).with("message", &refusal.message)
}

impl Worded for Refusal {
    fn words(&self) -> String {
        let Self { tool, file, .. } = self;
        let cause = refusal_cause(self).text();
        let id = match file.as_deref() {
            Some(MAKEFILE) if tool == "make" => "make-fails",
            Some(MAKEFILE) => "command-line-refused",
            Some(_) => "file-refused",
            None => "code-refused",
        };
        text!(id, tool, file, cause)
    }
}

impl Worded for Reason {
    fn words(&self) -> String {
        let message = Message::of_variant("reason", self);
        // Fluent's numbers are floats, and a negative size that has wrapped around has more digits than those keep.
        let (name, exact) = match *self {
            Self::HugeAllocation { bytes } => {
                return message
                    .with("bytes", number(bytes))
                    .with("signed", number(bytes as i64))
                    .with("is_negative", (bytes as i64) < 0)
                    .text();
            }
            Self::TooManyThreads { block, .. }
            | Self::BeyondLaunchBounds { block, .. }
            | Self::GridAndBlockSwapped { block, .. } => ("threads", block.into_iter().map(u128::from).product()),
            Self::TooMuchDynamicSharedMemory { asked, .. } => ("asked", asked as u128),
            Self::PastTheEnd { bytes, .. } => ("bytes", bytes as u128),
            _ => return message.text(),
        };
        message.with(name, exact.to_string()).text()
    }
}

fn quoted(text: &str) -> String {
    printable(text).chars().take(QUOTED_CHARACTERS).collect()
}

fn signature(found: &[(Class, usize)], wanted: &[Parameter]) -> Message {
    let type_name = |(class, size): (Class, usize)| text!("parameter-type", class, size);
    let type_of = |parameter: &Parameter| (parameter.class, parameter.size);
    let differing = wanted.iter().zip(found).position(|(wanted, found)| type_of(wanted) != *found);
    let message = match differing.filter(|_| wanted.len() == found.len()) {
        Some(index) => message!(
            "wrong-parameter",
            position = index + 1,
            name = wanted[index].name,
            found = type_name(found[index]),
            wanted = type_name(type_of(&wanted[index])),
        ),
        None => message!("wrong-parameter-count", found = found.len(), wanted = wanted.len()),
    };
    let listed = |parameter: &Parameter| format!("`{}` ({})", parameter.name, type_name(type_of(parameter)));
    message.with("parameters", wanted.iter().map(listed).collect::<Vec<_>>())
}

fn driver_error(error: &DriverError) -> Wording {
    let in_host = error.process == Process::Host;
    let runtime_name = RUNTIME_NAMES.iter().find(|(driver_name, _)| !in_host && *driver_name == error.name);
    let name = runtime_name.map_or(error.name.as_str(), |(_, name)| name);
    let message = match (&error.reason, &error.description) {
        (Some(reason), _) => message!("call-fails-with-reason", reason = say(reason)),
        (None, Some(description)) => message!("call-fails-with-description", description = quoted(description)),
        (None, None) => message!("call-fails"),
    };
    let wording = Wording::from(message.with("error", name));
    let advice = error.reason.as_ref().and_then(|reason| Message::of_variant("reason", reason).attribute("advice"));
    Wording { advice: advice.or(wording.advice.filter(|_| in_host && error.is_asynchronous())), ..wording }
}

fn crash(signal: i32, process: Option<Process>, thread: String) -> Message {
    let subject = match process {
        Some(Process::Host) => text!("subject-host"),
        Some(Process::Program) => text!("subject-program"),
        None => thread,
    };
    let cause = match signal {
        libc::SIGSEGV | libc::SIGBUS => "segmentation",
        libc::SIGABRT => "abort",
        libc::SIGFPE => "arithmetic",
        libc::SIGILL | libc::SIGTRAP => "instruction",
        _ => "other",
    };
    message!("crash", subject, cause, signal)
}

fn host_misuse(misuse: &Misuse) -> Message {
    let message = Message::of_variant("misuse", misuse);
    match misuse {
        Misuse::PartialWarp { kernel, .. } | Misuse::LowOccupancy { kernel, .. } | Misuse::FewWaves { kernel, .. } => {
            message.with("kernel", printable(kernel))
        }
        _ => message,
    }
}
