//! Whether the right parts of an output come from the kernel: the host runs again, and no launch does anything.

use super::{Machine, cases::Case};
use crate::{
    data::Data,
    diagnose::{Finding, Kind},
    lab::{Exercise, HOST, Sources},
    process::Limits,
    report::Report,
    run::{Mode, Outcome, Session, session::OUTPUT_LIMIT},
    words::percent,
};
use anyhow::Result;
use grader_protocol::{Call, digest};

/// A case with less than this right says nothing, and neither does a run that gets less right with no kernel.
const TELLING: f64 = 0.3;

/// Of the values that are neither 0 nor the input's own, which a host gets for nothing, the share that is right.
fn right_unaided(case: &Case, output: &Data) -> Option<f64> {
    let same_shape = case.inputs.iter().filter(|input| input.shape == case.expected.shape);
    let mut earned: Vec<_> =
        case.expected.values().into_iter().map(|value| !case.tolerance.accepts(0.0, value)).collect();
    for differs in same_shape.map(|input| input.wrong_values(&case.expected, case.tolerance)) {
        earned.iter_mut().zip(differs).for_each(|(earned, differs)| *earned &= differs);
    }
    let wrong = (output.shape == case.expected.shape).then(|| output.wrong_values(&case.expected, case.tolerance))?;
    let right = wrong.iter().zip(&earned).filter(|&(&wrong, &earned)| earned && !wrong).count();
    let all = earned.iter().filter(|&&earned| earned).count();
    // A few values of a long output may be right by chance.
    (all > 0 && all >= earned.len().min(64) / 4).then(|| right as f64 / all as f64)
}

fn uploads(outcome: &Outcome, data: &Data) -> bool {
    let wanted = digest(&data.bytes);
    outcome.calls.iter().any(|(call, _)| matches!(*call, Call::Uploaded(sent) if sent == wanted))
}

fn finding(case: &Case, message: String) -> Finding {
    let advice = "The answer must be computed by the kernel, from the case's input.";
    let finding = Finding::new(Kind::HostMisuse, message).advise(advice).measure("fault", "no-kernel");
    Finding { case: Some(case.name.clone()), file: Some(HOST.into()), ..finding }
}

/// `cases` are those of the report.
pub fn find(
    machine: &Machine,
    exercise: &Exercise,
    sources: &Sources,
    cases: &[Case],
    report: &Report,
) -> Result<Option<Finding>> {
    let telling =
        cases.iter().zip(&report.cases).filter(|(case, result)| !case.is_trivial && result.correct >= Some(TELLING));
    let telling: Vec<_> = telling.filter(|(case, _)| right_unaided(case, &case.expected).is_some()).collect();
    if telling.is_empty() {
        return Ok(None);
    }
    let Ok(artifacts) = machine.build(sources)? else { return Ok(None) };
    let (kernel, library) = match &artifacts.for_cpu {
        Some(kernel) => (Some(kernel), machine.support.cpu_device()),
        None => (artifacts.cubin.as_ref(), machine.support.before_driver()),
    };
    let session = Session {
        mode: Mode::Idle,
        on_gpu: artifacts.for_cpu.is_none(),
        ..Session::new(&artifacts.host, Some(&library))
    };
    let requests: Vec<_> = telling.iter().map(|(case, _)| case.request(0, false)).collect();
    let limits = Limits { output: OUTPUT_LIMIT, ..Limits::seconds(exercise.manifest.time_limit) };
    // A host that fails without its kernel does depend on it.
    let outcomes = session.host(kernel.map(AsRef::as_ref), &exercise.manifest.kernels, &requests, limits)?;
    let mut partly = Vec::new();
    for ((case, result), outcome) in telling.iter().zip(&outcomes) {
        let own = result.comparison.iter().map(|comparison| &comparison.output.data);
        if own
            .chain([&case.expected])
            .any(|answer| answer.bytes.len() >= 64 && !case.inputs.contains(answer) && uploads(outcome, answer))
        {
            return Ok(Some(finding(
                case,
                "the host uploads the finished answer, so the kernel does not compute it".into(),
            )));
        }
        let share = outcome.output.as_ref().and_then(|output| right_unaided(case, output)).unwrap_or(0.0);
        let message = format!(
            "{} of the output is right even when no kernel runs, so the host computes it or has it stored",
            percent(share)
        );
        if share > 0.99 {
            return Ok(Some(finding(case, message)));
        }
        partly.extend((share >= TELLING).then(|| finding(case, message)));
    }
    Ok((2 * partly.len() > telling.len()).then(|| partly.swap_remove(0)))
}
