//! Reads the source files of an exercise's folder.

use anyhow::{Result, ensure};
use grader_model::{Sources, is_source, phrase};
use grader_sys::files;
use std::path::Path;
use walkdir::WalkDir;

pub const MAX_SOURCE_BYTES: u64 = 4 << 20;
const MAX_DEPTH: usize = 4;

pub fn read_sources(folder: &Path) -> Result<Sources> {
    let mut sources = Sources { origin: folder.into(), ..Sources::default() };
    for entry in WalkDir::new(folder).max_depth(MAX_DEPTH).into_iter().flatten() {
        let path = entry.path();
        let Some(name) = path.strip_prefix(folder).ok().and_then(Path::to_str) else { continue };
        let is_hidden_or_built = name.split('/').any(|part| part.starts_with('.') || part == "target");
        if is_source(name) && path.is_file() && !is_hidden_or_built {
            ensure!(path.metadata()?.len() <= MAX_SOURCE_BYTES, phrase!("source-too-large", path = files::shown(path)));
            sources.set(name, files::read_text(path)?);
        }
    }
    Ok(sources)
}
