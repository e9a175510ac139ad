//! Switches between the scheduler's stack and a fiber's.
//!
//! Every thread passes here at every barrier. A switch that calls or returns upsets the processor's prediction of
//! returns, which costs more than all the rest. This one only jumps, so a thread that wakes returns by the calls that
//! the thread before it has just made.

use std::arch::{asm, naked_asm};

/// What a fresh stack starts with. It is given the argument of the first [`switch`] to it.
pub type Entry = unsafe extern "C" fn(usize) -> !;

/// What a stack has on top while it waits: where to go on, and three words that the code there needs.
type Parked = [usize; 4];

/// Prepares a stack that grows down from `base`, and returns the stack pointer to switch to.
///
/// # Safety
/// `base` must be a multiple of 16, and the memory below it must be the caller's to use as a stack.
pub unsafe fn prepare(base: usize, entry: Entry) -> usize {
    let top = base - size_of::<Parked>();
    // SAFETY: the contract allows this write.
    unsafe { (top as *mut Parked).write([start as *const () as usize, entry as usize, 0, 0]) };
    top
}

/// Parks the running stack, stores its pointer in `save`, and goes on with the stack at `to`, to which it hands
/// `argument`. Returns what it is handed when it is switched to again.
///
/// # Safety
/// `to` must come from [`prepare`] or from `save` on this OS thread, and must be used once. `save` must be writable.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub unsafe fn switch(save: *mut usize, to: usize, mut argument: usize) -> usize {
    // SAFETY: the two registers that cannot be named as clobbered are kept on the stack.
    unsafe {
        asm!(
            "lea rax, [rip + 2f]",
            "push rbp",
            "push rbx",
            "push rax",
            "mov [rdx], rsp",
            "mov rsp, rsi",
            "pop rax",
            "jmp rax",
            "2:",
            "pop rbx",
            "pop rbp",
            inlateout("rdi") argument, in("rsi") to, in("rdx") save,
            lateout("r12") _, lateout("r13") _, lateout("r14") _, lateout("r15") _, clobber_abi("C"),
        );
    }
    argument
}

/// The outermost frame of a fiber, where debuggers and unwinders stop.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn start() {
    naked_asm!(".cfi_startproc", ".cfi_undefined rip", "pop rax", "xor ebp, ebp", "call rax", "ud2", ".cfi_endproc")
}

/// # Safety
/// As for its counterpart above.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub unsafe fn switch(save: *mut usize, to: usize, mut argument: usize) -> usize {
    // SAFETY: the two registers that cannot be named as clobbered are kept on the stack.
    unsafe {
        asm!(
            "adr x3, 2f",
            "stp x3, x19, [sp, #-32]!",
            "str x29, [sp, #16]",
            "mov x3, sp",
            "str x3, [x2]",
            "mov sp, x1",
            "ldr x3, [sp]",
            "br x3",
            "2:",
            "ldp x19, x29, [sp, #8]",
            "add sp, sp, #32",
            inlateout("x0") argument, in("x1") to, in("x2") save,
            lateout("x20") _, lateout("x21") _, lateout("x22") _, lateout("x23") _, lateout("x24") _,
            lateout("x25") _, lateout("x26") _, lateout("x27") _, lateout("x28") _, clobber_abi("C"),
        );
    }
    argument
}

#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
unsafe extern "C" fn start() {
    naked_asm!(
        ".cfi_startproc",
        ".cfi_undefined x30",
        "ldr x3, [sp, #8]",
        "mov x29, #0",
        "blr x3",
        "brk #0",
        ".cfi_endproc"
    )
}
