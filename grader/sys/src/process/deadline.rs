//! One time by which every process of this grader must have ended, whichever thread started it.

use std::{
    sync::{Mutex, PoisonError},
    time::Instant,
};

static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);

/// The error for a process that was killed at the deadline.
#[derive(Debug)]
pub struct PastDeadline;

impl std::fmt::Display for PastDeadline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self:?}")
    }
}

impl std::error::Error for PastDeadline {}

pub(super) fn deadline() -> Option<Instant> {
    *DEADLINE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn set(deadline: Option<Instant>) {
    *DEADLINE.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
}

pub fn with_deadline<T>(deadline: Instant, work: impl FnOnce() -> T) -> T {
    set(Some(deadline));
    let result = work();
    set(None);
    result
}
