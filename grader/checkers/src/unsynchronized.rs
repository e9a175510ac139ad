//! Unsynchronised writes: what a launch writes in pinned or managed memory, which the host must wait for.
//!
//! Each host-visible region keeps the bounding interval of its writes. The device reports a host that touches such an
//! interval before it has synchronised. Bytes between two writes count as written, and what the launch only reads is
//! not recorded, so a host that overwrites a running kernel's input is not seen.

use crate::{Map, map::Hit};
use grader_protocol::Action;
use std::ops::Range;

pub struct HostVisibleWrites {
    /// For each region, the lowest address written and the end of the highest.
    spans: Vec<(usize, usize)>,
}

impl HostVisibleWrites {
    pub fn new(map: &Map) -> Self {
        Self { spans: vec![(usize::MAX, 0); map.regions().len()] }
    }

    #[inline]
    pub fn record<S>(&mut self, hit: &Hit<S>) {
        if hit.region.host_visible && hit.action() != Action::Read {
            let (start, end) = self.spans[hit.index];
            self.spans[hit.index] = (start.min(hit.access.address), end.max(hit.access.address + hit.access.size));
        }
    }

    pub fn finish(self) -> Vec<Range<usize>> {
        self.spans.into_iter().filter(|(start, end)| start < end).map(|(start, end)| start..end).collect()
    }
}
