//! Chooses the stage whose symptom is showing.

use crate::cases::Cases;
use grader_model::{Located, Source, finding::Cause, manifest::Rule};

#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    /// `finding` is the index of the finding that shows the stage.
    Stage {
        index: usize,
        finding: usize,
    },
    /// These cases must run before a rule can be judged.
    Needs(Vec<usize>),
    NoneFits,
}

/// A rule that takes any wrong output says nothing of one that the misuse of a buffer has spoilt.
fn is_incidental(rule: &Rule, found: &Located, findings: &[Located]) -> bool {
    let spoils = |cause: &Located| cause.case == found.case && matches!(cause.cause, Some(Cause::SameBuffer { .. }));
    rule.kind.is_none() && found.source() == Source::Output && findings.iter().any(spoils)
}

/// The first stage whose rule holds.
pub fn choose(cases: &Cases, findings: &[Located]) -> Choice {
    let stages = cases.exercise.open_stages();
    for (index, rule) in stages.flat_map(|(index, stage)| stage.rules().map(move |rule| (index, rule))) {
        let Some(finding) =
            findings.iter().position(|found| rule.describes(found) && !is_incidental(rule, found, findings))
        else {
            continue;
        };
        let mut required =
            cases.indices(|state| state.case.modelled_on.is_none() && rule.needs_passing(&state.case.parameters));
        if required.iter().any(|&case| cases.all[case].passed() == Some(false)) {
            continue;
        }
        required.retain(|&case| !cases.all[case].has_run);
        return if required.is_empty() { Choice::Stage { index, finding } } else { Choice::Needs(required) };
    }
    Choice::NoneFits
}
