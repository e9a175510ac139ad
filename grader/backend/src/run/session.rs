//! One process on one device: a host that runs several cases, or a whole program.

use super::{
    Resolver,
    events::Events,
    job::{self, output_file},
    pace::Pace,
    record::Records,
    standing::Follower,
    stop::{self, Ending},
};
use crate::build::support::{CLOCK_LIBRARY, SURROUNDINGS_LIBRARY};
use anyhow::Result;
use grader_model::{
    BatchResults, Case, Data, Exercise, Feature, Form, Mode, Stop, Turn,
    protocol::{
        BLOCK_LIMIT_VARIABLE, Coverage, EDITS_VARIABLE, EVENTS_VARIABLE, Event, IDLE_VARIABLE, MEASURE_VARIABLE,
        REACHED_VARIABLE, SEAL_VARIABLE, SIGNATURES_VARIABLE, TIME_VARIABLE, TRACE_VARIABLE,
    },
};
use grader_sys::{
    files::Scratch,
    process::{self, End, Finished, Limits, Role},
};
use std::{
    cell::RefCell,
    ffi::OsString,
    fs,
    hash::{BuildHasher, RandomState},
    path::Path,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub program: &'a Path,
    /// The folder whose `libcuda.so` the program is to find.
    pub library: Option<&'a Path>,
    /// The built kernel that a host is to load.
    pub kernel: Option<&'a Path>,
    /// A tool and its arguments, which the program runs under.
    pub wrapper: &'a [OsString],
    /// On a GPU the time until the first case is the machine's, as a busy one is slow to give a context.
    pub on_gpu: bool,
    /// Whether the CPU device is to sign its events, and to seal each run.
    pub is_sealed: bool,
    pub trial: Option<Trial<'a>>,
    /// The folder with the orders for a traced run, which leaves its trace there.
    pub trace: Option<&'a Path>,
    /// It is set once a case has shown so much repeated work that the other runs of the batch are to be cut short.
    pub is_hopeless: Option<&'a AtomicBool>,
}

/// What makes a run a trial of edits.
#[derive(Clone, Copy, Default)]
pub struct Trial<'a> {
    /// A site and its variant, for each edit that is chosen.
    pub choices: &'a [[usize; 2]],
    /// The run adds the sites that it reaches to this file, which must exist.
    pub reached: Option<&'a Path>,
}

/// A process that has ended, and what it reported.
pub struct Ran {
    pub finished: Finished,
    pub records: Records,
    pub(super) pace: Pace,
    /// How far its last long launch had come.
    pub(super) coverage: Option<Coverage>,
    /// Whether it was stopped before its time was up, as it could not have ended by then.
    pub(super) was_given_up: bool,
}

impl<'a> Session<'a> {
    pub fn new(program: &'a Path, library: Option<&'a Path>) -> Self {
        Self {
            program,
            library,
            kernel: None,
            wrapper: &[],
            on_gpu: false,
            is_sealed: false,
            trial: None,
            trace: None,
            is_hopeless: None,
        }
    }

    pub fn command(&self, scratch: &Path) -> Result<Command> {
        let mut words = self.wrapper.iter().map(AsRef::as_ref).chain([self.program.as_os_str()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).env(EVENTS_VARIABLE, scratch.join("events"));
        command.envs(self.trace.map(|folder| (TRACE_VARIABLE, folder)));
        if let Some(library) = self.library {
            // The library is reached through a link, as the lab's own path may hold a colon.
            std::os::unix::fs::symlink(library, scratch.join("lib"))?;
            command.env("LD_LIBRARY_PATH", process::prepend(&scratch.join("lib"), "LD_LIBRARY_PATH"));
        }
        Ok(command)
    }

    /// Writes the turns' inputs into a folder, and returns the command that has a host run them.
    pub fn job(&self, scratch: &Path, exercise: &Exercise, turns: &[Turn], mode: Mode) -> Result<Command> {
        let mut command = self.command(scratch)?;
        command.arg(job::write(scratch, self.kernel, exercise, turns, mode)?).current_dir(scratch);
        command.env(SIGNATURES_VARIABLE, serde_json::to_string(&exercise.kernels)?);
        Ok(command)
    }

    /// Runs the turns in order, each under `limits`, up to the first that fails.
    pub fn cases(
        &self,
        exercise: &Exercise,
        turns: &[Turn],
        mode: Mode,
        limits: Limits,
        resolver: Resolver,
    ) -> Result<BatchResults> {
        if exercise.form == Form::Program {
            return self.invocations(exercise, turns, mode, &limits, resolver);
        }
        let (scratch, time_limit) = (Scratch::new()?, limits.time.as_secs_f64());
        let cases: Vec<_> = turns.iter().map(|turn| &exercise.cases[turn.case]).collect();
        let ran = self.run(&mut self.job(&scratch, exercise, turns, mode)?, &scratch, mode, limits, &cases)?;

        let records = &ran.records.runs;
        let mut runs = resolver.runs(records)?;
        for (index, (run, record)) in runs.iter_mut().zip(records).enumerate() {
            let end = (index + 1 == records.len()).then_some(ran.finished.end);
            let is_only_slow = mode == Mode::Judged && end == Some(End::OutOfTime) && ran.pace.is_only_slow();
            let mut ending = Ending { end, time_limit, is_only_slow, on_gpu: self.on_gpu, misshapen: None };
            let file = output_file(&scratch, mode, index).filter(|_| record.has_returned);
            for (position, ((name, shape), file)) in record.outputs.iter().zip(file.iter().cycle()).enumerate() {
                let path = if name.is_some() { file.with_extension(position.to_string()) } else { file.clone() };
                let len = path.metadata().map_or(0, |file| file.len() as usize);
                if len == 0 || len != shape.bytes() {
                    ending.misshapen = Some((*shape, len));
                    continue;
                }
                let data = Arc::new(Data { shape: *shape, bytes: fs::read(path)? });
                match name {
                    Some(name) => _ = run.named.insert(name.clone(), data),
                    None => run.output = Some(data),
                }
            }
            if file.is_some() && record.outputs.is_empty() {
                ending.misshapen = Some((Data::of_bytes(Vec::new()).shape, 0));
            }
            run.stop = stop::of_process(&ran).map(Stop::Machine).or(stop::of_host(record, &run.faults, &ending));
            run.stop = run.stop.take().or(ran.broken_seal(index, turns[index]));
        }
        let mut runs: Vec<_> = runs.into_iter().map(Some).collect();
        runs.resize_with(turns.len(), || None);
        Ok(BatchResults { runs, printed: ran.finished.printed() })
    }

    /// Runs a command that is to run these cases, each under `limits`.
    pub(super) fn run(
        &self,
        command: &mut Command,
        scratch: &Path,
        mode: Mode,
        limits: Limits,
        cases: &[&Case],
    ) -> Result<Ran> {
        self.set_mode(command, mode);
        command.env(BLOCK_LIMIT_VARIABLE, limits.time.as_secs().saturating_add(1).saturating_mul(2).to_string());
        let pace = Pace::new(limits.time, matches!(mode, Mode::Unhurried | Mode::Timed), self.on_gpu);
        let role = if self.on_gpu { Role::HostOnGpu } else { Role::Host };
        // The standard library keys each such hash function with the system's random numbers.
        let key = self.is_sealed.then(|| RandomState::new().hash_one(scratch));
        Ran::of(command, scratch, Limits { role, cut_short: self.is_hopeless, ..limits }, Some(pace), cases, key)
    }

    fn set_mode(&self, command: &mut Command, mode: Mode) {
        if let Some(Trial { choices, reached }) = self.trial {
            let numbers: Vec<_> = choices.as_flattened().iter().map(usize::to_string).collect();
            command.env(EDITS_VARIABLE, numbers.join(" ")).envs(reached.map(|path| (REACHED_VARIABLE, path)));
            return;
        }
        let watcher = match mode {
            // A run without kernels must look like any other.
            Mode::Judged | Mode::WithoutKernels if !self.on_gpu => Some(SURROUNDINGS_LIBRARY),
            Mode::Measured { .. } => Some(CLOCK_LIBRARY),
            _ => None,
        };
        // A Rust host would load the device only once its own code has seen the key.
        let device = (self.is_sealed && self.kernel.is_some()).then_some("libcuda.so");
        let preloaded = Vec::from_iter(watcher.into_iter().chain(device)).join(":");
        if !preloaded.is_empty() {
            command.env("LD_PRELOAD", process::prepend(Path::new(&preloaded), "LD_PRELOAD"));
        }
        match mode {
            Mode::Measured { .. } => command.env(MEASURE_VARIABLE, "1"),
            Mode::WithoutKernels => command.env(MEASURE_VARIABLE, "1").env(IDLE_VARIABLE, "1"),
            Mode::Timed => command.env(TIME_VARIABLE, "1"),
            Mode::Judged | Mode::Traced | Mode::ZeroedLocals | Mode::Unhurried | Mode::Program { .. } => command,
        };
    }
}

impl Ran {
    /// The stop of a run that would otherwise count, but for which the device does not vouch.
    pub(super) fn broken_seal(&self, run: usize, turn: Turn) -> Option<Stop> {
        self.records.has_broken_seal(run, turn.checked).then(|| Stop::Unsupported(Feature::BrokenSeal.into()))
    }

    /// Runs a command of [`Session`]'s, which is to run these cases, or else a whole program.
    /// Without a pace, its limits never start afresh. With a key, the CPU device signs its events.
    pub fn of(
        command: &mut Command,
        scratch: &Path,
        limits: Limits,
        pace: Option<Pace>,
        cases: &[&Case],
        key: Option<u64>,
    ) -> Result<Self> {
        command.envs(key.map(|key| (SEAL_VARIABLE, key.to_string())));
        let heed_repeated_work = |records: &Records| {
            let mut counted =
                cases.iter().zip(&records.runs).filter_map(|(case, run)| Some((case, run.workload.as_ref()?)));
            if let Some(flag) = limits.cut_short.filter(|_| counted.any(|(case, counts)| case.is_hopeless(counts))) {
                flag.store(true, Relaxed);
            }
        };
        let is_paced = pace.is_some();
        let pace = pace.unwrap_or(Pace::new(limits.time, false, false));
        let state =
            RefCell::new((Events::create(&scratch.join("events"), key)?, pace, Records::new(cases.len().max(1))));
        let (follower, is_given_up) = (RefCell::new(Follower::new()), AtomicBool::new(false));
        let progress = || {
            let follower = &mut *follower.borrow_mut();
            let (events, pace, records) = &mut *state.borrow_mut();
            events.drain(|event| {
                pace.follow(&event);
                follower.follow(&event);
                // Only a fresh report shows that the launch is still running.
                if !is_paced && matches!(event, Event::Covered(_)) && follower.cannot_end_within(limits.time) {
                    is_given_up.store(true, Relaxed);
                }
                records.add(event);
            });
            heed_repeated_work(records);
            if is_paced { pace.steps() } else { 0 }
        };
        let cut_short = limits.cut_short.or(Some(&is_given_up));
        let finished = process::run(command, &Limits { progress: Some(&progress), cut_short, ..limits })?;
        let (mut events, pace, mut records) = state.into_inner();
        events.drain(|event| records.add(event));
        records.unbroken = events.unbroken();
        heed_repeated_work(&records);
        Ok(Self {
            finished,
            records,
            pace,
            coverage: follower.into_inner().coverage,
            was_given_up: is_given_up.into_inner(),
        })
    }
}
