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
    let later = if stage.is_none() { set_aside_later_stages(&mut findings, cases) } else { Vec::new() };
    keep_one_case_of_patterns(&mut findings);
    folding::put_causes_first(&mut findings);
    let mut findings = folding::fold(findings);
    if let Some(stage) = stage {
        bring_the_stage_forward(&mut findings, stage, cases, &unfolded);
    }
    if let Some(found) = findings.iter_mut().find(|found| found.case.is_some() && !found.finding.is_measured()) {
        found.clues = cases.clues(found.kind());
    }
    findings.extend(folding::fold(later));
    Decision { stage, findings, unfolded }
}

/// Takes out the faults of each case that shows a seeded bug whose stage is not reached, if another case fails too.
/// What keeps the stage from being reached is a mistake of the student's own, and that comes first.
fn set_aside_later_stages(findings: &mut Vec<Located>, cases: &Cases) -> Vec<Located> {
    let rules = || cases.exercise.open_stages().flat_map(|(_, stage)| stage.rules());
    let is_seeded = |found: &&Located| found.source() != Source::Output && rules().any(|rule| rule.describes(found));
    let seeded: Vec<_> = findings.iter().filter(is_seeded).map(|found| found.case.clone()).collect();
    if findings.iter().all(|found| seeded.contains(&found.case)) {
        return Vec::new();
    }
    findings
        .extract_if(.., |found| seeded.contains(&found.case))
        .filter(|found| found.source() != Source::Output)
        .collect()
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
