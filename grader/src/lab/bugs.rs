//! `solutions/NAME/bugs.toml`: exact replacements that turn the solution into a starter.

use super::{Exercise, Sources, manifest::Stage, toml_file::TomlFile};
use crate::words;
use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use toml::Spanned;

pub const FILE: &str = "bugs.toml";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BugsFile {
    pub format: u32,
    #[serde(default, rename = "bug")]
    pub bugs: Vec<Entry>,
}

/// One bug. A stage's bugs are interchangeable, and its first is the one in the committed starter.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[schemars(with = "String")]
    pub stage: Spanned<String>,
    #[schemars(with = "String")]
    pub file: Spanned<String>,
    /// Text that stands exactly once in the solution.
    #[schemars(with = "String")]
    pub solved: Spanned<String>,
    /// What the starter has in its place.
    pub broken: String,
}

#[derive(Clone)]
pub struct Bug {
    pub file: String,
    /// Its line in the list, as `bugs.toml:12`.
    pub place: String,
    range: Range<usize>,
    broken: String,
}

pub struct Bugs {
    pub solution: Sources,
    /// For each stage in order, at least one bug.
    pub by_stage: Vec<Vec<Bug>>,
}

impl Bugs {
    pub fn read(exercise: &Exercise) -> Result<Self> {
        let solution = exercise.solution()?;
        if exercise.manifest.stages.is_empty() && !exercise.solution_folder().join(FILE).exists() {
            return Ok(Self { solution, by_stage: Vec::new() });
        }
        let (BugsFile { bugs, .. }, file) = TomlFile::read(&exercise.solution_folder().join(FILE))?;
        let stages = &exercise.manifest.stages;
        let mut by_stage: Vec<Vec<Bug>> = vec![Vec::new(); stages.len()];
        for Entry { stage, file: name, solved, broken } in bugs {
            let Some(index) = stages.iter().position(|known| known.id == stage) else {
                let suggestion = words::suggestion(stage.get_ref(), stages.iter().map(Stage::id));
                bail!(file.error(stage.span(), format!("there is no stage `{stage}`; {suggestion}")));
            };
            let Some(text) = solution.get(name.get_ref()).filter(|_| exercise.manifest.editable.contains(&name)) else {
                let suggestion = words::suggestion(name.get_ref(), exercise.editable());
                bail!(file.error(name.span(), format!("`{name}` is not an editable file; {suggestion}")));
            };
            let range =
                locate(text, solved.get_ref(), name.get_ref()).map_err(|message| file.error(solved.span(), message))?;
            ensure!(
                *solved.get_ref() != broken,
                file.error(solved.span(), "`solved` and `broken` are the same; change `broken`")
            );
            let bug =
                Bug { file: name.into_inner(), place: format!("{FILE}:{}", file.line(stage.span())), range, broken };
            let overlaps = |other: &Bug| {
                other.file == bug.file && other.range.start < bug.range.end && bug.range.start < other.range.end
            };
            if let Some(other) = (0..stages.len()).find(|&other| other != index && by_stage[other].iter().any(overlaps))
            {
                bail!(file.error(
                    solved.span(),
                    format!("this overlaps a bug of the stage `{}`; quote less text", stages[other].id)
                ));
            }
            by_stage[index].push(bug);
        }
        if let Some(empty) = by_stage.iter().position(Vec::is_empty) {
            bail!(file.error(0..0, format!("add a [[bug]] for the stage `{}`", stages[empty].id)));
        }
        Ok(Self { solution, by_stage })
    }

    /// For each stage, its first bug, or the one that is always this student's.
    pub fn choose(&self, exercise: &Exercise, student: Option<&str>) -> Vec<Option<usize>> {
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
        let mut chosen: Vec<_> =
            self.by_stage.iter().zip(choices).filter_map(|(bugs, &choice)| bugs.get(choice?)).collect();
        // From the end of each file, so that the earlier ranges stay where they are.
        chosen.sort_by_key(|bug| std::cmp::Reverse(bug.range.start));
        let mut sources = self.solution.clone();
        for bug in chosen {
            let mut text = sources.get(&bug.file).unwrap_or_default().to_owned();
            text.replace_range(bug.range.clone(), &bug.broken);
            sources.set(&bug.file, text);
        }
        sources
    }
}

/// The one place where `wanted` stands in `text`.
pub fn locate(text: &str, wanted: &str, name: &str) -> Result<Range<usize>, String> {
    if wanted.is_empty() {
        return Err("`solved` is empty; to add text, quote what stands before it in both".into());
    }
    let places: Vec<_> =
        text.char_indices().map(|(at, _)| at).filter(|&at| text[at..].starts_with(wanted)).take(2).collect();
    let line = |at: usize| 1 + text[..at].matches('\n').count();
    match places[..] {
        [at] => Ok(at..at + wanted.len()),
        [first, second] => Err(format!(
            "this text is on lines {} and {} of the solved {name}; quote more of one",
            line(first),
            line(second)
        )),
        _ => {
            let first_line = wanted.lines().map(str::trim).find(|line| !text.contains(line)).unwrap_or(wanted);
            let likeness = |line: &&str| (1000.0 * strsim::sorensen_dice(line, first_line)) as u32;
            let nearest = text.lines().map(str::trim).max_by_key(likeness).unwrap_or_default();
            Err(format!("this text is not in the solved {name}; the nearest line there is `{nearest}`"))
        }
    }
}
