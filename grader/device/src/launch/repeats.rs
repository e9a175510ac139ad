//! Passes a launch's faults on, unless an earlier launch has had the same. A loop may make thousands of such launches.

use crate::module::Invoke;
use grader_checkers::Entry;
use grader_protocol::{Event, Fault, Problem};
use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    mem::discriminant,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

#[derive(Default)]
struct Known {
    /// These two hold digests.
    faults: HashSet<u64>,
    launches: HashSet<u64>,
    has_suspects: bool,
    /// The launchers of the kernels whose last launch had a fault.
    faulty: HashSet<usize>,
}

fn known() -> MutexGuard<'static, Known> {
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of its kind and its places, and of whatever else changes what is said of it.
fn digest_of(Fault { problem, by, .. }: &Fault) -> u64 {
    let details = match problem {
        Problem::Race { earlier, spans_blocks, .. } => digest((&earlier.trace, spans_blocks)),
        Problem::Divergence { other, .. } => digest(&other.trace),
        Problem::Uninitialized { inherited, partly, .. } => digest((inherited, partly)),
        Problem::Remark(remark) => digest(discriminant(remark)),
        _ => 0,
    };
    digest((discriminant(problem), &by.trace, details))
}

/// Another run begins.
pub fn forget() {
    *known() = Known::default();
}

/// Reports a fault for the case that the launch never ends.
pub fn suspect(fault: &Fault) {
    let mut known = known();
    if !known.faults.contains(&digest_of(fault)) {
        known.has_suspects = true;
        Event::Suspected(fault.clone()).emit();
    }
}

/// Withdraws the suspects, as the launch has ended.
pub fn settle() {
    if std::mem::take(&mut known().has_suspects) {
        Event::Settled.emit();
    }
}

pub fn was_faulty(kernel: Invoke) -> bool {
    known().faulty.contains(&(kernel as usize))
}

/// Whether these faults, of the launch that the host's calls in `trace` made, say anything new.
pub fn are_new(kernel: Invoke, entries: &[Entry], trace: &[u64]) -> bool {
    let (mut known, faults) = (known(), Vec::from_iter(entries.iter().map(|entry| digest_of(&entry.fault))));
    _ = if faults.is_empty() { known.faulty.remove(&(kernel as usize)) } else { known.faulty.insert(kernel as usize) };
    known.faults.extend(&faults);
    known.launches.insert(digest((faults, trace))) || entries.iter().any(|entry| entry.is_fatal)
}
