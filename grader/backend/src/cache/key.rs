//! The name of a cache entry: its kind, and a digest of all that it is built from.

/// How many hexadecimal digits of the digest a name has.
const DIGITS: usize = 24;

#[derive(Clone)]
pub struct Key {
    pub(super) kind: &'static str,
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

    /// The key of something else that is made from the same things.
    pub(crate) fn of_kind(&self, kind: &'static str) -> Self {
        Self { kind, hasher: self.hasher.clone() }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.kind, &self.hasher.finalize().to_hex()[..DIGITS])
    }
}

/// Whether a file name is one that a key gives.
pub(super) fn is_digest(name: &std::ffi::OsStr) -> bool {
    name.len() == DIGITS && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
}
