//! The one loop that every command runs code through, and the ways into it.

pub mod generated;
pub mod last;
pub mod long_runs;
pub mod references;
pub mod saved;

use grader_backend::{Backends, Machine, Program, Subject, TIME_LIMITS, text_of};
use grader_judge::Judge;
use grader_lab::{
    ExerciseFolder,
    progress::{self, Outcome},
    seeded::Seeded,
};
use grader_model::{Case, Evidence, Exercise, Form, Goal, Note, Source, Sources, Verdict};
use grader_report::{Report, Status, text};
use grader_sys::{files, pattern, process::joined};

use anyhow::Result;
use std::thread;

/// Answers the judge's requests until it has no more. Requests that come together run side by side.
fn gather(judge: &Judge, backends: &Backends, exercise: &Exercise) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    while let Some(requests) = judge.next(&evidence) {
        let observations: Result<Vec<_>> = thread::scope(|scope| {
            let start = |request| scope.spawn(move || backends.run(exercise, request));
            let running: Vec<_> = requests.iter().map(start).collect();
            running.into_iter().map(joined).collect()
        });
        evidence.records.extend(requests.into_iter().zip(observations?));
    }
    Ok(evidence)
}

pub fn verdict(backends: &Backends, exercise: &Exercise) -> Result<Verdict> {
    let judge = Judge::new(exercise);
    Ok(judge.verdict(&gather(&judge, backends, exercise)?)?)
}

/// The exercise, for a check of these sources.
pub fn load_for(folder: &ExerciseFolder, sources: &Sources) -> Result<Exercise> {
    let mended = Seeded::read(folder).mended(folder, sources);
    Ok(Exercise { mended, ..folder.load(Goal::Check { every_case: false })? })
}

/// Decoding the pictures takes about as long as a build, so the two run side by side.
fn load_while_building(backends: &Backends, folder: &ExerciseFolder, sources: &Sources) -> Result<Exercise> {
    let (built, loaded) = thread::scope(|scope| {
        let loading = scope.spawn(|| load_for(folder, sources));
        (backends.build(), joined(loading))
    });
    let exercise = loaded?;
    built?;
    Ok(exercise)
}

pub fn report(folder: &ExerciseFolder, sources: &Sources, verdict: &Verdict) -> Report {
    let mut report = Report::of(folder.named_manifest(), verdict, &|file| text_of(sources, file));
    let failing = verdict
        .findings
        .first()
        .filter(|first| first.source() != Source::Checkers)
        .and_then(|first| first.case.as_ref());
    let lacks_input =
        folder.manifest.cases.iter().any(|case| Some(case.name.get_ref()) == failing && case.stdin.is_none());
    if sources.form() == Form::Program && lacks_input && reads_standard_input(sources) {
        report.note(&Note::ReadsEmptyInput);
    }
    report
}

pub fn reads_standard_input(sources: &Sources) -> bool {
    let reading =
        pattern(r"\b(?:scanf|getchar|gets)\s*\(|\bcin\s*(?:>>|\.|,)|\bstdin\s*[,)]|\bread\s*\(\s*(?:0|STDIN_FILENO)\b");
    sources.cuda().any(|(_, text)| reading.is_match(&crate::author::code::without_comments(text)))
}

/// The report of a goal that concerns one case, and so has no stages.
pub fn report_without_stages(folder: &ExerciseFolder, sources: &Sources, verdict: &Verdict) -> Report {
    Report { stages: Vec::new(), notes: Vec::new(), ..report(folder, sources, verdict) }
}

/// What the record of a student's progress keeps of a report.
pub fn outcome(report: &Report, sources: &Sources) -> Outcome {
    let stage = report.stage.as_ref().map(|stage| stage.id.clone());
    Outcome { passed: report.verdict == Status::Pass, stage, digest: progress::digest(sources) }
}

/// Judges these sources as a solution of the exercise.
pub fn check(machine: &Machine, folder: &ExerciseFolder, sources: &Sources) -> Result<Report> {
    let backends = Backends::new(machine, Subject::Exercise(sources));
    let exercise = load_while_building(&backends, folder, sources)?;
    Ok(report(folder, sources, &verdict(&backends, &exercise)?))
}

/// Like [`check`], for an exercise that is already loaded.
pub fn check_loaded(
    machine: &Machine,
    folder: &ExerciseFolder,
    sources: &Sources,
    exercise: &Exercise,
) -> Result<Report> {
    Ok(report(folder, sources, &verdict(&Backends::new(machine, Subject::Exercise(sources)), exercise)?))
}

/// Runs one case for its output, which is compared with nothing.
pub fn output(backends: &Backends, folder: &ExerciseFolder, case: &Case) -> Result<Verdict> {
    verdict(backends, &folder.with_one_case(Goal::Output, case.clone()))
}

/// A whole program is an exercise with one case and no reference.
pub fn exercise_of(program: &Program) -> Exercise {
    let time_limit = program.time_limit.unwrap_or(TIME_LIMITS.0);
    Exercise::of_one_case(Goal::Program { counts: program.counts }, Case::default(), time_limit)
}

/// Runs a whole program under the checkers. With `echo`, its output is passed on as it comes.
pub fn program(machine: &Machine, program: &Program, echo: bool) -> Result<Report> {
    let backends = Backends::new(machine, Subject::Program(program)).echoing(echo);
    let verdict = verdict(&backends, &exercise_of(program))?;
    let mut report = Report::of(None, &verdict, &|file| files::read_text(file.as_ref()).ok());
    if verdict.build.notes.iter().any(|note| matches!(note, Note::PartlyCovered { .. })) {
        (report.verdict, report.error) = (Status::Error, Some(text!("exec-given-up")));
    }
    Ok(report)
}
