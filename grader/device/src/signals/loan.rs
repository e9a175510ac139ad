//! Lets a thread lend a reference to its own signal handler.
//!
//! A thread-local variable would not do: in a library loaded at run time, a thread's first use of one allocates.

use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::SeqCst, compiler_fence};

/// The system's number for the calling thread, which is never 0.
pub fn thread_id() -> libc::pid_t {
    // SAFETY: `gettid` has no preconditions. It is a bare system call, as glibc has a wrapper only from 2.30 on.
    unsafe { libc::syscall(libc::SYS_gettid) as libc::pid_t }
}

pub struct Loan<T> {
    /// The id of the thread that lends, or 0.
    lender: AtomicI32,
    value: AtomicPtr<T>,
}

/// A handler may come between any two instructions, as another thread may, so what it sees must be `Sync`.
impl<T: Sync> Loan<T> {
    pub const fn new() -> Self {
        Self { lender: AtomicI32::new(0), value: AtomicPtr::new(std::ptr::null_mut()) }
    }

    /// Lends `value` while `work` runs. A panic aborts this library, so the loan always ends here.
    pub fn during<R>(&self, value: &T, work: impl FnOnce() -> R) -> R {
        assert!(self.lender.compare_exchange(0, thread_id(), SeqCst, SeqCst).is_ok(), "one loan is made at a time");
        self.value.store(std::ptr::from_ref(value).cast_mut(), SeqCst);
        // The fences keep an access that crashes from being moved out of the loan.
        compiler_fence(SeqCst);
        let result = work();
        compiler_fence(SeqCst);
        self.value.store(std::ptr::null_mut(), SeqCst);
        self.lender.store(0, SeqCst);
        result
    }

    pub fn lender(&self) -> Option<libc::pid_t> {
        Some(self.lender.load(SeqCst)).filter(|&id| id != 0)
    }

    /// Calls `look` on the value, if it is the calling thread that lends one.
    pub fn inspect<R>(&self, look: impl FnOnce(&T) -> R) -> Option<R> {
        if self.lender()? != thread_id() {
            return None;
        }
        // SAFETY: this thread is inside `during`, which borrows the value and cannot go on before `look` has returned.
        unsafe { self.value.load(SeqCst).as_ref() }.map(look)
    }
}
