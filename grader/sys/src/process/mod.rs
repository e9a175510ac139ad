//! The one place that starts processes: each in a group of its own, under limits, with capped output.

mod attached;
mod cleanup;
mod deadline;
mod headroom;
pub mod jail;
pub mod keyboard;
mod usage;

pub use attached::Attached;
pub use cleanup::{handle_interrupts, on_interrupt, sweep, yield_to_an_interrupt};
pub use deadline::{PastDeadline, with_deadline};

use anyhow::{Context, Result};
use deadline::deadline;
use std::{
    ffi::OsString,
    fs::File,
    io::{Read, Write},
    os::unix::process::{CommandExt, ExitStatusExt},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

/// How much of each stream is kept.
const KEPT_BYTES: usize = 256 << 10;
pub const MEMORY_LIMIT: u64 = 8 << 30;
/// A process that has more memory than this is stopped when the machine has less than this left.
const MEMORY_RESERVE: u64 = 256 << 20;
const TICK: Duration = Duration::from_millis(50);
/// How many ticks a process has, once stopped, to say where it was.
const GRACE_TICKS: u32 = 10;

/// What a process needs, where it is confined.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Role {
    /// It starts others.
    Tool,
    Host,
    HostOnGpu,
}

pub struct Limits<'a> {
    pub time: Duration,
    /// A short limit, which the system keeps to within a few milliseconds.
    pub processor_time: Option<Duration>,
    pub memory: u64,
    pub role: Role,
    /// The process is stopped once it has printed this many bytes.
    pub output: usize,
    /// The limits start afresh whenever this number changes.
    pub progress: Option<&'a dyn Fn() -> usize>,
    /// Once this is set, the process counts as out of time.
    pub cut_short: Option<&'a AtomicBool>,
    /// Copies the output to the grader's own as it comes.
    pub echo: bool,
    pub input: Input<'a>,
    /// Standard output goes to this file, and so is kept whole.
    pub stdout: Option<&'a Path>,
    /// The most bytes that any one file may grow to.
    pub file_size: Option<u64>,
}

/// What a process gets as its standard input.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Nothing,
    /// The grader's own.
    Own,
    /// The grader's own, with a copy kept in this file.
    Recorded(&'a Path),
    Replayed(&'a Path),
}

impl Limits<'_> {
    pub fn seconds(seconds: f64) -> Self {
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Self {
            time,
            processor_time: None,
            memory: MEMORY_LIMIT,
            role: Role::Tool,
            output: 64 << 20,
            progress: None,
            cut_short: None,
            echo: false,
            input: Input::Nothing,
            stdout: None,
            file_size: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    /// The machine had no more for it, though it was within its limit. It had this many bytes.
    MachineOutOfMemory(u64),
    Flooded,
    /// This limit and the next apply only to a confined process.
    TooManyTasks,
    OutOfSpace,
}

pub struct Finished {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// The first executable of this name on `PATH`, or the path itself if it is one.
pub fn find(program: &str) -> Option<PathBuf> {
    use std::os::unix::fs::PermissionsExt;
    let runs =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    let found = match program.contains('/') {
        true => Some(PathBuf::from(program)).filter(runs),
        false => std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(runs),
    };
    std::path::absolute(found?).ok()
}

/// A search path such as `PATH`, with `folder` in front.
pub fn prepend(folder: &Path, variable: &str) -> OsString {
    let mut path = folder.as_os_str().to_owned();
    if let Some(rest) = std::env::var_os(variable).filter(|rest| !rest.is_empty()) {
        path.extend([":".as_ref(), rest.as_os_str()]);
    }
    path
}

/// Whether this process's standard input has something to read, or has ended, within a moment.
pub fn has_input_ready() -> bool {
    let mut input = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is that of one live `pollfd`.
    unsafe { libc::poll(&mut input, 1, 500) > 0 }
}

/// What a thread returned. Its panic, if any, goes on here.
pub fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs a compiler as a tool. One that is killed leaves its temporary files, so it gets a scratch folder for them.
pub fn compiler(command: &mut Command) -> Result<Finished> {
    let temporary = crate::files::Scratch::new()?;
    tool(command.env("TMPDIR", std::path::absolute(&*temporary)?))
}

/// Runs a tool with its messages in plain English.
pub fn tool(command: &mut Command) -> Result<Finished> {
    run(command.env("LC_ALL", "C"), &Limits::seconds(120.0))
}

/// For a quick command whose outcome changes nothing, even while the grader is being interrupted.
pub fn without_limits(command: &mut Command) {
    let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).status();
}

pub fn run(command: &mut Command, limits: &Limits) -> Result<Finished> {
    let Some(jail) = jail::current() else { return run_unconfined(command, limits) };
    let finished = run_unconfined(&mut jail.wrap(command, limits.role, limits.time.as_secs() + 1)?, limits)?;
    let (sign, status) = jail::FAILURE;
    let failed = finished.end == End::Exited(status) && finished.stderr.starts_with(sign);
    anyhow::ensure!(
        !failed,
        "{}; if TMPDIR does not let programs run, point it elsewhere",
        finished.stderr.lines().next().unwrap_or_default()
    );
    Ok(finished)
}

fn run_unconfined(command: &mut Command, limits: &Limits) -> Result<Finished> {
    command.stdin(match limits.input {
        Input::Nothing => Stdio::null(),
        Input::Own => Stdio::inherit(),
        Input::Recorded(_) => Stdio::piped(),
        Input::Replayed(path) => File::open(path)?.into(),
    });
    command.stdout(limits.stdout.map(File::create).transpose()?.map_or(Stdio::piped(), Stdio::from));
    command.stderr(Stdio::piped());
    let (file_size, processor_time) = (limits.file_size, limits.processor_time);
    // SAFETY: these calls are async-signal-safe, and change only the child.
    unsafe {
        command.pre_exec(move || {
            if let Some(most) = file_size {
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: most, rlim_max: libc::RLIM_INFINITY });
            }
            // This timer outlasts `exec`, and its signal ends the process.
            if let Some(time) = processor_time {
                let it_value = libc::timeval { tv_sec: time.as_secs() as _, tv_usec: time.subsec_micros() as _ };
                let timer = libc::itimerval { it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 }, it_value };
                libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut());
            }
            // A session rather than a mere group, so that the child may read a terminal.
            libc::setsid();
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            Ok(())
        });
    }
    let (mut child, group) =
        cleanup::spawn(command).with_context(|| format!("cannot start {}", command.get_program().display()))?;
    if let (Input::Recorded(path), Some(mut pipe)) = (limits.input, child.stdin.take()) {
        let mut record = File::create(path)?;
        thread::spawn(move || {
            let mut buffer = [0; 1 << 12];
            while let Ok(len @ 1..) = std::io::stdin().read(&mut buffer) {
                record.write_all(&buffer[..len]).and_then(|()| pipe.write_all(&buffer[..len]))?;
            }
            std::io::Result::Ok(())
        });
    }
    let printed = Arc::new(AtomicUsize::new(0));
    let (closed, all_closed) = mpsc::channel::<()>();
    let echo = limits.echo;
    let stdout = child.stdout.take().map(|pipe| drain(pipe, echo.then(std::io::stdout), &printed, closed.clone()));
    let stderr = child.stderr.take().map(|pipe| drain(pipe, echo.then(std::io::stderr), &printed, closed));
    let end = supervise(child, &group, limits, &printed)?;
    drop(group);
    // A descendant that left the group may hold the pipes for good; `sweep` ends it later.
    let _ = all_closed.recv_timeout(Duration::from_secs(if echo { 5 } else { 1 }));
    let text = |kept: Option<Kept>| {
        kept.map(|kept| String::from_utf8_lossy(&kept.lock().unwrap_or_else(PoisonError::into_inner)).into_owned())
    };
    Ok(Finished { end, stdout: text(stdout).unwrap_or_default(), stderr: text(stderr).unwrap_or_default() })
}

type Kept = Arc<Mutex<Vec<u8>>>;

fn drain(
    mut pipe: impl Read + Send + 'static,
    mut echo: Option<impl Write + Send + 'static>,
    printed: &Arc<AtomicUsize>,
    open: mpsc::Sender<()>,
) -> Kept {
    let kept = Kept::default();
    let (shared, printed) = (kept.clone(), printed.clone());
    thread::spawn(move || {
        let mut buffer = [0; 1 << 14];
        while let Ok(len @ 1..) = pipe.read(&mut buffer) {
            printed.fetch_add(len, Relaxed);
            echo = echo.and_then(|mut to| to.write_all(&buffer[..len]).and(to.flush()).ok().map(|()| to));
            let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let room = KEPT_BYTES - kept.len();
            kept.extend_from_slice(&buffer[..len.min(room)]);
        }
        drop(open);
    });
    kept
}

fn supervise(mut child: Child, group: &cleanup::Group, limits: &Limits, printed: &AtomicUsize) -> Result<End> {
    let id = child.id();
    let (sender, exits) = mpsc::channel::<std::io::Result<ExitStatus>>();
    thread::spawn(move || sender.send(child.wait()));
    let (mut since, mut cpu_before, mut printed_before, mut progress) = (Instant::now(), Duration::ZERO, 0, 0);
    let stopped = loop {
        if let Ok(status) = exits.recv_timeout(TICK) {
            let status = status?;
            if limits.processor_time.is_some() && status.signal() == Some(libc::SIGPROF) {
                return Ok(End::OutOfTime);
            }
            return Ok(status.code().map_or(End::Signalled(status.signal().unwrap_or(0)), End::Exited));
        }
        if deadline().is_some_and(|deadline| Instant::now() >= deadline) {
            group.signal(libc::SIGKILL);
            let _ = exits.recv_timeout(Duration::from_secs(5));
            anyhow::bail!(PastDeadline);
        }
        let usage = usage::of_tree(id);
        let now = limits.progress.map_or(0, |progress| progress());
        let in_file = limits.stdout.and_then(|path| path.metadata().ok()).map_or(0, |file| file.len() as usize);
        if printed.load(Relaxed) - printed_before + in_file > limits.output {
            break End::Flooded;
        } else if usage.memory > limits.memory {
            break End::OutOfMemory;
        } else if usage.memory > MEMORY_RESERVE && headroom::headroom() < MEMORY_RESERVE {
            break End::MachineOutOfMemory(usage.memory);
        } else if jail::current().is_some() && usage.tasks > jail::MOST_TASKS {
            break End::TooManyTasks;
        } else if jail::current().is_some_and(jail::Jail::is_overfull) {
            break End::OutOfSpace;
        } else if limits.cut_short.is_some_and(|flag| flag.load(Relaxed)) {
            break End::OutOfTime;
        } else if now != progress {
            (since, cpu_before, printed_before, progress) = (Instant::now(), usage.cpu, printed.load(Relaxed), now);
        } else if usage::out_of_time(limits.time, since.elapsed(), usage.cpu.saturating_sub(cpu_before)) {
            break End::OutOfTime;
        }
    };
    for _ in (0..GRACE_TICKS)
        .filter(|_| !matches!(stopped, End::TooManyTasks | End::OutOfSpace | End::MachineOutOfMemory(_)))
    {
        group.signal(libc::SIGXCPU);
        if exits.recv_timeout(TICK).is_ok() {
            return Ok(stopped);
        }
    }
    group.signal(libc::SIGKILL);
    let _ = exits.recv_timeout(Duration::from_secs(5));
    Ok(stopped)
}
