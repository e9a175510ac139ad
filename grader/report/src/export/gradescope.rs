//! The results file that a Gradescope autograder must leave.

use super::StoredReport;
use crate::{
    class::{Grade, GradeStatus},
    text,
    words::sentence,
};
use serde_json::{Value, json};

/// What could not be graded gets no score, which Gradescope shows as a fault of the autograder and not as a 0.
pub fn results(graded: &[(Grade, StoredReport)]) -> Value {
    let score: Option<f64> = graded.iter().map(|(grade, _)| grade.score).sum();
    let tests: Vec<_> = graded.iter().map(|(grade, report)| test(grade, report, score.is_some())).collect();
    match score {
        Some(score) => json!({ "score": score, "tests": tests }),
        None => json!({ "output": sentence(&text!("feedback-not-graded")), "output_format": "text", "tests": tests }),
    }
}

fn test(grade: &Grade, report: &StoredReport, is_scored: bool) -> Value {
    let mut output = report.plain();
    if grade.status == GradeStatus::Error {
        output.extend(grade.review.iter().map(|reason| format!("\n{}", sentence(reason))));
    }
    let name = match &grade.stage {
        Some(stage) => text!("export-stopped", exercise = grade.exercise, stage),
        None => grade.exercise.clone(),
    };
    let mut test = json!({
        "name": name,
        "status": if grade.status == GradeStatus::Pass { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    });
    if is_scored {
        (test["score"], test["max_score"]) = (grade.score.into(), grade.max_score.into());
    }
    test
}
