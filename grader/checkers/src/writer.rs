//! The writer of one byte of the output, for the debugger to stop in.
//!
//! This is a watchpoint that keeps its last hit. Which buffer is the output shows only when the host downloads it, so
//! the byte at that offset is followed in every global buffer. Values are not followed: a thread that merely copies
//! the byte is its writer.

use crate::{CallStack, Space, log::Log, map::Hit};
use grader_protocol::{Action, Actor};
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct LastWrite {
    /// The address of the followed byte.
    pub address: usize,
    /// The flat index of the writer's block.
    pub block: u64,
    pub by: Actor,
}

pub(crate) struct Watchpoint {
    offset: usize,
    /// The last write in each region, by the region's index.
    writes: BTreeMap<usize, LastWrite>,
}

impl Watchpoint {
    pub fn new(offset: usize) -> Self {
        Self { offset, writes: BTreeMap::new() }
    }

    pub fn record(&mut self, hit: &Hit<impl CallStack>, log: &Log) {
        if hit.offsets().contains(&self.offset) && hit.region.space == Space::Global && hit.action() != Action::Read {
            let (address, writer) = (hit.region.start + self.offset, hit.access.by);
            self.writes.insert(hit.index, LastWrite { address, block: writer.id.block, by: log.actor(writer) });
        }
    }

    pub fn finish(self) -> Vec<LastWrite> {
        self.writes.into_values().collect()
    }
}
