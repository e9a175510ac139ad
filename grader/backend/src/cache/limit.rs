//! Keeps the cache under its limit in bytes, by evicting the entries that were used least recently.
//!
//! Three sorts of entry stay even if that leaves the cache too large: those in use, those that were prepared for
//! another machine, and the latest of each kind, which the next check needs.

use super::{
    Cache, Entry, Key,
    entry::{remove, remove_unless_in_use},
    key::is_digest,
};
use anyhow::Result;
use grader_model::MachineFault;
use grader_sys::files;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
    time::Duration,
};
use walkdir::WalkDir;

const MEGABYTE: u64 = 1_000_000;
const DEFAULT_LIMIT: u64 = 300 * MEGABYTE;
/// This file holds the cache's size, so that the entries are measured only when some must go.
const TALLY: &str = ".size";
/// The kind of the lists that name the entries which were prepared for another machine.
const PREPARED: &str = "prepared";
/// No build takes this long, so an older draft was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);

/// What a look at every entry found.
pub struct Examination {
    pub bytes: u64,
    pub limit: u64,
    /// The names of the damaged entries, which have been removed.
    pub damaged: Vec<String>,
}

struct Stored {
    folder: PathBuf,
    kind: &'static str,
    /// What [`Key::name`] gives for it.
    name: String,
    idle: Duration,
    bytes: u64,
}

pub(super) fn from_environment() -> Result<u64> {
    let chosen = std::env::var("GRADER_CACHE_LIMIT").unwrap_or_default();
    match chosen.parse::<u64>() {
        _ if chosen.is_empty() => Ok(DEFAULT_LIMIT),
        Ok(megabytes @ 1..) => Ok(megabytes.saturating_mul(MEGABYTE)),
        _ => Err(MachineFault::BadCacheLimit { chosen }.into()),
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|child| child.path())
}

fn idle_time(path: &Path) -> Duration {
    let used = path.metadata().and_then(|folder| folder.modified());
    used.ok().and_then(|used| used.elapsed().ok()).unwrap_or_default()
}

fn size_on_disk(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|found| found.path().symlink_metadata().ok());
    files.map(|file| file.len().max(512 * file.blocks())).sum()
}

impl Cache {
    /// Protects these entries from eviction, in place of those that were last protected under this label.
    pub(crate) fn protect(&self, label: &Key, entries: &[Entry]) -> Result<()> {
        let names = entries.iter().filter_map(|entry| entry.strip_prefix(&self.root).ok());
        let list: String = names.map(|name| format!("{}\n", name.display())).collect();
        let path = self.root.join(label.of_kind(PREPARED).name());
        files::write(&path, list).map_err(|error| self.unwritable(error))
    }

    /// Checks every entry against its digest, and removes those that are damaged.
    pub fn examine(&self) -> Examination {
        let is_intact = |stored: &Stored| Entry::hold(&stored.folder).is_some_and(|entry| entry.is_intact());
        let (intact, failed): (Vec<_>, Vec<_>) = self.stored().into_iter().partition(is_intact);
        // An entry that another process has just evicted is not damaged.
        let damaged = failed.into_iter().filter(|stored| stored.folder.exists());
        let damaged = damaged.inspect(|stored| _ = remove(&stored.folder)).map(|stored| stored.name).collect();
        Examination { bytes: intact.iter().map(|stored| stored.bytes).sum(), limit: self.limit, damaged }
    }

    /// Counts a new entry, and makes room if the cache is now too large.
    pub(super) fn count(&self, entry: &Entry) -> io::Result<()> {
        let tally = File::options().read(true).write(true).create(true).truncate(false).open(self.root.join(TALLY))?;
        let _ = tally.lock();
        let before = io::read_to_string(&tally).ok().and_then(|text| text.strip_suffix('\n')?.parse::<u64>().ok());
        let after = before.map(|before| before.saturating_add(size_on_disk(entry)));
        let size = after.filter(|&size| size <= self.limit).unwrap_or_else(|| self.evict());
        let text = format!("{size}\n");
        tally.write_all_at(text.as_bytes(), 0)?;
        tally.set_len(text.len() as u64)
    }

    /// Returns the size of what is left.
    fn evict(&self) -> u64 {
        let stored = self.stored();
        let mut size = stored.iter().map(|stored| stored.bytes).sum();
        let lists = children(&self.root.join(PREPARED)).filter_map(|list| fs::read_to_string(list).ok());
        let prepared: String = lists.collect();
        let prepared: BTreeSet<_> = prepared.lines().collect();

        let mut kinds = BTreeSet::new();
        let mut older: Vec<_> = stored.iter().filter(|stored| !kinds.insert(stored.kind)).collect();
        older.retain(|stored| !prepared.contains(stored.name.as_str()));
        // A tenth is left free, so that the next few builds need not measure everything again.
        while let Some(oldest) = older.pop().filter(|_| size > self.limit / 10 * 9) {
            if remove_unless_in_use(&oldest.folder, oldest.idle) {
                size -= oldest.bytes;
            }
        }
        for path in kinds.into_iter().flat_map(|kind| children(&self.root.join(kind))) {
            let is_draft = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".grader-"));
            if is_draft && idle_time(&path) > ABANDONED {
                let _ = fs::remove_dir_all(path);
            }
        }
        size
    }

    /// Every entry, the most recently used first. `GRADER_CACHE` may name a folder that holds other things too.
    fn stored(&self) -> Vec<Stored> {
        let mut stored = Vec::new();
        for kind in super::KINDS {
            for folder in children(&self.root.join(kind)).filter(|path| path.is_dir()) {
                let Some(digest) = folder.file_name().filter(|name| is_digest(name)) else { continue };
                let name = format!("{kind}/{}", digest.display());
                let (idle, bytes) = (idle_time(&folder), size_on_disk(&folder));
                stored.push(Stored { folder, kind, name, idle, bytes });
            }
        }
        stored.sort_by_key(|stored| stored.idle);
        stored
    }
}
