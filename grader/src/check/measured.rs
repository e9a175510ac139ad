//! Holds right work to its budgets and host rules, in one more run of each case that has any.
//!
//! That run is on the CPU device even where there is a GPU, so that it comes out the same everywhere.

use super::{Artifacts, Machine, cases::Cases};
use crate::{
    build::cpu::{self, Flavour},
    diagnose::{failures, faults::Wording, misuse, output::POISONS, traffic},
    files,
    lab::{Exercise, Sources},
    process::Limits,
    report::{Counts, Report},
    run::{Mode, Outcome, Session, session::OUTPUT_LIMIT, symbols::Symbols},
};
use anyhow::{Result, ensure};

/// Counting slows a kernel down, and that is no verdict on it.
const PATIENCE: f64 = 6.0;

/// In the note on a case that could not be measured.
pub const UNMEASURED: &str = "was not held to its budget or its rules";

pub fn measure(
    machine: &Machine,
    exercise: &Exercise,
    (sources, artifacts): (&Sources, &Artifacts),
    cases: &mut Cases,
    report: &mut Report,
) -> Result<()> {
    let manifest = &exercise.manifest;
    for (case, asked) in cases.all.iter_mut().zip(&manifest.cases) {
        let flavour = match (asked.budget, asked.host) {
            (None, None) => continue,
            (None, _) => Flavour::Checked,
            _ => Flavour::Counted,
        };
        let Ok(kernel) = cpu::kernel(&machine.cache, &machine.support, sources, &artifacts.options, flavour)? else {
            return unmeasured(machine, &case.name, "the CPU device cannot build the kernel", report);
        };
        let (library, seconds) = (machine.support.cpu_device(), PATIENCE * manifest.time_limit);
        let session = Session { mode: Mode::Measured, ..Session::new(&artifacts.host, Some(&library)) };
        let limits = Limits { output: OUTPUT_LIMIT, ..Limits::seconds(seconds) };
        let outcome =
            session.host(Some(&kernel), &manifest.kernels, &[case.request(POISONS[0], false)], limits)?.swap_remove(0);

        let module = files::read(&kernel)?;
        let symbols = Symbols::read(&module);
        let wording = Wording {
            symbols: symbols.as_ref(),
            signatures: &manifest.kernels,
            text_of: &|file| sources.text_of(file),
        };
        if let Some(feature) = failures::unsupported(&outcome, &wording) {
            return unmeasured(machine, &case.name, &format!("the CPU device does not support {feature}"), report);
        }
        case.findings = failures::of_host(&outcome, &wording, seconds);
        let Some(output) = outcome.output.as_ref().filter(|_| case.findings.is_empty()) else {
            if machine.gpu.is_some() {
                let cause = format!(
                    "on the CPU device {}",
                    case.findings.drain(..).next().map(|found| found.message).unwrap_or_default()
                );
                return unmeasured(machine, &case.name, &cause, report);
            }
            continue;
        };
        report.notes.extend(outcome.limited.first().map(|limit| format!("on the case {}, {limit}", case.name)));
        if let Some(rules) = &asked.host {
            let calls = placed_calls(&outcome, sources, artifacts)?;
            if !output.matches(&case.expected, case.tolerance) {
                case.findings.extend(misuse::unawaited_download(&calls));
            }
            case.findings.extend(misuse::findings(&calls, rules));
        }
        if let Some(budget) = &asked.budget {
            let (lines, outputs) = (traffic::by_line(&outcome.counts, symbols.as_ref()), case.expected.shape.values());
            case.findings.extend(traffic::findings(&lines, budget, outputs));
            report.counts.push(Counts { case: Some(case.name.clone()), outputs: Some(outputs), lines });
        }
    }
    Ok(())
}

/// With a GPU, which has judged the output, that costs only a note.
fn unmeasured(machine: &Machine, case: &str, cause: &str, report: &mut Report) -> Result<()> {
    let note = format!("the case {case} {UNMEASURED}, as {cause}");
    ensure!(machine.gpu.is_some(), "{note}; run this on a GPU");
    report.notes.push(note);
    Ok(())
}

fn placed_calls(outcome: &Outcome, sources: &Sources, artifacts: &Artifacts) -> Result<Vec<misuse::Placed>> {
    let host = files::read(&artifacts.host)?;
    let symbols = Symbols::read(&host);
    let place = |trace: &[u64]| symbols.as_ref()?.places(trace).find(|(file, _)| sources.get(file).is_some());
    Ok(outcome.calls.iter().map(|(call, trace)| (call.clone(), place(trace))).collect())
}
