//! Uninitialised reads of global and shared memory.
//!
//! This is shadow memory with one flag for each byte, as in Valgrind's Memcheck. A write sets the flags, and a read or
//! an atomic is reported if none of its bytes has been written. Each block starts with its shared memory unwritten.
//!
//! Unlike Memcheck, it reports the read itself and follows no value further. So one written byte excuses a whole
//! read, as copying a partly filled struct or vector is no mistake. Local variables are not seen, and memory that
//! the host can write directly counts as written.

use crate::{
    CallStack, Map, Memory, Region, Space,
    log::{Kind, Log},
    map::Hit,
};
use grader_protocol::{Action, Problem};

pub struct Uninitialized {
    /// The flags of each shared region, by its index. Other regions have none here.
    shared: Vec<Vec<u8>>,
}

impl Uninitialized {
    pub fn new(map: &Map) -> Self {
        let flags = |region: &Region| vec![0; if region.space == Space::Shared { region.len } else { 0 }];
        Self { shared: map.regions().iter().map(flags).collect() }
    }

    pub fn start_block(&mut self) {
        self.shared.iter_mut().for_each(|flags| flags.fill(0));
    }

    #[inline]
    pub fn check(&mut self, hit: &Hit<impl CallStack>, memory: &mut impl Memory, log: &mut Log) {
        let is_shared = hit.region.space == Space::Shared;
        let region_flags = if is_shared { &mut self.shared[hit.index] } else { memory.written(hit.index) };
        let Some(flags) = region_flags.get_mut(hit.offsets()) else { return };
        if hit.action() != Action::Write && flags.iter().all(|&flag| flag == 0) && !log.has_control_fault {
            let problem = || Problem::Uninitialized { touch: hit.touch(), inherited: hit.region.launched };
            log.once(Kind::Uninitialized, hit.access.by, problem);
        }
        if hit.action() != Action::Read {
            // For one word, a call of `memset` would cost more than the whole check.
            match flags.as_chunks_mut() {
                ([word], []) => *word = [1; 4],
                _ => flags.fill(1),
            }
        }
    }
}
