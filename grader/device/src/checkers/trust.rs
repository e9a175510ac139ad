//! Spares the race checker the reads of buffers that a launch does not write, which are most of its accesses.
//!
//! A buffer that is wholly initialised and is first touched by a read is taken to be such a one. If it is written
//! after all, the launch is undone and runs again with every read on record. So the findings are the same either way.

use super::{Hit, Map, Space};
use crate::executor::{Grid, Mode};
use grader_protocol::Action;

/// How many bytes may be scanned and saved, for each thread and for the launch, so that this costs less than it saves.
const BYTES: (u64, u64) = (256, 1 << 16);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Untouched,
    Trusted,
    Recorded,
    /// Recorded, and saved.
    Written,
}

pub enum Verdict {
    /// No checker needs this read, or any other of its buffer.
    Skip,
    Check,
    /// The launch must start again.
    Broken,
}

pub struct Trust {
    uses: Vec<Use>,
    budget: usize,
    /// Addresses, with what they held before the launch.
    saved: Vec<(usize, Vec<u8>)>,
    /// It cannot be undone any more, and has had no need to be.
    given_up: bool,
    pub is_broken: bool,
}

/// # Safety
/// The range must be a region's, or that of its flags, and no thread may be running.
unsafe fn bytes<'a>(start: usize, len: usize) -> &'a [u8] {
    // SAFETY: as the caller promises.
    unsafe { std::slice::from_raw_parts(start as *const u8, len) }
}

impl Trust {
    pub fn new(grid: &Grid, map: &Map) -> Self {
        let threads = grid.blocks().saturating_mul(grid.threads_per_block() as u64);
        Self {
            uses: vec![Use::Untouched; map.regions.len()],
            budget: threads.saturating_mul(BYTES.0).saturating_add(BYTES.1) as usize,
            saved: Vec::new(),
            given_up: false,
            is_broken: false,
        }
    }

    #[inline]
    pub fn access(&mut self, hit: &Hit) -> Verdict {
        let mode = hit.access.mode;
        match self.uses[hit.index] {
            _ if hit.region.space != Space::Global || self.given_up => Verdict::Check,
            Use::Trusted if mode == Mode::Read => Verdict::Skip,
            Use::Written => Verdict::Check,
            Use::Trusted | Use::Recorded if mode.action() == Action::Read => Verdict::Check,
            _ => self.decide(hit),
        }
    }

    #[cold]
    fn decide(&mut self, &Hit { access, region, index, .. }: &Hit) -> Verdict {
        // The host's other threads may be writing what it can see.
        let left = self.budget.checked_sub(region.len).filter(|_| !region.host_visible);
        self.budget = left.unwrap_or(self.budget);
        if access.mode.action() == Action::Read {
            // SAFETY: these are the region's flags, and its one running thread is in a hook.
            let is_whole = || region.written == 0 || !unsafe { bytes(region.written, region.len) }.contains(&0);
            let is_trusted = access.mode == Mode::Read && left.is_some() && is_whole();
            self.uses[index] = if is_trusted { Use::Trusted } else { Use::Recorded };
            return if is_trusted { Verdict::Skip } else { Verdict::Check };
        }
        if self.uses[index] == Use::Trusted || left.is_none() && self.uses.contains(&Use::Trusted) {
            self.is_broken = true;
            return Verdict::Broken;
        }
        (self.uses[index], self.given_up) = (Use::Written, left.is_none());
        for start in [region.start, region.written].into_iter().filter(|&start| start != 0 && left.is_some()) {
            // SAFETY: this is the region or its flags, and its one running thread is in a hook.
            self.saved.push((start, unsafe { bytes(start, region.len) }.to_vec()));
        }
        Verdict::Check
    }

    pub fn undo(self) {
        for (start, before) in self.saved {
            // SAFETY: these bytes were copied from there, the launch has written there since, and it has ended.
            unsafe { std::ptr::copy_nonoverlapping(before.as_ptr(), start as *mut u8, before.len()) };
        }
    }
}
