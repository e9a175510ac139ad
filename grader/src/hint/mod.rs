//! Finds the line of a mistake that nobody seeded, by trying small edits of the student's own code.
//!
//! `candidates` orders the edits, `screen` rules most of them out with one quick run each, and `search` has a whole
//! check prove one that is left. All of it runs on the CPU device.

mod candidates;
mod improvement;
mod pairs;
mod screen;
mod search;

use crate::check;
use anyhow::Result;
use candidates::{Candidates, Evidence};
use grader_backend::{Machine, has_cargo};
use grader_edits::{Code, changed_lines, part_at};
use grader_lab::{
    ExerciseFolder,
    history::Version,
    seeded::{Seeded, Standing},
};
use grader_model::{
    Kind, Place, Source, Sources,
    mistake::{Idea, Mistake, Support},
};
use grader_report::{Report, Status};
use screen::Workshop;
use search::{Found, Search};
use std::{collections::BTreeSet, time::Instant};

/// A student's work that has failed its check.
pub struct Work<'a> {
    pub folder: &'a ExerciseFolder,
    pub sources: &'a Sources,
    pub report: &'a Report,
    /// The versions that were checked before it, the latest first.
    pub earlier: &'a [Version],
    pub starter: Option<Sources>,
    /// One for each stage.
    standings: Vec<Standing>,
    seeded: Seeded,
}

/// How hard to search.
pub struct Effort<'a> {
    pub deadline: Instant,
    pub tries_pairs: bool,
    /// It hears of each edit that is tried.
    pub tick: &'a (dyn Fn() + Sync),
}

impl<'a> Work<'a> {
    pub fn new(folder: &'a ExerciseFolder, sources: &'a Sources, report: &'a Report, earlier: &'a [Version]) -> Self {
        let seeded = Seeded::read(folder);
        let standings = folder.manifest.stages.iter().map(|stage| seeded.standing(stage.id(), sources)).collect();
        Self { folder, sources, report, earlier, starter: folder.starter().ok(), standings, seeded }
    }

    /// The index of the stage whose symptom is the thing to act on.
    pub fn stage(&self) -> Option<usize> {
        self.report.stage.as_ref().filter(|_| self.report.is_on_course()).map(|stage| stage.number - 1)
    }

    /// The lines of that stage's bug, if they are still as they were seeded.
    pub fn seeded_lines(&self) -> Option<&[Place]> {
        if let Standing::Present(places) = &self.standings[self.stage()?] { Some(places) } else { None }
    }

    /// The indices of the stages whose bugs are still as they were seeded.
    pub fn remaining(&self) -> impl Iterator<Item = usize> {
        (0..self.standings.len()).filter(|&index| matches!(self.standings[index], Standing::Present(_)))
    }

    /// The starter's lines that hold the bug of the stage that shows, if those are known.
    pub fn stage_in_starter(&self) -> Option<Vec<Place>> {
        match self.seeded.standing(self.folder.manifest.stages[self.stage()?].id(), self.starter.as_ref()?) {
            Standing::Present(places) => Some(places),
            Standing::Mended | Standing::Unknown => None,
        }
    }

    /// The lines that differ from the same files in another version.
    pub fn changes<'b>(&self, other: impl Fn(&str) -> Option<&'b str>) -> BTreeSet<Place> {
        let of_file = |name: &str| {
            let lines = other(name).zip(self.sources.get(name)).map(|(old, new)| changed_lines(old, new));
            lines.into_iter().flatten().map(|line| Place { file: name.into(), line }).collect::<Vec<_>>()
        };
        self.folder.editable().flat_map(of_file).collect()
    }

    /// The place that a compiler or make stops at.
    fn refused_at(&self) -> Option<Mistake> {
        let place = self.report.findings.first().filter(|first| first.kind == Kind::CompileError)?.located.place()?;
        let code = Code::parse(&place.file, self.sources.get(&place.file)?);
        let part = code.and_then(|code| Some(part_at(&code, &code.span_of_line(place.line)?))).unwrap_or_default();
        Some(Mistake { place, idea: Idea::Syntax, part, support: Support::Compiler, is_gap: false })
    }

    /// The machine is one from [`Machine::for_trials`].
    pub fn locate(&self, machine: &Machine, effort: &Effort) -> Result<Option<Mistake>> {
        let Self { folder, sources, report, earlier, .. } = *self;
        if report.findings.first().is_none_or(|first| first.located.source() == Source::Build) {
            return Ok(self.refused_at());
        }
        let recipe =
            machine.recipe.clone().map_or_else(|| grader_backend::recipe(&machine.cache, sources), |it| Ok(Ok(it)))?;
        let Ok(options) = recipe else { return Ok(None) };

        // While a seeded bug remains, no one edit elsewhere can pass, and the mistake is in a line of the student's own.
        let remaining = self.remaining().next().filter(|_| self.seeded_lines().is_none());
        let own_lines = self.changes(|name| self.starter.as_ref()?.get(name));
        let can_build_rust = has_cargo();
        let admits = |place: &Place| match self.seeded_lines() {
            _ if place.file.ends_with(".rs") && !can_build_rust => false,
            Some(seeded) => seeded.contains(place),
            None => remaining.is_none() || own_lines.contains(place),
        };
        let candidates =
            Candidates::of(folder, sources, &Evidence { report, starter: self.starter.as_ref(), earlier }, admits);
        if candidates.all.is_empty() {
            return Ok(None);
        }
        let failing: Vec<_> = (0..folder.manifest.cases.len())
            .filter(|&case| report.cases.get(case).is_some_and(|it| it.verdict == Status::Fail))
            .collect();
        let search = Search {
            workshop: Workshop { machine, sources, options: &options, candidates: &candidates },
            exercise: &check::load_for(folder, sources)?,
            remaining,
            failing: &failing,
            tries_pairs: effort.tries_pairs && self.seeded_lines().is_none(),
            tick: effort.tick,
            state: Default::default(),
        };
        Ok(search.run(effort.deadline)?.map(|Found { candidate, support }| {
            let chosen = &candidates.all[candidate];
            let part = part_at(&candidates.files[chosen.file].code, &chosen.edit.range);
            Mistake {
                place: candidates.place(candidate),
                idea: chosen.edit.idea,
                part,
                support,
                is_gap: chosen.edit.fills_gap,
            }
        }))
    }
}
