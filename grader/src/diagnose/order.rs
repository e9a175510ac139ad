//! Puts causes first, and folds repeats and consequences away.

use super::{Finding, Kind, Source};

const MOST_FINDINGS: usize = 12;

/// Whether `finding` says nothing that `cause` does not explain.
fn follows_from(finding: &Finding, cause: &Finding) -> bool {
    use Kind::*;
    let same_run = finding.case == cause.case || finding.case.is_none() || cause.case.is_none();
    let stops_a_kernel =
        matches!(cause.kind, MissingKernel | Signature | OutOfBounds | Misaligned | BarrierDivergence | Assert);
    match finding.kind {
        _ if finding.inherited => {
            !cause.inherited
                && cause.kind.source() != Source::Build
                && !matches!(cause.kind, Unstable | Mismatch | ExitStatus)
        }
        kind if kind.source() == Source::Output => {
            cause.kind.source() != Source::Output
                && cause.kind != NoDebugInfo
                && !cause.inherited
                && (same_run || cause.kind.source() == Source::Checkers)
        }
        ExitStatus => cause.kind != ExitStatus,
        DriverError if cause.kind == DriverError => false,
        DriverError | Crash => {
            stops_a_kernel
                && cause.launch <= finding.launch
                && (same_run || finding.kind == DriverError)
                && (finding.launch == u32::MAX || cause.kind == Signature)
        }
        Race => {
            cause.kind == BarrierDivergence && cause.launch <= finding.launch
                || matches!(cause.kind, OutOfBounds) && cause.shares_a_line(finding)
        }
        UninitializedRead => {
            matches!(cause.kind, BarrierDivergence | DriverError)
                && cause.launch <= finding.launch
                && cause.launch != u32::MAX
                || matches!(cause.kind, OutOfBounds | Race) && cause.shares_a_line(finding)
        }
        _ => false,
    }
}

pub fn repeats(finding: &Finding, earlier: &Finding) -> bool {
    let lines = |finding: &Finding| {
        finding.lines().map(|(file, line)| (file.to_owned(), line)).collect::<std::collections::BTreeSet<_>>()
    };
    finding.kind == earlier.kind
        && (lines(finding) == lines(earlier) || finding.line.is_none() || finding.kind == Kind::MissingKernel)
        && (!finding.is_measured()
            || ["fault", "access", "count"]
                .iter()
                .all(|&name| finding.measurements.get(name) == earlier.measurements.get(name)))
        && (finding.kind != Kind::CompileError || finding.file == earlier.file)
}

/// Moves behind the stage's finding those that `is_later` gives to a later stage, as that one is to be acted on.
pub fn defer(arranged: &mut [Finding], is_later: impl Fn(&Finding, &Finding) -> bool) {
    if let Some(position) = arranged.iter().position(|finding| finding.shows_stage) {
        let staged = arranged[position].clone();
        arranged[..=position].sort_by_key(|finding| !finding.shows_stage && is_later(finding, &staged));
    }
}

/// `findings` come case by case, simplest first. The one that shows the stage is never folded away.
pub fn arrange(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|finding| finding.shows_stage || !finding.for_rules_only);
    // A refused call comes before the launch that has the same number.
    let refused = |finding: &Finding| finding.kind == Kind::DriverError && finding.launch != u32::MAX;
    findings.sort_by_key(|finding| match finding.kind.source() {
        Source::Build => (0, 0, false, Some(finding.kind)),
        Source::Output => (2, 0, false, None),
        _ => (1, finding.launch, !refused(finding), Some(finding.kind)),
    });
    let mut arranged: Vec<Finding> = Vec::new();
    for finding in &findings {
        let folded = findings.iter().any(|cause| follows_from(finding, cause))
            || findings.iter().any(|staged| staged.shows_stage && finding.line.is_some() && repeats(finding, staged))
            || arranged.len() >= MOST_FINDINGS;
        if finding.shows_stage || !folded && !arranged.iter().any(|earlier| repeats(finding, earlier)) {
            arranged.push(finding.clone());
        }
    }
    // Two findings may each seem to follow from the other.
    arranged.extend(findings.into_iter().take(usize::from(arranged.is_empty())));
    arranged
}
