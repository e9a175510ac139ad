//! Chooses the remarks that are worth the student's attention.

use crate::lead;
use grader_model::{
    Build, ElementKind, Evidence, Failure, Fault, Finding, Kind, Located, Mode, Observation, Request, Run, Stop,
    finding::Cause,
    protocol::{Problem, Remark},
};

const MOST_REMARKS: usize = 6;
const MOST_WARNINGS: usize = 3;
/// A struct has no longer stretch of padding than this, unless it asks for one.
const LONGEST_PADDING: usize = 15;

/// The remarks to show beside these findings.
///
/// A compiler's warning is worth reading only where it may explain a failure. How the work is shared is worth a remark
/// only where no finding tells of it.
pub fn beside(findings: &[Located], build: &Build, evidence: &Evidence) -> Vec<Located> {
    let is_wrong = findings.iter().any(|found| !found.finding.is_measured());
    let warnings = build.remarks.iter().filter(|found| is_wrong && found.kind() == Kind::CompilerWarning);
    let is_told = |found: &Located| {
        found.kind() == Kind::Workload || matches!(found.cause, Some(Cause::Overlap { .. } | Cause::UnusedAxis { .. }))
    };
    let is_sound = |run: &&Run| run.stop.is_none() && !run.faults.iter().any(super::faults::is_mistake);
    let on_work = evidence.runs().filter(is_sound).find_map(|run| super::work::remark(run.work.as_deref()?));
    warnings.take(MOST_WARNINGS).cloned().chain(on_work.filter(|_| !findings.iter().any(is_told))).collect()
}

/// The remarks that an exercise may have fail: those on the source, and then those of the judged runs, with leaks last.
pub fn all(build: &Build, evidence: &Evidence) -> Vec<Located> {
    let judged = evidence.records.iter().filter_map(|record| match record {
        (Request::Run(batch), Observation::Ran(results))
            if matches!(batch.mode, Mode::Judged | Mode::Program { .. }) =>
        {
            Some(results.runs.iter().flatten())
        }
        _ => None,
    });
    let mut remarks: Vec<Located> = Vec::new();
    let on_source = build.remarks.iter().filter(|found| found.kind() != Kind::CompilerWarning);
    for found in on_source.cloned().chain(judged.flatten().flat_map(of_run)) {
        if !remarks.iter().any(|earlier| lead::repeats(&found, earlier)) {
            remarks.push(found);
        }
    }
    remarks.sort_by_key(|found| matches!(found.finding, Finding::Remark(Remark::Leak { .. })));
    remarks.truncate(MOST_REMARKS);
    remarks
}

/// After a real fault, what is odd in the memory may only follow from that.
fn of_run(run: &Run) -> Vec<Located> {
    let has_ended = matches!(run.stop, None | Some(Stop::Student(Failure::Exited(_))));
    let is_sound = has_ended && !run.faults.iter().any(super::faults::is_mistake);
    let remark = |fault: &Fault| {
        let Problem::Remark(remark) = &fault.problem else { return None };
        let found = Finding::Remark(remark.clone()).at(fault.place.clone());
        let related = fault.related.iter().filter(|it| Some(&it.place) != fault.place.as_ref()).cloned().collect();
        let located = Located { thread: fault.thread, related, ..found };
        (matches!(remark, Remark::MemsetValue { .. }) || is_sound && is_telling(remark, fault, run)).then_some(located)
    };
    run.faults.iter().filter_map(remark).collect()
}

fn is_telling(remark: &Remark, fault: &Fault, run: &Run) -> bool {
    let variable = fault.variable.as_ref();
    match *remark {
        Remark::UnwrittenDownload { longest, .. } => {
            let has_no_padding =
                variable.is_some_and(|it| it.kind != ElementKind::Other || longest >= it.element.max(2));
            has_no_padding || longest > LONGEST_PADDING
        }
        // A reduction leaves its result in the first element.
        Remark::ShortDownload { bytes, .. } => bytes > variable.map_or(size_of::<f64>(), |it| it.element),
        // A program that gives up need not tidy up.
        Remark::Leak { .. } | Remark::UnawaitedLaunch => run.stop.is_none(),
        _ => true,
    }
}
