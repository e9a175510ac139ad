//! The editable files as they were at earlier checks, which tells a hint what has just been changed.

use crate::{ExerciseFolder, Lab};
use anyhow::Result;
use grader_model::Sources;
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub files: BTreeMap<String, String>,
    /// Whether its check passed or reached a stage, so that no unknown mistake showed.
    pub is_on_course: bool,
}

/// The latest version first, then the one before it, then the latest that was on course.
#[derive(Default, Serialize, Deserialize)]
pub struct History(Vec<Version>);

fn path(lab: &Lab, exercise: &ExerciseFolder) -> PathBuf {
    lab.private().join("history").join(format!("{}.json", exercise.name))
}

fn editable(exercise: &ExerciseFolder, sources: &Sources) -> BTreeMap<String, String> {
    exercise.editable().filter_map(|name| Some((name.into(), sources.get(name)?.into()))).collect()
}

impl History {
    /// A history that is missing or damaged is empty.
    pub fn read(lab: &Lab, exercise: &ExerciseFolder) -> Self {
        files::read(&path(lab, exercise)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn add(lab: &Lab, exercise: &ExerciseFolder, sources: &Sources, is_on_course: bool) -> Result<()> {
        let (Self(mut versions), files) = (Self::read(lab, exercise), editable(exercise, sources));
        if versions.first().is_some_and(|latest| latest.files == files) {
            return Ok(());
        }
        let on_course = versions.iter().position(|version| version.is_on_course).filter(|&position| position > 0);
        let on_course = on_course.map(|position| versions.swap_remove(position));
        versions.truncate(1);
        let kept = [Version { files, is_on_course }].into_iter().chain(versions).chain(on_course);
        files::write(&path(lab, exercise), serde_json::to_vec(&Self(kept.collect()))?)
    }

    /// The versions that differ from these sources, the latest first.
    pub fn before(self, exercise: &ExerciseFolder, sources: &Sources) -> Vec<Version> {
        let files = editable(exercise, sources);
        self.0.into_iter().filter(|version| version.files != files).collect()
    }
}
