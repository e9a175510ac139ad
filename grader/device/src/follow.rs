//! Follows one byte of the output through launches and copies, so that the debugger can stop in its writer.
//!
//! The byte is known by its offset, so a copy carries the writer along only if it starts where its source buffer does.

use grader_checkers::LastWrite;
use grader_protocol::{Actor, Event, FOLLOW_VARIABLE, FOLLOWED_DIGEST_VARIABLE, digest};
use std::{collections::BTreeMap, sync::LazyLock};

/// The offset of the byte, if one is followed.
pub static OFFSET: LazyLock<Option<usize>> = LazyLock::new(|| crate::settings::get(FOLLOW_VARIABLE)?.parse().ok());

static DIGEST: LazyLock<Option<u64>> = LazyLock::new(|| crate::settings::get(FOLLOWED_DIGEST_VARIABLE)?.parse().ok());

/// For each followed address, the launch and the thread that last wrote it.
pub struct Writers(BTreeMap<usize, (u32, Actor)>);

impl Writers {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Of several workers' writes to one byte, the latest block's counts, as it would if the blocks ran in order.
    pub fn record_launch(&mut self, launch: u32, mut writes: Vec<LastWrite>) {
        writes.sort_by_key(|write| write.block);
        self.0.extend(writes.into_iter().map(|write| (write.address, (launch, write.by))));
    }

    /// A download reports the byte's writer, and any other copy hands the writer on to the destination.
    pub fn record_copy(&mut self, copied: &[u8], from: usize, is_download: bool) {
        let Some(offset) = OFFSET.filter(|&offset| offset < copied.len()) else { return };
        let to = copied.as_ptr() as usize;
        let writer = self.0.get(&(from + offset)).cloned();
        self.0.remove(&(to + offset));
        if is_download && DIGEST.is_none_or(|wanted| wanted == digest(copied)) {
            Event::Downloaded(writer).emit();
        } else if let Some(writer) = writer {
            self.0.insert(to + offset, writer);
        }
    }
}
