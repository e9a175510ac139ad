//! Catches code that the compiler has not instrumented, by what it leaves in memory.

use super::Launch;
use crate::state::Device;
use grader_checkers::Footprint;
use grader_protocol::seal;

/// Only so many launches of a run are watched, and only so much of each buffer, which bounds the cost.
const MOST_LAUNCHES: u32 = 32;
const MOST_BYTES: usize = 1 << 20;

/// The address and the bytes of each buffer that a launch is given, from before the launch.
pub struct Snapshot(Vec<(usize, Vec<u8>)>);

impl Snapshot {
    pub fn of(launch: &Launch, device: &Device) -> Self {
        // Only a seal reports what is found.
        let is_watched = seal::signed_so_far().is_some() && device.checked && device.summary.launches < MOST_LAUNCHES;
        let buffers = device.memory.allocations().filter(|(start, allocation)| {
            let is_given = launch.pointers.iter().any(|pointer| (*start..start + allocation.len()).contains(pointer));
            // Another thread of the host's may write to memory that it can reach.
            is_watched && is_given && !allocation.is_host_visible()
        });
        let copy = |start: usize, len: usize| {
            // SAFETY: these bytes are a live allocation's, and no kernel runs now.
            (start, unsafe { std::slice::from_raw_parts(start as *const u8, len.min(MOST_BYTES)) }.to_vec())
        };
        Self(buffers.map(|(start, allocation)| copy(start, allocation.len())).collect())
    }

    /// Whether a byte has changed that the checkers saw no write to.
    ///
    /// # Safety
    /// The buffers must still be allocated, and no kernel may be running.
    pub unsafe fn has_unseen_write(self, footprint: &Footprint) -> bool {
        self.0.into_iter().any(|(start, mut expected)| {
            // SAFETY: the contract allows this slice.
            let now = unsafe { std::slice::from_raw_parts(start as *const u8, expected.len()) };
            for seen in footprint.changed().filter(|seen| (start..start + now.len()).contains(&seen.start)) {
                let offsets = seen.start - start..(seen.end - start).min(now.len());
                expected[offsets.clone()].copy_from_slice(&now[offsets]);
            }
            expected != now
        })
    }
}
