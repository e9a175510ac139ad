//! Uninitialised reads of global and shared memory.

use super::{Checker, Hit, Log, Map, Space};
use crate::executor::Step;
use grader_protocol::{Action, Problem};

pub struct Uninitialized {
    /// For each shared region, one written-flag a byte.
    shared: Vec<Vec<u8>>,
}

impl Uninitialized {
    pub fn new(map: &Map) -> Self {
        let flags = |region: &super::Region| vec![0; if region.space == Space::Shared { region.len } else { 0 }];
        Self { shared: map.regions.iter().map(flags).collect() }
    }
}

impl Checker for Uninitialized {
    #[inline]
    fn access(&mut self, &Hit { access, region, index, offset }: &Hit, log: &mut Log) {
        let flags = match region.space {
            Space::Shared => &mut self.shared[index][offset..offset + access.size],
            _ if region.written == 0 => return,
            // SAFETY: the allocation has a flag for each byte, and a checked launch has one worker.
            _ => unsafe { std::slice::from_raw_parts_mut((region.written + offset) as *mut u8, access.size) },
        };
        let action = access.mode.action();
        // One written byte is enough: copying a partly filled struct or vector is no mistake.
        if action != Action::Write && flags.iter().all(|&flag| flag == 0) && !log.derailed {
            let touch = || region.touch(action, access.address, access.size);
            log.once("uninitialized", access.into(), |_| Problem::Uninitialized {
                touch: touch(),
                inherited: region.launched,
            });
        }
        if action != Action::Read {
            // A call of `memset` would cost more than all the rest.
            match flags.as_chunks_mut() {
                ([word], []) => *word = [1; 4],
                _ => flags.fill(1),
            }
        }
    }

    fn step(&mut self, step: &Step, _: &mut Log) {
        if let Step::BlockStarts(_) = step {
            self.shared.iter_mut().for_each(|flags| flags.fill(0));
        }
    }
}
