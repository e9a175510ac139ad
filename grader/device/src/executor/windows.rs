//! Windows: ranges whose plain reads or writes the checkers need not see. The hooks look here first.

use grader_checkers::{Lifetime, Space, Unseen, Window, slot_of};
use std::{
    ptr::{from_ref, null_mut},
    sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed},
};

const SLOTS: usize = 256;
/// No cell has this value.
const EXPIRED: u32 = u32::MAX;

/// `Window` in `cuda/hooks.h`.
#[repr(C, align(64))]
struct Slot {
    start: AtomicUsize,
    size: AtomicUsize,
    /// These three are the guard's. Without one, the first is null.
    cells: AtomicPtr<AtomicU32>,
    expected: AtomicPtr<AtomicU32>,
    shift: AtomicUsize,
    is_global: AtomicU64,
}

impl Slot {
    const fn closed() -> Self {
        Self {
            start: AtomicUsize::new(0),
            size: AtomicUsize::new(0),
            cells: AtomicPtr::new(null_mut()),
            expected: AtomicPtr::new(null_mut()),
            shift: AtomicUsize::new(0),
            is_global: AtomicU64::new(0),
        }
    }
}

/// It starts like `Windows` in `cuda/hooks.h`. Its slots point into it, so it must not move once one is open.
#[repr(C)]
pub struct Windows {
    /// For reads, and then for writes.
    slots: [[Slot; SLOTS]; 2],
    /// The three of [`Unseen`]. Without a guard, a window counts only global loads, as no checker needs more.
    counts: [AtomicU64; 3],
    /// What the guards of each [`Lifetime`] expect.
    expected: [AtomicU32; 3],
}

impl Windows {
    pub const fn new() -> Self {
        Self {
            slots: [const { [const { Slot::closed() }; SLOTS] }; 2],
            counts: [const { AtomicU64::new(0) }; 3],
            expected: [const { AtomicU32::new(0) }; 3],
        }
    }

    /// The same as [`Self::new`], without a copy through the stack, which a tiny launch would feel.
    pub fn boxed() -> Box<Self> {
        let mut windows = Box::<Self>::new_uninit();
        // SAFETY: all of its parts are atomics, for which zeros are valid.
        unsafe {
            windows.as_mut_ptr().write_bytes(0, 1);
            windows.assume_init()
        }
    }

    /// The accesses since the last call.
    #[inline]
    pub fn take_counts(&self) -> Unseen {
        let [global_loads, global_stores, shared_loads] = [0, 1, 2].map(|index| self.counts[index].load(Relaxed));
        self.counts.iter().for_each(|count| count.store(0, Relaxed));
        Unseen { global_loads, global_stores, shared_loads }
    }

    /// Shuts the windows whose guards have this lifetime.
    #[inline]
    pub fn expire(&self, lifetime: Lifetime) {
        self.expected[lifetime as usize].store(EXPIRED, Relaxed);
    }

    pub fn close_all(&self) {
        self.slots.as_flattened().iter().for_each(|slot| slot.size.store(0, Relaxed));
    }

    /// Lets later accesses near `address` through. A guard's cells must live for as long as a hook may look here.
    #[inline]
    pub fn open(&self, address: usize, Window { range, space, guard }: Window, for_writes: bool) {
        // The hooks find a cell by the alignment of the address.
        if guard.as_ref().is_some_and(|guard| range.start.trailing_zeros() < guard.shift) {
            return;
        }
        let slot = &self.slots[usize::from(for_writes)][slot_of(address)];
        slot.start.store(range.start, Relaxed);
        slot.size.store(range.len(), Relaxed);
        slot.is_global.store((space == Space::Global).into(), Relaxed);
        slot.cells.store(guard.as_ref().map_or(null_mut(), |guard| guard.cells.as_ptr().cast_mut()), Relaxed);
        if let Some(guard) = guard {
            let expected = &self.expected[guard.lifetime as usize];
            expected.store(guard.expected, Relaxed);
            slot.expected.store(from_ref(expected).cast_mut(), Relaxed);
            slot.shift.store(guard.shift as usize, Relaxed);
        }
    }
}
