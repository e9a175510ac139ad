//! Where the debugger is to stop, and why.

use crate::{
    check::{Artifacts, Machine},
    data::{self, Shape},
    diagnose::{Finding, faults, output::POISONS},
    files::{self, Scratch},
    lab::{Exercise, manifest::Case},
    process::{self, Limits},
    run::{Request, Session, session, symbols::Symbols},
    words,
};
use anyhow::{Result, ensure};
use grader_protocol::FOLLOW_VARIABLE;

#[derive(Clone, Default)]
pub struct Stop {
    /// Nothing for host code.
    pub thread: Option<Thread>,
    /// A file and a line; nothing for the kernel's entry.
    pub place: Option<(String, u32)>,
    pub reason: String,
}

#[derive(Clone, Copy, Default)]
pub struct Thread {
    /// How many launches come before.
    pub launch: u32,
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

impl Stop {
    pub fn entry(reason: impl Into<String>) -> Self {
        Self { thread: Some(Thread::default()), place: None, reason: reason.into() }
    }

    /// The thread that a checker caught, or the host's line that failed.
    pub fn of_finding(finding: &Finding) -> Option<Self> {
        let launch = if finding.launch == u32::MAX { 0 } else { finding.launch };
        let thread = finding.block.zip(finding.thread).map(|(block, thread)| Thread { launch, block, thread });
        let thread = thread.or(finding.kind.is_of_speed().then(Thread::default));
        let place = finding.file.clone().zip(finding.line);
        let stop = Self { thread, place, reason: finding.message.clone() };
        (stop.thread.is_some() || stop.place.is_some()).then_some(stop)
    }

    /// `thread 5 of block 2, at kernel.cu:7`.
    pub fn describe(&self) -> String {
        let shown = |at: [u32; 3]| faults::index(at, at.map(|part| part + 1));
        let who = self.thread.map_or("the host".into(), |at| {
            let which = if at.launch > 0 {
                format!(" of the {} launch", words::ordinal(at.launch as usize + 1))
            } else {
                String::new()
            };
            format!("thread {} of block {}{which}", shown(at.thread), shown(at.block))
        });
        self.place
            .as_ref()
            .map_or(format!("{who}, at the kernel's entry"), |(file, line)| format!("{who}, at {file}:{line}"))
    }
}

/// The index of a pixel's first value.
pub fn value_at(shape: Shape, [x, y, _]: [u32; 3]) -> Result<usize> {
    let inside = (x as usize) < shape.width && (y as usize) < shape.height;
    ensure!(
        inside,
        "({x}, {y}) is outside this case's {}; count from 0, or choose another --case",
        data::describe(shape)
    );
    Ok((y as usize * shape.width + x as usize) * shape.channels)
}

/// The thread that writes one value of the output, which the CPU device finds out for either device.
pub fn writer(
    machine: &Machine,
    exercise: &Exercise,
    artifacts: &Artifacts,
    case: &Case,
    shape: Shape,
    value: usize,
) -> Result<Stop> {
    let pixel = value / shape.channels;
    let what = match data::is_picture(shape) || shape.height > 1 {
        true => format!("pixel ({}, {})", pixel % shape.width, pixel / shape.width),
        false => format!("element {pixel}"),
    };
    let Some(kernel) = &artifacts.for_cpu else {
        return Ok(Stop::entry(format!("the CPU device cannot run this kernel, so the writer of {what} is not known")));
    };
    let (inputs, parameters, scratch) = (exercise.load_inputs(case)?, exercise.parameters(case), Scratch::new()?);
    let request = Request { inputs: &inputs, parameters: &parameters, poison: POISONS[0], checked: false };
    let library = machine.support.cpu_device();
    let session = Session::new(&artifacts.host, Some(&library));
    let mut command = session.job(&scratch, Some(kernel), &exercise.manifest.kernels, &[request])?;
    command.env(FOLLOW_VARIABLE, (value * shape.element.size()).to_string());
    let finished = process::run(&mut command, &Limits::seconds(2.0 * exercise.manifest.time_limit))?;
    let outcome = session::outcomes(&scratch, &finished)?.swap_remove(0);
    let Some((launch, at, trace)) = outcome.writer.and_then(|(launch, by)| Some((launch, by.thread?, by.trace))) else {
        let why = if finished.succeeded() { "no thread writes" } else { "the run fails before it returns" };
        return Ok(Stop::entry(format!("{why} {what}")));
    };
    Ok(Stop {
        thread: Some(Thread { launch, block: at.block, thread: at.thread }),
        place: Symbols::read(&files::read(kernel)?).and_then(|symbols| symbols.place(&trace)),
        reason: format!("this is the thread that writes {what}"),
    })
}
