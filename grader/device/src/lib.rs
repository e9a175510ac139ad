//! The CPU device: a `libcuda.so` that runs a kernel, compiled as C++, on the CPU.
//!
//! `driver` is the API that hosts call. `launch` spreads a kernel's blocks over workers, and `executor` runs each
//! block's threads on fibers. The compiled kernel calls `hooks` on every access, and those tell the checkers, which
//! are the crate `grader-checkers`. `host` watches a whole program's host code, `history` adds the host's lines to a
//! fault, and `remarks` notes what is legal but probably unmeant.
//!
//! # Safety
//!
//! The student's code runs in this process, so all reasoning about `unsafe` here assumes two things of it. It keeps the
//! contracts of the driver API, and it does not overwrite memory through accesses that no hook checks, such as an
//! overrun of its own stack. A program that breaks them may crash or be misjudged, which is why it has a process of its
//! own.

mod calls;
mod crew;
mod debugger;
mod driver;
mod executor;
mod frame;
mod history;
mod hooks;
mod host;
mod launch;
mod memory;
mod module;
mod ordinals;
mod remarks;
mod settings;
mod signals;
mod state;
mod trace;
mod watchdog;
