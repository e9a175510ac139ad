//! One process on one device: a host that runs several cases, or a whole program.

use super::pace::{Pace, START};
use crate::{
    build::support::CLOCK_LIBRARY,
    data::{self, Data},
    files::{self, Scratch},
    process::{self, End, Finished, Limits, Role},
    setup,
};
use anyhow::{Context, Result, bail};
use grader_protocol::{
    Actor, BLOCK_LIMIT_VARIABLE, Call, Count, EVENTS_VARIABLE, Event, Fault, HostError, IDLE_VARIABLE, Job,
    MEASURE_VARIABLE, Run, SIGNATURES_VARIABLE, Signature, Summary, TIME_VARIABLE,
};
use std::{
    cell::RefCell,
    collections::BTreeMap,
    ffi::OsString,
    fs::{self, File},
    io::Read,
    path::Path,
    process::Command,
};

/// A case that prints more than this is a flood.
pub const OUTPUT_LIMIT: usize = 1 << 20;
const EVENTS_LIMIT: u64 = 16 << 20;

/// One call of a host's function.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub inputs: &'a [Data],
    pub parameters: &'a BTreeMap<String, f64>,
    pub poison: u8,
    pub checked: bool,
}

/// What came of a request, or of a whole program.
#[derive(Default)]
pub struct Outcome {
    pub device: String,
    pub output: Option<Data>,
    /// The size that the host claimed and the bytes that it returned, when the two disagree.
    pub misshapen: Option<(data::Shape, usize)>,
    pub seconds: f64,
    pub faults: Vec<Fault>,
    pub error: Option<HostError>,
    /// The end-of-run record.
    pub summary: Option<Summary>,
    /// What the checkers could not cover.
    pub limited: Vec<String>,
    /// How the process ended, if it did so during this run.
    pub end: Option<End>,
    /// The launch and the thread that wrote the byte that was followed.
    pub writer: Option<(u32, Actor)>,
    /// From a kernel that was built for counting.
    pub counts: Vec<Count>,
    /// From a measured run, each with its trace in the host.
    pub calls: Vec<(Call, Vec<u64>)>,
    /// The time ran out while the CPU device was still getting through blocks.
    pub too_slow: bool,
    /// What the process printed, with its first outcome.
    pub printed: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Plain,
    /// The CPU device records the host's calls.
    Measured,
    /// Launches and copies are timed, and of the requests' outputs only the first is kept.
    Timed,
    /// Launches do nothing, and the CPU device records what is uploaded.
    Idle,
}

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub program: &'a Path,
    /// The folder whose `libcuda.so` the program is to find.
    pub library: Option<&'a Path>,
    /// A tool and its arguments, which the program runs under.
    pub wrapper: &'a [OsString],
    /// Whether a run may take any time while the CPU device gets through blocks.
    pub patient: bool,
    /// Then the time until the first case is the machine's, as a busy GPU is slow to give a context.
    pub on_gpu: bool,
    pub mode: Mode,
}

impl<'a> Session<'a> {
    pub fn new(program: &'a Path, library: Option<&'a Path>) -> Self {
        Self { program, library, wrapper: &[], patient: false, on_gpu: false, mode: Mode::Plain }
    }

    pub fn command(&self, scratch: &Path) -> Result<Command> {
        let mut words = self.wrapper.iter().map(AsRef::as_ref).chain([self.program.as_os_str()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).env(EVENTS_VARIABLE, scratch.join("events"));
        if let Some(library) = self.library {
            // Through a link, as the lab's own path may hold a colon.
            std::os::unix::fs::symlink(library, scratch.join("lib"))?;
            command.env("LD_LIBRARY_PATH", process::prepend(&scratch.join("lib"), "LD_LIBRARY_PATH"));
        }
        match self.mode {
            Mode::Plain => &mut command,
            Mode::Measured => command
                .env(MEASURE_VARIABLE, "1")
                .env("LD_PRELOAD", process::prepend(Path::new(CLOCK_LIBRARY), "LD_PRELOAD")),
            Mode::Idle => command.env(MEASURE_VARIABLE, "1").env(IDLE_VARIABLE, "1"),
            Mode::Timed => command.env(TIME_VARIABLE, "1"),
        };
        Ok(command)
    }

    /// Writes the requests into a folder, and returns the command that runs them.
    pub fn job(
        &self,
        scratch: &Path,
        kernel: Option<&Path>,
        signatures: &[Signature],
        requests: &[Request],
    ) -> Result<Command> {
        let mut job = Job { kernel: kernel.map(Path::to_owned), runs: Vec::new() };
        for (index, &Request { inputs, parameters, poison, checked }) in requests.iter().enumerate() {
            let mut run = Run {
                inputs: Vec::new(),
                parameters: parameters.clone(),
                output: if self.mode == Mode::Timed && index > 0 {
                    "/dev/null".into()
                } else {
                    output_file(scratch, index)
                },
                poison,
                checked,
            };
            let first = requests.iter().position(|request| std::ptr::eq(request.inputs, inputs)).unwrap_or(index);
            for (position, input) in inputs.iter().enumerate() {
                let path = scratch.join(format!("input-{first}-{position}"));
                if first == index {
                    files::write(&path, &input.bytes)?;
                }
                run.inputs.push((path, input.shape));
            }
            job.runs.push(run);
        }
        files::write(
            &scratch.join("job"),
            serde_json::to_vec(&job).context("the lab's path is not UTF-8; rename its folder")?,
        )?;
        let mut command = self.command(scratch)?;
        command
            .arg(scratch.join("job"))
            .env(SIGNATURES_VARIABLE, serde_json::to_string(signatures)?)
            .current_dir(scratch);
        Ok(command)
    }

    /// Runs the requests in order, each under `limits`, up to the first that fails.
    pub fn host(
        &self,
        kernel: Option<&Path>,
        signatures: &[Signature],
        requests: &[Request],
        limits: Limits,
    ) -> Result<Vec<Outcome>> {
        let scratch = Scratch::new()?;
        let mut command = self.job(&scratch, kernel, signatures, requests)?;
        command.env(BLOCK_LIMIT_VARIABLE, (2 * limits.time.as_secs() + 2).to_string());
        let pace = RefCell::new(Pace::new(&scratch.join("events"), limits.time, self.patient, self.on_gpu)?);
        let role = if self.on_gpu { Role::HostOnGpu } else { Role::Host };
        let finished =
            process::run(&mut command, &Limits { progress: Some(&|| pace.borrow_mut().steps()), role, ..limits })?;
        if finished.end == End::OutOfTime && pace.borrow().waits_for_the_device() {
            bail!(
                "the GPU gave no context within {} s; see with `nvidia-smi` whether others are using it, or use --device cpu",
                START.as_secs()
            );
        }
        let mut outcomes = outcomes(&scratch, &finished)?;
        if let Some(last) = outcomes.last_mut() {
            last.too_slow = finished.end == End::OutOfTime && pace.borrow().is_only_slow();
        }
        outcomes.truncate(requests.len());
        Ok(outcomes)
    }
}

fn output_file(scratch: &Path, run: usize) -> std::path::PathBuf {
    scratch.join(format!("output-{run}"))
}

/// One outcome for each run that began, and at least one.
pub fn outcomes(scratch: &Path, finished: &Finished) -> Result<Vec<Outcome>> {
    let mut events = Vec::new();
    if let Ok(file) = File::open(scratch.join("events")) {
        file.take(EVENTS_LIMIT).read_to_end(&mut events)?;
    }
    let (mut outcomes, mut began) = (vec![Outcome { printed: finished.printed(), ..Outcome::default() }], false);
    for event in events.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
        if matches!(event, Event::Began { .. }) && std::mem::replace(&mut began, true) {
            outcomes.push(Outcome::default());
        }
        let index = outcomes.len() - 1;
        let outcome = &mut outcomes[index];
        match event {
            Event::Began { device } => outcome.device = device,
            Event::Returned { shape, seconds } => {
                let len = output_file(scratch, index).metadata().map_or(0, |file| file.len() as usize);
                if len == shape.bytes() && len > 0 {
                    outcome.output = Some(Data { shape, bytes: fs::read(output_file(scratch, index))? });
                } else {
                    outcome.misshapen = Some((shape, len));
                }
                outcome.seconds = seconds;
            }
            Event::Failed(error) => {
                if let Some((name, remedy)) = error.driver.as_ref().and_then(|name| Some((name, setup::explain(name)?)))
                {
                    bail!("the GPU fails with {name}: {remedy}");
                }
                outcome.error.get_or_insert(error);
            }
            Event::Ended(summary) => outcome.summary = Some(summary),
            Event::Fault(fault) => outcome.faults.push(fault),
            Event::Downloaded(writer) => outcome.writer = writer,
            Event::Counted(counts) => outcome.counts.extend(counts),
            Event::Called { call, trace } => outcome.calls.push((call, trace)),
            Event::Opening | Event::Progress { .. } | Event::ReadClock | Event::ReadSurroundings => {}
            Event::Limited(what) => outcome.limited.push(crate::reasons::gap(what).into()),
            Event::Broken(cause) => {
                let cause = crate::reasons::breakage(&cause);
                let remedy = setup::explain(&cause).map(|remedy| format!("; {remedy}")).unwrap_or_default();
                bail!("the program could not be run: {cause}{remedy}")
            }
        }
    }
    if let Some(line) = finished
        .stderr
        .lines()
        .find(|line| !began && (line.contains("error while loading shared") || line.contains("GLIBC_")))
    {
        bail!(
            "the program does not start on this machine ({}); install what it names, or delete .grader/cache and build again here",
            line.trim()
        );
    }
    outcomes.last_mut().into_iter().for_each(|last| last.end = Some(finished.end));
    Ok(outcomes)
}
