//! Misaligned accesses: a GPU loads and stores a value only at a multiple of its alignment.
//!
//! The check is a mask of the address, and a failure ends the launch. The alignment is the one that the compiler
//! states for the access, so a copy by bytes, such as `memcpy`, is never misaligned.

use crate::{CallStack, log::Log, map::Hit};
use grader_protocol::Problem;

/// Returns whether the access is aligned.
#[inline]
pub fn check(hit: &Hit<impl CallStack>, log: &mut Log) -> bool {
    let access = hit.access;
    let is_aligned = access.address & (access.alignment - 1) == 0;
    if !is_aligned {
        log.fatal(access.by, Problem::Misaligned { touch: hit.touch(), alignment: access.alignment });
    }
    is_aligned
}
