//! Where the debugger is to stop, and why.

use crate::explain::Tracing;
use anyhow::Result;
use grader_backend::{Breakpoint, Focus, Moment};
use grader_model::{
    Finding, Kind, Located, Unjudged,
    data::is_picture,
    protocol::{Action, Thread, trace},
};
use grader_report::{say, text, words};
use grader_sys::{files, pattern};
use grader_trace::{Explanation, Scope, Who};
use std::path::Path;

#[derive(Clone, Default)]
pub struct Stop {
    pub at: Breakpoint,
    pub reason: String,
}

impl Stop {
    pub fn entry(reason: impl Into<String>) -> Self {
        Self { at: Breakpoint { thread: Some(Focus::default()), ..Breakpoint::default() }, reason: reason.into() }
    }

    /// The thread that a checker caught, or the host's line that failed.
    pub fn of_finding(found: &Located) -> Option<Self> {
        let launch = found.launch.unwrap_or(0);
        let caught = found.thread.map(|at| Focus { launch, block: at.block, thread: at.thread });
        let thread = caught.or(found.kind().is_of_speed().then(Focus::default));
        let at = Breakpoint {
            thread,
            place: found.place(),
            moment: caught.map_or(Moment::FirstVisit, |_| moment_of(found)),
            earlier_visits: None,
        };
        (at.thread.is_some() || at.place.is_some()).then(|| Self { at, reason: say(found) })
    }

    /// The write of the value that is asked for, or else of the first wrong one, if there is such a one.
    ///
    /// The CPU device finds it for any target.
    pub fn of_writer(tracing: &Tracing) -> Result<Option<Self>> {
        let survey = match tracing.survey() {
            Err(error) if error.is::<Unjudged>() => return Ok(Some(Self::entry(text!("debug-writer-unknown")))),
            survey => survey?,
        };
        let question = tracing.question(&survey)?;
        let Some((output, value)) = question.output.as_ref().zip(question.value) else {
            return Ok(tracing.at.map(|_| Self::entry(text!("debug-no-result"))));
        };
        if tracing.at.is_some() {
            return tracing.explain(&survey, None, Scope::Writer, |explanation, _| Self::at_write(explanation));
        } else if output.expected.is_none() || !output.is_wrong(value) {
            return Ok(None);
        }
        let stop = tracing.explain(&survey, None, Scope::Writer, |explanation, _| Self::at_write(explanation))?;
        Ok(stop.map(|stop| Self { reason: text!("debug-first-wrong", reason = stop.reason), ..stop }))
    }

    fn at_write(explanation: &Explanation) -> Option<Self> {
        let (run, output, value) =
            (explanation.run, explanation.question.output.as_ref()?, explanation.question.value?);
        let (shape, pixel) = (output.data.shape, value / output.data.shape.channels);
        let what = match is_picture(shape) || shape.height > 1 {
            true => text!("debug-pixel", x = pixel % shape.width, y = pixel / shape.width),
            false => text!("debug-element", pixel),
        };
        let Some((access, _, offset)) = explanation.writer(output, value) else {
            if output.is_written(value) {
                return Some(Self::entry(text!("explain-writer-untraced")));
            }
            let has_failed = explanation.survey.launches.iter().any(|launch| launch.has_faulted);
            return Some(Self::entry(text!("debug-no-writer", what, has_failed)));
        };
        let who = run.maker(access)?;
        let thread =
            Some(Focus { launch: who.launch as u32, block: run.thread(who).block, thread: run.thread(who).thread });
        let at = Breakpoint {
            thread,
            place: run.place(run.accesses[access].site),
            moment: Moment::Access { offset, is_read: false },
            earlier_visits: None,
        };
        Some(Self { at, reason: text!("debug-writer", what) })
    }

    /// Counts on the CPU device how many visits of the line cuda-gdb must let pass. `folder` holds the sources.
    ///
    /// A trace shows accesses. Their number is that of the visits only on a line that has no branch.
    pub fn count_visits(&mut self, tracing: &Tracing, folder: &Path) -> Option<()> {
        let (Focus { launch, block, thread }, place) = (self.at.thread?, self.at.place.as_ref()?);
        let byte = match self.at.moment {
            Moment::FirstVisit => return None,
            Moment::Access { offset, is_read } => Some((offset, is_read)),
            Moment::Fault => None,
        };
        let source = files::read_text(&folder.join(&place.file)).ok()?;
        let code = source.lines().nth((place.line as usize).checked_sub(1)?)?.split("//").next()?;
        if pattern(r"\b(if|else|for|while|do|case)\b|\?|&&|\|\|").is_match(code) {
            return None;
        }
        let survey = tracing.survey().ok()?.recording;
        let trace::Launch { grid_dim, block_dim, .. } = survey.launches.get(launch as usize)?.setup;
        let who = Who::of(launch as usize, Thread { block, thread, grid_dim, block_dim });
        let orders = trace::Orders { followed: [(launch, who.block)].into(), ..trace::Orders::default() };
        self.at.earlier_visits = tracing.run(None, &orders).ok()?.recording.repeats_before(who, place, byte);
        Some(())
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

/// Which of its visits to the finding's line the thread is to stop in.
fn moment_of(found: &Located) -> Moment {
    let is_fatal = matches!(found.kind(), Kind::OutOfBounds | Kind::Misaligned | Kind::Arithmetic);
    match found.finding.access().map(|access| &access.touch) {
        _ if is_fatal || matches!(found.finding, Finding::Assert { .. } | Finding::Trap) => Moment::Fault,
        Some(touch) => Moment::Access { offset: touch.offset as usize, is_read: touch.action == Action::Read },
        None => Moment::FirstVisit,
    }
}
