//! A whole CUDA program with its own `main`, and one run of it on either device.

use super::Work;
use crate::{
    build::{Options, options::is_source},
    run::{Ran, Resolver, Session, stop_of_program},
};
use anyhow::{Context, Result, ensure};
use grader_model::{
    BatchResults, Fault, Mode, Streams,
    protocol::{BLOCK_LIMIT_VARIABLE, Problem},
};
use grader_sys::{
    files::{self, Scratch},
    process::{End, Input, Limits},
};
use std::{ffi::OsString, path::Path};

/// Seconds for the whole program, and for any one block on the CPU device.
pub const TIME_LIMITS: (f64, f64) = (300.0, 10.0);
/// After a run on a GPU, the CPU device's checkers get this share of the time.
const CHECKING_SHARE: f64 = 0.2;
/// A traced block may take this many times as long.
const TRACING_PATIENCE: f64 = 6.0;

pub struct Program<'a> {
    pub options: Options,
    pub arguments: &'a [OsString],
    /// It replaces both of [`TIME_LIMITS`].
    pub time_limit: Option<f64>,
    /// Whether the CPU device counts its memory traffic.
    pub counts: bool,
    /// Whether it will be traced after its first run, which must then keep a copy of its input.
    pub is_traced: bool,
    /// The grader's own standard input, or nothing.
    pub input: Input<'a>,
}

impl Program<'_> {
    fn texts(&self) -> impl Iterator<Item = String> {
        let sources = self.options.inputs.iter().filter(|input| is_source(input));
        sources.filter_map(|input| files::read_text(Path::new(input)).ok())
    }

    /// This also makes sure that the files are there.
    pub(super) fn uses_openmp(&self) -> Result<bool> {
        for input in &self.options.inputs {
            ensure!(Path::new(input).is_file(), grader_model::phrase!("exec-no-file", input));
        }
        Ok(self.options.uses_openmp(self.texts()))
    }

    pub(super) fn run(&self, work: Work, session: Session, mode: Mode) -> Result<BatchResults> {
        let is_rerun = mode != Mode::Program { rerun: false };
        let share = if is_rerun && !session.on_gpu && !self.is_traced { CHECKING_SHARE } else { 1.0 };
        let seconds = self.time_limit.unwrap_or(share * TIME_LIMITS.0);
        let patience = if mode == Mode::Traced { TRACING_PATIENCE } else { 1.0 };
        let block_seconds = (patience * self.time_limit.unwrap_or(TIME_LIMITS.1)).ceil();
        let copy = work.artifacts.scratch.as_ref().context("the program was not built")?.join("input");
        let input = match self.input {
            Input::Own if is_rerun => Input::Replayed(&copy),
            Input::Own if session.on_gpu || self.is_traced => Input::Recorded(&copy),
            given => given,
        };
        let limits = Limits { echo: work.echo && !is_rerun, input, ..Limits::seconds(seconds) };

        let scratch = Scratch::new()?;
        let mut command = session.command(&scratch)?;
        command.args(self.arguments).env(BLOCK_LIMIT_VARIABLE, block_seconds.to_string());
        let ran = Ran::of(&mut command, &scratch, limits, None, &[], None)?;

        let resolver = Resolver { module: Some(session.program), ..Resolver::default() };
        let mut run = resolver.runs(&ran.records.runs)?.swap_remove(0);
        discount_overflowed_progress(&mut run.faults);
        run.stop = stop_of_program(&ran, &run, (seconds, block_seconds), self.time_limit.is_none(), session.on_gpu);
        if !is_rerun {
            work.artifacts.first_stop.get_or_init(|| run.stop.clone());
        }
        let exit_status = if let End::Exited(status) = ran.finished.end { Some(status) } else { None };
        run.streams = Some(Streams { stdout: ran.finished.stdout, stderr: ran.finished.stderr, exit_status });
        Ok(BatchResults { runs: vec![Some(run)], printed: String::new() })
    }
}

/// A variable that has grown until it overflowed is no sign that its thread is getting on.
fn discount_overflowed_progress(faults: &mut [Fault]) {
    let Some((last, earlier)) = faults.split_last_mut() else { return };
    let is_its_overflow = |fault: &Fault| {
        matches!(fault.problem, Problem::SignedOverflow { .. })
            && (fault.launch, fault.thread) == (last.launch, last.thread)
    };
    if last.problem == Problem::StillWorking && earlier.iter().any(is_its_overflow) {
        last.problem = Problem::Interrupted;
    }
}
