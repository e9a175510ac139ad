//! Where a case's memory traffic passes its budget.

use grader_model::{
    Finding, Located, Place, TrafficLine,
    finding::Cost,
    manifest::Budget,
    protocol::{Operation, Traffic},
};

/// `outputs` is the number of values in the case's output.
pub fn findings(lines: &[TrafficLine], budget: &Budget, outputs: usize) -> Vec<Located> {
    let limits = [
        (Cost::Sectors, Operation::GlobalLoad, budget.sectors_per_request),
        (Cost::Sectors, Operation::GlobalStore, budget.sectors_per_request),
        (Cost::BankConflicts, Operation::SharedLoad, budget.conflicts_per_request),
        (Cost::BankConflicts, Operation::SharedStore, budget.conflicts_per_request),
        (Cost::Accesses, Operation::GlobalLoad, budget.loads_per_output),
        (Cost::Accesses, Operation::SharedLoad, budget.shared_loads_per_output),
        (Cost::Accesses, Operation::GlobalAtomic, budget.atomics_per_output),
    ];
    limits.into_iter().filter_map(|(cost, operation, limit)| excess(lines, cost, operation, limit?, outputs)).collect()
}

/// Judges the sum over all lines, so that a rare access, such as a halo's, fails nobody.
/// The finding is at the line that adds most to the excess.
fn excess(lines: &[TrafficLine], cost: Cost, operation: Operation, limit: f64, outputs: usize) -> Option<Located> {
    let lines = lines.iter().filter(|line| line.operation == operation);
    let spent = |traffic: &Traffic| match cost {
        Cost::Sectors => traffic.sectors,
        Cost::BankConflicts => traffic.conflicts,
        Cost::Accesses => traffic.accesses,
    };
    let is_per_request = cost != Cost::Accesses;
    let total: u64 = lines.clone().map(|line| spent(&line.traffic)).sum();
    let requests: u64 = lines.clone().map(|line| line.traffic.word_requests).sum();
    let ratio = total as f64 / if is_per_request { requests as f64 } else { outputs as f64 };

    let over = |line: &TrafficLine| {
        let allowed = if is_per_request { limit * line.traffic.word_requests as f64 } else { 0.0 };
        spent(&line.traffic) as f64 - allowed
    };
    let worst = lines.rev().max_by(|a, b| over(a).total_cmp(&over(b)))?;
    let place = worst.file.clone().zip(worst.line).map(|(file, line)| Place { file, line });
    (ratio > limit).then(|| Finding::OverBudget { cost, operation, ratio, limit, total }.at(place))
}
