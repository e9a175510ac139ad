//! Reserved address space, in which allocations are set far apart so that a wild index lands in no neighbour.

use crate::state::broken;
use grader_protocol::Breakage;
use std::ops::Range;

/// Mappings are aligned to this, which is a multiple of every page size.
pub const GRAIN: usize = 1 << 16;
/// A 32-bit index into 4-byte elements cannot cross this.
const WIDE_GAP: usize = 32 << 30;
/// This many allocations get a wide gap, and later ones only one grain.
const WIDELY_SPACED: usize = 256;
const LARGEST_ARENA: usize = 1 << 44;
const SMALLEST_ARENA: usize = 1 << 24;

/// How many bytes of addresses the process is allowed, which clusters often cap.
pub fn address_space() -> usize {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur as usize
}

pub struct Arena {
    range: Range<usize>,
    /// The lowest address that has never been used.
    next: usize,
    placed: usize,
}

impl Arena {
    pub const UNRESERVED: Self = Self { range: 0..0, next: 0, placed: 0 };

    /// Takes up to a fifth of the [`address_space`].
    pub fn reserve() -> Self {
        let mut size = (address_space() / 5).min(LARGEST_ARENA);
        while size >= SMALLEST_ARENA {
            // SAFETY: the system chooses the address, so nothing is replaced.
            if let Some(start) = unsafe { map(None, size, libc::PROT_NONE) } {
                let start = start.next_multiple_of(GRAIN);
                return Self { range: start..start + size - GRAIN, next: start, placed: 0 };
            }
            size /= 2;
        }
        broken(Breakage::NoAddressSpace)
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// How far the pages of an allocation could go on without meeting `next`, the start of the following one.
    pub fn room_after(&self, end: usize, next: Option<usize>) -> usize {
        next.unwrap_or(usize::MAX).min(self.range.end).saturating_sub(end + GRAIN) / GRAIN * GRAIN
    }

    /// Finds room for `len` bytes that is apart from the `taken` ranges.
    ///
    /// Fresh addresses are used while they last, so that a use after free is recognised. After that any hole will do.
    pub fn place(&mut self, len: usize, taken: impl Iterator<Item = Range<usize>>) -> Option<usize> {
        let wide_gap = WIDE_GAP.min(self.range.len() / (2 * WIDELY_SPACED)).next_multiple_of(GRAIN);
        let gap = if self.placed < WIDELY_SPACED { wide_gap } else { GRAIN };
        self.placed += 1;
        if self.next + gap + len + GRAIN <= self.range.end {
            let start = self.next + gap;
            self.next = start + len;
            return Some(start);
        }
        self.next = self.range.end;
        let mut start = self.range.start + GRAIN;
        let mut taken = Vec::from_iter(taken);
        taken.sort_by_key(|range| range.start);
        for taken in taken {
            if start + len + GRAIN <= taken.start {
                break;
            }
            start = taken.end.next_multiple_of(GRAIN) + GRAIN;
        }
        (start + len + GRAIN <= self.range.end).then_some(start)
    }
}

/// Maps fresh pages at `address`, or wherever the system likes, and returns their address.
///
/// # Safety
/// Whatever is mapped at `address` is replaced, so nothing may be using those pages.
pub unsafe fn map(address: Option<usize>, len: usize, protection: i32) -> Option<usize> {
    let fixed = if address.is_some() { libc::MAP_FIXED } else { 0 };
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | fixed;
    // SAFETY: the contract covers the pages that are replaced.
    let mapped = unsafe { libc::mmap(address.unwrap_or(0) as *mut _, len, protection, flags, -1, 0) };
    (mapped != libc::MAP_FAILED).then_some(mapped as usize)
}
