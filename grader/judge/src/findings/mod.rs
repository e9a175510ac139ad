//! Turns single observations into findings. Nothing here asks for a run.

pub mod budget;
mod causes;
pub mod clues;
pub mod failures;
mod faults;
pub mod host_rules;
mod overlap;
mod races;
pub mod remarks;
pub mod sanitizer;
pub mod work;
