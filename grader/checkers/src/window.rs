//! Windows: ranges in which an executor may leave out plain accesses, and need only count them.

use crate::{Region, Space};
use std::{ops::Range, sync::atomic::AtomicU32};

/// It lets through later accesses of the same mode as the one that opened it, if they are aligned and lie wholly inside.
pub struct Window<'a> {
    pub range: Range<usize>,
    pub space: Space,
    pub guard: Option<Guard<'a>>,
}

/// An access passes only if each cell that it covers has the expected value.
pub struct Guard<'a> {
    /// They stay where they are for as long as the checkers live.
    pub cells: &'a [AtomicU32],
    /// A cell covers `1 << shift` bytes, and the first starts where the window does.
    pub shift: u32,
    pub expected: u32,
    pub lifetime: Lifetime,
}

/// How long a guard lets anything through. All guards of one lifetime that are still valid expect the same value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// Until the running thread returns or waits.
    Turn,
    /// Until the next barrier or block.
    Epoch,
    Launch,
}

/// The accesses that a thread has made through windows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Unseen {
    pub global_loads: u64,
    pub global_stores: u64,
    pub shared_loads: u64,
}

impl Window<'_> {
    pub(crate) fn on(region: &Region) -> Self {
        Self { range: region.range(), space: region.space, guard: None }
    }
}
