//! Compressed hosts for a machine that has no cargo. They travel in the lab's cache, in a handout, or with grades.

use super::{EXECUTABLE, Toolchain, build, keep_refusal, key};
use crate::cache::{Cache, Key, with_includes};
use anyhow::Result;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use grader_model::{Form, HOST, REFERENCE, Refusal, Sources};
use grader_sys::files;
use std::{
    fs::{self, File},
    io::{Read, Write},
    path::Path,
};

const ARCHIVE: &str = "host.gz";
/// The folder in an exercise of a handout that holds what a student need not build.
const HANDED_OUT: &str = "prebuilt";

/// Which of an exercise's hosts are prepared.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Own,
    Solved,
    EveryMix,
}

fn compress(contents: &[u8]) -> Result<Vec<u8>> {
    // Higher levels take twice as long, for a few percent.
    let mut packed = GzEncoder::new(Vec::new(), Compression::new(3));
    packed.write_all(contents)?;
    Ok(packed.finish()?)
}

/// A damaged file fails its checksum, and counts as missing.
fn decompress(path: &Path) -> Option<Vec<u8>> {
    let mut contents = Vec::new();
    GzDecoder::new(File::open(path).ok()?).read_to_end(&mut contents).ok()?;
    Some(contents)
}

fn packed_key(cache: &Cache, key: &Key, origin: &Path) -> Key {
    with_includes(key, origin, &cache.includes(key)).of_kind("packed")
}

/// Builds the hosts and references of several versions of one exercise, and returns the refusals.
///
/// The cache keeps a compressed copy of each until that exercise is next prepared for the same purpose.
pub fn prepare(cache: &Cache, purpose: Purpose, versions: &[Sources]) -> Result<Vec<Refusal>> {
    let Some(first) = versions.first().filter(|first| first.form() == Form::RustHost) else { return Ok(Vec::new()) };
    let (mut kept, mut refusals) = (Vec::new(), Vec::new());
    for sources in versions {
        for file in [HOST, REFERENCE].into_iter().filter(|file| sources.get(file).is_some()) {
            let key = key(sources, file);
            if let Some(packed) = cache.find(&packed_key(cache, &key, &sources.origin)) {
                kept.push(packed);
                continue;
            }
            match build(cache, sources, file)? {
                Ok(host) => {
                    let pack = |folder: &Path| Ok(fs::write(folder.join(ARCHIVE), compress(&files::read(&host)?)?)?);
                    kept.push(cache.entry(&packed_key(cache, &key, &sources.origin), pack)?);
                }
                Err(refusal) => {
                    kept.push(keep_refusal(cache, &key, &refusal)?);
                    refusals.push(refusal);
                }
            }
        }
    }
    // A machine that has cargo and no network needs the libraries.
    kept.extend(Toolchain::find()?.map(|toolchain| toolchain.crates(cache)).transpose()?);
    let label = Key::new("prepared").with(first.origin.as_os_str().as_encoded_bytes()).with([purpose as u8]);
    cache.protect(&label, &kept)?;
    Ok(refusals)
}

fn handed_out_path(key: &Key) -> String {
    format!("{HANDED_OUT}/{}.gz", key.name().replace('/', "-"))
}

/// A host or a reference, built, with its path from the exercise's folder. There is none if it does not build.
pub fn to_hand_out(cache: &Cache, sources: &Sources, file: &str) -> Result<Option<(String, Vec<u8>)>> {
    let Ok(host) = build(cache, sources, file)? else { return Ok(None) };
    Ok(Some((handed_out_path(&key(sources, file)), compress(&files::read(&host)?)?)))
}

/// Writes out the host that [`prepare`] kept or that was handed out. Returns whether there was one.
pub(super) fn restore(cache: &Cache, key: &Key, origin: &Path, output: &Path) -> bool {
    let host = cache.find(&packed_key(cache, key, origin)).and_then(|packed| decompress(&packed.join(ARCHIVE)));
    let host = host.or_else(|| decompress(&origin.join(handed_out_path(key))));
    host.is_some_and(|host| fs::write(output, host).is_ok())
}

/// Builds the host, and leaves it in `folder`. A refusal is left in its place, provided that the machine `is_sound`.
pub fn export(cache: &Cache, sources: &Sources, folder: &Path, is_sound: impl Fn() -> Result<()>) -> Result<()> {
    let key = key(sources, HOST);
    let (key, contents) = match build(cache, sources, HOST)? {
        Ok(host) => (key, files::read(&host)?),
        Err(refusal) => {
            is_sound()?;
            (key.of_kind("refused"), serde_json::to_vec(&refusal)?)
        }
    };
    files::write(&folder.join(key.name()), compress(&contents)?)
}

/// Takes what [`export`] left into the cache. Returns whether there was anything.
pub fn import(cache: &Cache, sources: &Sources, folder: &Path) -> Result<bool> {
    let key = key(sources, HOST);
    if let Some(host) = decompress(&folder.join(key.name())) {
        cache.entry(&key, |entry| Ok(fs::write(entry.join(EXECUTABLE), host)?))?;
    } else if let Some(refusal) = decompress(&folder.join(key.of_kind("refused").name())) {
        keep_refusal(cache, &key, &serde_json::from_slice(&refusal)?)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
