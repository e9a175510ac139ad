//! Arithmetic that a GPU does not trap but leaves undefined: division by zero, and casts out of range.

use super::Log;
use crate::executor::{Flow, Waiter};
use grader_protocol::Problem;

pub fn check(at: Waiter, problem: Problem, log: &mut Log) -> Flow {
    // The CPU would trap on the division itself, so that thread cannot go on.
    let divides = matches!(problem, Problem::DivisionByZero);
    log.once("arithmetic", at, |_| problem);
    log.derailed |= divides;
    if divides { Flow::EndThread } else { Flow::Continue }
}
