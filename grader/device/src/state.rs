//! Everything that the device remembers between calls, behind one lock.

use crate::{driver::Error, memory::Memory, module::Module};
use grader_protocol::{Actor, Breakage, Event, Fault, Problem, Reason, Summary};
use std::{
    cell::Cell,
    sync::{Mutex, MutexGuard, PoisonError},
};

pub struct Device {
    pub memory: Memory,
    pub modules: Vec<&'static Module>,
    /// The byte that fills fresh memory.
    pub poison: u8,
    pub checked: bool,
    pub summary: Summary,
    /// After a kernel faults, a real driver fails every later call in the same way.
    pub sticky: Option<Error>,
    /// What kernels printed, held until the host synchronises, as a GPU does.
    pub printed: Vec<u8>,
    /// In a measured run, the address and the bytes of a download that the host has not waited for.
    pub withheld: Option<(usize, Vec<u8>)>,
}

static DEVICE: Mutex<Device> = Mutex::new(Device {
    memory: Memory::new(),
    modules: Vec::new(),
    poison: 0,
    checked: true,
    summary: Summary { launches: 0, zeroed: false, launch_refused: false, kernel_seconds: 0.0, copy_seconds: 0.0 },
    sticky: None,
    printed: Vec::new(),
    withheld: None,
});

thread_local! {
    /// The frame of the runtime-API call in progress, which gives a whole program's refusals a line.
    pub static CALLER: Cell<usize> = const { Cell::new(0) };
}

pub fn device() -> MutexGuard<'static, Device> {
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Device {
    /// The host has waited for the device.
    pub fn synchronize(&mut self) {
        self.memory.settle();
        self.deliver();
        print(&std::mem::take(&mut self.printed));
    }

    /// Ends a download that was withheld.
    pub fn deliver(&mut self) {
        if let Some((address, bytes)) = self.withheld.take() {
            // SAFETY: the copy checked this range, and freeing memory synchronises first.
            unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        }
    }

    /// Reports something that the host did, at the line of `frame` if that is not 0.
    pub fn report(&self, problem: Problem, frame: usize) {
        let trace = self.modules.first().map(|module| module.trace(frame)).unwrap_or_default();
        Event::Fault(Fault { launch: self.summary.launches, problem, by: Actor { thread: None, trace } }).emit();
    }

    /// Refuses a call as a real driver does, and adds the reason, which a real driver keeps to itself.
    pub fn refuse(&self, error: Error, reason: Reason) -> Error {
        self.report(Problem::Refused { error: error.name().into(), reason }, CALLER.get());
        error
    }
}

/// Writes through C's buffer, to keep the order with a whole program's own `printf`.
pub fn print(text: &[u8]) {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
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
