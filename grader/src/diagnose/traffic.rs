//! Memory traffic by source line, and where it passes a budget.

use super::{Finding, Kind};
use crate::{
    lab::budget::Budget,
    run::symbols::Symbols,
    words::{figure, number},
};
use grader_protocol::{Count, Operation, Traffic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const COALESCING_ADVICE: &str = "Global memory moves in sectors of 32 bytes. Let neighbouring threads, by `threadIdx.x`, use neighbouring addresses, if need be by way of a tile in shared memory.";
const BANK_ADVICE: &str = "Shared memory has 32 banks of 4-byte words, and a bank serves one word at a time. A step of 32 words between lanes, as down a column of a 32×32 tile, stays in one bank: pad the rows.";

/// All the traffic of one kind on one line.
#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub operation: Operation,
    #[serde(flatten)]
    pub traffic: Traffic,
}

pub fn by_line(counts: &[Count], symbols: Option<&Symbols>) -> Vec<Line> {
    let mut lines: BTreeMap<_, Traffic> = BTreeMap::new();
    for count in counts {
        let place = symbols.and_then(|symbols| symbols.place(&count.trace));
        *lines.entry((place, count.operation)).or_default() += count.traffic;
    }
    let line = |((place, operation), traffic): ((Option<(String, u32)>, _), _)| {
        let (file, line) = place.unzip();
        Line { file, line, operation, traffic }
    };
    lines.into_iter().map(line).collect()
}

/// `global load`.
pub fn name(operation: Operation) -> &'static str {
    match operation {
        Operation::GlobalLoad => "global load",
        Operation::GlobalStore => "global store",
        Operation::GlobalAtomic => "global atomic",
        Operation::SharedLoad => "shared load",
        Operation::SharedStore => "shared store",
        Operation::SharedAtomic => "shared atomic",
    }
}

/// A figure that is past its limit, and the line that adds most to the excess.
struct Excess<'a> {
    ratio: f64,
    limit: f64,
    total: u64,
    worst: &'a Line,
}

impl Excess<'_> {
    fn finding(&self, kind: Kind, message: String) -> Finding {
        Finding::new(kind, format!("{message}, and the budget is {}", figure(self.limit))).at(self
            .worst
            .file
            .clone()
            .zip(self.worst.line))
    }
}

/// Judges the sum over all lines, so that a rare access, such as a halo's, fails nobody.
/// The figure is for each of `outputs`, or else for each request.
fn excess(
    lines: &[Line],
    operation: Operation,
    limit: Option<f64>,
    part: fn(&Traffic) -> u64,
    outputs: Option<usize>,
) -> Option<Excess<'_>> {
    let (limit, lines) = (limit?, lines.iter().filter(|line| line.operation == operation));
    let sum = |part: fn(&Traffic) -> u64| lines.clone().map(|line| part(&line.traffic)).sum::<u64>();
    let ratio =
        sum(part) as f64 / outputs.map_or(sum(|traffic| traffic.word_requests) as f64, |outputs| outputs as f64);
    let allowed = |line: &Line| if outputs.is_some() { 0.0 } else { limit * line.traffic.word_requests as f64 };
    let over = |line: &Line| part(&line.traffic) as f64 - allowed(line);
    let worst = lines.clone().rev().max_by(|a, b| over(a).total_cmp(&over(b)))?;
    (ratio > limit).then(|| Excess { ratio, limit, total: sum(part), worst })
}

/// `outputs` is the number of values in the case's output.
pub fn findings(lines: &[Line], budget: &Budget, outputs: usize) -> Vec<Finding> {
    use Operation::*;
    let mut findings = Vec::new();
    for (operation, access) in [(GlobalLoad, "read"), (GlobalStore, "write")] {
        findings.extend(excess(lines, operation, budget.sectors_per_request, |t| t.sectors, None).map(|found| {
            let message = format!("a warp's {}s touch {} sectors a request", name(operation), figure(found.ratio));
            let finding = found.finding(Kind::Uncoalesced, message).advise(COALESCING_ADVICE);
            finding.measure("access", access).measure("sectors_per_request", found.ratio)
        }));
    }
    for (operation, access) in [(SharedLoad, "read"), (SharedStore, "write")] {
        findings.extend(excess(lines, operation, budget.conflicts_per_request, |t| t.conflicts, None).map(|found| {
            let message =
                format!("a warp's {}s meet {} bank conflicts a request", name(operation), figure(found.ratio));
            let finding = found.finding(Kind::BankConflict, message).advise(BANK_ADVICE);
            finding.measure("access", access).measure("conflicts_per_request", found.ratio)
        }));
    }
    for (operation, limit, count, advice) in [
        (
            GlobalLoad,
            budget.loads_per_output,
            "loads",
            "The same values are loaded again and again. Keep them in a local variable or in shared memory, or build each result from the one before.",
        ),
        (
            SharedLoad,
            budget.shared_loads_per_output,
            "shared-loads",
            "Shared memory is quick, but not free. Look for sums or products that neighbouring outputs have in common, and compute them once.",
        ),
        (
            GlobalAtomic,
            budget.atomics_per_output,
            "atomics",
            "Atomics on one address take turns. Gather in shared memory first, and give each block enough of the input to make that pay.",
        ),
    ] {
        findings.extend(excess(lines, operation, limit, |t| t.accesses, Some(outputs)).map(|found| {
            let (total, each) = (number(found.total), figure(found.ratio));
            let message =
                format!("the threads make {total} {}s, which is {each} for each value of the output", name(operation));
            found
                .finding(Kind::TooSlow, message)
                .advise(advice)
                .measure("count", count)
                .measure("per_output", found.ratio)
        }));
    }
    findings
}
