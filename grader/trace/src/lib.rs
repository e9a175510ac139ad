//! Reads the trace of a run: who wrote a value, and which inputs reached it. It does no I/O and holds no wording.
//!
//! A program is run twice. The *survey* shows which bytes each block uses, and so which blocks lie behind a value
//! ([`Plan`]). The second run follows just those, and records each access and the flow of data. An [`Explanation`] joins
//! the two, and gives the [`Story`] of one value and the [`Atlas`] that a page draws.

#![forbid(unsafe_code)]

pub mod atlas;
mod explanation;
mod history;
mod incident;
mod inputs;
mod nearest;
mod output;
mod plan;
mod reach;
mod recording;
mod reference;
mod spans;
pub mod story;

pub use atlas::Atlas;
pub use explanation::{Explanation, Question};
pub use inputs::{Input, Inputs};
pub use output::{Output, Window};
pub use plan::{Plan, Scope};
pub use recording::{Buffer, Call, Launch, Recording, Who};
pub use reference::{Reference, Sample};
pub use story::Story;
