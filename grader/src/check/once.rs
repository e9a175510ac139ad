//! Runs a host or a reference once, on any input, and judges no output.

use super::Machine;
use crate::{
    build::host,
    data::Data,
    diagnose::{builds, failures, faults::Wording, order},
    files,
    lab::{Exercise, REFERENCE, Sources},
    process::Limits,
    report::{DeviceReport, Report, Verdict},
    run::{Request, Session, session::OUTPUT_LIMIT, symbols::Symbols},
};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;

/// Only the CPU device shows that it is getting on, so the others get this many times the exercise's limit.
pub const PATIENCE: f64 = 60.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The host and the kernel.
    Device,
    Reference,
}

pub struct Ran {
    pub report: Report,
    /// Nothing if there are findings.
    pub output: Option<Data>,
    pub seconds: f64,
    /// Whether the kernel was built with `-G`.
    pub debug_build: bool,
}

pub fn run(
    machine: &Machine,
    exercise: &Exercise,
    sources: &Sources,
    target: Target,
    inputs: &[Data],
    parameters: &BTreeMap<String, f64>,
    echo: bool,
) -> Result<Ran> {
    let mut report = Report { stages: Vec::new(), ..Report::new(Some(exercise), machine.describe()) };
    let (on_gpu, mut debug_build) = (machine.gpu.is_some(), false);
    let built = match target {
        Target::Reference => {
            ensure!(sources.get(REFERENCE).is_some(), "{} has no {REFERENCE}; run it with `gpu`", exercise.name);
            report.device = Some(DeviceReport {
                kind: "cpu",
                name: format!(
                    "{REFERENCE} on {}",
                    crate::words::count(std::thread::available_parallelism()?.get(), "core")
                ),
            });
            host::build(&machine.cache, sources, REFERENCE)?
                .map(|program| (program, None))
                .map_err(|refusal| vec![refusal])
        }
        Target::Device => machine.build(sources)?.map(|artifacts| {
            (report.built_with, debug_build) =
                (Some(machine.built_with(&artifacts)), artifacts.options.has("--device-debug"));
            (artifacts.host, if on_gpu { artifacts.cubin } else { artifacts.for_cpu })
        }),
    };
    let (mut findings, mut output, mut seconds) = (Vec::new(), None, 0.0);
    match built {
        Err(refusals) => findings.extend(refusals.into_iter().map(builds::refused)),
        Ok((program, kernel)) => {
            let library = if on_gpu { machine.support.before_driver() } else { machine.support.cpu_device() };
            let emulated = kernel.as_deref().filter(|_| !on_gpu);
            let time_limit = exercise.manifest.time_limit * if emulated.is_some() { 1.0 } else { PATIENCE };
            let session = Session { patient: true, on_gpu, ..Session::new(&program, Some(&library)) };
            let limits = Limits { echo, output: OUTPUT_LIMIT, ..Limits::seconds(time_limit) };
            let request = Request { inputs, parameters, poison: 0, checked: false };
            let outcome =
                session.host(kernel.as_deref(), &exercise.manifest.kernels, &[request], limits)?.swap_remove(0);
            let module = emulated.map(files::read).transpose()?.unwrap_or_default();
            let symbols = Symbols::read(&module);
            let wording = Wording {
                symbols: symbols.as_ref(),
                signatures: &exercise.manifest.kernels,
                text_of: &|file| sources.text_of(file),
            };
            failures::unsupported(&outcome, &wording)
                .map_or(Ok(()), |feature| machine.lacks(&feature, &mut report.notes))?;
            findings = failures::of_host(&outcome, &wording, time_limit);
            (output, seconds) = (outcome.output.filter(|_| findings.is_empty()), outcome.seconds);
        }
    }
    report.findings = order::arrange(findings);
    report.findings.iter_mut().for_each(|finding| finding.quote(|file| sources.text_of(file)));
    report.verdict = if output.is_some() { Verdict::Pass } else { Verdict::Fail };
    Ok(Ran { report, output, seconds, debug_build })
}
