//! Observers of a kernel's execution, in safe Rust, testable from a list of accesses.
//!
//! An executor describes a launch's memory as a [`Map`], hands [`Checkers`] every [`Access`] and every [`Step`], and
//! takes an [`Outcome`] at the end. This crate runs no kernel, emits no event and reads no environment. It reaches
//! the kernel's memory only through [`Memory`], and its code only through [`CallStack`].
//!
//! A launch is first put through a [`Screen`], which is quick, may have many workers, and can only show that there is
//! nothing to find. If it cannot show that, the launch is undone, and runs again under the checkers that say what and
//! where. A [`Plan`] says which attempt is next.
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
mod heap;
mod input;
mod locals;
mod log;
mod map;
mod pages;
mod plan;
mod race;
mod reach;
mod read_only;
mod screen;
pub mod signature;
mod timeline;
mod trace;
mod traffic;
mod traps;
mod uninitialized;
mod window;
mod workload;
mod written;

pub use dispatch::{Checkers, Options, Outcome, Tracking};
pub use execution::{Access, CallStack, Flow, Grid, LONGEST_TRACE, Memory, Mode, Position, Step, ThreadId, WARP};
pub use footprint::{Footprint, OldBytes};
pub use heap::Heap;
pub use log::Entry;
pub use map::{Map, Region, Space, slot_of};
pub use plan::{Plan, Retry};
pub use screen::Screen;
pub use timeline::{Clock, Conflict, DEFAULT_STREAM, Moment, Pending, Timeline};
pub use trace::{Recorder, Segment, Tracer};
pub use window::{Guard, Lifetime, Unseen, Window};
pub use written::{BY_HOST, BY_KERNEL, UNWRITTEN, Written};
