//! Folders of artifacts, named by what they were built from.
//!
//! An entry appears whole or not at all. It is checked against its digest each time it is used, and a damaged one is
//! built again.

mod entry;
mod key;
mod limit;
#[cfg(test)]
mod tests;

pub use entry::Entry;
pub use key::Key;
pub use limit::Examination;

use crate::build::{Built, accepted};
use anyhow::{Context, Result};
use grader_model::MachineFault;
use grader_sys::{
    files::{self, Scratch},
    process::joined,
};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    thread,
};

/// Every kind of entry. Nothing outside these folders is ever removed.
const KINDS: [&str; 14] = [
    "compiler", "crates", "cubin", "device", "host", "kernel", "object", "packed", "prelude", "program", "proof",
    "recorder", "refused", "support",
];

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    /// Where the fixtures are: the entries that no student's code goes into.
    shared: PathBuf,
    /// The root of another cache, whose entries are found too.
    behind: Option<PathBuf>,
    /// In bytes.
    limit: u64,
    pub(crate) announce_long_build: fn(),
}

impl Cache {
    /// The cache inside `private`, unless `GRADER_CACHE` names another folder.
    pub fn open(private: &Path) -> Result<Self> {
        let chosen = std::env::var_os("GRADER_CACHE").filter(|folder| !folder.is_empty());
        let root = std::path::absolute(chosen.map_or_else(|| private.join("cache"), PathBuf::from))?;
        Self::at(&root, limit::from_environment()?)
    }

    /// The cache for work that belongs to no lab.
    pub fn of_user() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folder = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        Self::open(&folder.unwrap_or_default().join("grader"))
    }

    pub(crate) fn at(root: &Path, limit: u64) -> Result<Self> {
        let cache = Self { root: root.into(), shared: root.into(), behind: None, limit, announce_long_build: || () };
        fs::create_dir_all(root).map_err(|error| cache.unwritable(error))?;
        Ok(cache)
    }

    /// `announce` is called before the hosts' libraries are built, which is the one step that takes long.
    pub fn announcing(self, announce: fn()) -> Self {
        Self { announce_long_build: announce, ..self }
    }

    /// A cache that has the same fixtures, and keeps whatever is built from a student's code to itself.
    pub fn apart(self, root: &Path) -> Result<Self> {
        fs::create_dir_all(root).with_context(|| format!("cannot make {}", root.display()))?;
        Ok(Self { root: root.into(), ..self })
    }

    /// A cache for builds that are used once, so that they displace nothing. It finds all that this one has, and what
    /// it adds goes with the folder.
    pub fn with_a_throwaway(&self) -> Result<(Self, Scratch)> {
        let folder = self.scratch()?;
        Ok((Self { root: folder.to_path_buf(), behind: Some(self.root.clone()), ..self.clone() }, folder))
    }

    pub fn shared(&self) -> &Path {
        &self.shared
    }

    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::inside(&self.root).map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        let cause = error.into().root_cause().to_string();
        // The name of a temporary file that could not be made would tell the user nothing.
        let cause = cause.split(" at path ").next().unwrap_or_default().into();
        MachineFault::CacheUnwritable { folder: self.root.display().to_string(), cause }.into()
    }

    /// The entry, if it is there and undamaged.
    pub(crate) fn find(&self, key: &Key) -> Option<Entry> {
        let mut roots = [&self.root].into_iter().chain(&self.behind);
        roots.find_map(|root| Entry::open(&root.join(key.name())).filter(Entry::is_intact))
    }

    /// The entry, which `make` fills if need be.
    pub(crate) fn entry(&self, key: &Key, make: impl FnOnce(&Path) -> Result<()>) -> Result<Entry> {
        let made = self.fill(key, || self.find(key), |folder| make(folder).map(|()| Ok(key.clone())))?;
        made.ok().context("a cache entry was refused")
    }

    /// An entry that no student's code goes into.
    pub(crate) fn fixture(&self, key: &Key, make: impl FnOnce(&Path) -> Result<()>) -> Result<Entry> {
        Self { root: self.shared.clone(), ..self.clone() }.entry(key, make)
    }

    /// Does `work` with a large fixture, and checks the fixture meanwhile. If it was damaged, the work is done again.
    pub(crate) fn with_fixture<T>(
        &self,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<()>,
        work: impl Fn(&Path) -> Result<T>,
    ) -> Result<T> {
        if let Some(entry) = Entry::open(&self.shared.join(key.name())) {
            let (result, is_intact) = thread::scope(|scope| {
                let check = scope.spawn(|| entry.is_intact());
                (work(&entry), joined(check))
            });
            if is_intact {
                return result;
            }
        }
        work(&self.fixture(key, make)?)
    }

    /// An entry that also depends on the files that `make` says it read, named from `origin`.
    pub(crate) fn entry_with_includes(
        &self,
        key: &Key,
        origin: &Path,
        make: impl FnOnce(&Path) -> Built<Vec<String>>,
    ) -> Built<Entry> {
        let find = || self.find(&with_includes(key, origin, &self.includes(key)));
        self.fill(key, find, |folder| {
            let includes = accepted!(make(folder)?);
            if includes != self.includes(key) {
                files::write(&self.list_of_includes(key), includes.join("\n"))?;
            }
            Ok(Ok(with_includes(key, origin, &includes)))
        })
    }

    /// The files outside the sources that the last build under this key read.
    pub(crate) fn includes(&self, key: &Key) -> Vec<String> {
        fs::read_to_string(self.list_of_includes(key)).unwrap_or_default().lines().map(String::from).collect()
    }

    fn list_of_includes(&self, key: &Key) -> PathBuf {
        self.root.join(key.name()).with_extension("includes")
    }

    /// `make` fills a folder, and returns the key to store it under.
    fn fill(
        &self,
        key: &Key,
        find: impl Fn() -> Option<Entry>,
        make: impl FnOnce(&Path) -> Built<Key>,
    ) -> Built<Entry> {
        debug_assert!(KINDS.contains(&key.kind), "entries of the kind {} would never be evicted", key.kind);
        if let Some(entry) = find() {
            return Ok(Ok(entry));
        }
        let kind = self.root.join(key.kind);
        fs::create_dir_all(&kind).map_err(|error| self.unwritable(error))?;
        let _lock = BuildLock::take(self.root.join(key.name()).with_extension("lock"));
        if let Some(entry) = find() {
            return Ok(Ok(entry));
        }
        let scratch = Scratch::inside(&kind).map_err(|error| self.unwritable(error))?;
        let draft = scratch.join("entry");
        fs::create_dir(&draft).map_err(|error| self.unwritable(error))?;
        let key = accepted!(make(&draft)?);
        let folder = self.root.join(key.name());
        if folder.exists() {
            match self.find(&key) {
                Some(entry) => return Ok(Ok(entry)),
                None => _ = entry::remove(&folder),
            }
        }
        // Where there are no locks, another process may have been quicker.
        let entry = Entry::publish(&draft, &folder).or_else(|error| self.find(&key).ok_or(error));
        let entry = entry.map_err(|error| self.unwritable(error))?;
        // If the tally cannot be kept, the build is still good.
        let _ = self.count(&entry);
        Ok(Ok(entry))
    }
}

/// It only spares a second process the same work, so a file system without locks is fine.
struct BuildLock {
    path: PathBuf,
    _file: Option<File>,
}

impl BuildLock {
    fn take(path: PathBuf) -> Self {
        Self { _file: File::create(&path).ok().inspect(|file| _ = file.lock()), path }
    }
}

impl Drop for BuildLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The key, with the present contents of the included files.
pub(crate) fn with_includes(key: &Key, origin: &Path, includes: &[String]) -> Key {
    key.clone().with_files(includes.iter().map(|name| (name.as_str(), read_included(&origin.join(name)))))
}

/// The list of included files comes from a compiler that the student's options drive, so it may name anything.
fn read_included(path: &Path) -> Vec<u8> {
    let is_plain =
        path.metadata().is_ok_and(|file| file.is_file() && file.len() <= 64 << 20) && !path.starts_with("/proc");
    is_plain.then(|| fs::read(path).ok()).flatten().unwrap_or_default()
}
