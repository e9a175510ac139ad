//! The read-only assumption, which spares the race checker most of its work: the reads of buffers that nobody writes.
//!
//! This is speculation with rollback. A global buffer that is wholly initialised, and whose first access is a plain
//! read, is assumed to stay unwritten, so its plain reads are skipped. Every other buffer is saved before its first
//! write. If the assumption fails, the saved buffers are restored and the launch runs again with every read on record.
//! So the findings are the same either way.
//!
//! Scanning and saving have a budget, and memory that the host can see is never assumed or saved, as another host
//! thread may be writing it. A write to a buffer that cannot be saved ends the speculation: by a rollback if anything
//! has been assumed, and otherwise by assuming nothing for the rest of the launch.

use crate::{Grid, Map, Memory, Mode, Region, Space, map::Hit};
use grader_protocol::Action;

/// The budget in bytes is kept below the work that the assumption saves.
const BUDGET_PER_THREAD: u64 = 256;
const BUDGET_PER_LAUNCH: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Untouched,
    AssumedReadOnly,
    /// It has only been read, and its reads are checked.
    Read,
    /// It has been written, and was saved before that.
    Written,
}

#[derive(PartialEq, Eq)]
pub enum Decision {
    /// No checker needs this read, or any other plain read of its buffer.
    Skip,
    Check,
    /// The launch must be rolled back, and run again without the assumption.
    Restart,
}

/// What a region held before the launch.
struct Snapshot {
    region: usize,
    bytes: Vec<u8>,
    written: Vec<u8>,
}

pub struct ReadOnlyAssumption {
    states: Vec<State>,
    budget: usize,
    snapshots: Vec<Snapshot>,
    /// A buffer was written without being saved, so nothing may be assumed any more.
    is_abandoned: bool,
    pub has_failed: bool,
}

impl ReadOnlyAssumption {
    pub fn new(grid: &Grid, map: &Map) -> Self {
        let threads = grid.blocks().saturating_mul(grid.threads_per_block() as u64);
        Self {
            states: vec![State::Untouched; map.regions().len()],
            budget: threads.saturating_mul(BUDGET_PER_THREAD).saturating_add(BUDGET_PER_LAUNCH) as usize,
            snapshots: Vec::new(),
            is_abandoned: false,
            has_failed: false,
        }
    }

    #[inline]
    pub fn decide<S>(&mut self, hit: &Hit<S>, memory: &mut impl Memory) -> Decision {
        if hit.region.space != Space::Global || self.is_abandoned {
            return Decision::Check;
        }
        let (mode, reads) = (hit.access.mode, hit.action() == Action::Read);
        match self.states[hit.index] {
            State::Written => Decision::Check,
            State::AssumedReadOnly if mode == Mode::Read => Decision::Skip,
            State::AssumedReadOnly | State::Read if reads => Decision::Check,
            State::Untouched if reads => self.first_read(hit.index, hit.region, mode, memory),
            State::Untouched | State::AssumedReadOnly | State::Read => self.first_write(hit.index, hit.region, memory),
        }
    }

    /// Returns whether the region may be scanned or saved, and charges the budget for it.
    fn spend_on(&mut self, region: &Region) -> bool {
        let is_affordable = !region.host_visible && region.len <= self.budget;
        if is_affordable {
            self.budget -= region.len;
        }
        is_affordable
    }

    #[cold]
    fn first_read(&mut self, index: usize, region: &Region, mode: Mode, memory: &mut impl Memory) -> Decision {
        if self.spend_on(region) && mode == Mode::Read && !memory.written(index).contains(&0) {
            self.states[index] = State::AssumedReadOnly;
            Decision::Skip
        } else {
            self.states[index] = State::Read;
            Decision::Check
        }
    }

    #[cold]
    fn first_write(&mut self, index: usize, region: &Region, memory: &mut impl Memory) -> Decision {
        let can_save = self.spend_on(region);
        let is_last_chance = !can_save && self.states.contains(&State::AssumedReadOnly);
        if self.states[index] == State::AssumedReadOnly || is_last_chance {
            self.has_failed = true;
            return Decision::Restart;
        }
        self.states[index] = State::Written;
        if can_save {
            let bytes = memory.bytes(index, 0..region.len).to_vec();
            self.snapshots.push(Snapshot { region: index, bytes, written: memory.written(index).to_vec() });
        } else {
            self.is_abandoned = true;
        }
        Decision::Check
    }

    pub fn roll_back(self, memory: &mut impl Memory) {
        for Snapshot { region, bytes, written } in self.snapshots {
            memory.restore(region, &bytes);
            memory.written(region).copy_from_slice(&written);
        }
    }
}
