//! Misaligned: a GPU loads a value only from a multiple of its alignment.

use super::{Hit, Log};
use crate::driver::Error;
use grader_protocol::Problem;

/// Whether the access is aligned.
#[inline]
pub fn check(&Hit { access, region, .. }: &Hit, log: &mut Log) -> bool {
    let aligned = access.address & (access.alignment - 1) == 0;
    if !aligned {
        let touch = region.touch(access.mode.action(), access.address, access.size);
        log.fatal(access.into(), Problem::Misaligned { touch, alignment: access.alignment }, Error::MisalignedAddress);
    }
    aligned
}
