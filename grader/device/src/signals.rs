//! Says where a kernel was when it crashed, or when the grader called time with SIGXCPU.

use crate::{executor, module::Module};
use grader_protocol::{Actor, Event, Fault, Problem};
use std::{
    cell::{Cell, OnceCell},
    ffi::{c_int, c_void},
    sync::{
        Once, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

pub const MAX_WORKERS: usize = 16;
const HANDLER_STACK: usize = 256 << 10;

/// The OS threads that are running blocks.
static BUSY: [AtomicUsize; MAX_WORKERS] = [const { AtomicUsize::new(0) }; MAX_WORKERS];
/// A whole program, whose host code has lines too.
pub static PROGRAM: OnceLock<&'static Module> = OnceLock::new();

thread_local! {
    /// What a crash on this thread would mean, when that is known beforehand.
    pub static EXPLANATION: Cell<Option<Fault>> = const { Cell::new(None) };
    static STACK: OnceCell<Vec<u8>> = const { OnceCell::new() };
}

/// Installs the handlers, and gives this thread a stack for them that a stack overflow spares.
pub fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGXCPU] {
            // SAFETY: an all-zero `sigaction` is valid, and `handle` has the SA_SIGINFO type.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = handle as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    });
    STACK.with(|stack| {
        stack.get_or_init(|| {
            let mut bytes = vec![0; HANDLER_STACK];
            let stack = libc::stack_t { ss_sp: bytes.as_mut_ptr().cast(), ss_flags: 0, ss_size: bytes.len() };
            // SAFETY: the bytes live as long as this thread.
            unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
            bytes
        });
    });
}

/// Runs `work` as worker number `slot`, which a call of time is passed on to.
pub fn as_worker<T>(slot: usize, work: impl FnOnce() -> T) -> T {
    install();
    // SAFETY: `pthread_self` has no preconditions.
    BUSY[slot].store(unsafe { libc::pthread_self() } as usize, Relaxed);
    let result = work();
    BUSY[slot].store(0, Relaxed);
    result
}

/// The program counter and the frame pointer.
fn registers(context: &libc::ucontext_t) -> (usize, usize) {
    let machine = &context.uc_mcontext;
    #[cfg(target_arch = "x86_64")]
    return (machine.gregs[libc::REG_RIP as usize] as usize, machine.gregs[libc::REG_RBP as usize] as usize);
    #[cfg(target_arch = "aarch64")]
    return (machine.pc as usize, machine.regs[29] as usize);
}

/// Where a function returns to, if it has not made its frame yet or has just left it.
///
/// # Safety
/// The context must be that of a function on a live stack.
unsafe fn bare_returns(context: &libc::ucontext_t) -> [usize; 2] {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a function's stack holds its return address, and its caller's frame above that.
    return unsafe { *(context.uc_mcontext.gregs[libc::REG_RSP as usize] as *const [usize; 2]) };
    #[cfg(target_arch = "aarch64")]
    return [context.uc_mcontext.regs[30] as usize; 2];
}

/// This allocates, which can deadlock in a handler. The process is ending either way, and the
/// grader kills one that lingers; only the line is lost.
extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes valid pointers, and a current worker is suspended on this thread.
    let (worker, (pc, frame), address) =
        unsafe { (executor::current().as_ref(), registers(&*context.cast()), (*info).si_addr() as usize) };
    let problem = |stack_overflow| match signal {
        libc::SIGXCPU => Problem::Interrupted,
        _ => Problem::Crash { signal, stack_overflow },
    };
    let fault = if let Some(worker) = worker.filter(|worker| !worker.stack.is_empty()) {
        let module = worker.grid.module;
        let mut site = module.site(pc);
        let frame = if site.is_some() { frame } else { worker.frame };
        let overflow = (worker.stack.start.saturating_sub(1 << 24)..worker.stack.start + (1 << 16)).contains(&address);
        if signal == libc::SIGXCPU && site.is_some_and(|site| module.is_hook(site)) {
            // SAFETY: the hook was only interrupted.
            let callers = unsafe { bare_returns(&*context.cast()) };
            site = callers.into_iter().find_map(|caller| module.site(caller.wrapping_sub(1))).or(site);
        }
        let mut by = worker.grid.actor(worker.who, if worker.stack.contains(&frame) { frame } else { 0 });
        by.trace.splice(0..0, site);
        Some(Fault { launch: worker.grid.number, problem: problem(overflow), by })
    } else if let Some(busy) = BUSY.iter().map(|slot| slot.load(Relaxed)).find(|&id| id != 0 && signal == libc::SIGXCPU)
    {
        // SAFETY: both calls take any value that `pthread_self` gave on a thread that is still busy.
        unsafe {
            if busy != libc::pthread_self() as usize {
                libc::pthread_kill(busy as libc::pthread_t, signal);
            }
        }
        // Between two threads there is no line to give; the grader asks again.
        return;
    } else {
        let site = PROGRAM.get().and_then(|program| program.site(pc));
        let in_host =
            |site| Fault { launch: u32::MAX, problem: problem(false), by: Actor { thread: None, trace: vec![site] } };
        EXPLANATION.take().or(site.map(in_host))
    };
    fault.into_iter().for_each(|fault| Event::Fault(fault).emit());
    // SAFETY: restores the default action, which ends the process when this handler returns.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
