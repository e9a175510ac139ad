//! The work that the grader hands to a host.

use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    /// The built kernel, or nothing for a CPU reference.
    pub kernel: Option<PathBuf>,
    pub runs: Vec<Run>,
}

/// One call of the host's function.
#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    /// Files of raw little-endian values, with their shapes.
    pub inputs: Vec<(PathBuf, Shape)>,
    pub parameters: BTreeMap<String, f64>,
    pub output: PathBuf,
    /// The byte that fills fresh device memory; 0 leaves the memory as it comes.
    pub poison: u8,
    /// Whether the CPU device runs every checker, or checks addresses only.
    pub checked: bool,
    /// Whether the CPU device runs the blocks one after another even without the checkers, so that a race has the same
    /// outcome every time.
    pub in_order: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    U8,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// Row-major with interleaved channels. A plain array is one row of one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub element: Element,
    pub width: usize,
    pub height: usize,
    pub channels: usize,
}

impl Shape {
    pub fn pixels(&self) -> usize {
        self.width.saturating_mul(self.height)
    }

    pub fn values(&self) -> usize {
        self.pixels().saturating_mul(self.channels)
    }

    pub fn bytes(&self) -> usize {
        self.values().saturating_mul(self.element.size())
    }
}

/// What a launch does not carry: the kinds of a kernel's parameters, and which it may only read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub class: Class,
    pub size: usize,
    #[serde(default)]
    pub read_only: bool,
}

/// Signedness and constness are left out, as they do not change how an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Pointer,
    Integer,
    Float,
    Struct,
}
