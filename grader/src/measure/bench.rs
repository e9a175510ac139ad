//! Times an exercise: its optimised kernels, and its reference on the CPU.

use super::median;
use crate::{
    build::{Built, accepted, cpu, host},
    check::{Machine, once::PATIENCE},
    data::{self, Data, Tolerance},
    diagnose::{Finding, Kind, failures, faults::Wording},
    lab::{Exercise, REFERENCE, Sources, input::Input},
    process::Limits,
    run::{Mode, Outcome, Request, Session},
};
use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use toml::Spanned;

/// Each figure is the median of as many runs as fit in this time, within these bounds.
const SECONDS: f64 = 1.0;
const RUNS: (usize, usize) = (3, 21);

/// One thing to time.
pub struct Setting<'a> {
    pub name: &'a str,
    inputs: &'a [Spanned<Input>],
    parameters: BTreeMap<String, f64>,
    passes: f64,
    pub gpu_only: bool,
    tolerance: Tolerance,
    /// For a case, its reference.
    stored: Option<Data>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub input: String,
    pub parameters: BTreeMap<String, f64>,
    /// Nothing without a `reference.rs`.
    pub cpu_ms: Option<f64>,
    pub kernel_ms: f64,
    pub with_copies_ms: f64,
    pub speed_up: Option<f64>,
    pub speed_up_with_copies: Option<f64>,
    /// The inputs and the output, once for each pass, over the kernels' time.
    pub gb_per_s: f64,
    pub share_of_copy_rate: f64,
    pub launches: u32,
    pub runs: usize,
}

/// The manifest's benches, or else its largest case.
pub fn settings(exercise: &Exercise) -> Result<Vec<Setting<'_>>> {
    let manifest = &exercise.manifest;
    if manifest.benches.is_empty() {
        let size = |case| Ok((exercise.load_inputs(case)?.iter().map(|input| input.bytes.len()).sum::<usize>(), case));
        let sized = manifest.cases.iter().map(size).collect::<Result<Vec<_>>>()?;
        let (_, case) = sized.into_iter().rev().max_by_key(|(size, _)| *size).context("the exercise has no cases")?;
        let (parameters, tolerance, stored) =
            (exercise.parameters(case), exercise.tolerance(case), Some(exercise.load_expected(case)?));
        return Ok(vec![Setting {
            name: case.name(),
            inputs: &case.inputs,
            parameters,
            passes: 1.0,
            gpu_only: false,
            tolerance,
            stored,
        }]);
    }
    let settings = manifest.benches.iter().map(|bench| Setting {
        name: bench.name.get_ref(),
        inputs: &bench.inputs,
        parameters: exercise.with_defaults(&bench.parameters),
        passes: bench.passes,
        gpu_only: bench.gpu_only,
        tolerance: manifest.tolerance,
        stored: None,
    });
    Ok(settings.collect())
}

pub struct Bench<'a> {
    machine: &'a Machine,
    exercise: &'a Exercise,
    host: PathBuf,
    kernel: PathBuf,
    reference: Option<PathBuf>,
    pub built_with: String,
}

impl<'a> Bench<'a> {
    pub fn build(machine: &'a Machine, exercise: &'a Exercise, sources: &Sources) -> Built<Self> {
        let artifacts = accepted!(machine.build(sources)?.map_err(|mut refusals| refusals.swap_remove(0)));
        let options = artifacts.options.optimised()?;
        let (kernel, built_with) = match machine.nvcc.as_ref().filter(|_| machine.gpu.is_some()) {
            Some(nvcc) => (
                nvcc.kernel(&machine.cache, sources, &options, machine.architecture())?,
                machine.compilers(true, " -O3"),
            ),
            None => (
                cpu::kernel(&machine.cache, &machine.support, sources, &options, cpu::Flavour::Optimised)?,
                format!("{} -O2", machine.support.cxx.name),
            ),
        };
        let reference = sources.get(REFERENCE).map(|_| host::build(&machine.cache, sources, REFERENCE)).transpose()?;
        let (kernel, reference) = (accepted!(kernel), accepted!(reference.transpose()));
        Ok(Ok(Self { machine, exercise, host: artifacts.host, kernel, reference, built_with }))
    }

    /// The output of one run, and then the outcomes of the timed ones, which follow a warm-up in a process of their own.
    fn repeat(
        &self,
        program: &Path,
        kernel: Option<&Path>,
        request: Request,
    ) -> Result<Result<(Data, Vec<Outcome>), Finding>> {
        let (support, manifest) = (&self.machine.support, &self.exercise.manifest);
        let library = if self.machine.gpu.is_some() { support.before_driver() } else { support.cpu_device() };
        let session = Session {
            patient: true,
            on_gpu: self.machine.gpu.is_some(),
            mode: Mode::Timed,
            ..Session::new(program, Some(&library))
        };
        let seconds = PATIENCE * manifest.time_limit;
        let run = |times: usize| -> Result<Result<Vec<Outcome>, Finding>> {
            let outcomes = session.host(kernel, &manifest.kernels, &vec![request; times], Limits::seconds(seconds))?;
            let ended = |outcome: &Outcome| outcome.summary.is_some() && outcome.error.is_none();
            let wording = Wording { symbols: None, signatures: &manifest.kernels, text_of: &|_| None };
            let failed = outcomes
                .iter()
                .enumerate()
                .find(|(index, outcome)| !ended(outcome) || *index == 0 && outcome.output.is_none());
            // The optimiser may copy a barrier, which is no divergence.
            let cause = |(_, outcome)| {
                failures::of_host(outcome, &wording, seconds)
                    .into_iter()
                    .find(|found| found.kind != Kind::BarrierDivergence)
            };
            Ok(failed.and_then(cause).map_or(Ok(outcomes), Err))
        };
        let first = accepted!(run(1)?).swap_remove(0);
        let runs = ((SECONDS / first.seconds) as usize).clamp(RUNS.0, RUNS.1);
        let warm_ups = runs.div_ceil(7);
        let timed = accepted!(run(warm_ups + runs)?).split_off(warm_ups);
        Ok(Ok((first.output.context("the host returned no output")?, timed)))
    }

    /// The figures, or what is wrong with the optimised build's run.
    pub fn time(&self, setting: &Setting, copy_rate: f64) -> Result<Result<Row, Finding>> {
        let (inputs, name) = (self.exercise.load(setting.inputs)?, setting.name);
        let request = Request { inputs: &inputs, parameters: &setting.parameters, poison: 0, checked: false };
        let named = |finding: Finding| Finding { case: Some(name.into()), ..finding };
        let (output, runs) = accepted!(self.repeat(&self.host, Some(&self.kernel), request)?.map_err(named));
        let on_cpu =
            self.reference.as_ref().map(|program| self.repeat(program, None, request)).transpose()?.transpose();
        let on_cpu =
            on_cpu.map_err(|found| anyhow!("{REFERENCE} fails on {name} ({}); restore it", found.summary()))?;
        let expected = on_cpu.as_ref().map(|(expected, _)| expected).or(setting.stored.as_ref());
        if expected.is_some_and(|expected| !output.matches(expected, setting.tolerance)) {
            let advice = "The check's cases are smaller, and are not optimised. Look for an index or a sum that overflows at this size, a grid past its limits, or a race.";
            return Ok(Err(named(
                Finding::new(Kind::Mismatch, format!("the optimised build's output for {name} is wrong"))
                    .advise(advice),
            )));
        }
        let ms = |runs: &[Outcome], seconds: &dyn Fn(&Outcome) -> f64| 1e3 * median(runs.iter().map(seconds).collect());
        let summary = |run: &Outcome| run.summary.unwrap_or_default();
        let kernel_ms = ms(&runs, &|run| summary(run).kernel_seconds);
        let with_copies_ms = ms(&runs, &|run| summary(run).kernel_seconds + summary(run).copy_seconds);
        let cpu_ms = on_cpu.map(|(_, runs)| ms(&runs, &|run| run.seconds));
        let bytes: usize = inputs.iter().chain([&output]).map(|data| data.bytes.len()).sum();
        let gb_per_s = setting.passes * bytes as f64 / kernel_ms / 1e6;
        Ok(Ok(Row {
            name: name.into(),
            input: inputs.iter().map(|input| data::describe(input.shape)).collect::<Vec<_>>().join(", "),
            parameters: setting.parameters.clone(),
            cpu_ms,
            kernel_ms,
            with_copies_ms,
            speed_up: cpu_ms.map(|cpu_ms| cpu_ms / kernel_ms),
            speed_up_with_copies: cpu_ms.map(|cpu_ms| cpu_ms / with_copies_ms),
            gb_per_s,
            share_of_copy_rate: gb_per_s / copy_rate,
            launches: summary(&runs[0]).launches,
            runs: runs.len(),
        }))
    }
}
