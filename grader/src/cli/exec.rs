//! `grader exec`.

use super::{Passed, Place, json, unjudged};
use crate::check;
use anyhow::{Result, anyhow, ensure};
use grader_backend::{Machine, Options, Program, options};
use grader_report::{
    Report, Status,
    terminal::{self, Screen},
    text,
};
use grader_sys::process;
use std::{ffi::OsString, io::Write};

/// Build a whole CUDA program and run it under the checkers
#[derive(clap::Args)]
#[command(
    after_help = "Any of nvcc's options may stand among the files, such as -I DIR, -D NAME=VALUE, -l LIBRARY, -std=c++20 or -Xcompiler -fopenmp."
)]
pub struct Args {
    /// The .cu, .cpp and .c files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Print the report, with the program's output in it, as one JSON document
    #[arg(long)]
    json: bool,
    /// Also count sectors, bank conflicts and accesses, by source line
    #[arg(long)]
    counts: bool,
    /// [default: 300 for the program, and 10 for any one block on the CPU device]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: Option<u32>,
    #[arg(long, hide = true, allow_hyphen_values = true)]
    nvcc_word: Vec<String>,
    /// The program's own arguments
    #[arg(last = true)]
    args: Vec<OsString>,
}

/// Marks nvcc's options in an `exec`, `explain` or `debug` command line, which clap would take for clusters of short flags.
pub fn wrap_nvcc_options(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_command = |index: usize| {
        let valued = [
            "lab",
            "lang",
            "device",
            "partition",
            "constraint",
            "reservation",
            "account",
            "gres",
            "gpus",
            "wall-time",
            "max-array",
            "qos",
            "cpus-per-task",
            "mem",
        ];
        !words[index].as_encoded_bytes().starts_with(b"-")
            && valued.iter().all(|name| words[index - 1] != *format!("--{name}"))
    };
    let Some(command) = (1..words.len())
        .find(|&index| is_command(index))
        .filter(|&index| ["exec", "explain", "debug"].iter().any(|name| words[index] == *name))
    else {
        return words;
    };
    let (mut is_value, mut is_argument) = (false, false);
    for word in words[command + 1..].iter_mut().take_while(|word| *word != "--") {
        let text = word.to_string_lossy().into_owned();
        if std::mem::replace(&mut is_argument, text == "--arg" || text == "--at") {
            continue;
        }
        let text = if text == "-fopenmp" || text == "--openmp" { "-Xcompiler=-fopenmp".into() } else { text };
        let takes_next =
            options::takes_next_word(&text).filter(|_| !is_value && !["-h", "--help"].contains(&text.as_str()));
        if is_value || takes_next.is_some() || text.len() > 2 && text.starts_with('-') && !text.starts_with("--") {
            *word = format!("--nvcc-word={text}").into();
        }
        is_value = takes_next == Some(true);
    }
    words
}

pub fn options(files: &[String], nvcc_words: &[String]) -> Result<Options> {
    let words = [files, nvcc_words].concat();
    // The grader builds for the device at hand, so an architecture that nvcc has dropped does no harm.
    let options = Options::parse(&words, false).map_err(|message| anyhow!(text!("exec-bad-options", message)))?;
    ensure!(options.unknown.is_empty(), text!("exec-unknown-option", options = options.unknown.join(" ")));
    for file in &options.inputs {
        let linked = [".o", ".a", ".so"].iter().any(|extension| file.ends_with(extension));
        ensure!(options::is_source(file) || linked || options.has("--x"), text!("exec-not-a-source", file));
    }
    Ok(options)
}

fn report(args: &Args, place: &Place) -> Result<Report> {
    let program = Program {
        options: options(&args.files, &args.nvcc_word)?,
        input: process::Input::Own,
        arguments: &args.args,
        time_limit: args.time_limit.map(f64::from),
        counts: args.counts,
        is_traced: false,
    };
    check::program(&Machine::find(place.cache()?, place.device)?, &program, !args.json)
}

pub fn run(args: Args, place: &Place) -> Passed {
    if !args.json {
        check::long_runs::show();
    }
    let report = report(&args, place).inspect_err(|error| drop(args.json.then(|| json(&unjudged(None, error)))))?;
    if args.json {
        json(&report)?;
    } else {
        // Standard output is the program's alone.
        let _ = write!(std::io::stderr(), "\n{}", terminal::render(&report, Screen::of(std::io::stderr())));
    }
    report.error.map_or(Ok(report.verdict == Status::Pass), |error| Err(anyhow!(error)))
}
