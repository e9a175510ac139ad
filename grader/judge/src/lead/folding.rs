//! Puts causes before their consequences, and folds repeats and consequences away.

use grader_model::{Finding, Kind, Located, Source};
use std::collections::BTreeSet;

const MOST_FINDINGS: usize = 12;

/// A finding whose launch is not known comes after all launches.
fn moment(found: &Located) -> u32 {
    found.launch.unwrap_or(u32::MAX)
}

/// The build's findings come first, then those of the runs by launch, and then those of the output.
pub fn put_causes_first(findings: &mut [Located]) {
    findings.sort_by_key(|found| match found.source() {
        Source::Build => (0, 0, false, Some(found.kind())),
        Source::Run | Source::Checkers => {
            // A refused call comes before the launch that has the same number.
            let is_refused_call = found.kind() == Kind::DriverError && found.launch.is_some();
            (1, moment(found), !is_refused_call, Some(found.kind()))
        }
        Source::Output => (2, 0, false, None),
    });
}

/// The finding that shows the stage is never folded away.
pub fn fold(findings: Vec<Located>) -> Vec<Located> {
    let staged = findings.iter().find(|found| found.shows_stage);
    let mut kept: Vec<Located> = Vec::new();
    for found in &findings {
        let adds_nothing = || {
            findings.iter().any(|cause| follows_from(found, cause))
                || staged.is_some_and(|staged| found.line.is_some() && repeats(found, staged))
                || kept.iter().any(|earlier| repeats(found, earlier))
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
        let spoils_output = cause.source() != Source::Output && cause.kind() != NoDebugInfo;
        return spoils_output && !cause.finding.is_inherited() && (same_run || cause.source() == Source::Checkers);
    }
    match (found.kind(), cause.kind()) {
        (ExitStatus, other) => other != ExitStatus,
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

/// Whether `found` is the same mistake as `earlier`, seen again.
pub fn repeats(found: &Located, earlier: &Located) -> bool {
    let places = |found: &Located| found.places().collect::<BTreeSet<_>>();
    let same_place = found.line.is_none() || found.kind() == Kind::MissingKernel || places(found) == places(earlier);
    let same_subject = match (&found.finding, &earlier.finding) {
        (Finding::OverBudget { operation, .. }, Finding::OverBudget { operation: other, .. }) => operation == other,
        (Finding::HostMisuse(misuse), Finding::HostMisuse(other)) => {
            misuse.name().is_none() || misuse.name() == other.name()
        }
        (Finding::CompileError(_), _) => found.file == earlier.file,
        _ => true,
    };
    found.kind() == earlier.kind() && same_place && same_subject
}
