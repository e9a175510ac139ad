//! Collects a worker's faults: the first of each kind at each place in the code.

use crate::{
    driver::Error,
    executor::{Access, Grid, Waiter},
};
use grader_protocol::{Fault, Problem};
use std::collections::BTreeSet;

pub struct Entry {
    pub block: u64,
    pub fault: Fault,
    /// What the driver returns from now on, if this ended the launch.
    pub error: Option<Error>,
}

pub struct Log<'a> {
    pub grid: &'a Grid,
    pub entries: Vec<Entry>,
    /// A thread was lost or a barrier misused, so races and unwritten memory are consequences from here on.
    pub derailed: bool,
    seen: BTreeSet<(u64, &'static str)>,
}

impl From<&Access> for Waiter {
    fn from(access: &Access) -> Self {
        Self { who: access.who, frame: access.frame }
    }
}

impl<'a> Log<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self { grid, entries: Vec::new(), derailed: false, seen: BTreeSet::new() }
    }

    pub fn entry(&self, at: Waiter, problem: Problem) -> Entry {
        let fault = Fault { launch: self.grid.number, problem, by: self.grid.actor(at.who, at.frame) };
        Entry { block: at.who.block, fault, error: None }
    }

    /// Adds the problem unless `checker` has already reported this place.
    #[cold]
    pub fn once(&mut self, checker: &'static str, at: Waiter, problem: impl FnOnce(&Grid) -> Problem) {
        if self.seen.insert((self.grid.module.origin(at.frame), checker)) {
            self.entries.push(self.entry(at, problem(self.grid)));
        }
    }

    #[cold]
    pub fn fatal(&mut self, at: Waiter, problem: Problem, error: Error) {
        self.entries.push(Entry { error: Some(error), ..self.entry(at, problem) });
    }
}
