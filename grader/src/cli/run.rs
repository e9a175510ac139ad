//! `grader run`.

use super::{Passed, Place, print, say};
use crate::{
    check::{
        Device, Machine,
        once::{self, Target},
    },
    data::{self, Data},
    lab::{Exercise, manifest::Parameter},
    report::terminal::{self, Screen},
    words,
};
use anyhow::{Context, Result, bail, ensure};
use std::{collections::BTreeMap, path::Path};

/// Run an exercise on an input of your own
#[derive(clap::Args)]
pub struct Args {
    /// One of those that `grader list` shows
    pub exercise: String,
    /// Run the files in solutions/ in place of yours
    #[arg(long)]
    pub solution: bool,
    /// The inputs, the output, the exercise's parameters, and `gpu` for your kernel or `cpu` for the reference
    #[arg(last = true)]
    args: Vec<String>,
}

struct Line<'a> {
    inputs: Vec<&'a str>,
    output: &'a str,
    parameters: BTreeMap<String, f64>,
    target: Target,
}

fn usage(exercise: &Exercise) -> String {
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
    parameter.objection(value).map_or(Ok((parameter.name.get_ref().clone(), value)), |wanted| {
        bail!("{} must be {wanted}, not `{text}`", parameter.name)
    })
}

fn parse<'a>(exercise: &Exercise, words: &'a [String]) -> Result<Line<'a>> {
    let known = &exercise.manifest.parameters;
    let mut parameters: BTreeMap<_, _> =
        known.iter().filter_map(|parameter| Some((parameter.name.get_ref().clone(), parameter.default?))).collect();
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
            .with_context(|| format!("there is no option --{name}"))?;
        parameters.extend([value(
            parameter,
            given.or_else(|| words.next()).with_context(|| format!("--{name} needs a value"))?,
        )?]);
    }
    let required: Vec<_> = known.iter().filter(|parameter| parameter.default.is_none()).collect();
    let inputs = exercise.manifest.cases[0].inputs.len();
    let wanted = inputs + required.len() + 2;
    ensure!(positional.len() == wanted, "this takes {wanted} arguments after `--`, not {}", positional.len());
    for (parameter, text) in required.iter().zip(&positional[inputs + 1..]) {
        parameters.extend([value(parameter, text)?]);
    }
    let target = match positional[wanted - 1].to_lowercase().as_str() {
        "gpu" => Target::Device,
        "cpu" => Target::Reference,
        other => bail!("the last argument is `cpu` or `gpu`, not `{other}`"),
    };
    Ok(Line { inputs: positional[..inputs].into(), output: positional[inputs], parameters, target })
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let exercise = lab.exercise(&args.exercise)?;
    let line = parse(&exercise, &args.args).map_err(|error| anyhow::anyhow!("{error}; use: {}", usage(&exercise)))?;
    let same = |input: &&str| {
        Path::new(line.output)
            .canonicalize()
            .is_ok_and(|output| Path::new(input).canonicalize().is_ok_and(|input| input == output))
    };
    ensure!(
        !line.inputs.iter().any(same),
        "{} is an input and would be lost; give the output another name",
        line.output
    );
    let kinds = exercise.manifest.cases[0].inputs.iter().map(|input| input.get_ref().content.channels());
    let inputs: Vec<_> = line
        .inputs
        .iter()
        .zip(kinds)
        .map(|(path, channels)| Data::read(Path::new(path), Some(channels)))
        .collect::<Result<_>>()?;
    let sources = if args.solution { exercise.solution() } else { exercise.sources() }?;
    let machine =
        if line.target == Target::Reference { Machine::find(lab.cache()?, Device::Cpu) } else { place.machine(&lab) }?;
    let ran = once::run(&machine, &exercise, &sources, line.target, &inputs, &line.parameters, true)?;
    let Some(output) = &ran.output else {
        print(terminal::render(&ran.report, Screen::of(std::io::stdout())));
        return Ok(false);
    };
    output.write(Path::new(line.output))?;
    let caveat = match line.target {
        Target::Device if machine.gpu.is_none() => " (emulated on the CPU, so unfit for speed-ups)",
        Target::Device if ran.debug_build => " (a -G build, so unfit for speed-ups)",
        Target::Device => " (with allocations and copies)",
        Target::Reference => "",
    };
    say(ran.report.heading());
    say(format_args!("Wrote {}: {}", line.output, data::describe(output.shape)));
    say(format_args!("Time: {} ms{caveat}", words::value((ran.seconds * 1e4).round() / 10.0)));
    Ok(true)
}
