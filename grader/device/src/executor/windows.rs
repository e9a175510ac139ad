//! Windows: ranges whose plain reads or writes the checkers need not see. The hooks look here first.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

const SLOTS: usize = 256;

/// `Windows` in `cuda/hooks.h`: the start and the size of a range in each slot, for reads and then for writes.
#[repr(C)]
pub struct Windows([[[AtomicUsize; 2]; SLOTS]; 2]);

impl Windows {
    pub const fn new() -> Self {
        Self([const { [const { [const { AtomicUsize::new(0) }; 2] }; SLOTS] }; 2])
    }

    pub fn close_all(&self) {
        self.0.as_flattened().iter().for_each(|[_, size]| size.store(0, Relaxed));
    }

    /// Lets later accesses near `address` through, if they are aligned and lie wholly in `range`.
    pub fn open(&self, address: usize, range: Range<usize>, for_writes: bool) {
        // `is_known` in `cuda/hooks.h` has the same Fibonacci hash.
        let slot = ((address >> 16) as u32).wrapping_mul(0x9e37_79b1) >> 24;
        let [start, size] = &self.0[usize::from(for_writes)][slot as usize];
        start.store(range.start, Relaxed);
        size.store(range.len(), Relaxed);
    }
}
