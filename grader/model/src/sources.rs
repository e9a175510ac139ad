//! A snapshot of an exercise's source files.
//!
//! Builds work from a copy of it. So a check never changes a student's file, a save during a build cannot put the
//! wrong thing in the cache, and compilers see UTF-8 however the file was saved.

use crate::manifest::ProgramEntry;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

pub const KERNEL: &str = "kernel.cu";
pub const HOST: &str = "host.rs";
pub const REFERENCE: &str = "reference.rs";
pub const CPP_HOST: &str = "host.cu";
pub const CPP_REFERENCE: &str = "reference.cpp";
pub const MAKEFILE: &str = "Makefile";

const EXTENSIONS: [&str; 15] =
    ["cu", "cuh", "h", "hpp", "hh", "hxx", "inc", "inl", "tpp", "c", "cc", "cpp", "cxx", "rs", "mk"];

/// What runs an exercise's kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// A `host.rs` loads `kernel.cu`.
    #[default]
    RustHost,
    /// A `host.cu` includes `kernel.cu`.
    CppHost,
    /// The sources are a whole program, with a `main` of their own.
    Program,
}

impl Form {
    pub fn host(self) -> Option<&'static str> {
        match self {
            Self::RustHost => Some(HOST),
            Self::CppHost => Some(CPP_HOST),
            Self::Program => None,
        }
    }
}

/// How a program exercise is built.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub entry: ProgramEntry,
    /// Whether the Makefile is the student's, so that its options are judged as nvcc would judge them.
    pub has_editable_makefile: bool,
    /// The headers that the instructor's own code includes in angle brackets. One that is missing is the machine's fault.
    pub system_headers: BTreeSet<String>,
}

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
    pub program: Option<Recipe>,
}

impl Sources {
    pub fn form(&self) -> Form {
        match self.program {
            Some(_) => Form::Program,
            None if self.get(HOST).is_none() && self.get(CPP_HOST).is_some() => Form::CppHost,
            None => Form::RustHost,
        }
    }

    /// The name of the file that computes the right outputs on the CPU, if there is one.
    pub fn reference(&self) -> Option<&'static str> {
        let name = match self.form() {
            Form::RustHost => REFERENCE,
            Form::CppHost => CPP_REFERENCE,
            Form::Program => return None,
        };
        self.get(name).and(Some(name))
    }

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

/// The lines that hold code, each with its number, and without its blanks and any `//` comment.
pub fn significant_lines(text: &str) -> Vec<(u32, String)> {
    let code = |line: &str| line.split("//").next().unwrap_or_default().split_whitespace().collect::<String>();
    (1..).zip(text.lines().map(code)).filter(|(_, code)| !code.is_empty()).collect()
}
