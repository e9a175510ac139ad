//! Observers of a kernel's execution, in safe Rust, testable from a list of accesses.
//!
//! An executor describes a launch's memory as a [`Map`], hands [`Checkers`] every [`Access`] and every [`Step`], and
//! takes an [`Outcome`] at the end. This crate runs no kernel, emits no event and reads no environment. It reaches
//! the kernel's memory only through [`Memory`], and its code only through [`CallStack`].
//!
//! Each checker is one module, and `dispatch` is the only one that knows them all. What lies between launches, the
//! order of streams, is the [`Timeline`].

#![forbid(unsafe_code)]

mod absent_lanes;
mod alignment;
mod bounds;
mod dispatch;
mod divergence;
mod execution;
mod footprint;
mod input;
mod locals;
mod log;
mod map;
mod race;
mod reach;
mod read_only;
pub mod signature;
mod timeline;
mod traffic;
mod traps;
mod uninitialized;
mod workload;
mod writer;

pub use dispatch::{Checkers, Options, Outcome, Tracking};
pub use execution::{Access, CallStack, Flow, Grid, LONGEST_TRACE, Memory, Mode, Position, Step, ThreadId, WARP};
pub use footprint::{Footprint, OldBytes};
pub use log::Entry;
pub use map::{Map, Region, Space};
pub use timeline::{Clock, Conflict, DEFAULT_STREAM, Moment, Pending, Timeline};
pub use uninitialized::{BY_HOST, BY_KERNEL, UNWRITTEN};
pub use writer::LastWrite;
