//! From verdicts to a mark, with its reasons. `docs/marks.md` states these rules.

pub mod in_order;
pub mod per_bug;
pub mod trials;

use grader_lab::ExerciseFolder;
use grader_model::manifest::Stage;
use grader_report::class::Reason;

/// An exercise with no stages is worth one point.
pub fn maximum(exercise: &ExerciseFolder) -> f64 {
    let stages = &exercise.manifest.stages;
    if stages.is_empty() { 1.0 } else { stages.iter().map(|stage| stage.points).sum() }
}

pub fn total(reasons: &[Reason]) -> f64 {
    // `sum` would give -0 for no reasons.
    reasons.iter().fold(0.0, |total, reason| total + reason.points).max(0.0)
}

fn of_stage(stage: &Stage, is_earned: bool, why: String) -> Reason {
    let points = if is_earned { stage.points } else { 0.0 };
    Reason { stage: Some(stage.id().into()), is_earned, out_of: Some(stage.points), ..Reason::new(points, why) }
}

/// Every stage is earned, or none is, for one and the same reason.
pub fn all_or_nothing(exercise: &ExerciseFolder, is_earned: bool, why: String) -> Vec<Reason> {
    match &exercise.manifest.stages[..] {
        [] => vec![Reason { out_of: Some(1.0), is_earned, ..Reason::new(f64::from(u8::from(is_earned)), why) }],
        stages => stages.iter().map(|stage| of_stage(stage, is_earned, why.clone())).collect(),
    }
}
