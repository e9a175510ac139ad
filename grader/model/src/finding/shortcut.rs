//! A right output that was reached in another way than the exercise is there to teach.

use serde::{Deserialize, Serialize};

/// Each is named after the key of `work` that it breaks, and holds what was counted and what the case asks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shortcut {
    Writers { found: f64, limit: f64 },
    SharedWriters { found: f64, limit: f64 },
    ThreadShare { found: f64, limit: f64 },
    BlockShare { found: f64, limit: f64 },
    SharedMemory { found: f64, limit: f64 },
    Blocks { found: f64, limit: f64 },
}

impl Shortcut {
    /// Its key in a manifest, and what was counted.
    pub fn measurement(self) -> (&'static str, f64) {
        match self {
            Self::Writers { found, .. } => ("writers", found),
            Self::SharedWriters { found, .. } => ("shared_writers", found),
            Self::ThreadShare { found, .. } => ("thread_share", found),
            Self::BlockShare { found, .. } => ("block_share", found),
            Self::SharedMemory { found, .. } => ("shared_memory", found),
            Self::Blocks { found, .. } => ("blocks", found),
        }
    }
}
