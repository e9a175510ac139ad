//! A snapshot of an exercise's source files.
//!
//! Builds work from a copy of it. So a check never changes a student's file, a save during a build cannot put the
//! wrong thing in the cache, and compilers see UTF-8 however the file was saved.

use std::{collections::BTreeMap, path::PathBuf};

pub const KERNEL: &str = "kernel.cu";
pub const HOST: &str = "host.rs";
pub const REFERENCE: &str = "reference.rs";
pub const MAKEFILE: &str = "Makefile";

const EXTENSIONS: [&str; 12] = ["cu", "cuh", "h", "hpp", "hh", "inc", "inl", "c", "cc", "cpp", "rs", "mk"];

pub fn is_source(name: &str) -> bool {
    name == MAKEFILE || name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    /// The real folder, from which `#include "../…"` and make's `include ../…` are found.
    pub origin: PathBuf,
    pub files: BTreeMap<String, String>,
    /// Whether a report may quote only these files. With `#line`, code can name any file as the place of an error.
    pub sealed: bool,
}

impl Sources {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: &str, text: String) {
        self.files.insert(name.into(), text);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The files that a kernel can depend on.
    pub fn cuda(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter(|(name, _)| !name.ends_with(".rs") && *name != MAKEFILE)
    }
}
