//! Shuffles from a lane that takes no part: one that is not in the mask, has returned, or does not exist.
//!
//! CUDA leaves the value undefined, and right code often fetches such a value and ignores it. So this only notes the
//! places. The executor then runs the launch again with another value at each, and a change in its results shows that
//! the value is used.

use crate::{CallStack, Entry, Position, log::Log};
use grader_protocol::Problem;

/// Each site costs one more run of the launch.
const MOST_SITES: usize = 4;
/// This is large as any integer and as any float, and finite.
const OTHER_VALUE: u64 = 0x5b5b_5b5b_5b5b_5b5b;

pub struct AbsentLanes {
    /// The site that gets the other value.
    perturbed: Option<u64>,
    /// The first such shuffle at each site.
    pub seen: Vec<(u64, Entry)>,
}

impl AbsentLanes {
    pub fn new(perturbed: Option<u64>) -> Self {
        Self { perturbed, seen: Vec::new() }
    }

    /// Returns the bits that the shuffle is to give.
    pub fn read(&mut self, at: Position<impl CallStack>, lane: u32, log: &Log) -> u64 {
        let site = at.stack.origin();
        let is_new = self.seen.len() < MOST_SITES && self.seen.iter().all(|&(known, _)| known != site);
        if is_new && !log.has_control_fault {
            self.seen.push((site, log.entry(at, Problem::AbsentLane { lane })));
        }
        if self.perturbed == Some(site) { OTHER_VALUE } else { 0 }
    }
}
