//! The goals that concern a single case: its output, or its times.

use crate::{
    findings::failures,
    inquiry::{Inquiry, Step},
};
use grader_model::{Batch, Finding, Kind, Located, Mode, Role, Run, Turn, Unjudged};

/// As many runs are timed as fit in this many seconds, within the two bounds.
const TIMED_SECONDS: f64 = 1.0;
const FEWEST_TIMED_RUNS: usize = 3;
const MOST_TIMED_RUNS: usize = 21;
const RUNS_PER_WARM_UP: usize = 7;

impl<'a> Inquiry<'a> {
    pub(super) fn compute_output(&mut self, batch: Batch) -> Step {
        let run = self.ask_run(batch)?;
        self.findings = self.findings_on_target(run)?;
        self.runs.push(run.clone());
        Ok(())
    }

    /// One run gives the output and a first time. The timed runs follow a warm-up, in a process of their own.
    pub(super) fn time(&mut self) -> Step {
        let case = &self.exercise.cases[0];
        let Some(first) = self.run_timed(1)?.pop() else { return Ok(()) };
        if !crate::is_right(&case.expected, first) {
            let finding = Finding::WrongWhenOptimised { bench: case.name.clone() };
            self.findings.push(Located::from(finding).on_case(&case.name));
            return Ok(());
        }
        let count = ((TIMED_SECONDS / first.seconds) as usize).clamp(FEWEST_TIMED_RUNS, MOST_TIMED_RUNS);
        let warm_ups = count.div_ceil(RUNS_PER_WARM_UP);
        let timed = self.run_timed(warm_ups + count)?.into_iter().skip(warm_ups);
        self.runs =
            timed.map(|run| Run { output: first.output.clone(), named: first.named.clone(), ..run.clone() }).collect();
        Ok(())
    }

    /// Returns no runs if one fails.
    fn run_timed(&mut self, count: usize) -> Step<Vec<&'a Run>> {
        let results = self.ask_runs(Batch::new(Role::Target, Mode::Timed, vec![Turn::default(); count]))?;
        let runs: Vec<_> = results.runs.iter().flatten().collect();
        let Some(failed) = runs.iter().find(|run| run.stop.is_some()) else { return Ok(runs) };
        // The optimiser may copy a barrier, which is no divergence.
        let cause = self.findings_on_target(failed)?.into_iter().find(|found| found.kind() != Kind::BarrierDivergence);
        self.findings.push(cause.ok_or(Unjudged::IncompleteEvidence)?.on_case(&self.exercise.cases[0].name));
        Ok(Vec::new())
    }

    fn findings_on_target(&self, run: &Run) -> Step<Vec<Located>> {
        match failures::unsupported(run) {
            Some(unsupported) => Err(Unjudged::Unsupported(unsupported.clone()).into()),
            None => Ok(failures::of_case(run, self.exercise)),
        }
    }
}
