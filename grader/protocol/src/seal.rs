//! The CPU device signs its events, so that the code which it checks can neither drop nor forge one unnoticed.
//!
//! The grader hands the device a secret key, which the device takes out of the environment before any other code runs.
//! Each event then carries its number and a message authentication code. A run ends with a [`Seal`].

use serde::{Deserialize, Serialize};
use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

static KEY: OnceLock<u64> = OnceLock::new();
static SIGNED: AtomicU64 = AtomicU64::new(0);

/// The device's own word on a run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Seal {
    /// How many events the device has signed before this one.
    pub events: u64,
    pub launches: u32,
    /// Whether any launch since the last seal ran without all of the checkers.
    pub has_unchecked_launch: bool,
}

/// The device and the grader are built together, so they have the same hash function.
fn code(key: u64, number: u64, json: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (key, number, json, key).hash(&mut hasher);
    hasher.finish()
}

/// All later events of this copy of the crate are signed.
pub fn start_signing(key: u64) {
    KEY.get_or_init(|| key);
    crate::event::file();
}

/// There is no count unless events are signed.
pub fn signed_so_far() -> Option<u64> {
    KEY.get().map(|_| SIGNED.load(Relaxed))
}

/// What goes before an event on its line.
pub fn signature(key: u64, number: u64, json: &[u8]) -> String {
    format!("#{number} {} ", code(key, number, json))
}

pub(crate) fn next_signature(json: &[u8]) -> String {
    KEY.get().map(|&key| signature(key, SIGNED.fetch_add(1, Relaxed), json)).unwrap_or_default()
}

/// The number and the JSON of a line that was signed with this key.
pub fn verify(key: u64, line: &[u8]) -> Option<(u64, &[u8])> {
    let mut parts = line.strip_prefix(b"#")?.trim_ascii_end().splitn(3, |&byte| byte == b' ');
    let mut number = || str::from_utf8(parts.next()?).ok()?.parse().ok();
    let (position, claimed) = (number()?, number()?);
    let json = parts.next()?;
    (code(key, position, json) == claimed).then_some((position, json))
}
