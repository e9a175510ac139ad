//! Bytes that are kept page by page, so that a page of equal bytes takes no room.

use std::ops::Range;

pub const PAGE: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Uniform(u8),
    Mixed(Box<[u8]>),
}

impl Page {
    /// There must be at least one byte.
    pub fn of(bytes: &[u8]) -> Self {
        if is_uniform(bytes) { Self::Uniform(bytes[0]) } else { Self::Mixed(bytes.into()) }
    }
}

pub fn is_uniform(bytes: &[u8]) -> bool {
    bytes[1..] == bytes[..bytes.len() - 1]
}

/// Cuts a range at every multiple of `size`. Each piece is the number of its page, and its offsets in that page.
#[inline]
pub fn pieces(mut range: Range<usize>, size: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    std::iter::from_fn(move || {
        let (page, first) = (range.start / size, range.start % size);
        let len = range.len().min(size - first);
        range.start += len;
        (len > 0).then_some((page, first..first + len))
    })
}

/// The offsets of a page in a buffer of `len` bytes.
pub fn extent(page: usize, len: usize) -> Range<usize> {
    page * PAGE..len.min((page + 1) * PAGE)
}
