//! Barrier divergence: threads that wait for each other at different places.

use super::{Checker, Log};
use crate::{
    driver::Error,
    executor::{Step, returns_to},
};
use grader_protocol::Problem;

pub struct Divergence;

impl Checker for Divergence {
    fn step(&mut self, step: &Step, log: &mut Log) {
        match *step {
            Step::Barrier(waiters) => {
                let site = |index: usize| returns_to(waiters[index].frame);
                let Some(stray) = (1..waiters.len()).find(|&index| site(index) != site(0)) else { return };
                // The barrier that comes first in the code is the one that some threads skipped.
                let (first, second) = if site(0) < site(stray) { (0, stray) } else { (stray, 0) };
                if !log.derailed {
                    let other = log.grid.actor(waiters[second].who, waiters[second].frame);
                    log.once("divergence", waiters[first], |_| Problem::Divergence { other, in_warp: false });
                }
                log.derailed = true;
            }
            Step::Deadlock(waiting, awaited) => {
                let other = log.grid.actor(awaited.who, awaited.frame);
                log.fatal(waiting, Problem::Divergence { other, in_warp: true }, Error::LaunchFailed);
            }
            _ => {}
        }
    }
}
