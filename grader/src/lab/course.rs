//! `exercises/course.toml`: the course's own settings.

use super::toml_file::TomlFile;
use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Course {
    pub format: u32,
    /// Exercises in teaching order. Those left out follow, by name.
    pub order: Vec<String>,
    /// How many of each stage's hints students get. All, unless given.
    pub hint_limit: Option<usize>,
}

impl Course {
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join("exercises/course.toml");
        Ok(if path.exists() { TomlFile::read(&path)?.0 } else { Self::default() })
    }
}
