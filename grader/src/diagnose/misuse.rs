//! Where a host's recorded calls break the rules that a case sets.

use super::{Finding, Kind};
use crate::{
    lab::{HOST, budget::HostRules},
    words::{count, figure, number, percent, printable},
};
use grader_protocol::{Call, Direction, LaunchShape};
use std::ops::Range;

const WARP: usize = 32;

/// A call, with its place in the student's files.
pub type Placed = (Call, Option<(String, u32)>);

fn misuse(fault: &str, message: impl Into<String>, advice: &str, at: Option<&Placed>) -> Finding {
    let finding = Finding::new(Kind::HostMisuse, message).advise(advice).measure("fault", fault);
    let finding = finding.at(at.and_then(|(_, place)| place.clone()));
    Finding { file: finding.file.clone().or(Some(HOST.into())), ..finding }
}

pub fn findings(calls: &[Placed], rules: &HostRules) -> Vec<Finding> {
    let mut findings = Vec::new();
    for placed in calls {
        if let Call::Launch(shape) = &placed.0 {
            findings.extend(poor_shape(shape, rules, placed));
        }
    }
    if rules.timed {
        findings.extend(badly_timed(calls));
        findings.extend((0..calls.len()).find_map(|index| read_early(calls, index)));
    }
    let stopwatches = stopwatches(calls);
    if rules.clocked && !stopwatches.iter().any(|span| launches(&calls[span.clone()]) > 0) {
        let advice = "Read the clock before the launch, and again once the stream has been waited for.";
        let at = stopwatches.last().map(|span| &calls[span.start]);
        findings.push(misuse("unclocked", "no launch lies between two readings of the host's clock", advice, at));
    }
    if rules.warm_up {
        let timers: Vec<_> = timers(calls).map(|(start, stop, _)| start..stop.max(start)).collect();
        findings.extend([timers, stopwatches].iter().find_map(|spans| cold(calls, spans)));
    }
    let uploads = calls.iter().filter(|(call, _)| matches!(call, Call::Copy { direction: Direction::Upload, .. }));
    if rules.pageable && uploads.clone().all(|(call, _)| matches!(call, Call::Copy { pinned: true, .. })) {
        let advice = "To compare the two kinds of memory, upload once from a `Vec` and once from the pinned buffer.";
        findings.push(misuse("all-pinned", "no upload uses pageable memory", advice, uploads.clone().next()));
    }
    if rules.pinned && !calls.iter().any(|(call, _)| matches!(call, Call::Copy { pinned: true, .. })) {
        let upload = uploads.clone().next_back();
        let advice = "The driver takes a `Vec` through a pinned buffer of its own, piece by piece. Copy straight from memory that `alloc_pinned` gave.";
        findings.push(misuse("pageable", "every copy uses pageable memory, and none pinned", advice, upload));
    }
    findings
}

/// For an output that is wrong only when a download into pinned memory ends as late as it may.
pub fn unawaited_download(calls: &[Placed]) -> Option<Finding> {
    let download = calls
        .iter()
        .rfind(|(call, _)| matches!(call, Call::Copy { direction: Direction::Download, waits: false, .. }))?;
    let advice = "A copy into pinned memory returns at once. Call `stream.synchronize()` before reading it.";
    Some(misuse(
        "early-read",
        "the host reads pinned memory before the download into it has ended",
        advice,
        Some(download),
    ))
}

/// The first fault of a launch's shape, as mending one changes the figures of the next.
fn poor_shape(shape: &LaunchShape, rules: &HostRules, at: &Placed) -> Option<Finding> {
    let &LaunchShape { blocks, threads, resident, capacity, multiprocessors, .. } = shape;
    let (kernel, at_once) = (printable(&shape.kernel), resident * multiprocessors);
    let occupancy = (resident * threads.next_multiple_of(WARP)) as f64 / capacity as f64;
    let waves = blocks as f64 / at_once as f64;
    let finding = if rules.whole_warps && threads % WARP != 0 {
        let idle = threads.next_multiple_of(WARP) - threads;
        let message = format!(
            "`{kernel}` runs in blocks of {}, which leaves {} of each block's last warp idle",
            count(threads, "thread"),
            count(idle, "lane")
        );
        misuse(
            "partial-warp",
            message,
            "A multiprocessor runs whole warps of 32 threads. Round the block's size up to a multiple of that.",
            Some(at),
        )
    } else if let Some(least) = rules.occupancy.filter(|&least| occupancy < least) {
        let message = format!(
            "`{kernel}` runs in blocks of {}, and a multiprocessor has room for {resident} of those, which is {} of its {} threads where {} is asked for",
            count(threads, "thread"),
            percent(occupancy),
            number(capacity),
            percent(least)
        );
        let advice = "A multiprocessor limits its blocks and their shared memory, as well as its threads. `occupancy_max_potential_block_size` finds a size that fills it.";
        misuse("occupancy", message, advice, Some(at)).measure("occupancy", occupancy)
    } else {
        rules.waves.filter(|&least| waves < least)?;
        let message = format!(
            "`{kernel}` gets {} on a device whose {multiprocessors} multiprocessors have room for {} at once, which is {} of a wave",
            count(blocks as usize, "block"),
            number(at_once),
            figure(waves)
        );
        let advice = "Multiprocessors without a block stand idle. Size the grid from the device: its multiprocessors times the blocks that fit on each.";
        misuse("waves", message, advice, Some(at)).measure("waves", waves)
    };
    Some(finding.measure("kernel", kernel.as_str()))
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

/// Whether every one of these timers that holds a launch holds the very first.
fn cold(calls: &[Placed], spans: &[Range<usize>]) -> Option<Finding> {
    let last = spans.iter().filter(|&span| launches(&calls[span.clone()]) > 0).max_by_key(|span| span.start)?;
    let message = "the timer that starts here holds the first launch, which also pays for loading the kernel";
    let advice = "Launch once and wait for it before any timer starts.";
    (launches(&calls[..last.start]) == 0).then(|| misuse("cold", message, advice, Some(&calls[last.start])))
}

/// Unless some pair of events times a launch alone, what is wrong with the likeliest pair.
fn badly_timed(calls: &[Placed]) -> Option<Finding> {
    const ADVICE: &str = "An event takes its time when the stream reaches it. Record one right before the launch and one right after, and ask the first for the time to the second.";
    let mut faults = Vec::new();
    for (start, stop, read) in timers(calls) {
        let between = &calls[start.min(stop)..start.max(stop)];
        let copy = between
            .iter()
            .find(|(call, _)| matches!(call, Call::Copy { direction, .. } if *direction != Direction::OnDevice));
        faults.push(match (launches(between) > 0, copy) {
            (true, None) if start < stop => return None,
            (true, None) => (
                0,
                "reversed",
                "the kernel's time is taken from the later event to the earlier, and so is negative",
                &calls[read],
            ),
            (false, None) => {
                (1, "untimed", "no launch lies between the two events of this timer, so it times nothing", &calls[read])
            }
            (true, Some(copy)) => (
                2,
                "with-copy",
                "a copy lies between the events that time the kernel, so its time counts as the kernel's",
                copy,
            ),
            (false, Some(_)) => continue,
        });
    }
    let launch = calls.iter().rfind(|(call, _)| matches!(call, Call::Launch(_)));
    Some(match faults.into_iter().min_by_key(|fault| fault.0) {
        Some((_, fault, message, at)) => misuse(fault, message, ADVICE, Some(at)),
        None => misuse("untimed", "no launch lies between two events whose time is read", ADVICE, launch),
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

fn read_early(calls: &[Placed], index: usize) -> Option<Finding> {
    let before = &calls[..index];
    let (work, message) = match calls[index].0 {
        Call::Clock => {
            let queued = |(call, _): &Placed| matches!(call, Call::Launch(_) | Call::Copy { pinned: true, .. });
            let work = before.iter().rposition(queued)?;
            let what = if matches!(before[work].0, Call::Launch(_)) { "the kernel" } else { "a copy" };
            (work, format!("the host reads its clock while {what} may still be running"))
        }
        Call::Elapsed { stop, .. } => {
            (recorded(before, stop)?, "the host reads a timer before its stop event has been reached".into())
        }
        _ => return None,
    };
    let advice = "A launch only joins a queue, and returns at once. Wait for the stream before you stop a timer.";
    (!awaited(before, work)).then(|| misuse("unfinished", message, advice, Some(&calls[index])))
}
