//! Traced runs on the CPU device, for `grader explain`. They give no verdict.

use super::{
    Backends, Subject,
    artifacts::{for_cpu, unsupported},
    built,
};
use crate::{
    build::cpu::{self, Flavour},
    cache::Entry,
    run::{Resolver, Session},
};
use anyhow::{Context, Result};
use grader_model::{
    Exercise, Mode, Run, Turn, Unjudged,
    protocol::trace::{ORDERS_FILE, Orders},
};
use grader_sys::files::{self, Scratch};
use grader_trace::Recording;

/// A build whose values can be followed through every instruction.
pub struct TracedBuild(Entry);

impl Backends<'_> {
    /// The usual build must have succeeded.
    pub fn traced_build(&self) -> Result<TracedBuild> {
        let work = self.work()?;
        let built = match self.subject {
            Subject::Program(program) => {
                let output = work.artifacts.scratch.as_ref().context("the program was not built")?.join("traced");
                let (support, openmp) = (&self.machine.support, program.uses_openmp()?);
                cpu::program(support, &program.options, openmp, Flavour::Traced, &output)?.map(|()| output.into())
            }
            Subject::Exercise(sources) | Subject::Optimised(sources) | Subject::Reference(sources) => {
                for_cpu(self.machine, sources, &work.artifacts.options, Flavour::Traced)?
            }
        };
        Ok(TracedBuild(built.map_err(|refusal| Unjudged::Unsupported(unsupported(refusal)))?))
    }

    /// Runs the first case, or the whole program. Without a build of its own, it shows accesses but no flow of data.
    pub fn trace(&self, exercise: &Exercise, build: Option<&TracedBuild>, orders: &Orders) -> Result<(Recording, Run)> {
        let work = self.work()?;
        if let Some(unsupported) = &work.artifacts.build.unsupported {
            return Err(Unjudged::Unsupported(unsupported.clone()).into());
        }
        let code = build.map_or_else(|| built(&work.artifacts.for_cpu), |build| Ok(&build.0))?;
        let (folder, library) = (Scratch::new()?, self.machine.support.cpu_device());
        files::write(&folder.join(ORDERS_FILE), postcard::to_allocvec(orders)?)?;
        let session = Session { trace: Some(&folder), ..work.session(Some(code), &library, false)? };
        let host = work.sources().map(|_| session.program);
        let resolver = Resolver { module: Some(code), host, sources: work.sources() };
        let results = match self.subject {
            Subject::Program(program) => program.run(work, session, Mode::Traced)?,
            _ => {
                let limits = work.limits(exercise, Mode::Traced, true);
                session.cases(exercise, &[Turn::first(0, false)], Mode::Traced, limits, resolver)?
            }
        };
        Ok((resolver.recording(&folder)?, results.runs.into_iter().flatten().next().unwrap_or_default()))
    }
}
