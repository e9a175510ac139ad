//! Uninitialised reads of global and shared memory.
//!
//! This is shadow memory with one flag for each byte, as in Valgrind's Memcheck. A write sets the flags, and a read or
//! an atomic is reported if none of its bytes has been written. Each block starts with its shared memory unwritten.
//!
//! Unlike Memcheck, it reports the read itself and follows no value further. A read of which only some bytes are
//! written is reported as such. That is a mistake in a number and none in the copy of a struct or a vector, and the
//! grader tells the two apart by their types. Memory that the host can write directly counts as written.

use crate::{
    CallStack, Map, Memory, Region, Space,
    log::{Kind, Log},
    map::Hit,
};
use grader_protocol::{Action, Problem};

/// The values of a byte's flag.
pub const UNWRITTEN: u8 = 0;
/// The host has written the byte, or has fetched it since a kernel did.
pub const BY_HOST: u8 = 1;
pub const BY_KERNEL: u8 = 2;

/// No number is wider than this.
const WIDEST_NUMBER: usize = 8;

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
        if hit.action() != Action::Write && has_unwritten(flags) && !log.has_control_fault {
            let partly = flags.iter().any(|&flag| flag != UNWRITTEN);
            let problem = || Problem::Uninitialized { touch: hit.touch(), inherited: hit.region.launched, partly };
            if !partly || flags.len() <= WIDEST_NUMBER {
                log.once(if partly { Kind::PartlyWritten } else { Kind::Uninitialized }, hit.access.by, problem);
            }
        }
        if hit.action() != Action::Read {
            // For one word, a call of `memset` would cost more than the whole check.
            match flags.as_chunks_mut() {
                ([word], []) => *word = [BY_KERNEL; 4],
                _ => flags.fill(BY_KERNEL),
            }
        }
    }
}

#[inline]
fn has_unwritten(flags: &[u8]) -> bool {
    match flags.as_chunks::<4>() {
        ([word], []) => word.map(|flag| flag == UNWRITTEN) != [false; 4],
        _ => flags.contains(&UNWRITTEN),
    }
}
