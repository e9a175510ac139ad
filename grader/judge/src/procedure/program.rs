//! A whole program, which has one case and no reference.

use crate::{
    findings::{failures, sanitizer},
    inquiry::{Inquiry, Step},
};
use grader_model::{
    Batch, CaseTraffic, Failure, Feature, Finding, Goal, Kind, Limit, Located, Mode, Note, Role, Run, Source, Stop,
    ToolReport, Turn, Unjudged,
};

fn batch(role: Role, rerun: bool) -> Batch {
    Batch::new(role, Mode::Program { rerun }, [Turn::default()])
}

impl Inquiry<'_> {
    pub(super) fn check_program(&mut self) -> Step {
        let run = self.ask_run(batch(Role::Target, false))?;
        self.runs.push(run.clone());
        if self.build.target.runs_checkers() {
            self.findings = self.read_checked_run(run)?;
            let has_no_record = run.summary.is_none() && self.findings.is_empty();
            return if has_no_record { Err(Unjudged::NoExitRecord.into()) } else { Ok(()) };
        }
        let on_target = failures::of_program(run);
        let has_flooded = matches!(run.stop, Some(Stop::Student(Failure::Limit(Limit::Output))));
        if failures::may_hang(run) {
            // Threads that wait at different barriers can hang a GPU, and only the checkers can say so.
            self.rerun_under_checkers(false)?;
        } else if !has_flooded {
            self.rerun_under_checkers(on_target.is_empty())?;
            let reports = self.ask_sanitizer(batch(Role::Sanitizer, true))?;
            self.drop_refusals_that_the_target_accepts(reports);
            let checkers_saw_all = self.checkers_saw_all();
            self.notes.extend(sanitizer::merge(&mut self.findings, reports, checkers_saw_all));
            self.add_coverage(reports);
        }
        self.findings.extend(on_target);
        Ok(())
    }

    /// Returns the run's findings, and notes what the checkers did not see.
    fn read_checked_run(&mut self, run: &Run) -> Step<Vec<Located>> {
        let mut findings = failures::of_program(run);
        let unsupported = failures::unsupported(run);
        if let Some(unsupported) = unsupported {
            // What the checkers found before the stop still holds.
            findings.retain(|found| found.source() == Source::Checkers);
            if findings.is_empty() {
                self.do_without_checkers(unsupported)?;
            } else if let Feature::Workload { covered: Some(covered), .. } = unsupported.feature {
                self.notes.push(Note::PartlyCovered { launch: covered.launch + 1, share: covered.share });
            }
        }
        let has_ended = run.summary.is_some() || !findings.is_empty();
        self.notes.extend(run.gaps.iter().map(|&gap| Note::CheckersLimited { case: None, gap }));
        if !has_ended && unsupported.is_none() {
            self.notes.push(Note::NoExitRecord);
        }
        self.notes.dedup();
        if self.exercise.goal == (Goal::Program { counts: true }) {
            self.traffic.push(CaseTraffic { case: None, outputs: None, lines: run.traffic.clone() });
        }
        self.set_checkers_saw_all(has_ended && unsupported.is_none() && run.gaps.is_empty());
        Ok(findings)
    }

    /// The program has ended on the target, so running out of time under the checkers is no finding.
    /// Neither is failing there, if it `succeeded` on the target.
    fn rerun_under_checkers(&mut self, succeeded: bool) -> Step {
        if self.build.unsupported.is_some() {
            self.set_checkers_saw_all(false);
            return Ok(());
        }
        let run = self.ask_run(batch(Role::Checkers, true))?;
        let is_due_to_the_device = |found: &Located| {
            found.kind() == Kind::Timeout || succeeded && matches!(found.kind(), Kind::ExitStatus | Kind::Crash)
        };
        let (stops, findings): (Vec<_>, Vec<_>) =
            self.read_checked_run(run)?.into_iter().partition(is_due_to_the_device);
        if let Some(stop) = stops.into_iter().next().filter(|_| findings.is_empty()) {
            self.notes.push(Note::CheckersStopped { by: Box::new(stop) });
            self.set_checkers_saw_all(false);
        }
        self.findings = findings;
        Ok(())
    }

    /// Only the target knows its own limits. If it accepts a call that the checkers' device refused, the two runs differ
    /// from there on, and nothing that the checkers found later counts.
    fn drop_refusals_that_the_target_accepts(&mut self, reports: &[ToolReport]) {
        // compute-sanitizer does not watch the calls of a library, so its silence says nothing of those.
        let is_refusal = |found: &Located| match &found.finding {
            Finding::DriverError(error) => {
                !["CUBLAS_", "CUFFT_", "CURAND_"].iter().any(|it| error.name.starts_with(it))
            }
            _ => found.kind() == Kind::DriverError,
        };
        let has_refusal = |findings: &[Located]| findings.iter().any(is_refusal);
        let calls_were_watched = reports.first().is_some_and(|memcheck| memcheck.skip.is_none());
        let target_refuses = reports.iter().any(|report| has_refusal(&report.findings));
        if calls_were_watched && !target_refuses && has_refusal(&self.findings) {
            self.findings.truncate(self.findings.iter().take_while(|found| !is_refusal(found)).count());
            self.notes.push(Note::CheckersRefuseAlone);
            self.set_checkers_saw_all(false);
        }
    }
}
