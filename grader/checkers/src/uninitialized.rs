//! Uninitialised reads of global and shared memory.
//!
//! This is shadow memory with one flag for each byte, as in Valgrind's Memcheck. A read or an atomic is reported if none
//! of its bytes has been written, before the launch or in it. Each block starts with its shared memory unwritten.
//!
//! Unlike Memcheck, it reports the read itself and follows no value further. A read of which only some bytes are
//! written is reported as such. That is a mistake in a number and none in the copy of a struct or a vector, and the
//! grader tells the two apart by their types. Memory that the host can write directly counts as written.

use crate::{
    CallStack, Map, Memory, Region, Space, Step,
    footprint::Recorder,
    log::{Kind, Log},
    map::Hit,
};
use grader_protocol::{Action, Problem};
use std::collections::VecDeque;

/// No number is wider than this.
const WIDEST_NUMBER: usize = 8;

pub struct Uninitialized {
    /// Which bytes of each shared region are written, by its index. Other regions have none here.
    shared: Vec<Vec<bool>>,
    /// The same for each block that waits for the grid.
    paused: VecDeque<Vec<Vec<bool>>>,
}

impl Uninitialized {
    pub fn new(map: &Map) -> Self {
        let flags = |region: &Region| vec![false; if region.space == Space::Shared { region.len } else { 0 }];
        Self { shared: map.regions().iter().map(flags).collect(), paused: VecDeque::new() }
    }

    pub fn step<S>(&mut self, step: &Step<S>) {
        match step {
            Step::BlockStarts(_) => self.shared.iter_mut().for_each(|flags| flags.fill(false)),
            Step::BlockPauses => self.paused.push_back(self.shared.clone()),
            Step::BlockResumes => self.paused.pop_front().into_iter().for_each(|flags| self.shared = flags),
            _ => {}
        }
    }

    /// The footprint must not have this access yet.
    #[inline]
    pub fn check(&mut self, hit: &Hit<impl CallStack>, memory: &impl Memory, footprint: &Recorder, log: &mut Log) {
        let (size, written) = (hit.access.size, memory.written(hit.index));
        let unwritten = match self.shared[hit.index].get_mut(hit.offsets()) {
            Some(flags) => {
                let unwritten = flags.iter().filter(|&&is_written| !is_written).count();
                if unwritten > 0 && hit.action() != Action::Read {
                    flags.fill(true);
                }
                unwritten
            }
            None if hit.action() == Action::Write || !written.has_unwritten(hit.offsets()) => 0,
            None => {
                let is_unwritten =
                    |&at: &usize| !footprint.has_changed(hit.index, at) && written.has_unwritten(at..at + 1);
                hit.offsets().filter(is_unwritten).count()
            }
        };
        if unwritten > 0 && hit.action() != Action::Write && !log.has_control_fault {
            let partly = unwritten < size;
            let problem = || Problem::Uninitialized { touch: hit.touch(), inherited: hit.region.launched, partly };
            if !partly || size <= WIDEST_NUMBER {
                log.once(if partly { Kind::PartlyWritten } else { Kind::Uninitialized }, hit.access.by, problem);
            }
        }
    }
}
