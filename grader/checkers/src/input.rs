//! Modified input: a write or an atomic in a buffer that the exercise marks read-only.
//!
//! This is write protection by region. Values are not compared, so storing a byte's own value again counts too.
//! Only allocations that are passed as arguments can be marked.

use crate::{
    CallStack,
    log::{Kind, Log},
    map::Hit,
};
use grader_protocol::{Action, Problem};

#[inline]
pub fn check(hit: &Hit<impl CallStack>, log: &mut Log) {
    if hit.region.is_input && hit.action() != Action::Read {
        log.once(Kind::InputModified, hit.access.by, || Problem::InputModified(hit.touch()));
    }
}
