//! Chooses the stage whose symptom is showing.

use super::Finding;
use crate::lab::Exercise;

#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    /// The stage, and the finding that shows it, by their indices.
    Stage(usize, usize),
    /// These cases must run before a rule can be judged.
    Needs(Vec<usize>),
    NoneFits,
}

/// The first stage whose rule holds. `passed` has each case's verdict, if it has run.
pub fn choose(exercise: &Exercise, findings: &[Finding], passed: &[Option<bool>]) -> Choice {
    let cases = &exercise.manifest.cases;
    for (stage, rule) in exercise
        .manifest
        .stages
        .iter()
        .enumerate()
        .filter_map(|(index, stage)| Some((index, stage.when.as_ref()?.get_ref())))
    {
        let Some(finding) = findings.iter().position(|finding| rule.describes(finding)) else { continue };
        let required = (0..cases.len()).filter(|&case| rule.needs_passing(&exercise.parameters(&cases[case])));
        if required.clone().any(|case| passed[case] == Some(false)) {
            continue;
        }
        let open: Vec<_> = required.filter(|&case| passed[case].is_none()).collect();
        return if open.is_empty() { Choice::Stage(stage, finding) } else { Choice::Needs(open) };
    }
    Choice::NoneFits
}
