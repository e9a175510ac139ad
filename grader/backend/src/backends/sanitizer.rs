//! The sanitizer, which runs a batch on the GPU once under each of its tools.

use super::{Backend, GpuDevice, Subject, Work};
use crate::sanitizer;
use anyhow::{Result, bail};
use grader_model::{Batch, BatchResults, Exercise, Failure, Observation, Stop};
use grader_sys::process::jail;

pub struct Sanitizer<'a>(pub(super) Work<'a>);

impl Backend for Sanitizer<'_> {
    fn run(&self, exercise: &Exercise, batch: &Batch) -> Result<Observation> {
        let is_program = matches!(self.0.subject, Subject::Program(_));
        // The tools talk to the program through sockets, and allowing those would open the machine's other services.
        let may_run = jail::current().is_none() && (is_program || !batch.turns.is_empty());
        let Some(nvcc) = self.0.machine.nvcc_for_gpu().filter(|_| may_run) else {
            return Ok(Observation::Sanitized(Vec::new()));
        };
        let work = Work { echo: false, ..self.0 };
        let reported = sanitizer::run(nvcc, |wrapper| {
            self.ran_to_its_end(GpuDevice::new(work, wrapper).results(exercise, batch)?)
        })?;
        // A host reports the driver's errors itself, but those of a whole program show only here.
        if let Some(fault) = reported.setup_fault.filter(|_| is_program) {
            bail!(fault);
        }
        Ok(Observation::Sanitized(reported.tools))
    }
}

impl Sanitizer<'_> {
    /// A host must return every output. A whole program must end as it did without the tool.
    fn ran_to_its_end(&self, results: BatchResults) -> Result<bool> {
        let mut all_ended = true;
        for run in results.runs {
            let Some(run) = run else { return Ok(false) };
            all_ended &= match (run.stop, self.0.artifacts.first_stop.get()) {
                (Some(Stop::Machine(fault)), _) => bail!(fault),
                (stop, Some(first)) => end_alike(&stop, first),
                (stop, None) => stop.is_none(),
            };
        }
        Ok(all_ended)
    }
}

fn end_alike(one: &Option<Stop>, other: &Option<Stop>) -> bool {
    match (one, other) {
        (None, None) => true,
        (Some(Stop::Student(one)), Some(Stop::Student(other))) => match (one, other) {
            (Failure::Exited(one), Failure::Exited(other)) => one == other,
            (Failure::Signalled(one), Failure::Signalled(other)) => one == other,
            (Failure::Limit(one), Failure::Limit(other)) => one == other,
            _ => false,
        },
        _ => false,
    }
}
