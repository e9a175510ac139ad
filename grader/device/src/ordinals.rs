//! Several devices. They share one address space and one timeline, and each has its own copy of the variables.
//!
//! A program that does not ask for more sees one device, as on most machines.

use crate::{memory::Allocation, module::VariableKind, signals::PROGRAM, state::Device};
use grader_protocol::{DEVICES_VARIABLE, MemoryKind};
use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
};

const MOST_DEVICES: usize = 8;

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

/// The device that the calling thread of the host has chosen.
pub fn current() -> usize {
    CURRENT.get()
}

pub struct Ordinals {
    /// It is fixed once the program has been told.
    count: Option<usize>,
    highest_chosen: usize,
    /// Each device with one whose memory its kernels may use.
    pub peers: BTreeSet<(usize, usize)>,
    /// The values of the variables on the devices that are not in use, by ordinal and address.
    variables: BTreeMap<(usize, usize), Vec<u8>>,
}

/// The count that the user has set. A Rust host always has one device.
fn fixed_count() -> Option<usize> {
    let set = || crate::settings::get(DEVICES_VARIABLE)?.trim().parse::<usize>().ok();
    PROGRAM.get().map_or(Some(1), |_| set().map(|count| count.clamp(1, MOST_DEVICES)))
}

impl Ordinals {
    pub const fn new() -> Self {
        Self { count: None, highest_chosen: 0, peers: BTreeSet::new(), variables: BTreeMap::new() }
    }

    pub fn count(&mut self) -> usize {
        let wanted = if PROGRAM.get().is_some_and(|program| program.wants_several_devices) { 2 } else { 1 };
        *self.count.get_or_insert(fixed_count().unwrap_or(wanted.max(self.highest_chosen + 1)))
    }

    /// Whether there is such a device. Until the program has asked for the count, there is any that it names.
    pub fn admits(&mut self, ordinal: usize) -> bool {
        let exists = ordinal < self.count.or_else(fixed_count).unwrap_or(MOST_DEVICES);
        self.highest_chosen = self.highest_chosen.max(if exists { ordinal } else { 0 });
        exists
    }

    /// It counts from the calling thread's next call on.
    pub fn choose(&self, ordinal: usize) {
        CURRENT.set(ordinal);
    }

    /// Whether a kernel on the current device can use this memory.
    pub fn can_reach(&self, &Allocation { kind, ordinal, .. }: &Allocation) -> bool {
        kind != MemoryKind::Device || ordinal == current() || self.peers.contains(&(current(), ordinal))
    }
}

/// Puts the variables of the calling thread's device in place of those that the last call has used.
pub fn follow_caller(device: &mut Device) {
    let (from, to) = (device.timeline.device, current());
    if from == to {
        return;
    }
    device.timeline.device = to;
    let variables = device.modules.iter().flat_map(|module| module.variables());
    for variable in variables.filter(|variable| variable.kind == VariableKind::Device) {
        let saved = device.ordinals.variables.remove(&(to, variable.range().start));
        // SAFETY: no kernel runs while the device is locked.
        let old = unsafe { variable.replace(saved.as_deref()) };
        device.ordinals.variables.insert((from, variable.range().start), old);
        device.timeline.forget(variable.range());
    }
}
