//! Folders of artifacts, named by what they were built from. One appears whole or not at all.

use super::{Built, accepted};
use crate::files::{self, Scratch};
use anyhow::{Context, Result};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

/// How many entries of one kind are kept, beyond those used within `RECENT`.
const KEPT: usize = 96;
const RECENT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    /// Where the fixtures are.
    shared: PathBuf,
}

#[derive(Clone)]
pub struct Key {
    kind: &'static str,
    hasher: blake3::Hasher,
}

impl Key {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, hasher: blake3::Hasher::new() }
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.hasher.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
        self
    }

    pub fn with_files<'a, T: AsRef<[u8]>>(self, files: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        files.into_iter().fold(self, |key, (name, contents)| key.with(name).with(contents))
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.kind, &self.hasher.finalize().to_hex()[..24])
    }
}

impl Cache {
    /// The cache inside `private`, unless `GRADER_CACHE` names another folder.
    pub fn open(private: &Path) -> Result<Self> {
        let chosen = std::env::var_os("GRADER_CACHE").filter(|folder| !folder.is_empty());
        let root = std::path::absolute(chosen.map_or_else(|| private.join("cache"), PathBuf::from))?;
        fs::create_dir_all(&root).with_context(|| {
            format!("cannot make {}; set GRADER_CACHE to a folder that you can write", root.display())
        })?;
        Ok(Self { shared: root.clone(), root })
    }

    /// A cache that has the same fixtures, and keeps whatever is built from a student's code to itself.
    pub fn apart(self, root: &Path) -> Result<Self> {
        fs::create_dir_all(root).with_context(|| format!("cannot make {}", root.display()))?;
        Ok(Self { root: root.into(), ..self })
    }

    pub fn shared(&self) -> &Path {
        &self.shared
    }

    /// The cache for work that belongs to no lab.
    pub fn of_user() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folder = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        Self::open(&folder.unwrap_or_default().join("grader"))
    }

    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::inside(&self.root)
    }

    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let folder = self.root.join(key.name());
        let _ = File::open(&folder).ok()?.set_modified(SystemTime::now());
        Some(folder)
    }

    /// The entry's folder, which `make` fills if it is not there yet.
    pub fn entry(&self, key: &Key, make: impl FnOnce(&Path) -> Built<()>) -> Built<PathBuf> {
        self.fill(key, || self.find(key), |folder| Ok(make(folder)?.map(|()| key.clone())))
    }

    /// An entry that no student's code goes into.
    pub fn fixture(&self, key: &Key, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        Self { root: self.shared.clone(), shared: PathBuf::new() }
            .entry(key, |folder| make(folder).map(Ok))?
            .ok()
            .context("a cache entry was refused")
    }

    /// An entry that also depends on the files that `make` says it read, named from `origin`.
    pub fn entry_with_includes(
        &self,
        key: &Key,
        origin: &Path,
        make: impl FnOnce(&Path) -> Built<Vec<String>>,
    ) -> Built<PathBuf> {
        let list = self.root.join(key.name()).with_extension("includes");
        let complete = |includes: &str| {
            key.clone().with_files(includes.lines().map(|name| (name, read_included(&origin.join(name)))))
        };
        let find = || self.find(&complete(&fs::read_to_string(&list).unwrap_or_default()));
        self.fill(key, find, |folder| {
            let includes = accepted!(make(folder)?).join("\n");
            if !includes.is_empty() || list.exists() {
                files::write(&list, &includes)?;
            }
            Ok(Ok(complete(&includes)))
        })
    }

    fn fill(
        &self,
        key: &Key,
        find: impl Fn() -> Option<PathBuf>,
        make: impl FnOnce(&Path) -> Built<Key>,
    ) -> Built<PathBuf> {
        if let Some(folder) = find() {
            return Ok(Ok(folder));
        }
        let kind = self.root.join(key.kind);
        fs::create_dir_all(&kind).with_context(|| {
            format!("cannot make {}; set GRADER_CACHE to a folder that you can write", kind.display())
        })?;
        // The lock only spares a second process the same work, so a file system without locks is fine.
        let lock_file = self.root.join(key.name()).with_extension("lock");
        let _lock = File::create(&lock_file).inspect(|file| drop(file.lock()));
        if let Some(folder) = find() {
            return Ok(Ok(folder));
        }
        let scratch = Scratch::inside(&kind)?;
        let draft = scratch.join("entry");
        fs::create_dir(&draft)?;
        let made = make(&draft);
        let _ = fs::remove_file(lock_file);
        let folder = self.root.join(accepted!(made?).name());
        if let Err(cause) = fs::rename(&draft, &folder) {
            anyhow::ensure!(folder.is_dir(), "cannot write {} ({cause}); free some space", folder.display());
        }
        prune(&kind);
        Ok(Ok(folder))
    }
}

/// The list of included files comes from a compiler that the student's options drive, so it may name anything.
fn read_included(path: &Path) -> Vec<u8> {
    let is_plain =
        path.metadata().is_ok_and(|file| file.is_file() && file.len() <= 64 << 20) && !path.starts_with("/proc");
    is_plain.then(|| fs::read(path).ok()).flatten().unwrap_or_default()
}

fn prune(kind: &Path) {
    let entries = kind.read_dir().into_iter().flatten().flatten();
    let mut aged: Vec<_> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?.elapsed().ok()?, entry.path())))
        .collect();
    aged.sort();
    for (_, path) in aged.iter().skip(KEPT).filter(|(age, _)| *age > RECENT) {
        // Moved away first, so that no reader finds half an entry.
        if let Ok(bin) = Scratch::inside(kind) {
            let _ = fs::rename(path, bin.join("old"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_rebuilt_when_a_file_that_it_included_changes() {
        let folder = Scratch::new().unwrap();
        let cache = Cache { root: folder.join("cache"), shared: PathBuf::new() };
        let mut builds = 0;
        for (text, expected) in [("a", 1), ("a", 1), ("b", 2), ("a", 2)] {
            fs::write(folder.join("header.h"), text).unwrap();
            let make = |_: &Path| {
                builds += 1;
                Ok(Ok(vec!["header.h".into()]))
            };
            cache.entry_with_includes(&Key::new("test"), &folder, make).unwrap().unwrap();
            assert_eq!(builds, expected);
        }
    }
}
