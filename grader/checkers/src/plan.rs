//! How the next attempt at a launch is to be checked, from what the earlier ones have shown.

use crate::{Footprint, OldBytes, Options, race::Races, read_only::Exceptions, workload::Tally};

pub struct Plan {
    pub(crate) is_screened: bool,
    /// Whether each byte has a cell in the screen, as the kernel uses one buffer in pieces of several sizes.
    pub(crate) has_fine_cells: bool,
    pub(crate) exceptions: Exceptions,
    pub(crate) may_run_again: bool,
    /// What earlier attempts have found, if they had too little shadow memory for all of the launch's buffers.
    pub(crate) carried: Option<Box<(Races, Tally)>>,
}

impl Plan {
    /// For the first attempt.
    pub fn new(options: &Options) -> Self {
        // Counting needs every access.
        match options.shortcuts && !options.counts_traffic {
            true => Self { is_screened: true, exceptions: Exceptions::NONE, may_run_again: true, ..Self::only_once() },
            false => Self { may_run_again: true, ..Self::only_once() },
        }
    }

    /// For a launch that must not run again, as under a debugger.
    pub fn only_once() -> Self {
        let exceptions = Exceptions::All;
        Self { is_screened: false, has_fine_cells: false, exceptions, may_run_again: false, carried: None }
    }

    /// For a launch that will probably have a finding.
    pub fn without_screen(self) -> Self {
        Self { is_screened: false, ..self }
    }

    /// Whether this attempt needs a [`crate::Screen`].
    pub fn is_screened(&self) -> bool {
        self.is_screened
    }
}

/// An attempt that does not count. The executor must put the old bytes back wherever the footprint has changes.
pub struct Retry {
    pub footprint: Footprint,
    pub old_bytes: OldBytes,
    pub next: Plan,
}
