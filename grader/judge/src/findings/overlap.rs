//! Whether the order of a host's work lets a GPU copy while it computes, and what prevents it.

use super::host_rules::{Placed, finding};
use grader_model::{
    Located,
    finding::{Misuse, Overlap},
    protocol::{Call, Direction},
};
use std::collections::BTreeSet;

/// An upload or a download.
struct Transfer<'a> {
    call: &'a Placed,
    bytes: usize,
    is_pinned: bool,
    host_waits: bool,
    overlaps: bool,
}

pub fn shortfall(calls: &[Placed], least: f64) -> Option<Located> {
    let mut lacking = Vec::new();
    for direction in [Direction::Upload, Direction::Download] {
        let (overlapping, alone): (Vec<_>, Vec<_>) = transfers(calls, direction).partition(|it| it.overlaps);
        let share = bytes(&overlapping) as f64 / (bytes(&overlapping) + bytes(&alone)) as f64;
        if share < least {
            lacking.push((Overlap { is_upload: direction == Direction::Upload, share, least }, alone));
        }
    }

    // A copy of either direction can hold up the other, so each cause is looked for in both before the next.
    let most_are = |has_fault: fn(&Transfer) -> bool| {
        lacking.iter().find_map(|(overlap, alone)| {
            let faulty = Vec::from_iter(alone.iter().filter(|it| has_fault(it)));
            (2 * bytes(faulty.iter().copied()) > bytes(alone)).then(|| (*overlap, largest(faulty)))
        })
    };
    if let Some((overlap, copy)) = most_are(|it| !it.is_pinned) {
        return Some(finding(Misuse::PageableInPipeline(overlap), copy));
    }
    if let Some((overlap, copy)) = most_are(|it| it.host_waits) {
        return Some(finding(Misuse::WaitInPipeline(overlap), copy));
    }
    let &(overlap, ref alone) = lacking.first()?;
    let launches = Vec::from_iter((0..calls.len()).filter(|&index| matches!(calls[index].0, Call::Launch(_))));
    if launches.len() < 2 {
        return Some(finding(Misuse::UndividedPipeline(overlap), launches.first().map(|&index| &calls[index])));
    }
    let is_wait = |(call, _): &&Placed| matches!(call, Call::Wait(_) | Call::Copy { waits: true, .. });
    let waits = Vec::from_iter(launches.windows(2).filter_map(|pair| calls[pair[0]..pair[1]].iter().find(is_wait)));
    // One wait, as after a warm-up, does not explain why the rest of the work is in single file.
    Some(if 2 * waits.len() >= launches.len() {
        finding(Misuse::WaitInPipeline(overlap), waits.last().copied())
    } else {
        finding(Misuse::OrderedPipeline(overlap), largest(alone))
    })
}

fn transfers(calls: &[Placed], wanted: Direction) -> impl Iterator<Item = Transfer<'_>> {
    let mut queued = Vec::new();
    let mut beside_later_work = BTreeSet::<u64>::new();
    let mut latest = None;
    for placed in calls {
        match &placed.0 {
            Call::Launch(_) | Call::Copy { .. } => latest = Some(placed),
            Call::Queued { place, bytes, beside } => {
                beside_later_work.extend(beside);
                queued.extend(latest.take().map(|call| (call, place, *bytes, !beside.is_empty())));
            }
            _ => {}
        }
    }
    queued.into_iter().filter_map(move |(call, place, bytes, is_beside_earlier_work)| {
        let Call::Copy { direction, pinned, waits } = call.0 else { return None };
        let overlaps = pinned && (is_beside_earlier_work || beside_later_work.contains(place));
        (direction == wanted).then_some(Transfer { call, bytes, is_pinned: pinned, host_waits: waits, overlaps })
    })
}

fn bytes<'a>(transfers: impl IntoIterator<Item = &'a Transfer<'a>>) -> usize {
    transfers.into_iter().map(|it| it.bytes).sum()
}

fn largest<'a>(transfers: impl IntoIterator<Item = &'a Transfer<'a>>) -> Option<&'a Placed> {
    transfers.into_iter().max_by_key(|it| it.bytes).map(|it| it.call)
}
