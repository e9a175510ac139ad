//! The read-only assumption, which spares the race checker most of its work: the reads of buffers that nobody writes.
//!
//! This is speculation with rollback. A global buffer that is wholly initialised, and whose first access is a plain
//! read, is assumed to stay unwritten, so its plain reads are skipped. If it is written after all, the launch is undone,
//! and runs again with every read of that buffer on record. So the findings are the same either way.

use crate::{Memory, Mode, Region, Space, map::Hit};
use grader_protocol::Action;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// After this many rollbacks, nothing is assumed any more.
const MOST_EXCEPTIONS: usize = 4;

/// The buffers of which nothing is assumed.
pub enum Exceptions {
    /// Their addresses.
    Some(Vec<usize>),
    All,
}

impl Exceptions {
    pub const NONE: Self = Self::Some(Vec::new());

    pub fn add(&mut self, start: usize) {
        match self {
            Self::Some(starts) if starts.len() + 1 < MOST_EXCEPTIONS => starts.push(start),
            _ => *self = Self::All,
        }
    }
}

const UNTOUCHED: u8 = 0;
const ASSUMED: u8 = 1;
const CHECKED: u8 = 2;

#[derive(PartialEq, Eq)]
pub enum Decision {
    /// No checker needs this read, or any other plain read of its buffer.
    Skip,
    Check,
    /// The launch must be rolled back, and run again with this buffer among the exceptions.
    Restart,
}

/// What is assumed of one buffer. Several workers may share it.
pub struct Assumption(AtomicU8);

impl Assumption {
    pub fn of(region: &Region, exceptions: &Exceptions) -> Self {
        let is_open = matches!(exceptions, Exceptions::Some(starts) if !starts.contains(&region.start));
        Self(AtomicU8::new(if is_open && region.space == Space::Global { UNTOUCHED } else { CHECKED }))
    }

    #[inline]
    pub fn decide<S>(&self, hit: &Hit<S>, memory: &impl Memory) -> Decision {
        let state = match self.0.load(Relaxed) {
            UNTOUCHED => self.settle(hit, memory),
            state => state,
        };
        match state {
            ASSUMED if hit.access.mode == Mode::Read => Decision::Skip,
            ASSUMED if hit.action() != Action::Read => Decision::Restart,
            _ => Decision::Check,
        }
    }

    #[cold]
    fn settle<S>(&self, hit: &Hit<S>, memory: &impl Memory) -> u8 {
        let may_assume = hit.access.mode == Mode::Read && !memory.written(hit.index).has_unwritten(0..hit.region.len);
        let state = if may_assume { ASSUMED } else { CHECKED };
        self.0.compare_exchange(UNTOUCHED, state, Relaxed, Relaxed).err().unwrap_or(state)
    }
}
