//! `grader new`.

use super::{Passed, Place, say, verify::Printer};
use crate::author::{
    new::{self, Given, Request},
    schema,
    verify::Observer,
};
use anyhow::Result;
use grader_backend::host;
use grader_lab::HostLanguage;
use grader_report::{text, words};
use std::path::PathBuf;

/// Make a complete exercise, from a template, or from a solved and a broken kernel or program
#[derive(clap::Args)]
pub struct Args {
    /// Letters, digits, `-` and `_`
    name: String,
    /// What it computes on
    #[arg(long, value_enum, default_value_t, conflicts_with = "solved")]
    template: Template,
    /// A right kernel, or a right program with its own `main`
    #[arg(long, value_name = "FILE|DIR", requires = "broken")]
    solved: Option<PathBuf>,
    /// The same with bugs, each of which becomes a stage, or a skeleton to fill in
    #[arg(long, value_name = "FILE|DIR", requires = "solved")]
    broken: Option<PathBuf>,
    /// The language of a kernel's host [default: the lab's, or C++ where the kernel needs that]
    #[arg(long, value_enum, value_name = "LANGUAGE", ignore_case = true)]
    host: Option<HostLanguage>,
    /// A program's standard input
    #[arg(long, value_name = "FILE", requires = "solved")]
    stdin: Option<PathBuf>,
    /// One of nvcc's options for a program, as in --flag=-DN=64; may be repeated
    #[arg(long = "flag", value_name = "OPTION", allow_hyphen_values = true, requires = "solved")]
    flags: Vec<String>,
    /// How long the solved program may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3600))]
    time_limit: u32,
    /// A program's arguments, which become its first case
    #[arg(last = true, value_name = "ARGS", requires = "solved")]
    arguments: Vec<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Template {
    #[default]
    Image,
    Array,
}

fn given(args: &Args) -> Result<Given> {
    match (args.solved.as_deref().zip(args.broken.as_deref()), args.template) {
        (Some((solved, broken)), _) => Given::read(solved, broken, &args.name, &args.flags),
        (_, Template::Image) => Ok(Given::of_kernels(
            include_str!("../../templates/new/image.cu"),
            include_str!("../../templates/new/image-broken.cu"),
        )),
        (_, Template::Array) => Ok(Given::of_kernels(
            include_str!("../../templates/new/array.cu"),
            include_str!("../../templates/new/array-broken.cu"),
        )),
    }
}

pub fn run(args: Args, place: &Place) -> Passed {
    let (lab, name, printer) = (place.lab()?, &args.name, Printer { json: false });
    let request = Request {
        name,
        given: given(&args)?,
        host: args.host,
        arguments: &args.arguments,
        stdin: args.stdin.as_deref(),
        flags: &args.flags,
        time_limit: args.time_limit.into(),
    };
    let created = new::create(&lab, &place.machine(&lab)?, request, &printer)?;
    schema::write(&lab)?;
    host::write_project(&lab.root, &lab.names()?)?;

    say(text!("new-guessed"));
    created.guesses.iter().for_each(|guess| say(format_args!("  {}", words::sentence(&words::printable(guess)))));
    say(text!("new-wrote", stages = created.stages.len(), name));
    created.stages.iter().for_each(|(id, shows)| say(format_args!("  {id}  {}", words::printable(shows))));
    created.remarks.iter().for_each(|remark| say(words::sentence(&words::printable(remark))));
    created.proofs.iter().for_each(|proof| printer.proved(proof));
    if created.is_verified() {
        say(text!("new-next", name));
    }
    Ok(created.is_verified())
}
