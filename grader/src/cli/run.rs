//! `grader run`.

use super::{Passed, Place, print, run_program, say};
use crate::{cache_of, check};
use anyhow::{Context, Result, bail, ensure};
use grader_backend::{Backends, Device, Machine, Subject};
use grader_lab::{ExerciseFolder, accepted_values, data};
use grader_model::{Case, Form, Goal, manifest::Parameter, picture::Channels};
use grader_report::{
    describe,
    terminal::{self, Screen},
    text, words,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// Run an exercise on an input of your own
#[derive(clap::Args)]
pub struct Args {
    /// One of those that `grader list` shows
    pub exercise: String,
    /// Run the files in solutions/ in place of yours
    #[arg(long)]
    pub solution: bool,
    /// The inputs, the output, the exercise's parameters, and `gpu` for your kernel or `cpu` for the reference; for a whole program, its arguments
    #[arg(last = true)]
    args: Vec<String>,
}

struct Line<'a> {
    inputs: Vec<&'a str>,
    output: &'a str,
    parameters: BTreeMap<String, f64>,
    /// Whether to run `reference.rs` in place of the kernel.
    on_reference: bool,
}

fn usage(exercise: &ExerciseFolder) -> String {
    let inputs = exercise.manifest.cases[0].inputs.iter().map(|_| "IN".into());
    let (optional, required): (Vec<_>, Vec<_>) =
        exercise.manifest.parameters.iter().partition(|parameter| parameter.default.is_some());
    let required = required.iter().map(|parameter| parameter.name.get_ref().to_uppercase());
    let optional = optional.iter().map(|parameter| format!("[--{} N]", parameter.name));
    let words: Vec<_> =
        inputs.chain(["OUT".into()]).chain(required).chain(["cpu|gpu".into()]).chain(optional).collect();
    format!("grader run {} -- {}", exercise.name, words.join(" "))
}

fn value(parameter: &Parameter, text: &str) -> Result<(String, f64)> {
    let value = text.parse().unwrap_or(f64::NAN);
    ensure!(
        parameter.accepts(value),
        text!("run-bad-value", name = parameter.name, accepted = accepted_values(parameter), text)
    );
    Ok((parameter.name.get_ref().clone(), value))
}

fn parse<'a>(exercise: &ExerciseFolder, words: &'a [String]) -> Result<Line<'a>> {
    let known = &exercise.manifest.parameters;
    let mut parameters = exercise.with_defaults(&BTreeMap::new());
    let (mut words, mut positional) = (words.iter().map(String::as_str), Vec::new());
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--") else {
            positional.push(word);
            continue;
        };
        let (name, given) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let parameter = known
            .iter()
            .find(|parameter| parameter.name.get_ref() == name && parameter.default.is_some())
            .with_context(|| text!("run-unknown-option", name))?;
        parameters
            .extend([value(parameter, given.or_else(|| words.next()).with_context(|| text!("run-no-value", name))?)?]);
    }
    let required: Vec<_> = known.iter().filter(|parameter| parameter.default.is_none()).collect();
    let inputs = exercise.manifest.cases[0].inputs.len();
    let wanted = inputs + required.len() + 2;
    ensure!(positional.len() == wanted, text!("run-argument-count", given = positional.len(), wanted));
    for (parameter, text) in required.iter().zip(&positional[inputs + 1..]) {
        parameters.extend([value(parameter, text)?]);
    }
    let on_reference = match positional[wanted - 1].to_lowercase().as_str() {
        "gpu" => false,
        "cpu" => true,
        other => bail!(text!("run-bad-target", other)),
    };
    Ok(Line { inputs: positional[..inputs].into(), output: positional[inputs], parameters, on_reference })
}

/// A named output goes beside the given path, with its name added.
fn path_of(output: &str, name: &str) -> PathBuf {
    let path = Path::new(output);
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let named = format!("{}-{}{extension}", path.file_stem().unwrap_or_default().display(), name.replace('/', "-"));
    if name.is_empty() { path.into() } else { path.with_file_name(named) }
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let exercise = lab.exercise(&args.exercise)?;
    let sources = if args.solution { exercise.solution() } else { exercise.sources() }?;
    if sources.form() == Form::Program {
        return run_program::run(&place.machine(&lab)?, &lab, &exercise, &sources, &args.args);
    }
    let line = parse(&exercise, &args.args)
        .map_err(|error| anyhow::anyhow!(text!("run-usage", cause = error.to_string(), usage = usage(&exercise))))?;
    let same = |input: &&str| {
        Path::new(line.output)
            .canonicalize()
            .is_ok_and(|output| Path::new(input).canonicalize().is_ok_and(|input| input == output))
    };
    ensure!(!line.inputs.iter().any(same), text!("run-would-replace", path = line.output));
    let kinds = exercise.manifest.cases[0].inputs.iter().map(|input| input.get_ref().content.channels());
    let inputs: Vec<_> = line
        .inputs
        .iter()
        .zip(kinds)
        .map(|(path, channels)| data::read(Path::new(path), Channels::Exactly(channels)))
        .collect::<Result<_>>()?;
    let (machine, subject) = if line.on_reference {
        ensure!(sources.reference().is_some(), text!("run-no-reference", exercise = exercise.name));
        (Machine::find(cache_of(&lab)?, Device::Cpu)?, Subject::Reference(&sources))
    } else {
        (place.machine(&lab)?, Subject::Exercise(&sources))
    };
    let case = Case { inputs, parameters: line.parameters, ..Case::default() };
    let timed = exercise.with_one_case(Goal::Output, case);
    let verdict = check::verdict(&Backends::new(&machine, subject).echoing(true), &timed)?;
    let mut report = check::report_without_stages(&exercise, &sources, &verdict);
    if let Some(device) = report.device.as_mut().filter(|_| line.on_reference) {
        device.name = text!("on-cores", what = device.name, cores = std::thread::available_parallelism()?.get());
    }
    let Some(run) = verdict.clean_run() else {
        print(terminal::render(&report, Screen::of(std::io::stdout())));
        return Ok(false);
    };
    run.outputs().try_for_each(|(name, output)| data::write(output, &path_of(line.output, name)))?;
    let ms = words::value((verdict.runs[0].seconds * 1e4).round() / 10.0);
    let time = if line.on_reference {
        text!("run-time", ms)
    } else if !verdict.build.target.has_real_speed() {
        text!("run-time-emulated", ms)
    } else if verdict.build.has_debug_info {
        text!("run-time-debug", ms)
    } else {
        text!("run-time-whole", ms)
    };
    say(report.heading());
    for (name, output) in run.outputs() {
        let path = words::printable(&path_of(line.output, name).display().to_string());
        say(text!("run-wrote", path, shape = describe(output.shape)));
    }
    say(time);
    Ok(true)
}
