//! Notes what a launch writes in pinned and managed memory, which the host must wait for before touching.

use super::{Checker, Hit, Log, Map};
use grader_protocol::Action;
use std::ops::Range;

pub struct Writes {
    /// For each region, the lowest address written and the end of the highest.
    spans: Vec<(usize, usize)>,
}

impl Writes {
    pub fn new(map: &Map) -> Self {
        Self { spans: vec![(usize::MAX, 0); map.regions.len()] }
    }

    pub fn finish(self) -> Vec<Range<usize>> {
        self.spans.into_iter().filter(|(start, end)| start < end).map(|(start, end)| start..end).collect()
    }
}

impl Checker for Writes {
    #[inline]
    fn access(&mut self, &Hit { access, region, index, .. }: &Hit, _: &mut Log) {
        if region.host_visible && access.mode.action() != Action::Read {
            let (start, end) = self.spans[index];
            self.spans[index] = (start.min(access.address), end.max(access.address + access.size));
        }
    }
}
