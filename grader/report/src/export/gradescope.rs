//! The results file that a Gradescope autograder must leave.

use super::StoredReport;
use crate::{
    class::{Grade, GradeStatus},
    text,
    words::sentence,
};
use serde_json::{Value, json};

/// Gradescope refuses results without a score. So what could not be graded counts as 0, and says that it is no verdict.
pub fn results(graded: &[(Grade, StoredReport)]) -> Value {
    let score = graded.iter().filter_map(|(grade, _)| grade.score).fold(0.0, |total, score| total + score);
    let tests: Vec<_> = graded.iter().map(|(grade, report)| test(grade, report)).collect();
    let mut results = json!({ "score": score, "tests": tests });
    let unscored: Vec<_> = graded.iter().filter(|(it, _)| it.score.is_none()).map(|(it, _)| &*it.exercise).collect();
    if !unscored.is_empty() {
        results["output"] = text!("export-unscored", exercises = unscored).into();
        results["output_format"] = "text".into();
    }
    results
}

fn test(grade: &Grade, report: &StoredReport) -> Value {
    let mut output = report.plain();
    output.extend(grade.reasons.iter().map(|reason| format!("\n{}", reason.in_a_line())));
    if grade.status == GradeStatus::Error {
        output.extend(grade.review.iter().map(|reason| format!("\n{}", sentence(reason))));
    }
    let name = match &grade.stage {
        Some(stage) => text!("export-stopped", exercise = grade.exercise, stage),
        None => grade.exercise.clone(),
    };
    json!({
        "score": grade.score.unwrap_or(0.0),
        "max_score": grade.max_score,
        "name": name,
        "status": if grade.status == GradeStatus::Pass { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    })
}
