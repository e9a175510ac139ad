//! One check from end to end: build, run, diagnose, and put the report together.

mod cases;
pub mod dependence;
mod last;
mod machine;
mod measured;
pub mod once;
pub mod program;
pub mod references;
mod runs;

pub use cases::Cases;
pub use machine::{Artifacts, Device, Machine, WITHOUT_NVCC};
pub use measured::UNMEASURED;

use crate::{
    build::{Refusal, cpu},
    diagnose::{
        Finding, Source, builds, order,
        stage::{self, Choice},
    },
    lab::{Exercise, Sources},
    process::joined,
    report::{Report, Verdict},
};
use anyhow::Result;
use last::Last;
use runs::Runner;
use std::{path::Path, thread};

type Build = Result<Artifacts, Vec<Refusal>>;

fn build_and_load(machine: &Machine, exercise: &Exercise, sources: &Sources) -> Result<(Build, Cases)> {
    let (built, cases) = thread::scope(|scope| {
        let cases = scope.spawn(|| Cases::load(exercise));
        (machine.build(sources), joined(cases))
    });
    cases.and_then(|cases| Ok((built?, cases)))
}

/// Judges these sources as a solution of the exercise.
pub fn check(machine: &Machine, exercise: &Exercise, sources: &Sources) -> Result<Report> {
    let (built, cases) = build_and_load(machine, exercise, sources)?;
    judge(machine, exercise, sources, &built, cases, false)
}

/// Like [`check`], but keeps the report in `file`, and unless asked to run `again` gives that while nothing has changed.
pub fn check_if_changed(
    machine: &Machine,
    exercise: &Exercise,
    sources: &Sources,
    file: &Path,
    again: bool,
) -> Result<Report> {
    let Some(mut last) = Last::open(file, machine, exercise, sources) else { return check(machine, exercise, sources) };
    let (built, cases) = if last.is_likely() && !again {
        let built = machine.build(sources)?;
        if let Some(report) = built.as_ref().ok().and_then(|artifacts| last.report(machine, artifacts)) {
            return Ok(report);
        }
        (built, Cases::load(exercise)?)
    } else {
        build_and_load(machine, exercise, sources)?
    };
    let report = judge(machine, exercise, sources, &built, cases, false)?;
    // Where it cannot be kept, the next check only takes longer.
    let _ = built.map(|artifacts| last.keep(&report, &artifacts));
    Ok(report)
}

/// Like [`check`], on these cases, which start with the exercise's own. With `thorough`, all run even once one has failed.
pub fn check_with(
    machine: &Machine,
    exercise: &Exercise,
    sources: &Sources,
    cases: Cases,
    thorough: bool,
) -> Result<Report> {
    judge(machine, exercise, sources, &machine.build(sources)?, cases, thorough)
}

fn judge(
    machine: &Machine,
    exercise: &Exercise,
    sources: &Sources,
    built: &Build,
    mut cases: Cases,
    thorough: bool,
) -> Result<Report> {
    let mut report = Report::new(Some(exercise), machine.describe());
    report.notes.clone_from(&machine.notes);
    let mut findings = Vec::new();
    match built {
        Err(refusals) => findings.extend(refusals.iter().cloned().map(builds::refused)),
        Ok(artifacts) => {
            report.built_with = Some(machine.built_with(artifacts));
            report.notes.extend(artifacts.notes.iter().cloned());
            let mut runner = Runner::new(machine, exercise, sources, artifacts)?;
            run_until_decided(&mut runner, &mut cases, exercise, thorough)?;
            if runner.findings.is_empty() && cases.passed().iter().all(|&passed| passed == Some(true)) {
                measured::measure(machine, exercise, (sources, artifacts), &mut cases, &mut report)?;
            }
            if exercise.manifest.require_debug_info && !artifacts.options.has("--device-debug") {
                findings.push(builds::no_debug_info());
            }
            findings.extend(cases.findings(exercise));
            findings.append(&mut runner.findings);
            let unexplained = findings.iter().all(|finding| finding.kind.source() == Source::Output);
            if unexplained && stage::choose(exercise, &findings, &cases.passed()) == Choice::NoneFits {
                findings.extend(unset_local(machine, &runner, &cases, sources, artifacts)?);
            }
            report.notes.append(&mut runner.notes);
            (report.checkers, report.printed) = (runner.checkers, runner.printed);
        }
    }
    if let Choice::Stage(stage, finding) = stage::choose(exercise, &findings, &cases.passed()) {
        report.reach(exercise, stage);
        findings[finding].shows_stage = true;
    }
    report.evidence.clone_from(&findings);
    report.findings = order::arrange(findings);
    lead_with_the_stage(&mut report, exercise, &cases);
    if let Some(lead) = report.findings.iter_mut().find(|finding| finding.case.is_some() && !finding.is_measured()) {
        lead.clues = cases.clues(lead.kind);
    }
    report.findings.iter_mut().for_each(|finding| finding.quote(|file| sources.text_of(file)));
    report.verdict = if report.findings.is_empty() { Verdict::Pass } else { Verdict::Fail };
    report.cases = cases.into_reports();
    Ok(report)
}

/// The stage's finding is the one to act on, so only what may be its cause, or a mistake of another sort, stays before it.
fn lead_with_the_stage(report: &mut Report, exercise: &Exercise, cases: &Cases) {
    let later = &exercise.manifest.stages[report.stage.as_ref().map_or(0, |stage| stage.number)..];
    order::defer(&mut report.findings, |finding, staged| {
        let elsewhere = finding.case != staged.case;
        // What the checkers did not see on the stage's own case cannot be the cause of what it shows.
        let seen_there = |seen: &Finding| seen.case == staged.case && order::repeats(seen, finding);
        let checked = cases.all.iter().any(|case| case.checked && Some(&case.name) == staged.case.as_ref());
        let unrelated = finding.is_measured() || checked && !report.evidence.iter().any(seen_there);
        let is_later = later.iter().flat_map(|stage| &stage.when).any(|rule| rule.get_ref().describes(finding));
        unrelated && is_later || elsewhere && finding.kind.source() == Source::Output
    });
}

/// The cheap and telling cases first, and the others only while they can change what is reported.
fn run_until_decided(runner: &mut Runner, cases: &mut Cases, exercise: &Exercise, thorough: bool) -> Result<()> {
    if runner.is_on_gpu() && runner.on_gpu(cases, thorough)? {
        return Ok(());
    }
    let mut batch = cases.first_batch(exercise);
    while !batch.is_empty() && runner.run(cases, &batch)? {
        batch = cases.next_batch(exercise, thorough);
    }
    Ok(())
}

/// No hook sees a local variable, so this asks the compiler, and then proves that the variable matters.
fn unset_local(
    machine: &Machine,
    runner: &Runner,
    cases: &Cases,
    sources: &Sources,
    artifacts: &Artifacts,
) -> Result<Option<Finding>> {
    let Some((case, output)) = cases.all.iter().find_map(|case| Some((case, case.wrong_on_cpu.as_ref()?))) else {
        return Ok(None);
    };
    let Some((name, file, line)) = cpu::unset_local(&machine.support, sources, &artifacts.options)? else {
        return Ok(None);
    };
    if !machine.support.cxx.fill_locals(true).is_empty() {
        let Ok(zeroed) =
            cpu::kernel(&machine.cache, &machine.support, sources, &artifacts.options, cpu::Flavour::ZeroedLocals)?
        else {
            return Ok(None);
        };
        if runner.output_with(&zeroed, case)?.is_none_or(|with_zeros| with_zeros == *output) {
            return Ok(None);
        }
    }
    Ok(Some(Finding { case: Some(case.name.clone()), ..builds::unset_local(&name, (file, line)) }))
}
