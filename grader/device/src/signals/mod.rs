//! Says where a program was when it crashed, or when SIGXCPU told it that its time is up.
//!
//! The handler reads only atomics and data that never changes, and does not call `malloc`.

pub mod floats;
mod heap;
mod loan;
pub mod progress;

pub use loan::thread_id;

use crate::{
    crew::{self, MAX_WORKERS},
    executor::Location,
    frame,
    module::Module,
    watchdog,
};
use grader_checkers::LONGEST_TRACE;
use grader_protocol::{Actor, Event, Fault, Problem};
use loan::Loan;
use std::{
    ffi::{c_int, c_void},
    ops::Range,
    sync::{Once, OnceLock},
};

const SIGNALS: [c_int; 6] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGXCPU];
const HANDLER_STACK_BYTES: usize = 256 << 10;
/// A crash counts as a stack overflow if its address is this far below a stack's limit, or this far above it.
const OVERFLOW_REACH: (usize, usize) = (1 << 24, 1 << 16);

/// Where each busy worker is.
static WORKERS: [Loan<Location>; MAX_WORKERS] = [const { Loan::new() }; MAX_WORKERS];
/// What a crash would mean, when that is known beforehand.
static EXPLANATION: Loan<Fault> = Loan::new();
/// A whole program, whose host code has lines too.
pub static PROGRAM: OnceLock<&'static Module> = OnceLock::new();

/// Installs the handlers, and gives this thread a stack for them that a stack overflow spares.
pub fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // The handler must find the unwinder loaded.
        drop(frame::unwind());
        // SAFETY: an all-zero `sigaction` is valid.
        let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        for signal in SIGNALS {
            // All of these are blocked in the handler, so that it never interrupts itself.
            // SAFETY: the set is a field of a local.
            unsafe { libc::sigaddset(&mut action.sa_mask, signal) };
        }
        for signal in SIGNALS {
            // SAFETY: `handle` has the type that SA_SIGINFO calls for, and this library is never unloaded.
            unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
        }
    });
    thread_local! {
        static STACK: HandlerStack = HandlerStack::install();
    }
    // This fails only in a thread that is already ending, which then does without the stack.
    let _ = STACK.try_with(|_| {});
}

/// The calling thread's stack for signal handlers, until this is dropped.
struct HandlerStack(Vec<u8>);

impl HandlerStack {
    fn install() -> Self {
        let mut stack = Self(vec![0; HANDLER_STACK_BYTES]);
        let setting = libc::stack_t { ss_sp: stack.0.as_mut_ptr().cast(), ss_flags: 0, ss_size: HANDLER_STACK_BYTES };
        // SAFETY: nothing else uses the bytes, and `drop` withdraws them before they are freed.
        unsafe { libc::sigaltstack(&setting, std::ptr::null_mut()) };
        stack
    }
}

impl Drop for HandlerStack {
    fn drop(&mut self) {
        let setting = libc::stack_t { ss_sp: std::ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
        // SAFETY: the pointer is to a local.
        unsafe { libc::sigaltstack(&setting, std::ptr::null_mut()) };
    }
}

/// Runs `work` as worker number `slot`, so that a signal is reported at `location`.
pub fn as_worker<T>(slot: usize, location: &Location, work: impl FnOnce() -> T) -> T {
    install();
    WORKERS[slot].during(location, work)
}

/// Runs `work`, and reports `fault` if it crashes. The device's lock must be held, so that no other thread does this.
pub fn explaining_crash<T>(fault: &Fault, work: impl FnOnce() -> T) -> T {
    EXPLANATION.during(fault, work)
}

/// What the system says about a signal.
struct Interruption {
    signal: c_int,
    /// The address whose access failed, if the signal is about one.
    address: usize,
    program_counter: usize,
    frame_pointer: usize,
    stack_pointer: usize,
    #[cfg(target_arch = "aarch64")]
    link_register: usize,
}

impl Interruption {
    #[cfg(target_arch = "x86_64")]
    fn new(signal: c_int, address: usize, machine: &libc::mcontext_t) -> Self {
        let [program_counter, frame_pointer, stack_pointer] =
            [libc::REG_RIP, libc::REG_RBP, libc::REG_RSP].map(|register| machine.gregs[register as usize] as usize);
        Self { signal, address, program_counter, frame_pointer, stack_pointer }
    }

    #[cfg(target_arch = "aarch64")]
    fn new(signal: c_int, address: usize, machine: &libc::mcontext_t) -> Self {
        let [program_counter, frame_pointer, stack_pointer, link_register] =
            [machine.pc, machine.regs[29], machine.sp, machine.regs[30]].map(|value| value as usize);
        Self { signal, address, program_counter, frame_pointer, stack_pointer, link_register }
    }

    /// Where the function may return to, if it has not made its frame yet or has just left it.
    ///
    /// # Safety
    /// All of `stack` must be readable.
    #[cfg(target_arch = "x86_64")]
    unsafe fn frameless_returns(&self, stack: Range<usize>) -> [usize; 2] {
        let top = self.stack_pointer;
        if !stack.contains(&top) || stack.end - top < size_of::<[usize; 2]>() {
            return [0; 2];
        }
        // SAFETY: both words lie inside `stack`.
        unsafe { (top as *const [usize; 2]).read_unaligned() }
    }

    /// # Safety
    /// This has no contract of its own, and is `unsafe` only to match its counterpart.
    #[cfg(target_arch = "aarch64")]
    unsafe fn frameless_returns(&self, _: Range<usize>) -> [usize; 2] {
        [self.link_register; 2]
    }

    fn is_timeout(&self) -> bool {
        self.signal == libc::SIGXCPU
    }

    fn problem(&self, stack_overflow: bool) -> Problem {
        if self.is_timeout() { Problem::Interrupted } else { Problem::Crash { signal: self.signal, stack_overflow } }
    }

    /// The sites in a module of the interrupted code and of the calls that led to it, even through a library.
    fn unwound(&self, module: &Module) -> impl Iterator<Item = u64> {
        let callers = frame::unwind().skip_while(|&address| address != self.program_counter).skip(1);
        let addresses = [self.program_counter].into_iter().chain(callers.map(|address| address.wrapping_sub(1)));
        addresses.filter_map(|address| module.site(address))
    }

    /// Leaves the handler for good, and ends the CUDA thread, if the signal came in its own code. That holds no lock.
    fn drop_thread(&self, location: &Location, mask: &libc::sigset_t) {
        if location.stack().is_some() && location.module.site(self.program_counter).is_some() {
            // SAFETY: the mask is the one that a return would restore. This thread is the location's worker, whose
            // fiber was running code that is not the device's.
            unsafe {
                libc::pthread_sigmask(libc::SIG_SETMASK, mask, std::ptr::null_mut());
                location.end_launch();
            }
        }
    }

    /// For a tick of the leading worker's.
    fn has_time_left(&self, location: &Location) -> bool {
        let taken = watchdog::tick(location);
        if PROGRAM.get().is_some() && taken.is_some_and(|taken| taken >= watchdog::SAMPLING_DELAY) {
            self.sample(location);
        }
        taken.is_some()
    }

    /// Samples the student's own frames, which lie above those of the hooks.
    fn sample(&self, location: &Location) {
        let is_in_module = location.module.site(self.program_counter).is_some();
        let lowest = if is_in_module { self.stack_pointer } else { location.last_frame() };
        if let Some(stack) = location.stack().filter(|stack| stack.readable().contains(&lowest)) {
            // SAFETY: a fiber's stack is never unmapped, and its base is aligned.
            unsafe { progress::sample(location.id().thread, lowest..stack.base) };
        }
    }

    /// The fault of the CUDA thread that the signal interrupted, if one was running.
    fn in_kernel(&self, location: &Location) -> Option<Fault> {
        let (module, stack) = (location.module, location.stack()?);
        let mut site = module.site(self.program_counter);
        // Outside the module the register need not hold a frame, so the latest hook's frame stands in.
        let frame = if site.is_some() { self.frame_pointer } else { location.last_frame() };
        if self.is_timeout() && site.is_some_and(|site| module.is_hook(site)) {
            // SAFETY: a fiber's stack is never unmapped.
            let callers = unsafe { self.frameless_returns(stack.readable()) };
            site = callers.into_iter().find_map(|caller| module.site(caller.wrapping_sub(1))).or(site);
        }
        // SAFETY: a fiber's stack is never unmapped.
        let calls = unsafe { frame::doubtful_calls(module, frame, stack.readable()) };
        let mut by = location.grid.actor(location.id(), calls.take(LONGEST_TRACE).collect());
        by.trace.splice(0..0, site);
        let near_limit = stack.limit.saturating_sub(OVERFLOW_REACH.0)..stack.limit + OVERFLOW_REACH.1;
        // A block that is too young to be sampled has at least seen others finish.
        let has_predecessors = location.id().block > 0 || location.grid.launch > 0;
        let is_working =
            self.is_timeout() && PROGRAM.get().is_some() && progress::is_getting_on().unwrap_or(has_predecessors);
        let problem = if is_working { Problem::StillWorking } else { self.problem(near_limit.contains(&self.address)) };
        Some(Fault::new(location.grid.launch, problem, by))
    }

    fn in_host(&self) -> Option<Fault> {
        EXPLANATION.inspect(Fault::clone).or_else(|| {
            let trace: Vec<_> = self.unwound(PROGRAM.get()?).collect();
            (!trace.is_empty()).then(|| Fault::new(u32::MAX, self.problem(false), Actor { thread: None, trace }))
        })
    }
}

/// # Safety
/// Only the system may call this, as the handler of a signal.
unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a `siginfo_t` and a `ucontext_t`.
    let (address, code, context) =
        unsafe { ((*info).si_addr(), (*info).si_code, &mut *context.cast::<libc::ucontext_t>()) };
    let interruption = Interruption::new(signal, address as usize, &context.uc_mcontext);
    let is_float_trap = signal == libc::SIGFPE && floats::resume(code, &mut context.uc_mcontext);
    let is_tick = interruption.is_timeout() && code == libc::SI_TIMER;
    let own = WORKERS.iter().position(|worker| worker.inspect(|_| ()).is_some());
    if let Some(own) = own.filter(|_| crew::is_screening()) {
        // Only a lone worker can say which thread is the first to crash, or to make a NaN.
        if !interruption.is_timeout() {
            crew::abandon();
        }
        if crew::is_abandoned() {
            WORKERS[own].inspect(|location| interruption.drop_thread(location, &context.uc_sigmask));
            if is_tick || is_float_trap {
                return;
            }
        }
    }
    if is_float_trap {
        WORKERS[0].inspect(|location| floats::note(code, location, interruption.unwound(location.module)));
        return;
    }
    let leader = crew::leader();
    let is_out_of_time = |own: usize| WORKERS[own].inspect(|it| interruption.has_time_left(it)) == Some(false);
    if is_tick && !own.filter(|_| own == leader).is_some_and(is_out_of_time) {
        return;
    }
    let is_in_kernel = own.and_then(|own| WORKERS[own].inspect(Location::stack)?).is_some();
    if interruption.is_timeout()
        && !(is_in_kernel && own == leader)
        && let Some(worker) = leader.and_then(|leader| WORKERS[leader].lender())
    {
        // A worker that is between two CUDA threads has no line to give, and the signal will be sent again.
        if worker != thread_id() {
            forward(signal, worker);
        }
        return;
    }
    heap::using_reserve(|| {
        let in_kernel =
            WORKERS.iter().find_map(|worker| worker.inspect(|location| interruption.in_kernel(location))?);
        if let Some(fault) = in_kernel.or_else(|| interruption.in_host()) {
            Event::Fault(fault).emit();
        }
    });
    // SAFETY: both calls are async-signal-safe. The default action ends the process when this handler returns.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// Sends a signal to another thread of this process. Unlike `pthread_kill`, this is harmless if the thread has ended.
fn forward(signal: c_int, thread: libc::pid_t) {
    // SAFETY: `tgkill` takes any numbers, and `errno` is this thread's own. The interrupted code may yet read it.
    unsafe {
        let errno = *libc::__errno_location();
        libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, signal);
        *libc::__errno_location() = errno;
    }
}
