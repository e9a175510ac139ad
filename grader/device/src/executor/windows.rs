//! Windows: ranges whose plain reads or writes the checkers need not see. The hooks look here first.

use std::{cell::Cell, ops::Range};

const SLOTS: usize = 256;

/// `Windows` in `cuda/hooks.h`: the start and the size of a range in each slot, for reads and then for writes.
#[repr(C)]
pub struct Windows([[Cell<[usize; 2]>; SLOTS]; 2]);

impl Windows {
    pub fn new() -> Box<Self> {
        Box::new(Self([const { [const { Cell::new([0; 2]) }; SLOTS] }; 2]))
    }

    /// Lets later accesses near `address` through, if they are aligned and lie wholly in `range`.
    pub fn open(&self, address: usize, range: Range<usize>, for_writes: bool) {
        // `is_known` in `cuda/hooks.h` has the same Fibonacci hash.
        let slot = ((address >> 16) as u32).wrapping_mul(0x9e37_79b1) >> 24;
        self.0[usize::from(for_writes)][slot as usize].set([range.start, range.len()]);
    }
}
