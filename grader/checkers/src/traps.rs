//! Traps: checks that the compiler's undefined-behaviour sanitizer, or CUDA's headers, put into the kernel itself.
//!
//! The kernel finds these faults, and this module only decides what follows. A GPU does not stop at undefined
//! arithmetic, so the launch goes on. Every other trap ends it.

use crate::{
    CallStack, Flow, Position,
    log::{Kind, Log},
};
use grader_protocol::Problem;

pub fn check(at: Position<impl CallStack>, problem: Problem, log: &mut Log) -> Flow {
    match problem {
        Problem::CastOutOfRange { .. } | Problem::SignedOverflow { .. } | Problem::OversizedShift { .. } => {
            log.once(Kind::Arithmetic, at, || problem);
            Flow::Continue
        }
        // The kernels' heap reports this one.
        Problem::Uninitialized { .. } => {
            log.once(Kind::Uninitialized, at, || problem);
            Flow::Continue
        }
        // The CPU would trap on the division itself, so this thread cannot go on.
        Problem::DivisionByZero => {
            log.once(Kind::Arithmetic, at, || problem);
            log.has_control_fault = true;
            Flow::EndThread
        }
        _ => {
            log.fatal(at, problem);
            Flow::EndLaunch
        }
    }
}
