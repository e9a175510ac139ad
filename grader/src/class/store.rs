//! `OUT/.state/`: what a run has found out so far. Files are named by what they follow from and appear whole, so
//! the same command goes on from wherever the last one stopped.

use anyhow::{Context, Result, bail, ensure};
use grader_lab::Lab;
use grader_report::text;
use grader_sys::files;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fs::{self, File},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

const STATE: &str = ".state";

#[derive(Clone)]
pub struct Store {
    pub out: PathBuf,
}

pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].into()
}

impl Store {
    /// Also returns the lock that keeps a second run out.
    pub fn open(out: &Path, lab: &Lab) -> Result<(Self, File)> {
        let (name, state) = (out.display().to_string(), out.join(STATE));
        let is_new = !out.exists()
            || out.read_dir().is_ok_and(|mut entries| {
                entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == super::overrides::FILE))
            });
        ensure!(is_new || state.is_dir(), text!("grade-out-not-empty", name));
        let whole = std::path::absolute(out)?;
        ensure!(!whole.starts_with(lab.root.join("exercises")), text!("grade-out-in-exercises", name));
        fs::create_dir_all(out).with_context(|| text!("cannot-make", path = name))?;
        // It holds the seed, and everyone's work.
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&state)
            .with_context(|| text!("cannot-write-in", path = name))?;
        let lock = File::create(state.join("lock")).with_context(|| text!("cannot-write-in", path = name))?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            bail!(text!("grade-out-locked", name));
        }
        Ok((Self { out: out.canonicalize()? }, lock))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.out.join(STATE).join(name)
    }

    /// Nothing for a file that is missing or damaged, which is then made again.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)).ok()?).ok()
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        files::write(&self.path(name), serde_json::to_vec(value)?)
    }

    /// Keeps a student's file, and returns its name here.
    pub fn keep(&self, text: &str) -> Result<String> {
        let name = digest([text]);
        if self.text(&name).is_err() {
            files::write(&self.path("files").join(&name), text)?;
        }
        Ok(name)
    }

    /// Keeps a file for the class's page to link to, and returns its path from the folder of the grades.
    pub fn attach(&self, contents: &[u8], extension: &str) -> Result<String> {
        let path = format!("{STATE}/attached/{}.{extension}", digest([contents]));
        if !self.out.join(&path).exists() {
            files::write(&self.out.join(&path), contents)?;
        }
        Ok(path)
    }

    /// The byte order mark tells a browser the encoding.
    pub fn attach_text(&self, text: &str) -> Result<String> {
        self.attach(format!("\u{feff}{text}").as_bytes(), "txt")
    }

    pub fn text(&self, name: &str) -> Result<String> {
        let text = String::from_utf8(files::read(&self.path("files").join(name))?)?;
        ensure!(digest([&text]) == name, text!("grade-copy-damaged"));
        Ok(text)
    }
}
