//! The CPU device: a `libcuda.so` that runs a kernel, compiled as C++, on the CPU.
//!
//! `driver` is the API that hosts call, `executor` runs a launch, `hooks` is what the compiled
//! kernel calls on every access, and `checkers` observe the executor.

mod calls;
mod checkers;
mod debugger;
mod driver;
mod executor;
mod hooks;
mod launch;
mod memory;
mod module;
mod signals;
mod state;
mod watchdog;
