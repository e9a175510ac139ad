//! The parts of `exercise.toml` that say how a whole program is built, and how outputs are compared.

use crate::{Tolerance, manifest::Content};
use schemars::JsonSchema;
use serde::Deserialize;

/// An exercise that has this table is a whole program, with a `main` of its own.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Program")]
pub struct ProgramEntry {
    /// The files to compile and link. Without any, the exercise's Makefile names them.
    pub sources: Vec<String>,
    /// More of nvcc's options, such as `-Iinclude`, `-DN=64` or `-lpng`.
    pub flags: Vec<String>,
    /// What make is to build, if not its first target.
    pub target: Option<String>,
    /// Files and folders of the exercise that every case finds in its folder. A name that ends in `/` need not exist.
    pub files: Vec<String>,
}

/// What a program's kernels must do in a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Needs {
    /// The outputs must be wrong when launches do nothing.
    #[default]
    KernelResults,
    /// Some kernel must be launched.
    Launch,
    Nothing,
}

/// How one output is compared. An output that has no such table is compared in the usual way for its contents.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Output")]
pub struct OutputEntry {
    /// A host's name for it, `stdout`, or the path of a file that a program writes. `*.bin` names all files that end so.
    pub name: String,
    /// Replaces the exercise's tolerance and the case's.
    pub tolerance: Option<Tolerance>,
    /// Makes a program's file an array of little-endian values of this type.
    #[serde(rename = "type")]
    pub content: Option<Content>,
    /// The values in a row of that array.
    pub width: Option<usize>,
    /// The bytes of a header before that array, which are not compared.
    #[serde(default)]
    pub skip: usize,
    /// Lines of text, with `*` for a number that may vary, `#` for one that is compared, and `...` for any end.
    #[serde(default)]
    pub mask: Vec<String>,
    /// Whether the lines of text may come in any order, as those that a kernel prints do.
    #[serde(default)]
    pub any_order: bool,
    /// Whether the text may also have lines whose words are those of no line of the reference.
    #[serde(default)]
    pub extra_lines: bool,
    /// Whether the output is not compared at all.
    #[serde(default)]
    pub ignore: bool,
}

impl OutputEntry {
    pub fn is_for(&self, name: &str) -> bool {
        self.name == name || self.name.strip_prefix('*').is_some_and(|end| name.ends_with(end))
    }
}
