//! One folder of the cache, with the digest that shows damage and the lock that shows use.

use grader_sys::files::Scratch;
use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};
use walkdir::WalkDir;

/// The file that holds the digest of an entry's other files.
const SEAL: &str = ".digest";
/// On a file system without locks, an entry is taken to be in use for this long.
const RECENT: Duration = Duration::from_secs(3600);

/// An entry's folder, or a file in it. No process evicts the entry while this value lives.
#[derive(Clone)]
pub struct Entry {
    path: PathBuf,
    _lock: Option<Arc<SharedLock>>,
}

struct SharedLock(File);

/// Closing the file is not enough, as a child that another thread is starting has a copy of it for a moment.
impl Drop for SharedLock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Entry {
    /// Locks the folder and marks it as used, but does not look at its files.
    pub(super) fn open(folder: &Path) -> Option<Self> {
        let entry = Self::hold(folder)?;
        // A cache that cannot be written still serves.
        let _ = File::open(folder).and_then(|folder| folder.set_modified(SystemTime::now()));
        Some(entry)
    }

    /// Locks the folder without marking it as used.
    pub(super) fn hold(folder: &Path) -> Option<Self> {
        let seal = File::open(folder.join(SEAL)).ok()?;
        let _ = seal.lock_shared();
        Some(Self { path: folder.into(), _lock: Some(Arc::new(SharedLock(seal))) })
    }

    /// Records what a new folder holds, and moves it to its place in one step.
    pub(super) fn publish(draft: &Path, folder: &Path) -> io::Result<Self> {
        fs::write(draft.join(SEAL), digest(draft)?)?;
        let held = Self::hold(draft).ok_or(io::ErrorKind::NotFound)?;
        fs::rename(draft, folder)?;
        Ok(Self { path: folder.into(), ..held })
    }

    /// Whether the folder holds exactly the files that it was published with.
    pub(super) fn is_intact(&self) -> bool {
        let sealed = fs::read_to_string(self.join(SEAL)).ok();
        sealed.is_some() && sealed == digest(self).ok()
    }

    pub(crate) fn file(self, name: &str) -> Self {
        Self { path: self.path.join(name), ..self }
    }
}

/// A file that is built outside the cache needs no lock.
impl From<PathBuf> for Entry {
    fn from(path: PathBuf) -> Self {
        Self { path, _lock: None }
    }
}

impl std::ops::Deref for Entry {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

fn digest(folder: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    for found in WalkDir::new(folder).sort_by_file_name() {
        let found = found?;
        // File managers and NFS leave hidden files of their own, and the seal is one too.
        if found.file_type().is_file() && !found.file_name().as_encoded_bytes().starts_with(b".") {
            let name = found.path().strip_prefix(folder).unwrap_or(found.path());
            hasher.update(name.as_os_str().as_encoded_bytes()).update(&found.metadata()?.len().to_le_bytes());
            hasher.update_reader(File::open(found.path())?)?;
        }
    }
    Ok(hasher.finalize().to_hex().to_string())
}

/// The folder is moved away first, so that no reader finds half of it. Returns whether it has gone.
pub(super) fn remove(folder: &Path) -> bool {
    let bin = folder.parent().and_then(|kind| Scratch::inside(kind).ok());
    bin.is_some_and(|bin| fs::rename(folder, bin.join("old")).is_ok())
}

pub(super) fn remove_unless_in_use(folder: &Path, idle: Duration) -> bool {
    // NFS grants an exclusive lock only on a file that is open for writing.
    let seal = File::options().write(true).open(folder.join(SEAL));
    let is_free = match seal.as_ref().map(File::try_lock) {
        Ok(Ok(())) => true,
        Ok(Err(TryLockError::WouldBlock)) => false,
        Ok(Err(TryLockError::Error(_))) | Err(_) => idle > RECENT,
    };
    is_free && remove(folder)
}
