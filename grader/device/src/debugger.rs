//! Lets gdb stop in one CUDA thread without stopping in all the others. `debugger/cuda.py` is the other side.

use crate::executor::Invocation;
use grader_checkers::{Grid, ThreadId};
use grader_protocol::{Action, FOCUS_OFFSET_VARIABLE, FOCUS_VARIABLE};
use std::{
    ops::Range,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

/// The launch, the block's three indices and the thread's three. The debugger may change them.
#[unsafe(export_name = "graderFocus")]
static FOCUS: [AtomicU64; 7] = [const { AtomicU64::new(u64::MAX) }; 7];

/// The running launch's number, the address of its launcher, the latest [`Turn`], and whether the thread has faulted.
#[unsafe(export_name = "graderState")]
static STATE: [AtomicU64; 4] = [const { AtomicU64::new(0) }; 4];

/// The offset of the access that the debugger waits for, and whether that is a read.
static WATCHED: LazyLock<Option<(usize, bool)>> = LazyLock::new(|| {
    let (offset, action) = crate::settings::get(FOCUS_OFFSET_VARIABLE)?.split_once(' ')?;
    Some((offset.parse().ok()?, action == "read"))
});

/// Whether a debugger is attached, which needs threads to run in one order. The first use sets the focus.
pub static ATTACHED: LazyLock<bool> = LazyLock::new(|| {
    let Some(focus) = crate::settings::get(FOCUS_VARIABLE) else { return false };
    let numbers = focus.split(' ').filter_map(|number| number.parse().ok());
    FOCUS.iter().zip(numbers).for_each(|(slot, number)| slot.store(number, Relaxed));
    true
});

/// What the thread in focus has just done. `debugger/cuda.py` has the same numbers.
#[derive(Clone, Copy)]
pub enum Turn {
    Runs,
    Waits,
    Returns,
}

pub fn announce_launch(invocation: &Invocation) {
    STATE[0].store(invocation.grid.launch.into(), Relaxed);
    STATE[1].store(invocation.invoke as usize as u64, Relaxed);
}

/// Tells the debugger if this is the thread in focus, and returns whether it is.
#[cold]
pub fn tell(grid: &Grid, id: ThreadId, turn: Turn) -> bool {
    let place = [grid.launch].into_iter().chain(grid.block_idx(id.block)).chain(grid.thread_idx(id.thread));
    let is_in_focus = place.zip(&FOCUS).all(|(number, wanted)| u64::from(number) == wanted.load(Relaxed));
    if is_in_focus {
        STATE[2].store(turn as u64, Relaxed);
        focus_turns();
    }
    is_in_focus
}

/// The thread in focus is about to use these bytes of some buffer.
pub fn focus_accesses(offsets: Option<Range<usize>>, action: Action) {
    if let (Some((offset, is_read)), Some(offsets)) = (*WATCHED, offsets)
        && offsets.contains(&offset)
        && is_read == (action == Action::Read)
    {
        STATE[3].store(0, Relaxed);
        focus_arrives();
    }
}

/// The thread in focus has failed a check. With `is_fatal` it does not go on.
pub fn focus_traps(is_fatal: bool) {
    if WATCHED.is_none() {
        STATE[3].store(is_fatal.into(), Relaxed);
        focus_arrives();
    }
}

// The debugger's breakpoints go on these three. Their bodies differ so that they are not merged.

#[unsafe(export_name = "graderFocusArrives")]
#[inline(never)]
extern "C" fn focus_arrives() {
    std::hint::black_box(3);
}

#[unsafe(export_name = "graderFocusTurns")]
#[inline(never)]
extern "C" fn focus_turns() {
    std::hint::black_box(1);
}

#[unsafe(export_name = "graderThreadFaults")]
#[inline(never)]
pub extern "C" fn thread_faults() {
    std::hint::black_box(2);
}
