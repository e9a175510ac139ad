//! The command line. Each command has a file that parses, calls and renders.

mod bandwidth;
mod bench;
mod bless;
mod build;
mod check;
mod compare;
mod debug;
mod devices;
mod diff;
mod doctor;
mod exec;
mod handout;
mod hint;
mod init;
mod list;
mod new;
mod nvcc;
mod pack;
mod reset;
mod run;
mod seed;
mod update;
mod verify;
mod watch;

use crate::{
    check::{Device, Machine},
    lab::Lab,
    process,
    report::{Report, Verdict},
    words,
};
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use std::{io::Write, path::PathBuf, process::ExitCode};

/// Learn CUDA debugging: fix broken kernels one hint at a time, with a GPU or without
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for a pass, 1 when the work is wrong, 2 when the grader could not judge."
)]
struct Cli {
    #[command(flatten)]
    place: Place,
    #[command(subcommand)]
    command: Option<Command>,
}

/// Where a command works.
#[derive(clap::Args)]
struct Place {
    /// The lab [default: the nearest folder at or above this one that holds exercises/]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    lab: Option<PathBuf>,
    /// Where kernels run
    #[arg(long, global = true, value_enum, default_value_t, display_order = 101)]
    device: Device,
}

impl Place {
    fn lab(&self) -> Result<Lab> {
        Lab::open(self.lab.as_deref())
    }

    fn machine(&self, lab: &Lab) -> Result<Machine> {
        let cache = lab.cache()?;
        lab.link_grader();
        // For the editor. A check can do without.
        let _ = crate::build::host::write_project(lab);
        Machine::find(cache, self.device)
    }

    /// For commands that also work outside any lab.
    fn cache(&self) -> Result<crate::build::Cache> {
        if self.lab.is_some() || Lab::nearest().is_some_and(|root| root.join("exercises/course.toml").exists()) {
            self.lab()?.cache()
        } else {
            crate::build::Cache::of_user()
        }
    }
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Watch(watch::Args),
    Check(check::Args),
    Hint(hint::Args),
    Debug(debug::Args),
    List(list::Args),
    Diff(diff::Args),
    Reset(reset::Args),
    Pack(pack::Args),
    Doctor(doctor::Args),
    Run(run::Args),
    Compare(compare::Args),
    Exec(exec::Args),
    Bench(bench::Args),
    Devices(devices::Args),
    Bandwidth(bandwidth::Args),
    Build(build::Args),
    Update(update::Args),
    New(new::Args),
    Seed(seed::Args),
    Bless(bless::Args),
    Verify(verify::Args),
    Handout(handout::Args),
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Nvcc(nvcc::Args),
    #[command(hide = true, name = crate::run::gpu::PROBE_COMMAND)]
    Probe,
    #[command(hide = true, name = crate::measure::ASK_COMMAND)]
    Ask {
        question: String,
    },
}

/// Whether the work is right, or the pictures are the same.
type Passed = Result<bool>;

pub fn main() -> ExitCode {
    let Cli { place, command } = Cli::parse_from(exec::wrap_nvcc_options(std::env::args_os().collect()));
    let in_a_lab = place.lab.is_some() || Lab::nearest().is_some();
    let Some(command) = command.or(in_a_lab.then(|| Command::Watch(watch::Args::default()))) else {
        eprintln!("{}\nTo begin: grader init lab", Cli::command().render_help());
        return ExitCode::from(2);
    };
    let result = process::handle_interrupts().map_err(Into::into).and_then(|()| match command {
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(args, &place),
        Command::Hint(args) => hint::run(args, &place),
        Command::Run(args) => run::run(args, &place),
        Command::Compare(args) => compare::run(args),
        Command::Exec(args) => exec::run(args, &place),
        Command::Build(args) => build::run(args, &place),
        Command::Seed(args) => seed::run(args, &place),
        Command::Bless(args) => bless::run(args, &place),
        Command::Update(args) => update::run(args, &place),
        Command::New(args) => new::run(args, &place),
        Command::Verify(args) => verify::run(args, &place),
        Command::Handout(args) => handout::run(args, &place),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grader", &mut script);
            print(String::from_utf8_lossy(&script));
            Ok(true)
        }
        Command::Watch(args) => watch::run(args, &place),
        Command::Debug(args) => debug::run(args, &place),
        Command::List(args) => list::run(args, &place),
        Command::Diff(args) => diff::run(args, &place),
        Command::Reset(args) => reset::run(args, &place),
        Command::Pack(args) => pack::run(args, &place),
        Command::Doctor(args) => doctor::run(args, &place),
        Command::Bench(args) => bench::run(args, &place),
        Command::Devices(args) => devices::run(args, &place),
        Command::Bandwidth(args) => bandwidth::run(args, &place),
        Command::Ask { question } => json(&crate::measure::answer(&question)?).map(|()| true),
        Command::Nvcc(args) => nvcc::run(args, &place),
        Command::Probe => json(&crate::run::gpu::ask_driver()).map(|()| true),
    });
    process::sweep();
    match result {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {}", words::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
fn print(text: impl std::fmt::Display) {
    let _ = write!(std::io::stdout(), "{text}").and_then(|()| std::io::stdout().flush());
}

fn say(line: impl std::fmt::Display) {
    print(format_args!("{line}\n"));
}

fn json(value: &impl serde::Serialize) -> Result<()> {
    say(serde_json::to_string_pretty(value)?);
    Ok(())
}

/// With `--json`, an error is a document too.
fn json_error<T>(wanted: bool, result: Result<T>) -> Result<T> {
    if let (true, Err(error)) = (wanted, &result) {
        json(
            &serde_json::json!({ "format": crate::report::FORMAT, "verdict": "error", "error": format!("{error:#}") }),
        )?;
    }
    result
}

/// The report of a command that could not judge, so that `--json` always gives a document.
fn unjudged(exercise: Option<String>, error: &anyhow::Error) -> Report {
    Report { exercise, verdict: Verdict::Error, error: Some(format!("{error:#}")), ..Report::new(None, None) }
}
