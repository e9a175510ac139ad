//! Reading text as people save it, writing whole files, and scratch folders.

use anyhow::{Context, Result};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::{
    fs,
    io::Write,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Decodes text as editors and spreadsheets save it, and gives it Unix line ends.
///
/// It may be UTF-16 or UTF-8, with or without a byte-order mark. Bytes that are not UTF-8 are read as Windows-1252,
/// so that a file which was edited in both keeps all of its accents.
pub fn decode(bytes: &[u8]) -> String {
    let text: String = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => UTF_16LE.decode(bytes).0.into(),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => UTF_16BE.decode(bytes).0.into(),
        _ => bytes
            .utf8_chunks()
            .flat_map(|part| [part.valid().into(), WINDOWS_1252.decode_without_bom_handling(part.invalid()).0])
            .collect(),
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read(path)?))
}

/// Replaces the file in one step, so that no reader sees half of it, and makes its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        // A link is written through, and a device such as /dev/stdout is not replaced.
        let path = &path.canonicalize().unwrap_or(path.into());
        if path.exists() && !path.is_file() {
            return fs::write(path, contents.as_ref());
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(contents.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The path with the lowest number after it that is free.
pub fn unused(path: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!("-{number}"));
        PathBuf::from(name)
    };
    (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}

/// A path as the user would type it from where they are.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display().to_string()
}

static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A folder that is removed when dropped, or on Ctrl-C.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&std::env::temp_dir()).context("free some space, or point TMPDIR at a folder that you can write")
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        // The folder is made under the lock, so that an interrupt knows of every one that exists.
        let mut folders = Self::all();
        let folder = tempfile::Builder::new().prefix(".grader-").tempdir_in(parent);
        let path = folder.with_context(|| format!("cannot make a folder in {}", parent.display()))?.keep();
        folders.push(path.clone());
        Ok(Self(path))
    }

    /// The folders that exist. No other is made while this is held.
    pub fn all() -> MutexGuard<'static, Vec<PathBuf>> {
        SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::ops::Deref for Scratch {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        Self::all().retain(|folder| *folder != self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let text = "// café\nint x;\n";
        let windows = text.replace('\n', "\r\n");
        let utf16 = |mark: &str| format!("{mark}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = windows.chars().map(|letter| letter as u8).collect();
        for saved in [format!("\u{feff}{windows}").into_bytes(), utf16("\u{feff}"), utf16(""), latin1] {
            assert_eq!(decode(&saved), text);
        }
        assert_eq!(decode(b"caf\xc3\xa9 d\xe9j\xe0\r"), "café déjà\n");
    }
}
