//! How far a kernel reaches into one buffer. After an overrun, the executor lengthens the buffers and asks this.

use crate::{Flow, map::Hit};

/// The kernel has already failed, so it gets only this many more accesses.
const MOST_ACCESSES: u32 = 1 << 22;

pub struct Reach {
    /// The buffer's address.
    start: usize,
    accesses: u32,
    /// The offset of the end of the furthest access.
    pub end: usize,
}

impl Reach {
    pub fn new(start: usize) -> Self {
        Self { start, accesses: 0, end: 0 }
    }

    pub fn record<S>(&mut self, hit: &Hit<S>) -> Flow {
        if hit.region.start == self.start {
            self.end = self.end.max(hit.offsets().end);
        }
        self.accesses += 1;
        if self.accesses < MOST_ACCESSES { Flow::Continue } else { Flow::EndLaunch }
    }
}
