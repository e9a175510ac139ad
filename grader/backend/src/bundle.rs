//! The files that travel inside the binary, so that it works with the checkout gone.

use anyhow::Result;
use grader_sys::files;
use std::path::Path;

/// Paths with their contents.
pub type Files = &'static [(&'static str, &'static [u8])];

include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub fn unpack(bundle: Files, folder: &Path) -> Result<()> {
    bundle.iter().try_for_each(|(path, contents)| files::write(&folder.join(path), contents))
}
