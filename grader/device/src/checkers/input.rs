//! Modified input: a write to a buffer that the exercise marks read-only.

use super::{Checker, Hit, Log};
use grader_protocol::{Action, Problem};

pub struct Inputs;

impl Checker for Inputs {
    #[inline]
    fn access(&mut self, &Hit { access, region, .. }: &Hit, log: &mut Log) {
        let action = access.mode.action();
        if region.read_only && action != Action::Read {
            log.once("input", access.into(), |_| {
                Problem::InputModified(region.touch(action, access.address, access.size))
            });
        }
    }
}
