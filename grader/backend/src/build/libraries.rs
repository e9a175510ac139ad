//! The CPU device's libraries, in `cuda/libraries/`. A program links only those whose symbols it lacks.

use super::Support;
use crate::cache::Entry;
use anyhow::Result;
use object::{Object, ObjectSymbol};
use std::{collections::BTreeSet, path::Path};

/// Each library, with parts of the names of its symbols. One that another uses comes after it.
const LIBRARIES: [(&str, &[&str]); 8] = [
    ("cublas", &["cublas"]),
    ("cufft", &["cufft"]),
    ("curand", &["curand"]),
    ("graphs", &["cudaGraph", "cudaStreamBeginCapture", "cudaStreamEndCapture", "cudaStreamIsCapturing"]),
    ("sort", &["sort_indices"]),
    ("textures", &["TextureObject", "SurfaceObject", "fetch_texel", "sample_texture", "surface_address"]),
    ("arrays", &["Array", "ChannelDesc", "3D", "make_cuda", "is_array"]),
    ("halves", &["half_"]),
];

/// Those for which nvcc needs a `-l`.
pub const OF_NVIDIA: [&str; 3] = ["cublas", "cufft", "curand"];

/// Whether `-l` with this name asks for something that the CPU device has.
pub fn is_built_in(name: &str) -> bool {
    let name = name.strip_suffix("_static").unwrap_or(name);
    ["cuda", "cudart", "cudadevrt", "culibos"].contains(&name) || OF_NVIDIA.contains(&name)
}

pub fn undefined_symbols(object: &Path) -> Vec<String> {
    let bytes = std::fs::read(object).unwrap_or_default();
    let Ok(file) = object::File::parse(&*bytes) else { return Vec::new() };
    let undefined = file.symbols().filter(|symbol| symbol.is_undefined());
    undefined.filter_map(|symbol| symbol.name().ok().map(String::from)).collect()
}

/// The objects that define these symbols.
pub fn defining(support: &Support, undefined: &BTreeSet<String>) -> Result<Vec<Entry>> {
    let is_cudas = |symbol: &&String| symbol.contains("cu") || symbol.contains("__grader");
    let (mut wanted, mut objects) = (Vec::from_iter(undefined.iter().filter(is_cudas).cloned()), Vec::new());
    for (name, parts) in LIBRARIES {
        if wanted.iter().any(|symbol| parts.iter().any(|part| symbol.contains(part))) {
            let object = support.library(name)?;
            wanted.extend(undefined_symbols(&object).iter().filter(is_cudas).cloned());
            objects.push(object);
        }
    }
    Ok(objects)
}
