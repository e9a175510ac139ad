//! What the student has reached and which hints they have asked for: one small file, which no check depends on.

use crate::{ExerciseFolder, Lab};
use anyhow::Result;
use grader_model::{Phrase, Sources, phrase};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fs, path::PathBuf};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// For each stage, how many of its hints have been shown, where that is more than one.
    pub hints: BTreeMap<String, usize>,
    pub last: Option<Outcome>,
}

/// What a check found.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub passed: bool,
    pub stage: Option<String>,
    /// The digest of the sources that were checked.
    pub digest: String,
}

pub fn digest(sources: &Sources) -> String {
    let texts: Vec<_> = sources.iter().flat_map(|(name, text)| [name, text]).collect();
    blake3::hash(texts.join("\0").as_bytes()).to_hex()[..16].into()
}

impl Outcome {
    pub fn describe(&self, exercise: &ExerciseFolder) -> Phrase {
        let stages = &exercise.manifest.stages;
        match stages.iter().position(|stage| Some(stage.id()) == self.stage.as_deref()) {
            _ if self.passed => phrase!("progress-passed"),
            Some(index) => {
                phrase!("progress-at-stage", number = index + 1, of = stages.len(), stage = stages[index].id())
            }
            None => phrase!("progress-at-no-stage"),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    pub exercises: BTreeMap<String, Standing>,
}

fn path(lab: &Lab) -> PathBuf {
    lab.private().join("progress.json")
}

impl Progress {
    /// A file that cannot be used is set aside, with a message.
    pub fn read(lab: &Lab) -> Self {
        let (path, fresh) = (path(lab), Self { format: FORMAT, exercises: BTreeMap::new() });
        let Ok(text) = files::read_text(&path) else { return fresh };
        serde_json::from_str::<Self>(&text).ok().filter(|progress| progress.format == FORMAT).unwrap_or_else(|| {
            let aside = files::unused(&path.with_extension("unreadable"));
            if fs::rename(&path, &aside).is_ok() {
                (lab.warn)(&phrase!("progress-set-aside", path = files::shown(&aside)));
            }
            fresh
        })
    }

    pub fn write(&self, lab: &Lab) -> Result<()> {
        files::write(&path(lab), serde_json::to_string_pretty(self)?)
    }
}
