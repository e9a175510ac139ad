//! How far a long run on the CPU device has come, for those who wait for it.

use grader_model::protocol::{Coverage, Event};
use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

/// Nothing is shown of a run that ends sooner.
const LONG: Duration = Duration::from_secs(2);
/// A launch is given up only when it has run for this many seconds, and needs this many times what is left of the
/// limit. The first blocks of a launch can be twice as slow as the average one, as in a triangular matrix.
const LEAST_SECONDS: f64 = 3.0;
const MARGIN: f64 = 2.5;

static SHOW: OnceLock<fn(Standing)> = OnceLock::new();

#[derive(Clone, Copy)]
pub enum Standing {
    InLongLaunch(Coverage),
    /// Nobody knows how many more launches the host will make.
    AtLaunch {
        launch: u32,
        elapsed: Duration,
    },
}

/// Has `show` called about twice a second during every long run, on any thread.
pub fn show_long_runs(show: fn(Standing)) {
    _ = SHOW.set(show);
}

pub struct Follower {
    began: Instant,
    /// That of the running launch, if it is long.
    pub coverage: Option<Coverage>,
}

impl Follower {
    pub fn new() -> Self {
        Self { began: Instant::now(), coverage: None }
    }

    pub fn follow(&mut self, event: &Event) {
        let elapsed = self.began.elapsed();
        let standing = match *event {
            Event::Covered(coverage) => Standing::InLongLaunch(*self.coverage.insert(coverage)),
            Event::Progress { launch } if self.coverage.is_none_or(|coverage| coverage.launch != launch) => {
                self.coverage = None;
                Standing::AtLaunch { launch, elapsed }
            }
            Event::Began { .. } => return self.coverage = None,
            _ => return,
        };
        SHOW.get().filter(|_| elapsed >= LONG).into_iter().for_each(|show| show(standing));
    }

    /// Whether the running launch alone is sure to outlast the limit, as of its latest report.
    pub fn cannot_end_within(&self, limit: Duration) -> bool {
        let left = limit.saturating_sub(self.began.elapsed()).as_secs_f64();
        let is_too_long = |it: Coverage| it.seconds >= LEAST_SECONDS && it.seconds_left() > MARGIN * left;
        self.coverage.is_some_and(is_too_long)
    }
}
