//! Evidence in; findings and the stage out. Nothing here runs a program or knows an exercise.

mod buffers;
pub mod builds;
pub mod clues;
pub mod failures;
pub mod faults;
mod finding;
pub mod misuse;
pub mod order;
pub mod output;
pub mod patterns;
pub mod sanitized;
pub mod stage;
pub mod traffic;

pub use finding::{Finding, Kind, Measurement, Place, Source};
