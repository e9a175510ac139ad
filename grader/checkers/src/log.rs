//! Collects the faults of one worker's blocks.

use crate::{CallStack, Grid, Position};
use grader_protocol::{Actor, Fault, Problem};
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Entry {
    /// The flat index of the block that the fault is in.
    pub block: u64,
    pub fault: Fault,
    /// The fault ended the launch, as it does on a GPU.
    pub is_fatal: bool,
}

/// The kinds of fault that are reported once for each site.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Arithmetic,
    Divergence,
    InputModified,
    PartlyWritten,
    SkippedBarrier,
    Uninitialized,
}

pub(crate) struct Log {
    pub grid: Grid,
    pub entries: Vec<Entry>,
    /// A thread was lost or a barrier misused, so later races and uninitialised reads may be mere consequences.
    pub has_control_fault: bool,
    /// It hears of each fault at once, since the launch may never end.
    pub on_found: fn(&Fault),
    reported: BTreeSet<(u64, Kind)>,
}

impl Log {
    pub fn new(grid: Grid, on_found: fn(&Fault)) -> Self {
        Self { grid, entries: Vec::new(), has_control_fault: false, on_found, reported: BTreeSet::new() }
    }

    pub fn actor(&self, at: Position<impl CallStack>) -> Actor {
        self.grid.actor(at.id, at.stack.trace())
    }

    /// Makes an entry without adding it.
    pub fn entry(&self, at: Position<impl CallStack>, problem: Problem) -> Entry {
        let fault = Fault::new(self.grid.launch, problem, self.actor(at));
        Entry { block: at.id.block, fault, is_fatal: false }
    }

    /// Adds the problem, unless this site has one of its kind already.
    #[cold]
    pub fn once(&mut self, kind: Kind, at: Position<impl CallStack>, problem: impl FnOnce() -> Problem) {
        if self.reported.insert((at.stack.origin(), kind)) {
            self.add(self.entry(at, problem()));
        }
    }

    #[cold]
    pub fn fatal(&mut self, at: Position<impl CallStack>, problem: Problem) {
        self.add(Entry { is_fatal: true, ..self.entry(at, problem) });
    }

    fn add(&mut self, entry: Entry) {
        (self.on_found)(&entry.fault);
        self.entries.push(entry);
    }
}
