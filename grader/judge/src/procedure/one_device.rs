//! Runs cases on the device that has the grader's checkers.

use crate::{
    findings::{failures, work},
    inquiry::{Inquiry, Step},
};
use grader_model::{Batch, Mode, Note, Role, Run, Source, Turn, Unjudged};

/// What may follow a run on the checkers' device.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    MoreRuns,
    /// This device cannot go on, though another could.
    OtherDevice,
    /// The code met a limit or may never end, so it runs no more on any device.
    Nothing,
}

impl Inquiry<'_> {
    /// The cheap and telling cases run first, and the others only while they can change what is reported.
    pub(super) fn run_on_one_device(&mut self, every_case: bool) -> Step {
        let mut batch = self.cases.first_batch();
        while !batch.is_empty() && self.run_cases(&batch)? == Next::MoreRuns {
            batch = self.cases.next_batch(every_case);
        }
        Ok(())
    }

    /// A checked case always runs twice. A large case runs twice only when it is wrong.
    fn run_cases(&mut self, batch: &[usize]) -> Step<Next> {
        let mut turns = Vec::new();
        for &case in batch {
            let checked = self.exercise.cases[case].checked;
            turns.push(Turn::first(case, checked));
            turns.extend(checked.then_some(Turn::second(case, false)));
        }
        let next = self.run_under_checkers(&turns)?;
        if next != Next::MoreRuns {
            return Ok(next);
        }
        let states = &self.cases.all;
        let wrong = batch.iter().filter(|&&case| !states[case].case.checked && states[case].has_wrong_output());
        let mut again: Vec<_> = wrong.map(|&case| Turn::second(case, false)).collect();
        // If no checked case has failed, the checkers get their chance on one large case.
        if let Some(first) = again.first_mut() {
            first.checked = !states.iter().any(|state| state.case.checked && state.passed() == Some(false));
        }
        self.run_under_checkers(&again)
    }

    pub(super) fn run_under_checkers(&mut self, turns: &[Turn]) -> Step<Next> {
        if turns.is_empty() {
            return Ok(Next::MoreRuns);
        }
        let results = self.ask_runs(Batch::new(Role::Checkers, Mode::Judged, turns))?;
        self.keep_printed(results);
        // The back end has cut the other runs of such a batch short.
        for (&turn, run) in turns.iter().zip(&results.runs).filter_map(|(turn, run)| Some((turn, run.as_ref()?))) {
            let case = &self.exercise.cases[turn.case];
            let Some((counted, rules)) = run.work.as_deref().zip(case.work_rules.as_ref()) else { continue };
            if case.is_hopeless(&counted.counts) {
                let mut findings = failures::of_case(run, self.exercise);
                findings.retain(|found| found.source() == Source::Checkers);
                findings.extend(work::shortcut(counted, rules).filter(|_| findings.is_empty()));
                self.cases.record(turn, run, findings);
                return Ok(Next::Nothing);
            }
        }
        let mut index = 0;
        while index < turns.len() {
            let (next, taken) = match &results.runs[index] {
                Some(run) => (self.take_in(turns[index], run)?, 1),
                None if turns[index].is_second() && self.cases.all[turns[index].case].outputs.is_empty() => {
                    (Next::MoreRuns, 1)
                }
                // A failed run ended its process, so the turns that it left get another.
                None => {
                    let left = results.runs[index..].iter().take_while(|run| run.is_none()).count();
                    (self.run_under_checkers(&turns[index..index + left])?, left)
                }
            };
            if next != Next::MoreRuns {
                return Ok(next);
            }
            index += taken;
        }
        Ok(Next::MoreRuns)
    }

    fn take_in(&mut self, turn: Turn, run: &Run) -> Step<Next> {
        let name = &self.exercise.cases[turn.case].name;
        if let Some(unsupported) = failures::unsupported(run).filter(|_| !failures::is_only_slow(run)) {
            self.set_checkers_saw_all(false);
            self.do_without_checkers(unsupported)?;
            return Ok(Next::OtherDevice);
        }
        for &gap in &run.gaps {
            self.set_checkers_saw_all(false);
            self.notes.push(Note::CheckersLimited { case: Some(name.clone()), gap });
        }
        // The checkers are slow, so a large case is not held to the time limit under them.
        if turn.is_second() && turn.checked && failures::may_hang(run) {
            return Ok(Next::MoreRuns);
        }
        if failures::is_only_slow(run) {
            return self.give_up_on_slow_case(name);
        }
        self.cases.record(turn, run, failures::of_case(run, self.exercise));
        let state = &mut self.cases.all[turn.case];
        if !turn.is_second() && state.has_wrong_output() {
            state.wrong_under_checkers = run.outputs().map(|(_, data)| data.clone()).collect();
        }
        Ok(if failures::may_run_more_cases(run) { Next::MoreRuns } else { Next::Nothing })
    }

    /// A kernel that gets through its blocks is not endless, and this device's slowness is no verdict on it.
    fn give_up_on_slow_case(&mut self, case: &str) -> Step<Next> {
        if self.build.target.runs_checkers() && !self.cases.any_failed() {
            return Err(Unjudged::TooSlow { case: case.into() }.into());
        }
        self.set_checkers_saw_all(false);
        self.notes.push(Note::CheckersTooSlow { case: case.into() });
        Ok(Next::OtherDevice)
    }
}
