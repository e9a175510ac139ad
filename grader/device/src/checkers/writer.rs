//! Finds the thread that wrote one byte of the output, for the debugger to stop in.
//!
//! Which buffer is the output shows only when the host downloads it, so that byte of every buffer is followed.

use super::{Checker, Hit, Log, Space};
use grader_protocol::{Action, Actor, Event, FOLLOW_VARIABLE};
use std::{
    collections::BTreeMap,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

/// The byte's offset.
pub static FOLLOWED: LazyLock<Option<usize>> = LazyLock::new(|| std::env::var(FOLLOW_VARIABLE).ok()?.parse().ok());

/// For each followed address, the launch and the thread that last wrote it.
fn writers() -> MutexGuard<'static, BTreeMap<usize, (u32, Actor)>> {
    static WRITERS: Mutex<BTreeMap<usize, (u32, Actor)>> = Mutex::new(BTreeMap::new());
    WRITERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Writer(pub usize);

impl Checker for Writer {
    fn access(&mut self, &Hit { access, region, offset, .. }: &Hit, log: &mut Log) {
        if (offset..offset + access.size).contains(&self.0)
            && region.space == Space::Global
            && access.mode.action() != Action::Read
        {
            writers().insert(region.start + self.0, (log.grid.number, log.grid.actor(access.who, access.frame)));
        }
    }
}

/// A copy carries the writer along with the byte.
pub fn copied(to: usize, from: usize, len: usize, is_download: bool) {
    let Some(offset) = FOLLOWED.filter(|&offset| offset < len) else { return };
    let mut writers = writers();
    let writer = writers.get(&(from + offset)).cloned();
    writers.remove(&(to + offset));
    if is_download {
        Event::Downloaded(writer).emit();
    } else {
        writers.extend(writer.map(|writer| (to + offset, writer)));
    }
}
