//! Tells a slow host from an endless one, by following its events as they come.

use grader_model::protocol::Event;
use std::time::{Duration, Instant};

/// A run that keeps finishing blocks has this many times the time limit.
const LEEWAY: u32 = 6;
/// A host that launches more often than this may be doing so for ever, and gets no leeway.
const LAUNCHES: u32 = 16;

/// How long a GPU may take to give a context.
pub const START: Duration = Duration::from_secs(120);

pub struct Pace {
    limit: Duration,
    patient: bool,
    slow_start: bool,
    /// Whether the host is opening the device, which runs none of the student's code.
    opening: bool,
    began: Instant,
    /// When the current run last finished a block.
    advanced: Option<Instant>,
    steps: usize,
}

impl Pace {
    /// With `patient`, a run that keeps finishing blocks may take any time.
    pub fn new(limit: Duration, patient: bool, slow_start: bool) -> Self {
        Self { limit, patient, slow_start, opening: false, began: Instant::now(), advanced: None, steps: 0 }
    }

    pub fn follow(&mut self, event: &Event) {
        match *event {
            Event::Opening => self.opening = self.slow_start && self.steps == 0,
            Event::Began { .. } => {
                (self.opening, self.began, self.advanced) = (false, Instant::now(), None);
                self.steps += 1;
            }
            Event::Progress { launch } if self.patient || launch < LAUNCHES => {
                self.advanced = Some(Instant::now());
                self.steps += usize::from(self.patient || self.began.elapsed() < self.last_extension());
            }
            Event::Progress { .. } => self.advanced = None,
            _ => {}
        }
    }

    /// A number that changes whenever the limits are to start afresh.
    pub fn steps(&mut self) -> usize {
        self.steps += usize::from(self.opening && self.began.elapsed() < START);
        self.steps
    }

    pub fn waits_for_the_device(&self) -> bool {
        self.opening
    }

    /// Whether the run that has just been stopped had used up its leeway, and was still finishing blocks.
    pub fn is_only_slow(&self) -> bool {
        self.advanced.is_some_and(|at| at - self.began >= self.last_extension())
    }

    fn last_extension(&self) -> Duration {
        self.limit.saturating_mul(LEEWAY - 1)
    }
}
