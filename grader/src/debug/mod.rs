//! Starts a debugger in the thread that matters: cuda-gdb on a GPU, gdb on the CPU device.

mod plan;
mod stop;
pub mod vscode;

pub use plan::{Plan, Wishes};
