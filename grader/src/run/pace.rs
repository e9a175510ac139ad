//! Tells a slow host from an endless one, by following its events as they come.

use anyhow::Result;
use grader_protocol::Event;
use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
    time::{Duration, Instant},
};

/// A run that gets through blocks has this many times the time limit.
const LEEWAY: u32 = 6;
/// A host that launches more often than this may be doing so for ever, and gets no leeway.
const LAUNCHES: u32 = 16;

/// How long a GPU may take to give a context.
pub const START: Duration = Duration::from_secs(120);

pub struct Pace {
    events: BufReader<File>,
    line: Vec<u8>,
    limit: Duration,
    patient: bool,
    slow_start: bool,
    /// The host is opening the device, which runs none of the student's code.
    opening: bool,
    began: Instant,
    /// When the current run last got through a block.
    advanced: Option<Instant>,
    steps: usize,
}

impl Pace {
    /// With `patient`, a run that gets through blocks may take any time.
    pub fn new(events: &Path, limit: Duration, patient: bool, slow_start: bool) -> Result<Self> {
        let events = BufReader::new(File::options().read(true).append(true).create(true).open(events)?);
        Ok(Self {
            events,
            line: Vec::new(),
            limit,
            patient,
            slow_start,
            opening: false,
            began: Instant::now(),
            advanced: None,
            steps: 0,
        })
    }

    /// A number that changes whenever the limits are to start afresh.
    pub fn steps(&mut self) -> usize {
        while self.events.read_until(b'\n', &mut self.line).is_ok() && self.line.ends_with(b"\n") {
            match serde_json::from_slice(&std::mem::take(&mut self.line)) {
                Ok(Event::Opening) => self.opening = self.slow_start && self.steps == 0,
                Ok(Event::Began { .. }) => {
                    self.opening = false;
                    (self.began, self.advanced, self.steps) = (Instant::now(), None, self.steps + 1)
                }
                Ok(Event::Progress { launch }) if self.patient || launch < LAUNCHES => {
                    self.advanced = Some(Instant::now());
                    self.steps += usize::from(self.patient || self.began.elapsed() < self.limit * (LEEWAY - 1));
                }
                Ok(Event::Progress { .. }) => self.advanced = None,
                _ => {}
            }
        }
        self.steps += usize::from(self.opening && self.began.elapsed() < START);
        self.steps
    }

    pub fn waits_for_the_device(&self) -> bool {
        self.opening
    }

    /// Whether the run that has just been stopped had used up its leeway, and was still getting on.
    pub fn is_only_slow(&self) -> bool {
        self.advanced.is_some_and(|at| at - self.began >= self.limit * (LEEWAY - 1))
    }
}
