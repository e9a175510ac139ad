//! A snapshot of an exercise's source files.
//!
//! Builds work from a copy, so that a check never changes a student's file, a save during a build
//! cannot put the wrong thing in the cache, and compilers see UTF-8 however the file was saved.

use super::MAKEFILE;
use crate::files::{self, Scratch};
use anyhow::{Result, ensure};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

const EXTENSIONS: [&str; 12] = ["cu", "cuh", "h", "hpp", "hh", "inc", "inl", "c", "cc", "cpp", "rs", "mk"];
pub const MAX_BYTES: u64 = 4 << 20;
const MAX_DEPTH: usize = 4;

pub fn is_source(name: &str) -> bool {
    name == MAKEFILE || name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

#[derive(Clone, PartialEq)]
pub struct Sources {
    /// The real folder, from which `#include "../…"` and make's `include ../…` are found.
    pub origin: PathBuf,
    files: BTreeMap<String, String>,
    /// Whether no file but its own may be quoted.
    sealed: bool,
}

impl Sources {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut sources = Self { origin: folder.into(), files: BTreeMap::new(), sealed: false };
        for entry in WalkDir::new(folder).max_depth(MAX_DEPTH).into_iter().flatten() {
            let path = entry.path();
            let Some(name) = path.strip_prefix(folder).ok().and_then(Path::to_str) else { continue };
            if is_source(name)
                && path.is_file()
                && !name.split('/').any(|part| part.starts_with('.') || part == "target")
            {
                let small = path.metadata()?.len() <= MAX_BYTES;
                ensure!(
                    small,
                    "{} is past the limit of 4 MiB for a source file; shorten it, or move it away",
                    files::shown(path)
                );
                sources.set(name, files::read_text(path)?);
            }
        }
        Ok(sources)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(String::as_str)
    }

    /// A file that a compiler named, whether it is in the snapshot or outside it.
    pub fn text_of(&self, name: &str) -> Option<String> {
        self.get(name).map(String::from).or_else(|| {
            (!self.sealed).then(|| files::read_text(&self.origin.join(name.trim_start_matches("../origin/"))).ok())?
        })
    }

    pub fn set(&mut self, name: &str, text: String) {
        self.files.insert(name.into(), text);
    }

    pub fn remove(&mut self, name: &str) {
        self.files.remove(name);
    }

    /// The same files, cut off from the lab: `#line` lets code name any file as the place of an error.
    pub fn sealed(self, origin: &Path) -> Result<Self> {
        std::fs::create_dir_all(origin)?;
        Ok(Self { origin: origin.into(), sealed: true, ..self })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The files that a kernel can depend on.
    pub fn cuda(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter(|(name, _)| !name.ends_with(".rs") && *name != MAKEFILE)
    }

    /// Of the files that a compiler read in a copy, those that are not in the snapshot, named from `origin`.
    pub fn outside(&self, read: Vec<String>) -> Vec<String> {
        let named = read.iter().map(|name| name.trim_start_matches("../origin/").trim_start_matches("./"));
        named.filter(|name| self.get(name).is_none()).map(String::from).collect()
    }

    pub fn copy(&self) -> Result<Copied> {
        let scratch = Scratch::new()?;
        let folder = scratch.join("source");
        self.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))?;
        std::os::unix::fs::symlink(&self.origin, scratch.join("origin"))?;
        Ok(Copied { scratch, folder })
    }
}

/// A folder of the snapshot's files, removed when dropped. From it, `../origin` leads to the real folder.
pub struct Copied {
    scratch: Scratch,
    folder: PathBuf,
}

impl Copied {
    /// A path just outside the folder, which goes when it goes.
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
