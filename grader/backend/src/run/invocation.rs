//! Runs a case of a program exercise in a folder of its own, and collects what it wrote.

use super::{
    Ran, Resolver, Session,
    job::is_in_order,
    record::MOST_OUTPUTS,
    stop::{self, Ending},
};
use anyhow::Result;
use grader_model::{
    BatchResults, Data, Exercise, Failure, Invocation, Limit, Mode, Run, STDOUT, Stop, Streams, Turn,
    protocol::{FOLDER_VARIABLE, STDIN_VARIABLE, TURN_VARIABLE},
    text::is_text,
};
use grader_sys::{
    files::{self, Scratch},
    process::{End, Input, Limits},
};
use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};
use walkdir::WalkDir;

/// The most that a program's files may hold together.
const MOST_BYTES: u64 = 256 << 20;
/// The most that it may print where no reference says how much is right.
const MOST_PRINTED: usize = 64 << 20;
/// It may print this many times as much as the reference, if that is more than a host may.
const FLOOD_FACTOR: usize = 4;
const PRINTED_BYTES_KEPT: usize = 16 << 10;
/// A program opens the GPU within its own time.
const GPU_ALLOWANCE: Duration = Duration::from_secs(20);
/// The inputs get this time, so that any write to one shows.
const LONG_AGO: SystemTime = SystemTime::UNIX_EPOCH;

/// Writes the case's files into a new folder in `scratch`, and returns it.
fn lay_out(invocation: &Invocation, scratch: &Path) -> Result<PathBuf> {
    let folder = scratch.join("case");
    fs::create_dir_all(&folder)?;
    for (name, contents) in &invocation.files {
        files::write(&folder.join(name), contents)?;
        File::options().write(true).open(folder.join(name))?.set_modified(LONG_AGO)?;
    }
    // An argument may merely look like a path, and clash with a file.
    invocation.folders.iter().for_each(|name| _ = fs::create_dir_all(folder.join(name)));
    Ok(folder)
}

/// The files that were made or changed, unless they are too many or too large.
fn collect(folder: &Path) -> Result<Option<BTreeMap<String, Arc<Data>>>> {
    let (mut written, mut bytes) = (BTreeMap::new(), 0);
    for entry in WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let (file, name) = (entry.metadata()?, entry.path().strip_prefix(folder)?.to_string_lossy());
        if file.modified()? == LONG_AGO {
            continue;
        }
        bytes += file.len();
        if bytes >= MOST_BYTES || written.len() == MOST_OUTPUTS {
            return Ok(None);
        }
        // A file that the program has made unreadable counts as missing.
        written.extend(fs::read(entry.path()).map(|bytes| (name.into(), Arc::new(Data::of_bytes(bytes)))));
    }
    Ok(Some(written))
}

impl Session<'_> {
    /// The command for a debugger, which itself runs among the sources.
    pub fn debugged_invocation(&self, scratch: &Path, invocation: &Invocation) -> Result<Command> {
        let (folder, mut command) = (lay_out(invocation, scratch)?, self.command(scratch)?);
        let input = invocation.stdin.as_ref().map_or("/dev/null".into(), |name| folder.join(name));
        command.args(&invocation.arguments).env(FOLDER_VARIABLE, folder).env(STDIN_VARIABLE, input);
        Ok(command)
    }

    /// Runs the turns in order, each in a process of its own, up to the first that fails.
    pub fn invocations(
        &self,
        exercise: &Exercise,
        turns: &[Turn],
        mode: Mode,
        limits: &Limits,
        resolver: Resolver,
    ) -> Result<BatchResults> {
        let mut runs: Vec<Option<Run>> = Vec::new();
        for &turn in turns {
            let has_failed = runs.last().is_some_and(|last| last.as_ref().is_none_or(|run| run.stop.is_some()));
            runs.push((!has_failed).then(|| self.invoke(exercise, turn, mode, limits, resolver)).transpose()?);
        }
        Ok(BatchResults { runs, printed: String::new() })
    }

    fn invoke(&self, exercise: &Exercise, turn: Turn, mode: Mode, limits: &Limits, resolver: Resolver) -> Result<Run> {
        let (case, scratch) = (&exercise.cases[turn.case], Scratch::new()?);
        let (folder, stdout) = (lay_out(&case.invocation, &scratch)?, scratch.join(STDOUT));
        let stdin = case.invocation.stdin.as_ref().map(|name| folder.join(name));
        let right = case.expected.iter().find(|expected| expected.name == STDOUT);
        let limits = Limits {
            time: limits.time + if self.on_gpu { GPU_ALLOWANCE } else { Duration::ZERO },
            output: right.map_or(MOST_PRINTED, |right| limits.output.max(FLOOD_FACTOR * right.data.bytes.len())),
            input: stdin.as_deref().map_or(Input::Nothing, Input::Replayed),
            stdout: Some(&stdout),
            file_size: Some(MOST_BYTES),
            ..*limits
        };
        let mut command = self.command(&scratch)?;
        let [checked, in_order] = [turn.checked, is_in_order(exercise, turn)].map(u8::from);
        command.env(TURN_VARIABLE, format!("{} {checked} {in_order}", turn.poison));
        command.args(&case.invocation.arguments).current_dir(&folder);

        let (started, time_limit, most_printed) = (Instant::now(), limits.time.as_secs_f64(), limits.output);
        let ran = self.run(&mut command, &scratch, mode, limits, &[case])?;
        let seconds = started.elapsed().as_secs_f64();
        let mut run = resolver.runs(&ran.records.runs)?.swap_remove(0);
        let has_flooded = stdout.metadata()?.len() > most_printed as u64;
        let end = if has_flooded { End::Flooded } else { ran.finished.end };
        let is_only_slow = end == End::OutOfTime && ran.pace.is_only_slow();
        let ending = Ending { end: Some(end), time_limit, is_only_slow, on_gpu: self.on_gpu, misshapen: None };
        run.stop = stop::of_process(&ran).map(Stop::Machine);
        run.stop = run.stop.or(stop::of_invocation(&ran.records.runs[0], &run.faults, &ending, case.invocation.status));
        run.stop = run.stop.or(ran.broken_seal(0, turn));
        run.seconds = seconds;

        let printed = if has_flooded { Vec::new() } else { files::read(&stdout)? };
        run.streams = Some(streams(&ran, &printed));
        if matches!(run.stop, None | Some(Stop::Student(Failure::Exited(_)))) {
            match collect(&folder)? {
                Some(written) => {
                    run.named = written.into_iter().chain([(STDOUT.into(), Data::of_bytes(printed).into())]).collect()
                }
                None => run.stop = Some(Stop::Student(Failure::Limit(Limit::Files))),
            }
        }
        Ok(run)
    }
}

fn streams(ran: &Ran, printed: &[u8]) -> Streams {
    let start = Some(&printed[..printed.len().min(PRINTED_BYTES_KEPT)]).filter(|start| is_text(start));
    let exit_status = if let End::Exited(status) = ran.finished.end { Some(status) } else { None };
    Streams {
        stdout: String::from_utf8_lossy(start.unwrap_or_default()).into(),
        stderr: ran.finished.stderr.clone(),
        exit_status,
    }
}
