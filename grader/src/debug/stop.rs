//! Where the debugger is to stop, and why.

use crate::check;
use anyhow::{Result, ensure};
use grader_backend::{Backends, Breakpoint, Focus};
use grader_lab::ExerciseFolder;
use grader_model::{Case, Failure, Goal, Located, Shape, Writer, data::is_picture};
use grader_report::{describe, say, text, words};

#[derive(Clone, Default)]
pub struct Stop {
    pub at: Breakpoint,
    pub reason: String,
}

impl Stop {
    pub fn entry(reason: impl Into<String>) -> Self {
        Self { at: Breakpoint { thread: Some(Focus::default()), place: None }, reason: reason.into() }
    }

    /// The thread that a checker caught, or the host's line that failed.
    pub fn of_finding(found: &Located) -> Option<Self> {
        let launch = found.launch.unwrap_or(0);
        let caught = found.thread.map(|at| Focus { launch, block: at.block, thread: at.thread });
        let at =
            Breakpoint { thread: caught.or(found.kind().is_of_speed().then(Focus::default)), place: found.place() };
        (at.thread.is_some() || at.place.is_some()).then(|| Self { at, reason: say(found) })
    }

    /// The thread that writes one value of the output, which the checkers find out for any target.
    pub fn of_writer(
        backends: &Backends,
        exercise: &ExerciseFolder,
        case: &Case,
        (shape, digest): (Shape, Option<u64>),
        value: usize,
    ) -> Result<Self> {
        let pixel = value / shape.channels;
        let what = match is_picture(shape) || shape.height > 1 {
            true => text!("debug-pixel", x = pixel % shape.width, y = pixel / shape.width),
            false => text!("debug-element", pixel),
        };
        let goal = Goal::Writer { byte: value * shape.element.size(), digest };
        let Some(run) = check::verdict(backends, &exercise.with_one_case(goal, case.clone()))?.runs.pop() else {
            return Ok(Self::entry(text!("debug-writer-unknown", what)));
        };
        let Some(Writer { launch, thread, place }) = run.writer else {
            // A program that finds its own result wrong has downloaded it all the same.
            let has_failed = !matches!(run.stop, None | Some(grader_model::Stop::Student(Failure::Exited(_))));
            if digest.is_some() && !has_failed {
                return Ok(Self::entry(text!("debug-writer-not-found", what)));
            }
            return Ok(Self::entry(text!("debug-no-writer", what, has_failed)));
        };
        let thread = Some(Focus { launch, block: thread.block, thread: thread.thread });
        Ok(Self { at: Breakpoint { thread, place }, reason: text!("debug-writer", what) })
    }

    /// `thread 5 of block 2, at kernel.cu:7`.
    pub fn describe(&self) -> String {
        let shown = |at: [u32; 3]| words::index(at, at.map(|part| part + 1));
        let in_thread = |at: Focus| {
            text!("debug-thread", thread = shown(at.thread), block = shown(at.block), launch = at.launch + 1)
        };
        let who = self.at.thread.map_or_else(|| text!("debug-host"), in_thread);
        text!("debug-stop", who, place = self.at.place.as_ref().map(ToString::to_string))
    }
}

/// The index of a pixel's first value.
pub fn value_at(shape: Shape, [x, y, _]: [u32; 3]) -> Result<usize> {
    let inside = (x as usize) < shape.width && (y as usize) < shape.height;
    ensure!(inside, text!("debug-outside", shape = describe(shape), x, y));
    Ok((y as usize * shape.width + x as usize) * shape.channels)
}
