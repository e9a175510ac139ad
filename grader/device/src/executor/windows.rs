//! Windows: ranges whose plain reads or writes the checkers need not see. The hooks look here first.

use std::{
    ops::Range,
    sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed},
};

const SLOTS: usize = 256;

/// `Windows` in `cuda/hooks.h`.
#[repr(C)]
pub struct Windows {
    /// The start and the size of a range in each slot, for reads and then for writes.
    ranges: [[[AtomicUsize; 2]; SLOTS]; 2],
    /// The hooks add a slot's weight to this for each read that passes through it.
    count: AtomicU64,
    weights: [AtomicU8; SLOTS],
}

impl Windows {
    pub const fn new() -> Self {
        Self {
            ranges: [const { [const { [const { AtomicUsize::new(0) }; 2] }; SLOTS] }; 2],
            count: AtomicU64::new(0),
            weights: [const { AtomicU8::new(0) }; SLOTS],
        }
    }

    /// The counted reads since the last call.
    #[inline]
    pub fn take_count(&self) -> u64 {
        let count = self.count.load(Relaxed);
        self.count.store(0, Relaxed);
        count
    }

    pub fn close_all(&self) {
        self.ranges.as_flattened().iter().for_each(|[_, size]| size.store(0, Relaxed));
    }

    /// Lets later accesses near `address` through, if they are aligned and lie wholly in `range`.
    pub fn open(&self, address: usize, range: Range<usize>, for_writes: bool, is_counted: bool) {
        // `is_known` in `cuda/hooks.h` has the same Fibonacci hash.
        let slot = ((address >> 16) as u32).wrapping_mul(0x9e37_79b1) >> 24;
        if !for_writes {
            self.weights[slot as usize].store(is_counted.into(), Relaxed);
        }
        let [start, size] = &self.ranges[usize::from(for_writes)][slot as usize];
        start.store(range.start, Relaxed);
        size.store(range.len(), Relaxed);
    }
}
