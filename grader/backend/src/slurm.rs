//! Slurm's commands, and running one of the grader's own on a node.

use anyhow::{Context, Result};
use grader_model::{MachineFault, printable};
use grader_sys::process::{self, Attached};
use std::{
    ffi::OsStr,
    io::{BufRead, BufReader, IsTerminal, Write},
    path::PathBuf,
    process::{Command, Stdio},
};

/// Set for the grader on the node, which then ignores `--slurm`.
const ON_NODE: &str = "GRADER_ON_NODE";
/// srun's own failures have the statuses that the grader's verdicts have, so the verdict comes as a line.
const STATUS: &str = "\u{1}grader exits with ";

pub fn is_on_node() -> bool {
    std::env::var_os(ON_NODE).is_some()
}

/// What the grader on a node exits with.
pub fn hand_back(status: u8) -> u8 {
    if std::env::var(ON_NODE).is_ok_and(|how| how == "piped") {
        eprintln!("{STATUS}{status}");
        return 0;
    }
    status
}

pub fn program(name: &str) -> Result<PathBuf> {
    Ok(process::find(name).ok_or_else(|| MachineFault::NoSlurm { name: name.into() })?)
}

/// A command that no filter from the user's environment, such as `SQUEUE_STATES`, can hide a job from.
pub fn unfiltered(program: impl AsRef<OsStr>) -> Command {
    let is_filter = |name: &str| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_");
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_filter)) {
        command.env_remove(name);
    }
    command
}

/// What it printed, or its complaint.
pub fn call(name: &str, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Result<String, String>> {
    let finished = process::tool(unfiltered(program(name)?).args(words))?;
    let complaint = || {
        printable(
            &finished
                .stderr
                .lines()
                .map(|line| line.trim_start_matches(&format!("{name}: error: ")))
                .collect::<Vec<_>>()
                .join("; "),
        )
    };
    Ok(if finished.succeeded() { Ok(finished.stdout.clone()) } else { Err(complaint()) })
}

/// Runs this very command line on a node, with these options for srun, and returns its exit status.
/// With `interactive` it gets a terminal there.
pub fn run_there(options: &[String], interactive: bool) -> Result<u8> {
    let interactive = interactive && std::io::stdin().is_terminal();
    let mut command = Command::new(program("srun")?);
    command.args(["--job-name=grader", "--export=ALL"]).args(interactive.then_some("--pty"));
    // Inside a job, srun starts a step of it, which would wait for ever for what the user's own shell holds.
    let is_in_job = std::env::var_os("SLURM_JOB_ID").is_some();
    command.envs(is_in_job.then_some(("SLURM_OVERLAP", "1")));
    let sizes_the_job =
        |option: &str| ["--exclusive", "--cpus-per-task", "--mem"].iter().any(|it| option.starts_with(it));
    command.args(options.iter().filter(|option| !(is_in_job && sizes_the_job(option))));
    command.arg(std::env::current_exe()?).args(std::env::args_os().skip(1));
    command.env(ON_NODE, if interactive { "terminal" } else { "piped" });
    if interactive {
        return Ok(u8::from(!Attached::start(&mut command)?.wait()?));
    }
    if let Some((columns, _)) = terminal_size::terminal_size_of(std::io::stdout())
        .filter(|_| std::env::var("TERM").is_ok_and(|term| term != "dumb"))
    {
        command.env("CLICOLOR_FORCE", "1").env("COLUMNS", columns.0.to_string());
    }
    let mut srun = Attached::start(command.stderr(Stdio::piped()))?;
    let (mut status, mut complaint) = (None, None);
    for line in BufReader::new(srun.stderr().context("srun has no standard error")?).split(b'\n').map_while(Result::ok)
    {
        let text = String::from_utf8_lossy(&line);
        if let Some((before, number)) = text.split_once(STATUS) {
            eprint!("{before}");
            status = number.parse().ok();
        } else if let Some((_, cause)) =
            text.split_once("error: ").filter(|_| text.starts_with("srun: ") || text.starts_with("slurmstepd"))
        {
            complaint.get_or_insert(printable(cause));
        } else {
            let _ = std::io::stderr().write_all(&[&line[..], b"\n"].concat());
        }
    }
    srun.wait()?;
    Ok(status.ok_or(MachineFault::SrunFailed { message: complaint })?)
}
