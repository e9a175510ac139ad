//! One check from end to end: build, run, diagnose, and put the report together.

mod cases;
pub mod dependence;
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
    build::cpu,
    diagnose::{
        Finding, Source, builds, order,
        stage::{self, Choice},
    },
    lab::{Exercise, Sources},
    report::{Report, Verdict},
};
use anyhow::Result;

use runs::Runner;

/// Judges these sources as a solution of the exercise.
pub fn check(machine: &Machine, exercise: &Exercise, sources: &Sources) -> Result<Report> {
    check_with(machine, exercise, sources, Cases::load(exercise)?, false)
}

/// The same on these cases, which start with the exercise's own. With `thorough`, all run even once one has failed.
pub fn check_with(
    machine: &Machine,
    exercise: &Exercise,
    sources: &Sources,
    mut cases: Cases,
    thorough: bool,
) -> Result<Report> {
    let mut report = Report::new(Some(exercise), machine.describe());
    report.notes.clone_from(&machine.notes);
    let mut findings = Vec::new();
    match machine.build(sources)? {
        Err(refusals) => findings.extend(refusals.into_iter().map(builds::refused)),
        Ok(artifacts) => {
            report.built_with = Some(machine.built_with(&artifacts));
            report.notes.extend(artifacts.notes.iter().cloned());
            let mut runner = Runner::new(machine, exercise, sources, &artifacts)?;
            run_until_decided(&mut runner, &mut cases, exercise, thorough)?;
            if runner.findings.is_empty() && cases.passed().iter().all(|&passed| passed == Some(true)) {
                measured::measure(machine, exercise, (sources, &artifacts), &mut cases, &mut report)?;
            }
            if exercise.manifest.require_debug_info && !artifacts.options.has("--device-debug") {
                findings.push(builds::no_debug_info());
            }
            findings.extend(cases.findings(exercise));
            findings.append(&mut runner.findings);
            let unexplained = findings.iter().all(|finding| finding.kind.source() == Source::Output);
            if unexplained && stage::choose(exercise, &findings, &cases.passed()) == Choice::NoneFits {
                findings.extend(unset_local(machine, &runner, &cases, sources, &artifacts)?);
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
    if runner.is_on_gpu() && runner.on_gpu(cases)? {
        return Ok(());
    }
    let mut batch = cases.first_batch(exercise);
    while !batch.is_empty() && runner.run(cases, &batch)? {
        batch = match stage::choose(exercise, &cases.findings(exercise), &cases.passed()) {
            _ if thorough => cases.not_run(),
            Choice::Stage(..) => Vec::new(),
            Choice::Needs(needed) => needed,
            // Where some pass, the rest may show what sets the failing ones apart.
            Choice::NoneFits if cases.any_large_one_passed() || !cases.passed().contains(&Some(false)) => {
                cases.not_run()
            }
            Choice::NoneFits => Vec::new(),
        };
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
