//! The library's allocator, which lets a signal handler allocate.
//!
//! A signal may interrupt `malloc`, or come from a heap that the program has corrupted. So a thread that is writing its
//! last report allocates from a static reserve and frees nothing. All other allocations go to the system.

use super::loan::thread_id;
use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{
        AtomicI32, AtomicUsize,
        Ordering::{Acquire, Relaxed, Release},
    },
};

/// This is ample for a report from each worker, and costs nothing until it is touched.
const RESERVE_BYTES: usize = 1 << 20;

static mut RESERVE: [u8; RESERVE_BYTES] = [0; RESERVE_BYTES];
static RESERVE_USED: AtomicUsize = AtomicUsize::new(0);
/// The id of the thread that allocates from the reserve, or 0.
static RESERVE_USER: AtomicI32 = AtomicI32::new(0);

/// Runs `report` without a call of `malloc` or `free`. Threads take turns, so a thread must not nest two calls.
pub fn using_reserve(report: impl FnOnce()) {
    let id = thread_id();
    while RESERVE_USER.compare_exchange(0, id, Acquire, Relaxed).is_err() {
        std::thread::yield_now();
    }
    report();
    RESERVE_USER.store(0, Release);
}

#[inline]
fn uses_reserve() -> bool {
    let user = RESERVE_USER.load(Relaxed);
    user != 0 && user == thread_id()
}

#[inline]
fn is_in_reserve(pointer: *mut u8) -> bool {
    pointer.addr().wrapping_sub((&raw const RESERVE).addr()) < RESERVE_BYTES
}

/// Returns zeroed bytes that have never been handed out, or null.
#[cold]
fn take_from_reserve(layout: Layout) -> *mut u8 {
    let padded = layout.size().saturating_add(layout.align());
    let claim = |used: usize| used.checked_add(padded).filter(|&end| end <= RESERVE_BYTES);
    let Ok(offset) = RESERVE_USED.fetch_update(Relaxed, Relaxed, claim) else { return std::ptr::null_mut() };
    let start = (&raw mut RESERVE).cast::<u8>().wrapping_add(offset);
    start.map_addr(|address| address.next_multiple_of(layout.align()))
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: a block is either the system's, or an aligned part of the reserve that is handed out once. Only the system's
// own blocks are given back to it.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the system's contract is the caller's.
        if uses_reserve() { take_from_reserve(layout) } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the system's contract is the caller's.
        if uses_reserve() { take_from_reserve(layout) } else { unsafe { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if !uses_reserve() && !is_in_reserve(pointer) {
            // SAFETY: the block is the system's, and the caller gives its layout.
            unsafe { System.dealloc(pointer, layout) };
        }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !uses_reserve() && !is_in_reserve(pointer) {
            // SAFETY: the block is the system's, and the rest of the contract is the caller's.
            return unsafe { System.realloc(pointer, layout, new_size) };
        }
        // SAFETY: the caller promises that the new size is not 0, and makes a valid layout with this alignment.
        let moved = unsafe { self.alloc(Layout::from_size_align_unchecked(new_size, layout.align())) };
        if !moved.is_null() {
            // SAFETY: the two blocks are distinct, and both are at least this long.
            unsafe { std::ptr::copy_nonoverlapping(pointer, moved, layout.size().min(new_size)) };
        }
        moved
    }
}
