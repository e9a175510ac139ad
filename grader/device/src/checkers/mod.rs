//! The checkers, each an observer of the executor. This file only passes events on to them.

mod alignment;
mod arithmetic;
mod bounds;
mod divergence;
mod input;
mod log;
mod map;
mod order;
mod race;
mod shadow;
pub mod signature;
mod traffic;
mod trust;
mod uninitialized;
mod unsynchronized;
pub mod writer;

pub use map::Map;

use crate::{
    driver::Error,
    executor::{Access, Flow, Grid, Mode, Observer, Step, Windows},
};
use grader_protocol::Problem;
use log::{Entry, Log};
use map::{Region, Space};
use std::ops::Range;

/// An access that is inside `region`.
pub struct Hit<'a> {
    access: &'a Access,
    region: &'a Region,
    /// The region's place in the map.
    index: usize,
    offset: usize,
}

trait Checker {
    fn access(&mut self, _: &Hit, _: &mut Log) {}
    fn step(&mut self, _: &Step, _: &mut Log) {}
}

/// The checkers that need every block of the launch, in order.
struct Thorough {
    race: race::Races,
    uninitialized: uninitialized::Uninitialized,
}

pub struct Checkers<'a> {
    map: Map,
    log: Log<'a>,
    poison: u8,
    thorough: Option<Thorough>,
    trust: Option<trust::Trust>,
    unsynchronized: unsynchronized::Writes,
    writer: Option<writer::Writer>,
    counter: Option<Box<traffic::Counter>>,
}

/// How closely a launch is watched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    /// With the checkers that need no order among the blocks.
    Lightly,
    /// With all, in a launch that may have to start again.
    Trustingly,
    Wholly,
}

pub struct Outcome {
    pub faults: Vec<Entry>,
    pub host_visible_writes: Vec<Range<usize>>,
}

impl<'a> Checkers<'a> {
    pub fn new(grid: &'a Grid, map: Map, watch: Watch, poison: u8) -> Self {
        let thorough = (watch != Watch::Lightly).then(|| Thorough {
            race: race::Races::new(grid, &map),
            uninitialized: uninitialized::Uninitialized::new(&map),
        });
        Self {
            trust: (watch == Watch::Trustingly).then(|| trust::Trust::new(grid, &map)),
            unsynchronized: unsynchronized::Writes::new(&map),
            map,
            log: Log::new(grid),
            poison,
            thorough,
            writer: writer::FOLLOWED.map(writer::Writer),
            counter: grid.module.counts.then(Box::default),
        }
    }

    /// Nothing if the launch has been undone, and must run again.
    pub fn finish(mut self) -> Option<Outcome> {
        if let Some(trust) = self.trust.filter(|trust| trust.is_broken) {
            trust.undo();
            return None;
        }
        if let Some(thorough) = self.thorough {
            thorough.race.finish(&mut self.log);
        }
        self.counter.into_iter().for_each(|counter| counter.finish());
        Some(Outcome { faults: self.log.entries, host_visible_writes: self.unsynchronized.finish() })
    }
}

impl Observer for Checkers<'_> {
    fn follows_threads(&self) -> bool {
        self.thorough.is_some()
    }

    fn thread_pauses(&mut self) {
        self.thorough.iter_mut().for_each(|thorough| thorough.race.pause());
    }

    fn access(&mut self, access: &Access, windows: &Windows) -> Flow {
        let Some(hit) = bounds::check(&self.map, access, &mut self.log) else { return Flow::EndLaunch };
        if !alignment::check(&hit, &mut self.log) {
            return Flow::EndLaunch;
        }
        // Where only bounds and alignment matter, the hooks can tell by themselves from now on.
        let (region, writes) = (hit.region, access.mode == Mode::Write);
        let is_watched =
            self.thorough.is_some() || self.counter.is_some() || self.writer.is_some() || writes && region.read_only;
        let is_trusted = match self.trust.as_mut().map(|trust| trust.access(&hit)) {
            Some(trust::Verdict::Broken) => return Flow::EndLaunch,
            verdict => matches!(verdict, Some(trust::Verdict::Skip)),
        };
        if access.mode.is_plain() && (region.space == Space::Unchecked || !is_watched || is_trusted) {
            windows.open(access.address, region.start..region.start + region.len, writes);
            return Flow::Continue;
        }
        if region.space != Space::Unchecked {
            input::Inputs.access(&hit, &mut self.log);
            if let Some(writer) = &mut self.writer {
                writer.access(&hit, &mut self.log);
            }
            if let Some(counter) = &mut self.counter {
                counter.access(&hit, &mut self.log);
            }
            if let Some(Thorough { race, uninitialized }) = &mut self.thorough {
                race.access(&hit, &mut self.log);
                uninitialized.access(&hit, &mut self.log);
                self.unsynchronized.access(&hit, &mut self.log);
            }
        }
        Flow::Continue
    }

    fn step(&mut self, step: Step) -> Flow {
        if let Some(counter) = &mut self.counter {
            counter.step(&step, &mut self.log);
        }
        match step {
            // This may come between a write's hook and its store, which the other checkers do not expect.
            Step::Enters(_) => return Flow::Continue,
            Step::BlockStarts(_) => self.map.fill_shared(self.poison),
            _ => {}
        }
        divergence::Divergence.step(&step, &mut self.log);
        if let Some(Thorough { race, uninitialized }) = &mut self.thorough {
            race.step(&step, &mut self.log);
            uninitialized.step(&step, &mut self.log);
        }
        let Step::Trap(at, problem) = step else { return Flow::Continue };
        let error = match problem {
            Problem::DivisionByZero | Problem::CastOutOfRange { .. } => {
                return arithmetic::check(at, problem, &mut self.log);
            }
            Problem::BadIndex { .. } => Error::IllegalAddress,
            Problem::Assert { .. } | Problem::Trap => Error::Assert,
            _ => Error::LaunchFailed,
        };
        self.log.fatal(at, problem, error);
        Flow::EndLaunch
    }
}
