//! `solutions/NAME/bugs.toml`: exact replacements that turn the solution into a starter.

use crate::{ExerciseFolder, suggestion, toml_file::TomlFile, validation::stays_inside};
use anyhow::{Result, bail, ensure};
use grader_model::{
    Phrase, Sources,
    manifest::{Spanned, Stage},
    phrase,
};
use grader_sys::files;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;

pub const FILE: &str = "bugs.toml";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BugsFile {
    pub format: u32,
    #[serde(default, rename = "bug")]
    pub bugs: Vec<Entry>,
}

/// One bug: a `file` with its `solved` and `broken` text, or a `version`.
/// A stage's bugs are interchangeable, and its first is the one in the committed starter.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[schemars(with = "String")]
    pub stage: Spanned<String>,
    #[schemars(with = "Option<String>")]
    pub file: Option<Spanned<String>>,
    /// Text that stands exactly once in the solution.
    #[schemars(with = "Option<String>")]
    pub solved: Option<Spanned<String>>,
    /// What the starter has in its place.
    pub broken: Option<String>,
    /// More replacements that belong to the same bug.
    #[serde(default)]
    pub also: Vec<Replacement>,
    /// A folder beside this list, whose files replace the solved ones whole, later stages' bugs and all.
    #[schemars(with = "Option<String>")]
    pub version: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replacement {
    #[schemars(with = "String")]
    pub file: Spanned<String>,
    #[schemars(with = "String")]
    pub solved: Spanned<String>,
    pub broken: String,
}

impl Replacement {
    fn edit(self, exercise: &ExerciseFolder, solution: &Sources, list: &TomlFile) -> Result<Edit> {
        let Self { file: name, solved, broken } = self;
        let Some(text) = solution.get(name.get_ref()).filter(|_| exercise.manifest.editable.contains(&name)) else {
            let suggestion = suggestion(name.get_ref(), exercise.editable());
            bail!(list.error(name.span(), phrase!("bugs-not-editable", name, suggestion)));
        };
        let range = locate(text, solved.get_ref(), name.get_ref()).map_err(|fault| list.error(solved.span(), fault))?;
        ensure!(*solved.get_ref() != broken, list.error(solved.span(), phrase!("bugs-same")));
        Ok(Edit { file: name.into_inner(), range: Some(range), broken })
    }
}

#[derive(Clone, Debug)]
struct Edit {
    file: String,
    /// There is no range when the whole file is replaced.
    range: Option<Range<usize>>,
    broken: String,
}

#[derive(Clone, Debug)]
pub struct Bug {
    /// Its line in the list, as `bugs.toml:12`.
    pub place: String,
    edits: Vec<Edit>,
}

impl Bug {
    pub fn touches(&self, file: &str) -> bool {
        self.edits.iter().any(|edit| edit.file == file)
    }

    /// For each replacement: the file, the solution's bytes unless it replaces the whole file, and the broken text.
    pub fn replacements(&self) -> impl Iterator<Item = (&str, Option<Range<usize>>, &str)> {
        self.edits.iter().map(|Edit { file, range, broken }| (file.as_str(), range.clone(), broken.as_str()))
    }

    /// Whether it replaces whole files.
    pub fn is_version(&self) -> bool {
        self.edits.iter().any(|edit| edit.range.is_none())
    }

    /// Someone's work with this bug in it, if that has the solution's text, once, where the bug goes.
    pub fn put_back(&self, solution: &Sources, work: &Sources) -> Option<Sources> {
        let mut seeded = work.clone();
        for Edit { file, range, broken } in &self.edits {
            let mut text = seeded.get(file)?.to_owned();
            text.replace_range(locate(&text, &solution.get(file)?[range.clone()?], file).ok()?, broken);
            seeded.set(file, text);
        }
        Some(seeded)
    }

    /// For each replacement, its file with that one alone made. There is none for a whole file.
    pub(crate) fn each_replacement<'a>(
        &'a self,
        solution: &'a Sources,
    ) -> impl Iterator<Item = Option<(&'a str, String)>> {
        self.edits.iter().map(|Edit { file, range, broken }| {
            let mut text = solution.get(file)?.to_owned();
            text.replace_range(range.clone()?, broken);
            Some((file.as_str(), text))
        })
    }

    /// Whether seeding a bug of a later stage would disturb this one.
    fn clashes_with(&self, later: &Self) -> bool {
        let clash = |mine: &Edit, theirs: &Edit| match (&mine.range, &theirs.range) {
            _ if mine.file != theirs.file => false,
            (Some(mine), Some(theirs)) => mine.start < theirs.end && theirs.start < mine.end,
            (mine, _) => mine.is_some(),
        };
        self.edits.iter().any(|mine| later.edits.iter().any(|theirs| clash(mine, theirs)))
    }
}

impl Entry {
    /// Its edits, and the part of the list to blame for a clash.
    fn edits(
        self,
        exercise: &ExerciseFolder,
        solution: &Sources,
        list: &TomlFile,
    ) -> Result<(Vec<Edit>, Range<usize>)> {
        match (self.file, self.solved, self.broken, self.version) {
            (Some(file), Some(solved), Some(broken), None) => {
                let (span, mut bug) = (solved.span(), Bug { place: String::new(), edits: Vec::new() });
                for replacement in [Replacement { file, solved, broken }].into_iter().chain(self.also) {
                    let at = replacement.solved.span();
                    let more = Bug { place: String::new(), edits: vec![replacement.edit(exercise, solution, list)?] };
                    ensure!(!bug.clashes_with(&more), list.error(at, phrase!("bugs-overlap", stage = self.stage)));
                    bug.edits.extend(more.edits);
                }
                Ok((bug.edits, span))
            }
            (None, None, None, Some(version)) if self.also.is_empty() => {
                let folder = exercise.solution_folder().join(version.get_ref());
                let present =
                    exercise.editable().filter(|name| stays_inside(version.get_ref()) && folder.join(name).is_file());
                let edit = |name: &str| {
                    Ok(Edit { file: name.into(), range: None, broken: files::read_text(&folder.join(name))? })
                };
                let edits: Vec<_> = present.map(edit).collect::<Result<_>>()?;
                let missing = phrase!("bugs-no-version", version);
                ensure!(!edits.is_empty(), list.error(version.span(), missing));
                Ok((edits, version.span()))
            }
            _ => bail!(list.error(self.stage.span(), phrase!("bugs-incomplete"))),
        }
    }
}

pub struct Bugs {
    pub solution: Sources,
    /// For each stage in order, at least one bug.
    pub by_stage: Vec<Vec<Bug>>,
}

impl Bugs {
    pub fn read(exercise: &ExerciseFolder) -> Result<Self> {
        let solution = exercise.solution()?;
        if exercise.manifest.stages.is_empty() && !exercise.solution_folder().join(FILE).exists() {
            return Ok(Self { solution, by_stage: Vec::new() });
        }
        let (BugsFile { bugs, .. }, file) = TomlFile::read(&exercise.solution_folder().join(FILE))?;
        let stages = &exercise.manifest.stages;
        let mut by_stage: Vec<Vec<Bug>> = vec![Vec::new(); stages.len()];
        for entry in bugs {
            let stage = entry.stage.clone();
            let Some(index) = stages.iter().position(|known| known.id == stage) else {
                let suggestion = suggestion(stage.get_ref(), stages.iter().map(Stage::id));
                bail!(file.error(stage.span(), phrase!("bugs-unknown-stage", stage, suggestion)));
            };
            let (edits, span) = entry.edits(exercise, &solution, &file)?;
            let bug = Bug { place: format!("{FILE}:{}", file.line(stage.span())), edits };
            let clashes = |other: usize, theirs: &Bug| {
                if other < index { theirs.clashes_with(&bug) } else { bug.clashes_with(theirs) }
            };
            if let Some(other) = (0..stages.len())
                .find(|&other| other != index && by_stage[other].iter().any(|theirs| clashes(other, theirs)))
            {
                bail!(file.error(span, phrase!("bugs-overlap", stage = stages[other].id)));
            }
            by_stage[index].push(bug);
        }
        if let Some(empty) = by_stage.iter().position(Vec::is_empty) {
            bail!(file.error(0..0, phrase!("bugs-stage-without-bug", stage = stages[empty].id)));
        }
        Ok(Self { solution, by_stage })
    }

    /// For each stage, its first bug, or the one that is always this student's.
    pub fn choose(&self, exercise: &ExerciseFolder, student: Option<&str>) -> Vec<Option<usize>> {
        // The bug with the highest draw, so that a bug added later moves only the students that it wins.
        let draw = |stage: &Stage, student: &str, bug: usize| {
            *blake3::hash(
                format!("{}\0{}\0{}\0{bug}", exercise.name, stage.id(), student.trim().to_lowercase()).as_bytes(),
            )
            .as_bytes()
        };
        let stages = exercise.manifest.stages.iter().zip(&self.by_stage);
        stages
            .map(|(stage, bugs)| {
                student.map_or(Some(0), |student| (0..bugs.len()).max_by_key(|&bug| draw(stage, student, bug)))
            })
            .collect()
    }

    /// The solution with, for each stage, the chosen one of its bugs or none.
    pub fn seed(&self, choices: &[Option<usize>]) -> Sources {
        let chosen = self.by_stage.iter().zip(choices).filter_map(|(bugs, &choice)| bugs.get(choice?));
        let mut edits: Vec<_> = chosen.flat_map(|bug| &bug.edits).rev().collect();
        // From the end of each file, so that the earlier ranges stay where they are; last, the first stage's whole file.
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.as_ref().map(|range| range.start)));
        let mut sources = self.solution.clone();
        for Edit { file, range, broken } in edits {
            let mut text = sources.get(file).unwrap_or_default().to_owned();
            text.replace_range(range.clone().unwrap_or(0..text.len()), broken);
            sources.set(file, text);
        }
        sources
    }
}

/// The one place where `wanted` stands in `text`.
pub fn locate(text: &str, wanted: &str, name: &str) -> Result<Range<usize>, Phrase> {
    if wanted.is_empty() {
        return Err(phrase!("bugs-empty"));
    }
    let places: Vec<_> =
        text.char_indices().map(|(at, _)| at).filter(|&at| text[at..].starts_with(wanted)).take(2).collect();
    let line = |at: usize| 1 + text[..at].matches('\n').count();
    match places[..] {
        [at] => Ok(at..at + wanted.len()),
        [first, second] => Err(phrase!("bugs-ambiguous", first = line(first), second = line(second), name)),
        _ => {
            let first_line = wanted.lines().map(str::trim).find(|line| !text.contains(line)).unwrap_or(wanted);
            let likeness = |line: &&str| (1000.0 * strsim::sorensen_dice(line, first_line)) as u32;
            let nearest = text.lines().map(str::trim).max_by_key(likeness).unwrap_or_default();
            Err(phrase!("bugs-not-found", name, nearest))
        }
    }
}
