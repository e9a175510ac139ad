//! What the checkers caught, as findings.

use super::causes;
use grader_model::{
    ElementKind, Fault, Finding, Located,
    finding::{Access, Cause, DriverError, Process},
    printable,
    protocol::{Problem, Signature, Touch},
};

pub fn is_mistake(fault: &Fault) -> bool {
    finding(fault, &[], Process::Program).is_some()
}

/// A remark is no finding. Nor is what the device lacks or is too slow for, as that is no fault of the student's.
pub fn finding(fault: &Fault, signatures: &[Signature], process: Process) -> Option<Located> {
    let access = |touch: Touch| Access { touch, variable: fault.variable.clone() };
    let finding = match fault.problem.clone() {
        Problem::OutOfBounds(touch) => Finding::OutOfBounds(access(touch)),
        Problem::BadIndex { index, array_type } => {
            Finding::BadIndex { index, array_type, array: fault.variable.clone() }
        }
        Problem::Misaligned { touch, alignment } => Finding::Misaligned { access: access(touch), alignment },
        Problem::Uninitialized { touch, partly: true, .. } => {
            // A struct or a vector may be copied with a part unwritten.
            fault.variable.as_ref().filter(|it| it.kind == ElementKind::Number && it.element == touch.size)?;
            Finding::PartlyWritten(access(touch))
        }
        Problem::Uninitialized { touch, inherited, .. } => {
            Finding::UninitializedRead { access: access(touch), inherited }
        }
        Problem::UnsetLocal { name, is_array } => Finding::UnsetLocal { name, is_array },
        Problem::AbsentLane { lane } => Finding::AbsentLane { lane },
        Problem::Race { touch, earlier, earlier_action, .. } => {
            Finding::Race { access: access(touch), earlier: earlier.thread, earlier_action }
        }
        Problem::Unordered { work, action, earlier, earlier_action } => {
            Finding::Unordered { work, action, earlier, earlier_action }
        }
        Problem::HostTouchedDevice(action) => Finding::HostTouchedDevice(action),
        Problem::HostOverrun { action, size, buffer_size, .. } => {
            let variable =
                fault.variable.as_ref().map(|variable| variable.name.clone()).filter(|name| !name.is_empty());
            Finding::HostOverrun { action, size, buffer_size, variable }
        }
        Problem::Divergence { other, in_warp } => Finding::Divergence { other: other.thread, in_warp },
        Problem::NotInMask { mask } => Finding::NotInMask { mask },
        Problem::DivisionByZero => Finding::DivisionByZero,
        Problem::SignedOverflow { expression, target } => Finding::SignedOverflow { expression, target },
        Problem::OversizedShift { distance, target } => Finding::OversizedShift { distance, target },
        Problem::CastOutOfRange { value, target } => Finding::CastOutOfRange { value, target },
        Problem::InputModified(touch) => Finding::InputModified(access(touch)),
        Problem::MissingKernel { wanted, .. } => return Some(missing_kernel(fault, printable(&wanted), signatures)),
        Problem::Signature { kernel, found } => {
            let signature = signatures.iter().find(|signature| signature.name == kernel);
            let wanted = signature.map(|signature| signature.parameters.clone()).unwrap_or_default();
            Finding::WrongSignature { kernel, found, wanted }
        }
        Problem::MissingArguments { kernel, needed } => Finding::MissingArguments { kernel, needed },
        Problem::Trap => Finding::Trap,
        Problem::Assert { condition } => Finding::Assert { condition: printable(&condition) },
        Problem::Crash { stack_overflow: true, .. } => Finding::StackOverflow,
        Problem::Crash { signal, .. } => Finding::Signal { signal, process: None },
        Problem::Interrupted => Finding::Interrupted,
        Problem::Refused { error, reason } => Finding::DriverError(DriverError {
            name: error,
            description: None,
            reason: Some(reason),
            process,
            refused_launch: false,
        }),
        Problem::Breach(breach) => Finding::Breach(breach),
        Problem::Slip(slip) => Finding::Slip(slip),
        Problem::Remark(_) | Problem::LocalCopy { .. } | Problem::StillWorking | Problem::Unsupported(_) => {
            return None;
        }
    };
    let located = finding.at(fault.place.clone());
    if fault.is_in_library {
        return Some(Located { related: fault.related.clone(), cause: Some(Cause::InLibrary), ..located });
    }
    let (other, related, cause) = (fault.other.clone(), fault.related.clone(), causes::of(fault));
    Some(Located { launch: fault.launch, thread: fault.thread, other, related, cause, ..located })
}

fn missing_kernel(fault: &Fault, wanted: String, signatures: &[Signature]) -> Located {
    let found = if let Some(kernel) = fault.kernels.iter().find(|kernel| kernel.name == wanted) {
        Finding::MangledKernel { wanted, symbol: kernel.symbol.clone() }.at(kernel.place.clone())
    } else {
        // If the host asks for the exercise's own name, the kernel is the one that is misnamed.
        let host_is_right = signatures.iter().any(|signature| signature.name == wanted);
        let misnamed = fault.kernels.first().filter(|_| host_is_right);
        let present = fault.kernels.iter().map(|kernel| kernel.name.clone()).collect();
        Finding::MissingKernel { wanted, present }.at(misnamed.and_then(|kernel| kernel.place.clone()))
    };
    Located { launch: Some(0), ..found }
}
