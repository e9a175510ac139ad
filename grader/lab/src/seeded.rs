//! Tells from a student's text whether a seeded bug is still there, in a lab that has no solutions.
//!
//! A lab keeps a digest of the few lines that each bug changes, both as seeded and as solved. This decides no verdict
//! and no mark. It only keeps a stage's hint from a student who has mended that stage's bug.

use crate::{ExerciseFolder, STARTER, bugs::Bugs};
use anyhow::Result;
use grader_model::{Place, Sources, significant_lines};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path};

const FILE: &str = "seeded.json";
/// A passage takes in at most this many lines on either side, to be the only one of its kind.
const MOST_CONTEXT: usize = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct Seeded {
    /// For each stage's id, its interchangeable bugs.
    stages: BTreeMap<String, Vec<Marks>>,
}

/// One passage of each form for each of a bug's replacements.
#[derive(Serialize, Deserialize)]
struct Marks {
    broken: Vec<Passage>,
    solved: Vec<Passage>,
}

#[derive(Serialize, Deserialize)]
struct Passage {
    file: String,
    lines: usize,
    /// How many of its lines come before the change, and how many are changed.
    before: usize,
    changed: usize,
    digest: String,
}

/// What a student's text shows of one stage's bug.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// The seeded text stands on these lines.
    Present(Vec<Place>),
    Mended,
    /// The student has written something else there.
    Unknown,
}

type Lines = [(u32, String)];

fn digest(lines: &Lines) -> String {
    let code: Vec<_> = lines.iter().map(|(_, code)| code.as_str()).collect();
    blake3::hash(code.join("\n").as_bytes()).to_hex()[..16].into()
}

impl Passage {
    /// The shortest passage around the difference that stands once in `own`, and nowhere in `other`.
    fn of(file: &str, own: &Lines, other: &Lines) -> Option<Self> {
        let is_same = |(a, b): &(&(u32, String), &(u32, String))| a.1 == b.1;
        let head = own.iter().zip(other).take_while(is_same).count();
        let end = own.len() - own[head..].iter().rev().zip(other[head..].iter().rev()).take_while(is_same).count();
        let contexts = (0..=2 * MOST_CONTEXT).flat_map(|all| (0..=all).rev().map(move |before| (before, all - before)));
        contexts.into_iter().find_map(|(before, after)| {
            let lines = own.get(head.checked_sub(before)?..end + after).filter(|lines| !lines.is_empty())?;
            let passage =
                Self { file: file.into(), lines: lines.len(), before, changed: end - head, digest: digest(lines) };
            (passage.matches(own).count() == 1 && passage.matches(other).count() == 0).then_some(passage)
        })
    }

    fn matches<'a>(&self, lines: &'a Lines) -> impl Iterator<Item = &'a Lines> {
        lines.windows(self.lines.max(1)).filter(|window| digest(window) == self.digest)
    }

    /// The changed lines. Where the bug is that lines are missing, it is the line after the code before them.
    fn find(&self, sources: &Sources) -> Option<Vec<Place>> {
        let lines = significant_lines(sources.get(&self.file)?);
        let window = self.matches(&lines).next()?;
        let numbers: Vec<_> = match self.changed {
            0 => vec![window.get(self.before.saturating_sub(1))?.0 + 1],
            _ => window.iter().skip(self.before).take(self.changed).map(|(line, _)| *line).collect(),
        };
        Some(numbers.into_iter().map(|line| Place { file: self.file.clone(), line }).collect())
    }
}

fn find_all(passages: &[Passage], sources: &Sources) -> Option<Vec<Place>> {
    let places: Option<Vec<_>> = passages.iter().map(|passage| passage.find(sources)).collect();
    Some(places?.concat()).filter(|places| !places.is_empty())
}

impl Seeded {
    pub fn of(exercise: &ExerciseFolder, bugs: &Bugs) -> Self {
        let marks = |bug: &crate::bugs::Bug| {
            let pair = |(file, text): (&str, String)| {
                let [solved, broken] = [bugs.solution.get(file)?, &text].map(significant_lines);
                Passage::of(file, &broken, &solved).zip(Passage::of(file, &solved, &broken))
            };
            let pairs = bug.each_replacement(&bugs.solution).map(|replaced| replaced.and_then(pair));
            let (broken, solved) = pairs.collect::<Option<_>>().unwrap_or_default();
            Marks { broken, solved }
        };
        let stages = exercise.manifest.stages.iter().zip(&bugs.by_stage);
        Self { stages: stages.map(|(stage, bugs)| (stage.id().into(), bugs.iter().map(marks).collect())).collect() }
    }

    /// For a course whose hints never give a line: a student could find the seeded ones by trying each.
    pub fn without_places(mut self) -> Self {
        self.stages.values_mut().flatten().for_each(|marks| marks.broken.clear());
        self
    }

    /// It knows of no bug in a lab that keeps no digests and has no solutions.
    pub fn read(exercise: &ExerciseFolder) -> Self {
        let kept = || serde_json::from_slice(&files::read(&exercise.folder().join(STARTER).join(FILE)).ok()?).ok();
        Bugs::read(exercise).ok().map(|bugs| Self::of(exercise, &bugs)).or_else(kept).unwrap_or_default()
    }

    /// Its path and contents in an exercise's folder.
    pub fn file(&self, folder: &Path) -> Result<(std::path::PathBuf, Vec<u8>)> {
        Ok((folder.join(STARTER).join(FILE), serde_json::to_vec(self)?))
    }

    pub fn standing(&self, stage: &str, sources: &Sources) -> Standing {
        let bugs = self.stages.get(stage).map_or(&[][..], Vec::as_slice);
        match bugs.iter().find_map(|marks| find_all(&marks.broken, sources)) {
            Some(places) => Standing::Present(places),
            None if !bugs.is_empty() && bugs.iter().all(|it| find_all(&it.solved, sources).is_some()) => {
                Standing::Mended
            }
            None => Standing::Unknown,
        }
    }

    /// The indices of the stages whose bugs stand as solved.
    pub fn mended(&self, exercise: &ExerciseFolder, sources: &Sources) -> Vec<usize> {
        let stages = exercise.manifest.stages.iter().enumerate();
        stages
            .filter(|(_, stage)| self.standing(stage.id(), sources) == Standing::Mended)
            .map(|(index, _)| index)
            .collect()
    }
}
