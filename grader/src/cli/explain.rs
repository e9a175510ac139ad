//! `grader explain`.

use super::{Passed, Place, debug::index, exec, json, json_error, print, say};
use crate::{
    check,
    explain::{Asked, Subject, Told},
};
use anyhow::{Result, ensure};
use grader_backend::{self as backend, Backends, Device, Machine, Program, options};
use grader_lab::{ExerciseFolder, Lab};
use grader_model::{Refusal, Sources, is_source};
use grader_report::{explain, terminal::Screen, text};
use grader_sys::{files, process};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Show which thread wrote a value, and which inputs reached it
#[derive(clap::Args)]
#[command(after_help = "The run is always traced on the CPU device. Any of nvcc's options may stand among the files.")]
pub struct Args {
    /// An exercise, or a whole program's files [default: the current exercise]
    #[arg(value_name = "EX|FILE")]
    subject: Vec<String>,
    /// Run this case [default: a small one that fails]
    #[arg(long)]
    case: Option<String>,
    /// The pixel or the element, counted from 0 [default: the first wrong one]
    #[arg(long, value_name = "X[,Y]", value_parser = index, allow_hyphen_values = true)]
    at: Option<[u32; 3]>,
    /// Show a whole program's result in rows of this many elements
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Print the story as one JSON document
    #[arg(long)]
    json: bool,
    /// Also write a page that works offline, and shows every value and thread
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[arg(long, hide = true, allow_hyphen_values = true)]
    nvcc_word: Vec<String>,
    /// As `grader debug` takes a program's arguments
    #[arg(long = "arg", hide = true, allow_hyphen_values = true)]
    named_arguments: Vec<OsString>,
    /// A whole program's own arguments
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

type Explained = Result<Result<Told, Vec<Refusal>>>;

pub fn of_exercise(lab: &Lab, exercise: &ExerciseFolder, sources: &Sources, asked: &Asked) -> Explained {
    let machine = Machine::find(Place::prepare(lab)?, Device::Cpu)?;
    Subject::Exercise(exercise, sources).explain(&Backends::new(&machine, backend::Subject::Exercise(sources)), asked)
}

fn of_program(args: &Args, place: &Place, asked: &Asked) -> Explained {
    let arguments = [&args.named_arguments[..], &args.arguments].concat();
    let options = exec::options(&args.subject, &args.nvcc_word)?;
    let input = process::Input::Own;
    let program = Program { options, arguments: &arguments, time_limit: None, counts: false, is_traced: true, input };
    let named = arguments.iter().flat_map(|argument| ["--arg".into(), argument.to_string_lossy().into_owned()]);
    let words = args.subject.iter().chain(&args.nvcc_word).cloned().chain(named).collect();
    let machine = Machine::find(place.cache()?, Device::Cpu)?;
    Subject::Program(&program, words).explain(&Backends::new(&machine, backend::Subject::Program(&program)), asked)
}

fn explain(args: &Args, place: &Place) -> Explained {
    if let Some(path) = &args.html {
        let is_precious = path.is_dir() || path.file_name().and_then(|name| name.to_str()).is_some_and(is_source);
        let path = path.display().to_string();
        ensure!(!is_precious, text!("check-would-replace", path, flag = "html", example = "explain.html"));
    }
    let asked = Asked { case: args.case.as_deref(), at: args.at, width: args.width, wants_page: args.html.is_some() };
    let explained = if args.subject.len() > 1 || args.subject.iter().any(|subject| options::is_source(subject)) {
        of_program(args, place, &asked)?
    } else {
        ensure!(
            args.arguments.is_empty() && args.named_arguments.is_empty(),
            text!("explain-exercise-has-no-arguments")
        );
        let lab = place.lab()?;
        let exercise = lab.exercise_or_current(args.subject.first().map(String::as_str))?;
        of_exercise(&lab, &exercise, &exercise.sources()?, &asked)?
    };
    if let (Some(path), Ok(Told { page: Some(page), .. })) = (&args.html, &explained) {
        files::write(path, page)?;
    }
    Ok(explained)
}

pub fn run(args: Args, place: &Place) -> Passed {
    if !args.json {
        check::long_runs::show();
    }
    let screen = Screen::of(std::io::stdout());
    let account = match json_error(args.json, explain(&args, place))? {
        Ok(told) => told.account,
        Err(refusals) if args.json => return json(&explain::unbuilt_json(refusals)).map(|()| false),
        Err(refusals) => {
            print(explain::terminal::unbuilt(&text!("explain-does-not-build"), refusals, screen));
            return Ok(false);
        }
    };
    if args.json {
        return json(&account).map(|()| true);
    }
    print(explain::terminal::render(&account, screen));
    let page = args.html.as_deref().map(Path::display).map(|path| text!("check-page", path = path.to_string()));
    say(format_args!("  {}", page.unwrap_or_else(|| text!("explain-offer-page"))));
    Ok(true)
}
