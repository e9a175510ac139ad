//! `grader run`, for an exercise that is a whole program.

use super::{Passed, print};
use crate::check;
use anyhow::{Result, ensure};
use grader_backend::{Backends, Machine, Subject};
use grader_lab::{
    ExerciseFolder, Lab,
    invocation::{MOST_INPUT_BYTES, files_under, paths_in},
    stays_inside,
};
use grader_model::{Case, STDOUT, Sources, phrase};
use grader_report::{
    terminal::{self, Screen},
    text,
};
use grader_sys::files;
use std::path::Path;

/// The first case, with these arguments if there are any. A file that they name is looked for here, and then in the exercise.
fn case(exercise: &ExerciseFolder, arguments: &[String]) -> Result<Case> {
    let mut case = exercise.load_question(&exercise.manifest.cases[0])?;
    if !arguments.is_empty() {
        case.invocation.arguments = arguments.into();
    }
    let named = arguments.iter().flat_map(|argument| paths_in(argument)).map(|path| path.trim_start_matches("./"));
    let mut bytes = 0;
    for path in named.filter(|path| stays_inside(path)) {
        case.invocation.folders.extend(path.rsplit_once('/').map(|(folder, _)| folder.into()));
        let root = if Path::new(path).exists() { ".".into() } else { exercise.folder() };
        for name in files_under(&root, path) {
            bytes += root.join(&name).metadata()?.len();
            ensure!(bytes <= MOST_INPUT_BYTES, phrase!("case-files-too-large", case = case.name));
            let contents = files::read(&root.join(&name))?;
            case.invocation.files.insert(name, contents.into());
        }
    }
    Ok(case)
}

/// Standard output is the program's alone. Its files go to the lab's results, where they replace nothing of the user's.
pub fn run(machine: &Machine, lab: &Lab, exercise: &ExerciseFolder, sources: &Sources, arguments: &[String]) -> Passed {
    let backends = Backends::new(machine, Subject::Exercise(sources));
    let verdict = check::output(&backends, exercise, &case(exercise, arguments)?)?;
    let mut report = check::report_without_stages(exercise, sources, &verdict);
    let run = verdict.runs.first();
    let streams = run.and_then(|run| run.streams.clone()).unwrap_or_default();
    match run.and_then(|run| run.named.get(STDOUT)) {
        Some(printed) => print(String::from_utf8_lossy(&printed.bytes)),
        None => print(&streams.stdout),
    }
    eprint!("{}", streams.stderr);
    let folder = lab.private().join("results").join(&exercise.name).join("run");
    for (name, file) in run.iter().flat_map(|run| &run.named).filter(|(name, _)| *name != STDOUT) {
        files::write(&folder.join(name), &file.bytes)?;
        eprintln!("{}", text!("run-wrote-file", name, path = files::shown(&folder.join(name))));
    }
    if verdict.clean_run().is_none() {
        report.printed = Default::default();
        eprint!("\n{}", terminal::render(&report, Screen::of(std::io::stderr())));
    }
    Ok(verdict.clean_run().is_some())
}
