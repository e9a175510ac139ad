//! A GPU, behind NVIDIA's driver.

use super::{Backend, Subject, Work, built};
use crate::run::{Resolver, Session};
use anyhow::Result;
use grader_model::{Batch, BatchResults, Data, Exercise, Form, Observation, protocol::CPU_DEVICE_NAME};
use std::{ffi::OsString, sync::Arc};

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
        let library = work.machine.support.before_driver();
        let session = Session { wrapper, on_gpu: true, ..work.session(Some(code), &library, true)? };
        let mut limits = work.limits(exercise, batch.mode, false);
        if !wrapper.is_empty() {
            limits.time = limits.time.saturating_mul(PATIENCE_UNDER_A_TOOL);
        }
        let mut results = session.cases(exercise, &batch.turns, batch.mode, limits, Resolver::default())?;
        let files = results.runs.iter_mut().flatten().flat_map(|run| run.named.values_mut());
        files.filter(|_| exercise.form == Form::Program).for_each(|file| self.hide_own_name(file));
        Ok(results)
    }

    /// Programs often print the name of their device, and one reference must serve for all.
    fn hide_own_name(&self, file: &mut Arc<Data>) {
        let name = &self.work.artifacts.build.target.name;
        if let Some(text) = str::from_utf8(&file.bytes).ok().filter(|text| !name.is_empty() && text.contains(name)) {
            *file = Arc::new(Data::of_bytes(text.replace(name, CPU_DEVICE_NAME).into()));
        }
    }
}
