//! Times an exercise: its optimised kernels, and its reference on the CPU.

use crate::check;
use anyhow::{Context, Result, bail, ensure};
use grader_backend::{Backends, Machine, Subject, driver};
use grader_lab::ExerciseFolder;
use grader_model::{
    Case, Form, Goal, Run, Sources, Verdict,
    manifest::{Input, Spanned},
};
use grader_report::{describe, summary, text};
use serde::Serialize;
use std::collections::BTreeMap;

/// One thing to time.
pub struct Setting<'a> {
    /// Its inputs are loaded only when it is timed, as they may be large.
    case: Case,
    inputs: &'a [Spanned<Input>],
    passes: f64,
    pub gpu_only: bool,
}

impl Setting<'_> {
    pub fn name(&self) -> &str {
        &self.case.name
    }
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub input: String,
    pub parameters: BTreeMap<String, f64>,
    /// There is no such time without a `reference.rs`.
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
pub fn settings(exercise: &ExerciseFolder) -> Result<Vec<Setting<'_>>> {
    let manifest = &exercise.manifest;
    ensure!(exercise.form() != Form::Program, text!("bench-of-a-program", exercise = exercise.name));
    if manifest.benches.is_empty() {
        let size = |case: &Case| case.inputs.iter().map(|input| input.bytes.len()).sum::<usize>();
        let loaded = exercise.load(Goal::Timing)?.cases.into_iter().zip(&manifest.cases);
        let (case, entry) = loaded.rev().max_by_key(|(case, _)| size(case)).context("the exercise has no cases")?;
        return Ok(vec![Setting { case, inputs: &entry.inputs, passes: 1.0, gpu_only: false }]);
    }
    let settings = manifest.benches.iter().map(|bench| {
        let (name, parameters) = (bench.name.get_ref().clone(), exercise.with_defaults(&bench.parameters));
        let case = Case { name, parameters, ..Case::default() };
        Setting { case, inputs: &bench.inputs, passes: bench.passes, gpu_only: bench.gpu_only }
    });
    Ok(settings.collect())
}

pub struct Bench<'a> {
    exercise: &'a ExerciseFolder,
    optimised: Backends<'a>,
    reference: Option<Backends<'a>>,
}

fn median_ms(runs: &[Run], seconds: impl Fn(&Run) -> f64) -> f64 {
    1e3 * driver::median(runs.iter().map(seconds).collect())
}

impl<'a> Bench<'a> {
    pub fn new(machine: &'a Machine, exercise: &'a ExerciseFolder, sources: &'a Sources) -> Self {
        let reference = sources.reference().map(|_| Backends::new(machine, Subject::Reference(sources)));
        Self { exercise, optimised: Backends::new(machine, Subject::Optimised(sources)), reference }
    }

    /// The verdict on the optimised build, and the figures if that passes.
    pub fn time(&self, setting: &Setting, copy_rate: f64) -> Result<(Verdict, Option<Row>)> {
        let case = Case { inputs: self.exercise.load_inputs(setting.inputs)?, ..setting.case.clone() };
        let mut timing = self.exercise.with_one_case(Goal::Timing, case);
        let mut cpu_ms = None;
        if let Some(reference) = &self.reference {
            // The reference has nothing to be compared with, and its output is what the kernel's must match.
            timing.cases[0].expected.clear();
            let verdict = check::verdict(reference, &timing)?;
            if let Some(found) = verdict.findings.first() {
                bail!(text!("bench-reference-fails", bench = setting.name(), finding = summary(found)));
            }
            cpu_ms = Some(median_ms(&verdict.runs, |run| run.seconds));
            let entry = self.exercise.manifest.cases.iter().find(|case| case.name() == setting.name());
            let expected = verdict.clean_run().map(|run| check::references::as_expected(self.exercise, entry, run));
            timing.cases[0].expected = expected.unwrap_or_default();
        }
        let verdict = check::verdict(&self.optimised, &timing)?;
        let Some(run) = verdict.clean_run() else { return Ok((verdict, None)) };

        let totals = |run: &Run| run.summary.unwrap_or_default();
        let kernel_ms = median_ms(&verdict.runs, |run| totals(run).kernel_seconds);
        let with_copies_ms = median_ms(&verdict.runs, |run| totals(run).kernel_seconds + totals(run).copy_seconds);
        let Case { name, inputs, parameters, .. } = timing.cases.swap_remove(0);
        let bytes =
            inputs.iter().chain(run.outputs().map(|(_, output)| &**output)).map(|data| data.bytes.len()).sum::<usize>();
        let gb_per_s = setting.passes * bytes as f64 / kernel_ms / 1e6;
        let row = Row {
            name,
            input: inputs.iter().map(|input| describe(input.shape)).collect::<Vec<_>>().join(", "),
            parameters,
            cpu_ms,
            kernel_ms,
            with_copies_ms,
            speed_up: cpu_ms.map(|cpu_ms| cpu_ms / kernel_ms),
            speed_up_with_copies: cpu_ms.map(|cpu_ms| cpu_ms / with_copies_ms),
            gb_per_s,
            share_of_copy_rate: gb_per_s / copy_rate,
            launches: totals(&verdict.runs[0]).launches,
            runs: verdict.runs.len(),
        };
        Ok((verdict, Some(row)))
    }
}
