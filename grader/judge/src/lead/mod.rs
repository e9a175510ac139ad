//! Decides which finding leads. No other code reorders or drops the findings of a verdict.

mod folding;
pub mod stage;

pub use folding::repeats;

use crate::cases::Cases;
use grader_model::{Finding, Located, Source, manifest::Stage};
use stage::Choice;

pub struct Decision {
    pub stage: Option<usize>,
    /// The first is the one to act on.
    pub findings: Vec<Located>,
    /// All of the findings, as the stages' rules saw them.
    pub unfolded: Vec<Located>,
}

/// `unfolded` has every finding, case by case, with the simplest case first.
pub fn decide(cases: &Cases, mut unfolded: Vec<Located>) -> Decision {
    // Work that did not earn its outputs has reached no stage, whatever else it shows.
    if let Some(unearned) = unfolded.iter().find(|found| found.finding.is_unearned()) {
        return Decision { stage: None, findings: vec![unearned.clone()], unfolded };
    }
    let mut stage = None;
    if let Choice::Stage { index, finding } = stage::choose(cases, &unfolded) {
        stage = Some(index);
        unfolded[finding].shows_stage = true;
    }
    let mut findings = unfolded.clone();
    keep_one_case_of_patterns(&mut findings);
    folding::put_causes_first(&mut findings);
    let mut findings = folding::fold(findings);
    if let Some(stage) = stage {
        bring_the_stage_forward(&mut findings, stage, cases, &unfolded);
    }
    if let Some(found) = findings.iter_mut().find(|found| found.case.is_some() && !found.finding.is_measured()) {
        found.clues = cases.clues(found.kind());
    }
    Decision { stage, findings, unfolded }
}

/// The patterns of other cases than the first are there for the rules, and are listed only if one chose the stage.
fn keep_one_case_of_patterns(findings: &mut Vec<Located>) {
    let is_pattern = |found: &Located| {
        found.output.is_some() || matches!(found.finding, Finding::WrongOutput { .. } | Finding::WrongShape { .. })
    };
    let first_case = findings.iter().find(|found| is_pattern(found)).and_then(|found| found.case.clone());
    findings.retain(|found| found.shows_stage || !is_pattern(found) || found.case == first_case);
}

/// The hint is about the stage's finding, so only its possible causes and mistakes of other sorts stay before it.
fn bring_the_stage_forward(findings: &mut [Located], stage: usize, cases: &Cases, unfolded: &[Located]) {
    let Some(position) = findings.iter().position(|found| found.shows_stage) else { return };
    let (staged_case, staged_output) = (findings[position].case.clone(), findings[position].output.clone());
    let was_checked = cases.exercise.cases.iter().any(|case| case.checked && Some(&case.name) == staged_case.as_ref());
    let later_rules = || cases.exercise.stages[stage + 1..].iter().flat_map(Stage::rules);

    let goes_behind = |found: &Located| {
        let is_on_staged_case = unfolded.iter().any(|seen| seen.case == staged_case && folding::repeats(seen, found));
        // What the checkers did not see on the stage's own case cannot be the cause of what that case shows.
        let is_no_cause = found.finding.is_measured() || was_checked && !is_on_staged_case;
        let belongs_to_later_stage = later_rules().any(|rule| rule.describes(found));
        let is_other_output =
            found.source() == Source::Output && (found.case != staged_case || found.output != staged_output);
        is_no_cause && belongs_to_later_stage || is_other_output
    };
    findings[..=position].sort_by_key(|found| !found.shows_stage && goes_behind(found));
}
