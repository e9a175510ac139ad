//! Holds right work to its budgets and host rules, in one more run of each case that has any, and to its rules on how
//! the work is shared, which the checked runs have counted already.
//!
//! That run is on the checkers' device whatever the target is, so that it comes out the same on every machine.

use crate::{
    findings::{budget, failures, host_rules, work},
    inquiry::{Inquiry, Step},
};
use grader_model::{Batch, CaseTraffic, Mode, Note, Obstacle, Role, Turn, Unjudged};

impl Inquiry<'_> {
    pub(super) fn measure(&mut self) -> Step {
        self.apply_budgets()?;
        if self.cases.all_passed() {
            self.apply_work_rules();
        }
        Ok(())
    }

    fn apply_work_rules(&mut self) {
        for state in &mut self.cases.all {
            let Some(rules) = &state.case.work_rules else { continue };
            match (&state.work, &self.build.unsupported) {
                (Some(counted), _) => state.findings.extend(work::shortcut(counted, rules)),
                (None, Some(unsupported)) => {
                    let obstacle = Obstacle::Unsupported(unsupported.clone());
                    self.notes.push(Note::Unmeasured { case: state.case.name.clone(), obstacle });
                }
                (None, None) => {}
            }
        }
    }

    fn apply_budgets(&mut self) -> Step {
        for (index, case) in self.exercise.cases.iter().enumerate() {
            if case.budget.is_none() && case.host_rules.is_none() {
                continue;
            }
            let Some(obstacle) = self.measure_case(index)? else { continue };
            let case = case.name.clone();
            if self.build.target.runs_checkers() {
                return Err(Unjudged::Unmeasured { case, obstacle }.into());
            }
            // The target has judged the output, so this costs only a note.
            self.notes.push(Note::Unmeasured { case, obstacle });
            break;
        }
        Ok(())
    }

    /// Returns what kept the case from being measured, if anything did.
    fn measure_case(&mut self, index: usize) -> Step<Option<Obstacle>> {
        if let Some(unsupported) = &self.build.unsupported {
            return Ok(Some(Obstacle::Unsupported(unsupported.clone())));
        }
        let case = &self.exercise.cases[index];
        let mode = Mode::Measured { traffic: case.budget.is_some() };
        let run = self.ask_run(Batch::new(Role::Checkers, mode, [Turn::first(index, false)]))?;
        if let Some(unsupported) = failures::unsupported(run) {
            return Ok(Some(Obstacle::Unsupported(unsupported.clone())));
        }
        let mut findings = failures::of_case(run, self.exercise);
        if let Some(failure) = findings.first() {
            if !self.build.target.runs_checkers() {
                return Ok(Some(Obstacle::Fails(Box::new(failure.clone()))));
            }
            self.cases.all[index].findings = findings;
            return Ok(None);
        }
        if !run.has_output() {
            return Err(Unjudged::IncompleteEvidence.into());
        }
        self.notes.extend(run.gaps.first().map(|&gap| Note::CheckersLimited { case: Some(case.name.clone()), gap }));
        if let Some(rules) = &case.host_rules {
            if !crate::is_right(&case.expected, run) {
                findings.extend(host_rules::unawaited_download(&run.calls));
            }
            findings.extend(host_rules::findings(&run.calls, rules));
            findings = findings.into_iter().map(|found| found.or_in(self.exercise.form.host())).collect();
        }
        if let Some(budget) = &case.budget {
            let with_values = case.expected.iter().filter(|expected| !expected.format.is_text());
            let outputs = with_values.map(|expected| expected.data.shape.values()).sum::<usize>().max(1);
            findings.extend(budget::findings(&run.traffic, budget, outputs));
            let lines = run.traffic.clone();
            self.traffic.push(CaseTraffic { case: Some(case.name.clone()), outputs: Some(outputs), lines });
        }
        self.cases.all[index].findings = findings;
        Ok(None)
    }
}
