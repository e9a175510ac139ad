//! Names threads, and words the findings that are about two of them or that come from compute-sanitizer.

use super::address;
use crate::{
    catalogue::{Message, message},
    text,
    words::index,
};
use grader_model::{
    Located, Place,
    finding::{Access, Racers, SanitizerError},
    protocol::{Action, Thread},
};

/// `thread 5 of block (1, 2)`, or `the host`.
pub fn subject(thread: Option<Thread>) -> String {
    match thread {
        Some(at) => {
            text!("subject-thread", thread = index(at.thread, at.block_dim), block = index(at.block, at.grid_dim))
        }
        None => text!("subject-host"),
    }
}

/// Where the other side is, as seen from the finding's own line.
fn other_side(found: &Located) -> Option<String> {
    found.other.as_ref().map(|other| seen_from(found, other))
}

pub fn seen_from(found: &Located, other: &Place) -> String {
    match found.place() {
        Some(own) if own == *other => text!("other-same-line"),
        Some(own) if own.file != other.file => text!("other-file", place = other.to_string()),
        _ => text!("other-line", line = other.line),
    }
}

pub fn race(found: &Located, access: &Access, earlier: Option<Thread>, earlier_action: Action) -> Message {
    let id = match found.racers() {
        Some(Racers::Blocks) => "race-across-blocks",
        Some(Racers::Lanes) => "race-in-warp",
        Some(Racers::Warps) | None => "race",
    };
    address::about(id, access)
        .with("other", subject(earlier))
        .with("other_action", text!("action", action = earlier_action))
        .with("there", other_side(found))
}

pub fn divergence(found: &Located, other: Option<Thread>, in_warp: bool) -> Message {
    let id = if in_warp { "divergence-in-warp" } else { "divergence" };
    message!(id, other = subject(other), there = other_side(found))
}

pub fn sanitized(error: &SanitizerError, thread: Option<Thread>) -> Message {
    // The tools do not give the launch's shape, so only the dimensions that an index uses are shown.
    let past = |at: [u32; 3]| at.map(|part| part.saturating_add(1));
    let subject = match thread {
        Some(at) => subject(Some(Thread { grid_dim: past(at.block), block_dim: past(at.thread), ..at })),
        None => text!("subject-unknown"),
    };
    let message = Message::of_variant("sanitizer", error).with("subject", subject);
    match error {
        SanitizerError::OutOfBounds { space, .. } | SanitizerError::Misaligned { space, .. } => {
            message.with("space", Some(space.trim_matches('_')).filter(|space| !space.is_empty()))
        }
        SanitizerError::Race { first, second } => {
            message.with("first", text!("action", action = first)).with("second", text!("action", action = second))
        }
        _ => message,
    }
}
