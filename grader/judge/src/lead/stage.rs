//! Chooses the stage whose symptom is showing.

use crate::cases::Cases;
use grader_model::Located;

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

/// The first stage whose rule holds.
pub fn choose(cases: &Cases, findings: &[Located]) -> Choice {
    let stages = cases.exercise.open_stages();
    for (index, rule) in stages.flat_map(|(index, stage)| stage.rules().map(move |rule| (index, rule))) {
        let Some(finding) = findings.iter().position(|found| rule.describes(found)) else { continue };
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
