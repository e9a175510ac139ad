//! A snapshot of sources, laid out in a folder for a compiler to work in.

use super::messages;
use anyhow::Result;
use grader_model::Sources;
use grader_sys::files::{self, Scratch};
use std::path::{Path, PathBuf};

/// The folder is removed when this is dropped. From it, `../origin` leads to the real folder.
pub struct Copied {
    scratch: Scratch,
    folder: PathBuf,
}

impl Copied {
    pub fn of(sources: &Sources) -> Result<Self> {
        let scratch = Scratch::new()?;
        let folder = scratch.join("source");
        sources.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))?;
        std::os::unix::fs::symlink(&sources.origin, scratch.join("origin"))?;
        Ok(Self { scratch, folder })
    }

    /// A path just outside the folder, which is removed with it.
    pub fn beside(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.join(name)
    }
}

impl std::ops::Deref for Copied {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.folder
    }
}

/// The files in a compiler's make rule that are not in the snapshot, named from the real folder.
pub fn read_outside(sources: &Sources, rule: &str) -> Vec<String> {
    let read = messages::prerequisites(rule);
    let named = read.iter().map(|name| name.trim_start_matches("../origin/").trim_start_matches("./"));
    named.filter(|name| sources.get(name).is_none()).map(String::from).collect()
}

/// The text of a file that a compiler named, whether it is in the snapshot or outside it.
pub fn text_of(sources: &Sources, name: &str) -> Option<String> {
    match sources.get(name) {
        Some(text) => Some(text.into()),
        None if sources.sealed => None,
        None => files::read_text(&sources.origin.join(name.trim_start_matches("../origin/"))).ok(),
    }
}
