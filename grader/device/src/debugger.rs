//! Lets gdb stop in one CUDA thread without a look at all the others. `debugger/cuda.py` is the other side.

use crate::executor::Grid;
use grader_protocol::FOCUS_VARIABLE;
use std::sync::{
    LazyLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

/// The launch, the block's three indices and the thread's three. The debugger may change them.
#[unsafe(export_name = "graderFocus")]
static FOCUS: [AtomicU64; 7] = [const { AtomicU64::new(u64::MAX) }; 7];

/// The running launch's number, the address of its launcher, and the latest [`Turn`].
#[unsafe(export_name = "graderState")]
static STATE: [AtomicU64; 3] = [const { AtomicU64::new(0) }; 3];

/// Whether a debugger has asked for one worker, so that threads run in one order.
pub static ATTACHED: LazyLock<bool> = LazyLock::new(|| {
    let focus = std::env::var(FOCUS_VARIABLE);
    let numbers = focus.iter().flat_map(|focus| focus.split(' ')).filter_map(|number| number.parse().ok());
    FOCUS.iter().zip(numbers).for_each(|(slot, number)| slot.store(number, Relaxed));
    focus.is_ok()
});

#[derive(Clone, Copy)]
pub enum Turn {
    Runs,
    Waits,
    Returns,
}

pub fn launches(grid: &Grid) {
    STATE[0].store(grid.number.into(), Relaxed);
    STATE[1].store(grid.invoke as usize as u64, Relaxed);
}

/// Tells the debugger, if this is the thread in focus.
#[cold]
pub fn tell(launch: u32, block: [u32; 3], thread: [u32; 3], turn: Turn) {
    let place = [launch].into_iter().chain(block).chain(thread);
    if place.zip(&FOCUS).all(|(number, wanted)| u64::from(number) == wanted.load(Relaxed)) {
        STATE[2].store(turn as u64, Relaxed);
        focus_turns();
    }
}

// The debugger's breakpoints go on these two. Their bodies differ so that they are not merged.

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
