//! Holds what a launch's threads print, as a GPU does until the host synchronises.

use crate::state;

/// More output than this is passed on at once, so that a flood meets the grader's cap.
const MOST_HELD: usize = 1 << 20;

#[derive(Default)]
pub struct Printing {
    held: Vec<u8>,
    /// How many bytes have been passed on already.
    passed_on: usize,
    /// How many of the next bytes repeat those that were passed on.
    repeated: usize,
    is_muted: bool,
}

impl Printing {
    /// For a run that only repeats a launch, and so must pass nothing on.
    pub fn muted() -> Self {
        Self { is_muted: true, ..Self::default() }
    }

    pub fn add(&mut self, text: &[u8]) {
        let skipped = self.repeated.min(text.len());
        self.repeated -= skipped;
        self.held.extend_from_slice(&text[skipped..]);
        if self.held.len() > MOST_HELD {
            self.passed_on += self.held.len();
            let text = self.take();
            state::print(if self.is_muted { &[] } else { &text });
        }
    }

    /// Prepares for an attempt at the launch. One that follows a rollback prints the same again.
    pub fn restart(&mut self) {
        self.held.clear();
        self.repeated = self.passed_on;
    }

    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held)
    }
}
