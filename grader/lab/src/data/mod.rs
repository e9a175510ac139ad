//! Images and arrays in files.

mod npy;
mod picture;

pub use picture::read_picture;

use anyhow::Result;
use grader_model::{Data, data::is_picture, picture::Channels};
use grader_sys::files;
use std::path::Path;

/// The file type that holds this without loss.
pub fn extension(data: &Data) -> &'static str {
    if is_picture(data.shape) { "png" } else { "npy" }
}

/// Reads a `.npy` array, or else a picture with these channels.
pub fn read(path: &Path, channels: Channels) -> Result<Data> {
    let is_array = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    if is_array { npy::read(path) } else { read_picture(path, channels) }
}

pub fn write(data: &Data, path: &Path) -> Result<()> {
    files::write(path, if is_picture(data.shape) { picture::encode_for(data, path) } else { npy::encode(data) }?)
}

/// Like [`write`], but slowly and into a smaller file, for what a course ships.
pub fn write_small(data: &Data, path: &Path) -> Result<()> {
    files::write(path, if is_picture(data.shape) { picture::encode_small_png(data) } else { npy::encode(data) }?)
}
