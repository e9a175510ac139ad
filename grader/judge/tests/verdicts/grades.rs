//! Right outputs that the kernel did not earn.

use crate::script::*;
use grader_model::{
    finding::Misuse,
    protocol::{Call, digest},
    *,
};

/// The exercise with two fresh cases after its own.
fn graded() -> Exercise {
    let mut exercise = Exercise { goal: Goal::Grade, ..exercise(&["source = 'output'"]) };
    for model in [RAGGED, EVEN] {
        exercise.cases.push(Case {
            name: format!("fresh.{model}"),
            modelled_on: Some(model),
            ..exercise.cases[model].clone()
        });
    }
    exercise
}

/// `without_kernels` gives the runs in which launches do nothing, and `fresh_values` how much of a fresh case is right.
fn grade(fresh_values: usize, without_kernels: impl Fn(&Exercise, Turn) -> Run) -> (Option<usize>, Vec<Finding>) {
    let exercise = graded();
    let judged = Machine::cpu().judge(&exercise, |batch, turn| match batch.mode {
        Mode::WithoutKernels => without_kernels(&exercise, turn),
        _ if turn.case > HUGE => partly_written(&exercise, turn, fresh_values),
        _ => right(&exercise, turn),
    });
    (judged.verdict().stage, judged.verdict().findings.iter().map(|found| found.finding.clone()).collect())
}

fn nothing(exercise: &Exercise, turn: Turn) -> Run {
    partly_written(exercise, turn, 0)
}

#[test]
fn honest_work_passes() {
    assert_eq!(grade(9999, nothing), (None, vec![]));
}

#[test]
fn an_output_that_is_right_without_the_kernel_is_unearned() {
    assert_eq!(grade(9999, right).1, [Finding::HostMisuse(Misuse::RightWithoutKernel { share: 1.0 })]);
}

#[test]
fn an_uploaded_answer_is_unearned() {
    let uploads = |exercise: &Exercise, turn: Turn| {
        let answer = digest(&exercise.cases[turn.case].expected[0].data.bytes);
        Run { calls: vec![(Call::Uploaded(answer), None)], ..nothing(exercise, turn) }
    };
    assert_eq!(grade(9999, uploads).1, [Finding::HostMisuse(Misuse::UploadedAnswer)]);
}

#[test]
fn stored_answers_reach_no_stage_but_a_small_slip_on_fresh_cases_does() {
    assert_eq!(grade(0, nothing), (None, vec![Finding::HostMisuse(Misuse::StoredAnswers)]));
    assert_eq!(grade(290, nothing).0, Some(0));
}
