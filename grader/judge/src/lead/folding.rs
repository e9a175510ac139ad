//! Puts causes before their consequences, and folds repeats and consequences away.

use grader_model::{
    Finding, Kind, Located, Source,
    finding::DriverError,
    protocol::{Action, Buffer, Reason, Relation, Slip, Work},
};
use std::{collections::BTreeSet, mem::discriminant};

const MOST_FINDINGS: usize = 12;

/// A finding whose launch is not known comes after all launches.
fn moment(found: &Located) -> u32 {
    found.launch.unwrap_or(u32::MAX)
}

/// Whether it is about something that the host did between two launches.
fn is_hosts_step(found: &Located) -> bool {
    let is_about_a_launch = matches!(found.kind(), Kind::MissingKernel | Kind::Signature);
    found.launch.is_some() && found.thread.is_none() && !is_about_a_launch
}

/// Whether it gave its thread a wrong value, from which any other fault of that thread may follow.
fn spoils_a_value(found: &Located) -> bool {
    matches!(
        found.finding,
        Finding::UnsetLocal { .. }
            | Finding::AbsentLane { .. }
            | Finding::SignedOverflow { .. }
            | Finding::OversizedShift { .. }
    )
}

/// The build's findings come first, then those of the runs by launch, and then those of the output.
pub fn put_causes_first(findings: &mut [Located]) {
    findings.sort_by_key(|found| match found.source() {
        Source::Build => (0, 0, false, Some(found.kind())),
        // A program that checks itself exits with an error because its output is wrong.
        _ if found.kind() == Kind::ExitStatus => (3, 0, false, None),
        // The host's steps keep their order, and come before the launch that has the same number.
        Source::Run | Source::Checkers if is_hosts_step(found) => (1, moment(found), false, None),
        Source::Run | Source::Checkers => {
            (1, moment(found), true, Some(found.kind()).filter(|_| !spoils_a_value(found)))
        }
        Source::Output => (2, 0, false, None),
    });
}

/// The finding that shows the stage is never folded away.
pub fn fold(findings: Vec<Located>) -> Vec<Located> {
    let staged = findings.iter().find(|found| found.shows_stage);
    let mut kept: Vec<Located> = Vec::new();
    for (index, found) in findings.iter().enumerate() {
        let adds_nothing = || {
            kept.iter().any(|earlier| repeats(found, earlier))
                || findings.iter().any(|cause| follows_from(found, cause))
                || findings[..index].iter().any(|cause| found.case == cause.case && follows_from_earlier(found, cause))
                || staged.is_some_and(|staged| found.line.is_some() && repeats(found, staged))
        };
        if found.shows_stage || kept.len() < MOST_FINDINGS && !adds_nothing() {
            kept.push(found.clone());
        }
    }
    // Two findings may each seem to follow from the other.
    if kept.is_empty() {
        kept.extend(findings.into_iter().next());
    }
    kept
}

/// Whether `found` says nothing that `cause` does not explain.
fn follows_from(found: &Located, cause: &Located) -> bool {
    use Kind::*;
    let same_run = found.case == cause.case || found.case.is_none() || cause.case.is_none();
    let came_first = moment(cause) <= moment(found);
    if found.finding.is_inherited() {
        let explains_nothing =
            cause.source() == Source::Build || matches!(cause.kind(), Unstable | Mismatch | ExitStatus);
        return !cause.finding.is_inherited() && !explains_nothing;
    }
    if found.source() == Source::Output {
        let spoils_output = cause.source() != Source::Output && !matches!(cause.kind(), NoDebugInfo | ExitStatus);
        return spoils_output && !cause.finding.is_inherited() && (same_run || cause.source() == Source::Checkers);
    }
    if matches!(found.finding, Finding::SignedOverflow { .. } | Finding::OversizedShift { .. }) {
        // Any sum overflows in a loop that never ends.
        let never_ends = cause.kind() == Timeout && cause.thread == found.thread && cause.launch == found.launch;
        let has_wrong_values = matches!(cause.kind(), UninitializedRead | Race | BarrierDivergence) && came_first;
        return same_run && (never_ends || has_wrong_values);
    }
    match (found.kind(), cause.kind()) {
        (ExitStatus, other) => other != ExitStatus && cause.source() != Source::Output,
        (DriverError | Crash, MissingKernel | Signature | OutOfBounds | Misaligned | BarrierDivergence | Assert) => {
            let is_the_hosts_error = found.launch.is_none();
            came_first && (same_run || found.kind() == DriverError) && (is_the_hosts_error || cause.kind() == Signature)
        }
        (Race, BarrierDivergence) => came_first,
        (UninitializedRead, BarrierDivergence | DriverError) => came_first && cause.launch.is_some(),
        (Race, OutOfBounds) | (UninitializedRead, OutOfBounds | Race) => cause.shares_a_line(found),
        _ => false,
    }
}

fn reason(found: &Located) -> Option<&Reason> {
    if let Finding::DriverError(DriverError { reason, .. }) = &found.finding { reason.as_ref() } else { None }
}

/// Whether it is the use of a pointer that leads to no buffer at all.
fn uses_a_wild_pointer(found: &Located) -> bool {
    match &found.finding {
        Finding::OutOfBounds(access) => matches!(access.touch.buffer, Buffer::Null | Buffer::Foreign { .. }),
        _ => matches!(
            reason(found),
            Some(Reason::NullPointer { .. } | Reason::NotDeviceMemory { .. } | Reason::NotAnAllocation)
        ),
    }
}

/// The same for a `cause` that is listed before it, in the same run.
fn follows_from_earlier(found: &Located, cause: &Located) -> bool {
    let is_same_launch = cause.thread.is_some() && found.thread.is_some() && cause.launch == found.launch;
    has_same_buffer_at_fault(found, cause)
        || is_same_launch && follows_in_launch(found, cause)
        || is_hosts_step(cause) && follows_from_step(found, cause)
}

fn follows_in_launch(found: &Located, cause: &Located) -> bool {
    use Kind::*;
    let spreads = cause.thread == found.thread || cause.kind() == UninitializedRead;
    if let (Finding::UnsetLocal { name, .. }, Finding::UnsetLocal { name: other, .. }) =
        (&found.finding, &cause.finding)
    {
        return name == other;
    }
    match found.kind() {
        // After an overrun the device runs a block again, to see how far it reaches.
        Timeout | Crash if cause.kind() == OutOfBounds => true,
        OutOfBounds | Misaligned | Arithmetic | Crash => spoils_a_value(cause) && spreads,
        _ => false,
    }
}

/// Whether one buffer is too short for both, is freed before both, is unwritten in both, or lacks an order in both.
fn has_same_buffer_at_fault(found: &Located, cause: &Located) -> bool {
    let shares = |role| found.related_place(role).is_some_and(|place| cause.related_place(role) == Some(place));
    let is_overrun =
        |it: &Located| it.kind() == Kind::OutOfBounds || matches!(reason(it), Some(Reason::PastTheEnd { .. }));
    let is_unordered = |it: &Located| matches!(it.finding, Finding::Unordered { .. });
    let is_unwritten = |it: &Located| it.kind() == Kind::UninitializedRead;
    let are_alike = [is_overrun, is_unordered, is_unwritten].iter().any(|is| is(found) && is(cause));
    shares(Relation::Freed) || shares(Relation::Allocated) && are_alike
}

fn follows_from_step(found: &Located, step: &Located) -> bool {
    let allocation_failed =
        matches!(reason(step), Some(Reason::HugeAllocation { .. } | Reason::OutOfMemory { .. } | Reason::NullResult));
    let may_overwrite_pointers = matches!(step.finding, Finding::HostOverrun { action: Action::Write, .. });
    match found.finding {
        _ if uses_a_wild_pointer(found) => allocation_failed || may_overwrite_pointers || uses_a_wild_pointer(step),
        Finding::Signal { .. } if found.thread.is_none() => {
            matches!(step.kind(), Kind::OutOfBounds | Kind::DriverError)
        }
        Finding::UninitializedRead { .. } => matches!(step.finding, Finding::HostOverrun { .. }),
        Finding::Slip(Slip::LostOutput) => matches!(step.finding, Finding::Unordered { work: Work::Host, .. }),
        _ => false,
    }
}

/// Whether `found` is the same mistake as `earlier`, seen again.
pub fn repeats(found: &Located, earlier: &Located) -> bool {
    let places = |found: &Located| found.places().collect::<BTreeSet<_>>();
    let same_place = found.line.is_none() || found.kind() == Kind::MissingKernel || places(found) == places(earlier);
    let same_subject = match (&found.finding, &earlier.finding) {
        (Finding::OverBudget { operation, .. }, Finding::OverBudget { operation: other, .. }) => operation == other,
        (Finding::HostMisuse(misuse), Finding::HostMisuse(other)) => {
            misuse.name().is_none() || misuse.name() == other.name()
        }
        (Finding::Remark(remark), Finding::Remark(other)) => discriminant(remark) == discriminant(other),
        (Finding::CompileError(_), _) => found.file == earlier.file,
        _ => true,
    };
    found.kind() == earlier.kind() && found.output == earlier.output && same_place && same_subject
}
