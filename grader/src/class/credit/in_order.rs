//! `credit = "in-order"`: the stages before the one whose symptom shows earn their points.

use super::{maximum, of_stage};
use crate::class::plan::Prepared;
use anyhow::Result;
use grader_lab::{ExerciseFolder, bugs::Bugs};
use grader_model::{Finding, Kind, Located, MAKEFILE, Source, Sources, finding::Misuse};
use grader_report::{Report, Status, class::Reason, text};

pub struct Scale<'a> {
    pub exercise: &'a ExerciseFolder,
    pub bugs: &'a Bugs,
    pub prepared: &'a Prepared,
}

fn leading(report: &Report) -> Option<&Located> {
    report.findings.first().map(|first| &first.located)
}

pub fn blames_the_makefile(report: &Report) -> bool {
    leading(report).is_some_and(|first| first.source() == Source::Build && first.file.as_deref() == Some(MAKEFILE))
}

/// Work that does not build, or whose kernel leaves the output alone.
pub fn does_nothing(report: &Report) -> bool {
    leading(report).is_some_and(|first| {
        first.source() == Source::Build
            || matches!(first.kind(), Kind::NotWritten | Kind::Unchanged | Kind::MissingKernel)
            || matches!(first.finding, Finding::HostMisuse(Misuse::NoLaunch))
            || first.finding.is_inherited()
    })
}

/// The index of the stage whose symptom shows.
fn shown(report: &Report) -> Option<usize> {
    report.stage.as_ref().map(|stage| stage.number - 1)
}

impl Scale<'_> {
    fn before(&self, stage: usize) -> f64 {
        // `sum` would give -0 for no stages.
        self.exercise.manifest.stages[..stage].iter().fold(0.0, |total, stage| total + stage.points)
    }

    /// A failure that fits no stage has no such reasons.
    pub fn by_stage(&self, report: &Report) -> Option<Vec<Reason>> {
        let stages = &self.exercise.manifest.stages;
        let reached = shown(report).or((report.verdict == Status::Pass).then_some(stages.len()))?;
        let why = |index: usize| match index.cmp(&reached) {
            std::cmp::Ordering::Less => text!("credit-in-order-before"),
            std::cmp::Ordering::Equal => text!("credit-in-order-shown"),
            std::cmp::Ordering::Greater => text!("credit-in-order-after"),
        };
        Some(stages.iter().enumerate().map(|(index, stage)| of_stage(stage, index < reached, why(index))).collect())
    }

    /// What a broken Makefile costs: its own stage, if the rest of the work gets past that.
    pub fn makefile_penalty(&self, with_it: &Report, without: &Report) -> f64 {
        let is_about_it = |stage: &usize| self.bugs.by_stage[*stage].iter().any(|bug| bug.touches(MAKEFILE));
        let own = shown(with_it).filter(is_about_it).or_else(|| (0..self.bugs.by_stage.len()).find(is_about_it));
        own.filter(|&own| shown(without).is_none_or(|reached| own < reached))
            .map_or(0.0, |own| self.exercise.manifest.stages[own].points)
    }

    /// The share of the way from the starter's passing cases to all, and never as much as a pass.
    pub fn by_cases(&self, report: &Report) -> f64 {
        let (passed, baseline) =
            (report.cases.iter().filter(|case| case.verdict == Status::Pass).count(), self.prepared.baseline);
        let share = passed.saturating_sub(baseline) as f64 / report.cases.len().saturating_sub(baseline).max(1) as f64;
        let last = self.exercise.manifest.stages.last().map_or(1.0, |stage| stage.points);
        (share * maximum(self.exercise)).min(maximum(self.exercise) - last / 2.0)
    }

    /// The most that this work would score with one seeded bug put back, if that is above `least`.
    /// So fixing that bug has cost nothing, though the student's own mistake now hides how far they are.
    pub fn floor(
        &self,
        sources: &Sources,
        is_endless: bool,
        least: f64,
        check: impl Fn(&Sources) -> Result<Report>,
    ) -> f64 {
        let stages =
            self.exercise.manifest.stages.iter().enumerate().rev().take_while(|(index, _)| self.before(*index) > least);
        for (index, stage) in stages {
            // Only a refused call spares an endless kernel, and any other check would cost the whole time limit.
            if is_endless && stage.rules().all(|rule| rule.kind != Some(Kind::DriverError)) {
                continue;
            }
            let Some(seeded) =
                self.bugs.by_stage[index].iter().find_map(|bug| bug.put_back(&self.bugs.solution, sources))
            else {
                continue;
            };
            // What cannot be judged with the bug in it would have had no score either.
            if check(&seeded).is_ok_and(|report| shown(&report) == Some(index)) {
                return self.before(index);
            }
        }
        least
    }
}
