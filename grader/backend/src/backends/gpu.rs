//! A GPU, behind NVIDIA's driver.

use super::{Backend, Subject, Work, built};
use crate::run::{Resolver, Session};
use anyhow::Result;
use grader_model::{Batch, BatchResults, Exercise, Observation};
use std::ffi::OsString;

/// The sanitizer's tools take a while to start, and slow a kernel down.
const PATIENCE_UNDER_A_TOOL: u32 = 6;

pub struct GpuDevice<'a> {
    work: Work<'a>,
    /// A tool and its arguments, which each process runs under.
    wrapper: &'a [OsString],
}

impl Backend for GpuDevice<'_> {
    fn run(&self, exercise: &Exercise, batch: &Batch) -> Result<Observation> {
        self.results(exercise, batch).map(Observation::Ran)
    }
}

impl<'a> GpuDevice<'a> {
    pub(super) fn new(work: Work<'a>, wrapper: &'a [OsString]) -> Self {
        Self { work, wrapper }
    }

    pub fn results(&self, exercise: &Exercise, batch: &Batch) -> Result<BatchResults> {
        let Self { work, wrapper } = *self;
        let code = built(&work.artifacts.for_gpu)?;
        if let Subject::Program(program) = work.subject {
            return program.run(work, Session { wrapper, on_gpu: true, ..Session::new(code, None) }, batch.mode);
        }
        let (host, library) = (built(&work.artifacts.host)?, work.machine.support.before_driver());
        let session = Session { kernel: Some(code), wrapper, on_gpu: true, ..Session::new(host, Some(&library)) };
        let mut limits = work.limits(exercise, batch.mode, false);
        if !wrapper.is_empty() {
            limits.time = limits.time.saturating_mul(PATIENCE_UNDER_A_TOOL);
        }
        session.host(exercise, &batch.turns, batch.mode, limits, Resolver::default())
    }
}
