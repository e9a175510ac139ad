//! Everything that the device remembers between calls, behind one lock.

use crate::{
    driver::Error,
    follow::Writers,
    frame::{self, Frame, Stack},
    memory::Memory,
    module::Module,
};
use grader_checkers::CallStack;
use grader_protocol::{Actor, Breakage, Event, Fault, Problem, Reason, Summary};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Device {
    pub memory: Memory,
    pub modules: Vec<&'static Module>,
    /// The byte that fills fresh memory.
    pub poison: u8,
    /// Whether launches run under every checker, or only under those that keep no history.
    pub checked: bool,
    /// Whether even an unchecked launch has only one worker.
    pub in_order: bool,
    pub summary: Summary,
    /// After a kernel faults, a real driver fails every later call in the same way.
    pub sticky_error: Option<Error>,
    /// What kernels printed is held until the host synchronises, as it is on a GPU.
    pub printed: Vec<u8>,
    pub writers: Writers,
    /// In a measured run, the address and the right bytes of a download that the host has not waited for.
    delayed_download: Option<(usize, Vec<u8>)>,
}

static DEVICE: Mutex<Device> = Mutex::new(Device {
    memory: Memory::new(),
    modules: Vec::new(),
    poison: 0,
    checked: true,
    in_order: false,
    summary: Summary { launches: 0, zeroed: false, launch_refused: false, kernel_seconds: 0.0, copy_seconds: 0.0 },
    sticky_error: None,
    printed: Vec::new(),
    writers: Writers::new(),
    delayed_download: None,
});

/// A launch holds this lock until it ends, so no kernel runs while anyone else has it.
pub fn device() -> MutexGuard<'static, Device> {
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Device {
    /// Does what must have happened once the host has waited for the device.
    pub fn synchronize(&mut self) {
        self.memory.clear_unfinished();
        self.finish_download();
        print(&std::mem::take(&mut self.printed));
    }

    /// Inverts the bytes of a download until [`Self::finish_download`], so that a host that reads too early gets wrong
    /// bytes every time, and not only by chance.
    ///
    /// # Safety
    /// The range must lie in one live allocation, and no reference into it may be alive.
    pub unsafe fn delay_download(&mut self, address: usize, len: usize) {
        // SAFETY: the contract allows this slice.
        let bytes = unsafe { std::slice::from_raw_parts_mut(address as *mut u8, len) };
        self.delayed_download = Some((address, bytes.to_vec()));
        bytes.iter_mut().for_each(|byte| *byte = !*byte);
    }

    pub fn finish_download(&mut self) {
        let Some((address, bytes)) = self.delayed_download.take() else { return };
        if self.memory.room_at(address).is_some_and(|room| room >= bytes.len()) {
            // SAFETY: the range lies in a live allocation.
            unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        }
    }

    /// Reports something that the host did, at the line of `frame` if there is one.
    pub fn report(&self, problem: Problem, frame: Frame) {
        let trace = self.modules.first().map(|&module| Stack { module, frame }.trace()).unwrap_or_default();
        Event::Fault(Fault { launch: self.summary.launches, problem, by: Actor { thread: None, trace } }).emit();
    }

    /// Refuses a call as a real driver does, and reports the reason, which a real driver does not give.
    pub fn refuse(&self, error: Error, reason: Reason) -> Error {
        frame::with_api_call(|frame| self.report(Problem::Refused { error: error.name().into(), reason }, frame));
        error
    }
}

/// Writes through C's buffer, to keep the order with a whole program's own `printf`.
pub fn print(text: &[u8]) {
    unsafe extern "C" {
        static mut stdout: *mut libc::FILE;
    }
    if !text.is_empty() {
        // SAFETY: the pointer and the length are a slice's, and `stdout` is the C library's.
        unsafe {
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
            libc::fflush(stdout);
        }
    }
}

/// Ends the process for a fault of the machine, which the grader reports as such.
pub fn broken(cause: Breakage) -> ! {
    Event::Broken(cause).emit();
    // SAFETY: `_exit` has no preconditions. Exit handlers are skipped as they may take the lock.
    unsafe { libc::_exit(2) }
}
