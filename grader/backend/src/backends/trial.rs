//! Code with edits in it, built for the CPU device and run many times. A trial screens edits, and gives no verdict.

use super::artifacts::for_cpu;
use crate::{
    Machine, Options,
    build::cpu::Flavour,
    cache::Entry,
    host,
    run::{Resolver, Session, Trial},
};
use anyhow::{Context, Result};
use grader_model::{CPP_HOST, Exercise, Form, HOST, Mode, Refusal, Run, Sources, Turn};
use grader_sys::process::{Limits, joined};
use std::{path::PathBuf, thread, time::Duration};

/// An edit may well make a host ask for all the memory that there is.
const MOST_MEMORY: u64 = 2 << 30;

pub struct TrialBuild {
    library: PathBuf,
    host: Option<Entry>,
    code: Entry,
}

impl TrialBuild {
    /// `options` are those of [`crate::recipe`]. If the code is refused, the result has each compiler's refusal.
    pub fn of(machine: &Machine, sources: &Sources, options: &Options) -> Result<Result<Self, Vec<Refusal>>> {
        let options = match sources.form() {
            Form::RustHost => options.clone(),
            Form::CppHost => options.clone().with_inputs(&[CPP_HOST]),
            Form::Program => options.clone().debugged(),
        };
        let (code, host) = thread::scope(|scope| {
            let host =
                (sources.form() == Form::RustHost).then(|| scope.spawn(|| host::build(&machine.cache, sources, HOST)));
            (for_cpu(machine, sources, &options, Flavour::Trial), host.map(joined).transpose())
        });
        Ok(match (code?, host?.transpose()) {
            (Ok(code), Ok(host)) => Ok(Self { library: machine.support.cpu_device(), host, code }),
            (code, host) => Err(code.err().into_iter().chain(host.err()).collect()),
        })
    }

    /// One run of one case, which is ended once it has had this much of the processor's time.
    pub fn run(&self, exercise: &Exercise, turn: Turn, trial: Trial, time: Duration) -> Result<Run> {
        let session = match self.host.as_deref() {
            Some(host) => Session { kernel: Some(&self.code), ..Session::new(host, Some(&self.library)) },
            None => Session::new(&self.code, Some(&self.library)),
        };
        let limits = Limits {
            processor_time: Some(time),
            memory: MOST_MEMORY,
            output: super::OUTPUT_LIMIT,
            // This ends a run that sleeps.
            ..Limits::seconds(1.0 + 2.0 * time.as_secs_f64())
        };
        let session = Session { trial: Some(trial), ..session };
        let results = session.cases(exercise, &[turn], Mode::Judged, limits, Resolver::default())?;
        results.runs.into_iter().next().flatten().context("a trial left no record")
    }
}
