//! Runs artifacts under limits, and collects their outputs and what the checkers saw.

pub mod gpu;
mod pace;
pub mod sanitizer;
pub mod session;
pub mod slurm;
pub mod symbols;

pub use gpu::Gpu;
pub use session::{Mode, Outcome, Request, Session};
