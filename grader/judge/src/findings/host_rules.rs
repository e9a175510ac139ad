//! Where a host's recorded calls break the rules that a case sets.

use grader_model::{
    Finding, Located, Place,
    finding::Misuse,
    manifest::HostRules,
    printable,
    protocol::{Call, Direction, LaunchShape},
};
use std::ops::Range;

const WARP: usize = 32;

/// A call, with its place in the student's files.
pub(super) type Placed = (Call, Option<Place>);

pub(super) fn finding(misuse: Misuse, at: Option<&Placed>) -> Located {
    Finding::HostMisuse(misuse).at(at.and_then(|(_, place)| place.clone()))
}

pub fn findings(calls: &[Placed], rules: &HostRules) -> Vec<Located> {
    let mut findings = Vec::new();
    for placed in calls {
        if let Call::Launch(shape) = &placed.0 {
            findings.extend(poor_shape(shape, rules).map(|misuse| finding(misuse, Some(placed))));
        }
    }
    if rules.timed {
        findings.extend(badly_timed(calls));
        findings.extend((0..calls.len()).find_map(|index| read_early(calls, index)));
    }
    let stopwatches = stopwatches(calls);
    if rules.clocked && !stopwatches.iter().any(|span| launches(&calls[span.clone()]) > 0) {
        findings.push(finding(Misuse::Unclocked, stopwatches.last().map(|span| &calls[span.start])));
    }
    if rules.warm_up {
        let timers: Vec<_> = timers(calls).map(|(start, stop, _)| start..stop.max(start)).collect();
        findings.extend([timers, stopwatches].iter().find_map(|spans| cold(calls, spans)));
    }
    let is_pinned = |(call, _): &Placed| matches!(call, Call::Copy { pinned: true, .. });
    let uploads = || calls.iter().filter(|(call, _)| matches!(call, Call::Copy { direction: Direction::Upload, .. }));
    if rules.pageable && uploads().all(is_pinned) {
        findings.push(finding(Misuse::AllPinned, uploads().next()));
    }
    if rules.pinned && !calls.iter().any(is_pinned) {
        findings.push(finding(Misuse::AllPageable, uploads().next_back()));
    }
    findings.extend(rules.overlap.and_then(|least| super::overlap::shortfall(calls, least)));
    findings
}

/// For an output that is wrong only when a download into pinned memory ends as late as it may.
pub fn unawaited_download(calls: &[Placed]) -> Option<Located> {
    let is_unawaited = |call: &Call| matches!(call, Call::Copy { direction: Direction::Download, waits: false, .. });
    let download = calls.iter().rfind(|(call, _)| is_unawaited(call))?;
    Some(finding(Misuse::EarlyRead, Some(download)))
}

/// The first fault of a launch's shape, as mending one changes the figures of the next.
fn poor_shape(shape: &LaunchShape, rules: &HostRules) -> Option<Misuse> {
    let &LaunchShape { blocks, threads, resident, capacity, multiprocessors, .. } = shape;
    let kernel = printable(&shape.kernel);
    let idle = threads.next_multiple_of(WARP) - threads;
    if rules.whole_warps && idle > 0 {
        return Some(Misuse::PartialWarp { kernel, threads, idle });
    }
    let occupancy = (resident * (threads + idle)) as f64 / capacity as f64;
    if let Some(least) = rules.occupancy.filter(|&least| occupancy < least) {
        return Some(Misuse::LowOccupancy { kernel, threads, resident, capacity, occupancy, least });
    }
    let at_once = resident * multiprocessors;
    let waves = blocks as f64 / at_once as f64;
    (waves < rules.waves?).then_some(Misuse::FewWaves { kernel, blocks, multiprocessors, at_once, waves })
}

/// Where an event was last recorded, among these calls.
fn recorded(calls: &[Placed], event: usize) -> Option<usize> {
    calls.iter().rposition(|(call, _)| matches!(*call, Call::Record(recorded) if recorded == event))
}

fn launches(calls: &[Placed]) -> usize {
    calls.iter().filter(|(call, _)| matches!(call, Call::Launch(_))).count()
}

/// For each time that is read from two events: where they were recorded, and where it is read.
fn timers(calls: &[Placed]) -> impl Iterator<Item = (usize, usize, usize)> {
    calls.iter().enumerate().filter_map(|(index, (call, _))| {
        let &Call::Elapsed { start, stop } = call else { return None };
        Some((recorded(&calls[..index], start)?, recorded(&calls[..index], stop)?, index))
    })
}

/// The calls from each reading of the clock to the next. The first reading and the last are the host crate's own.
fn stopwatches(calls: &[Placed]) -> Vec<Range<usize>> {
    let readings: Vec<_> = (0..calls.len()).filter(|&index| matches!(calls[index].0, Call::Clock)).collect();
    let own = readings.get(1..readings.len().saturating_sub(1)).unwrap_or_default();
    own.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// A finding if every one of these timers that holds a launch holds the very first.
fn cold(calls: &[Placed], spans: &[Range<usize>]) -> Option<Located> {
    let last = spans.iter().filter(|&span| launches(&calls[span.clone()]) > 0).max_by_key(|span| span.start)?;
    (launches(&calls[..last.start]) == 0).then(|| finding(Misuse::ColdTimer, Some(&calls[last.start])))
}

/// Unless some pair of events times a launch alone, what is wrong with the likeliest pair.
fn badly_timed(calls: &[Placed]) -> Option<Located> {
    let mut ranked = Vec::new();
    for (start, stop, read) in timers(calls) {
        let between = &calls[start.min(stop)..start.max(stop)];
        let crosses_the_bus =
            |call: &Call| matches!(call, Call::Copy { direction, .. } if *direction != Direction::OnDevice);
        let copy = between.iter().find(|(call, _)| crosses_the_bus(call));
        ranked.push(match (launches(between) > 0, copy) {
            (true, None) if start < stop => return None,
            (true, None) => (0, Misuse::ReversedEvents, &calls[read]),
            (false, None) => (1, Misuse::EmptyTimer, &calls[read]),
            (true, Some(copy)) => (2, Misuse::CopyInTimer, copy),
            (false, Some(_)) => continue,
        });
    }
    Some(match ranked.into_iter().min_by_key(|(rank, ..)| *rank) {
        Some((_, misuse, at)) => finding(misuse, Some(at)),
        None => finding(Misuse::Untimed, calls.iter().rfind(|(call, _)| matches!(call, Call::Launch(_)))),
    })
}

/// Whether the host knows, by the end of `calls`, that the one at `index` has been carried out.
fn awaited(calls: &[Placed], index: usize) -> bool {
    (index..calls.len()).any(|later| match calls[later].0 {
        Call::Wait(None) | Call::Copy { waits: true, .. } => true,
        Call::Wait(Some(event)) => recorded(&calls[..later], event).is_some_and(|at| at >= index),
        _ => false,
    })
}

/// A finding if the call at `index` reads a time before the work that it times has ended.
fn read_early(calls: &[Placed], index: usize) -> Option<Located> {
    let before = &calls[..index];
    let (work, misuse) = match calls[index].0 {
        Call::Clock => {
            let is_queued = |(call, _): &Placed| matches!(call, Call::Launch(_) | Call::Copy { pinned: true, .. });
            let work = before.iter().rposition(is_queued)?;
            let is_launch = matches!(before[work].0, Call::Launch(_));
            (work, if is_launch { Misuse::ClockDuringKernel } else { Misuse::ClockDuringCopy })
        }
        Call::Elapsed { stop, .. } => (recorded(before, stop)?, Misuse::TimerBeforeStop),
        _ => return None,
    };
    (!awaited(before, work)).then(|| finding(misuse, Some(&calls[index])))
}
