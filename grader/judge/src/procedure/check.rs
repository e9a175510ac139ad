//! A check of an exercise: its cases, then its budgets and host rules, then what the build shows.

use crate::{
    findings::remarks,
    inquiry::{Inquiry, Step, ask},
    lead::stage::{self, Choice},
};
use grader_model::{Batch, Finding, Located, Mode, Observation, Request, Role, Source, Turn};

impl Inquiry<'_> {
    pub(super) fn check(&mut self, every_case: bool) -> Step {
        self.set_checkers_saw_all(self.build.unsupported.is_none());
        if self.build.target.runs_checkers() {
            self.run_on_one_device(every_case)?;
        } else {
            self.run_on_two_devices(every_case)?;
        }
        if self.findings.is_empty() && self.cases.all_passed() {
            self.measure()?;
            if self.exercise.remarks_fail {
                self.findings.extend(remarks::all(self.build, self.evidence));
            }
        }
        if self.exercise.require_debug_info && !self.build.has_debug_info {
            self.findings.push(Finding::NoDebugInfo.into());
        }
        let findings = self.all_findings();
        let is_unexplained = findings.iter().all(|found| found.source() == Source::Output);
        if is_unexplained && stage::choose(&self.cases, &findings) == Choice::NoneFits {
            self.look_for_unset_local()?;
        }
        Ok(())
    }

    /// The cases' findings, and then those that belong to no one case.
    pub(super) fn all_findings(&self) -> Vec<Located> {
        [self.cases.findings(), self.findings.clone()].concat()
    }

    /// The checkers see only plainly declared locals, so this asks the compiler, and then proves that the variable matters.
    fn look_for_unset_local(&mut self) -> Step {
        let Some(index) = self.cases.all.iter().position(|state| !state.wrong_under_checkers.is_empty()) else {
            return Ok(());
        };
        let (case, outputs) = (self.cases.all[index].case, &self.cases.all[index].wrong_under_checkers);
        let Observation::UnsetLocal(Some(local)) = ask(self.evidence, Request::UnsetLocal)? else { return Ok(()) };
        if local.can_be_zeroed {
            let run =
                self.ask_run(Batch::new(Role::Checkers, Mode::ZeroedLocals, [Turn::first(index, case.checked)]))?;
            if !run.has_output() || run.outputs().map(|(_, data)| data).eq(outputs) {
                return Ok(());
            }
        }
        let finding = Finding::UnsetLocal { name: local.name.clone(), is_array: false };
        self.findings.push(finding.at(Some(local.place.clone())).on_case(&case.name));
        Ok(())
    }
}
