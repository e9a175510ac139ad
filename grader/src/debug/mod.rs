//! Starts a debugger in the thread that matters: cuda-gdb on a GPU, gdb on the CPU device.

mod debugger;
mod launch;
mod plan;
pub mod target;
pub mod vscode;

pub use debugger::Debugger;
pub use launch::Launch;
pub use plan::{Plan, Wishes};
pub use target::Stop;
