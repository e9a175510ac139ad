//! What one run of edited code shows. That screens an edit, and only a whole check can prove one.

use crate::{
    assessment::Assessment,
    findings::{failures, work},
};
use grader_model::{Case, Comparison, Data, Exercise, Expected, Kind, Run, Tolerance, manifest::Rule, text::tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Right,
    /// `nearness` runs from 0 to 1, which is a right output.
    Wrong {
        nearness: f64,
    },
    /// `progress` is the launch, the block and the thread at which it happened, as far as they are known.
    Faulted {
        kind: Kind,
        progress: [u32; 7],
    },
    OutOfTime,
}

pub fn outcome(exercise: &Exercise, case: &Case, run: &Run) -> Outcome {
    let findings = failures::of_case(run, exercise);
    // A program that checks itself exits with an error because its output is wrong.
    let fault = findings.iter().find(|found| found.kind() != Kind::ExitStatus || !run.has_output());
    if let Some(found) = fault {
        let ([bx, by, bz], [x, y, z]) = found.thread.map(|at| (at.block, at.thread)).unwrap_or_default();
        let progress = [found.launch.unwrap_or(u32::MAX), bz, by, bx, z, y, x];
        let is_late = found.kind() == Kind::Timeout && failures::ran_out_of_time(run);
        return if is_late { Outcome::OutOfTime } else { Outcome::Faulted { kind: found.kind(), progress } };
    }
    let assessments: Vec<_> = case.expected.iter().map(|expected| Assessment::of_one_run(expected, run)).collect();
    if findings.is_empty() && assessments.iter().all(|assessment| !assessment.is_wrong) {
        let shortcut = run
            .work
            .as_deref()
            .zip(case.work_rules.as_ref())
            .and_then(|(counted, rules)| work::shortcut(counted, rules));
        return if shortcut.is_some() { Outcome::Wrong { nearness: 1.0 } } else { Outcome::Right };
    }
    let of_one = |(assessment, expected): (&Assessment, &Expected)| match (
        &assessment.comparison,
        run.output_named(&expected.name),
    ) {
        (Some(comparison), _) => nearness(comparison),
        (None, Some(text)) if assessment.is_wrong && expected.format.is_text() => {
            (assessment.correct() + nearness_of_text(text, expected)) / 2.0
        }
        (None, _) => assessment.correct(),
    };
    Outcome::Wrong {
        nearness: assessments.iter().zip(&case.expected).map(of_one).sum::<f64>() / assessments.len().max(1) as f64,
    }
}

/// A value that is right counts in full, and one that is only close counts up to a half.
fn closeness(actual: f64, wanted: f64, tolerance: Tolerance) -> f64 {
    match () {
        () if tolerance.accepts(actual, wanted) => 1.0,
        () if !actual.is_finite() => 0.0,
        () => 0.5 / (1.0 + 8.0 * (actual - wanted).abs() / wanted.abs().max(1.0)),
    }
}

fn nearness_of_text(text: &Data, expected: &Expected) -> f64 {
    let numbers = |data: &Data| -> Vec<f64> {
        let text = String::from_utf8_lossy(&data.bytes);
        text.lines().flat_map(tokens).filter(|token| token.is_number()).flat_map(|token| token.text().parse()).collect()
    };
    let wanted = numbers(&expected.data);
    let pairs = numbers(text).into_iter().zip(&wanted);
    pairs.map(|(actual, &wanted)| closeness(actual, wanted, expected.tolerance)).sum::<f64>()
        / wanted.len().max(1) as f64
}

fn nearness(Comparison { output, expected, tolerance, .. }: &Comparison) -> f64 {
    if output.data.shape != expected.shape {
        return 0.0;
    }
    let of_value = |(index, (actual, wanted))| {
        if output.is_unwritten(index) { 0.0 } else { closeness(actual, wanted, *tolerance) }
    };
    let pairs = output.data.values().into_iter().zip(expected.values());
    pairs.enumerate().map(of_value).sum::<f64>() / expected.shape.values().max(1) as f64
}

/// Whether the run may show a rule's symptom. A trial's faults have no files and no names, so those are not compared.
pub fn may_show(rule: &Rule, exercise: &Exercise, case: &Case, run: &Run) -> bool {
    let mut rule = Rule { file: None, case: None, ..rule.clone() };
    rule.measured.retain(|name, _| !["buffer", "cause", "call"].contains(&name.as_str()));
    let faults = failures::of_case(run, exercise);
    match rule.kind.map(Kind::source).or(rule.source) {
        // A trial ends at its first fault, which may be that of a later stage's bug.
        _ if !faults.is_empty() => faults.iter().any(|found| rule.describes(found)),
        Some(grader_model::Source::Output) => {
            crate::first_difference(case, run).is_some_and(|found| rule.describes(&found))
        }
        _ => false,
    }
}
