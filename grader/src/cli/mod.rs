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
mod explain;
mod export;
mod figures;
mod grade;
mod handout;
mod hint;
mod init;
mod language;
mod list;
mod lsp;
mod new;
mod nvcc;
mod on_node;
mod pack;
mod reset;
mod run;
mod run_program;
mod seed;
mod update;
mod verify;
mod watch;

use crate::{
    announce_long_build, cache_of,
    class::{array, job, store::Store},
};
use grader_backend::{Cache, Device, Machine, driver, host, slurm};
use grader_lab::{Lab, SlurmSettings};
use grader_model::{Language, Note};
use grader_report::{FORMAT, Report, Status, describe_error, text, words};
use grader_sys::{process, process::jail};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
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
    /// The language of what the grader says, such as fr [default: the course's, else the locale's]
    #[arg(long, global = true, value_name = "CODE", display_order = 101)]
    lang: Option<Language>,
    /// Run on a node of a Slurm cluster; hosts are built here
    #[arg(long, global = true, display_order = 102)]
    slurm: bool,
    #[command(flatten)]
    slurm_flags: SlurmSettings,
}

impl Place {
    /// There are no settings without `--slurm`, nor on the node itself.
    fn slurm_settings(&self) -> Result<Option<SlurmSettings>> {
        anyhow::ensure!(self.slurm || self.slurm_flags.is_empty(), text!("cli-slurm-options-alone"));
        let in_a_lab = self.lab.is_some() || Lab::nearest().is_some();
        let usual = || Ok(if in_a_lab { self.lab()?.course.slurm } else { SlurmSettings::default() });
        (self.slurm && !slurm::is_on_node())
            .then(|| usual().map(|usual| self.slurm_flags.clone().or(usual)))
            .transpose()
    }

    /// Another run of this program in a lab, on the same device and cluster.
    fn child(&self, lab: &std::path::Path, words: &[&str]) -> std::process::Command {
        // Not by its path, at which an upgrade may have put another version, or none.
        let mut command = std::process::Command::new("/proc/self/exe");
        std::os::unix::process::CommandExt::arg0(&mut command, "grader");
        command.arg("--lab").arg(lab).arg(words[0]);
        command.args(self.device.to_possible_value().map(|device| format!("--device={}", device.get_name())));
        // `list` needs no node.
        if self.slurm && words[0] != "list" {
            command.arg("--slurm").args(self.slurm_flags.flags());
        }
        command.args(&words[1..]);
        command
    }

    fn lab(&self) -> Result<Lab> {
        Ok(Lab::open(self.lab.as_deref())?.warning_with(|warning| eprintln!("{}", grader_report::say(warning))))
    }

    fn prepare(lab: &Lab) -> Result<Cache> {
        let cache = cache_of(lab)?;
        lab.link_grader();
        // For the editor. A check can do without.
        let _ = lab.names().and_then(|names| host::write_project(&lab.root, &names));
        Ok(cache)
    }

    fn machine(&self, lab: &Lab) -> Result<Machine> {
        Machine::find(Self::prepare(lab)?, self.device)
    }

    /// For work that may be done twice.
    fn on_machine<T>(&self, lab: &Lab, work: impl Fn(&Machine) -> Result<T>) -> Result<T> {
        Machine::while_finding(Self::prepare(lab)?, self.device, work)
    }

    /// For commands that also work outside any lab.
    fn cache(&self) -> Result<Cache> {
        if self.lab.is_some() || Lab::nearest().is_some_and(|root| root.join("exercises/course.toml").exists()) {
            cache_of(&self.lab()?)
        } else {
            Ok(Cache::of_user()?.announcing(announce_long_build))
        }
    }
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Watch(watch::Args),
    Check(check::Args),
    Hint(hint::Args),
    Explain(explain::Args),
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
    Grade(grade::Args),
    Export(export::Args),
    Lsp(lsp::Args),
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Nvcc(nvcc::Args),
    #[command(hide = true, name = driver::PROBE_COMMAND)]
    Probe,
    #[command(hide = true, name = driver::ASK_COMMAND)]
    Ask {
        question: String,
    },
    #[command(hide = true, name = job::COMMAND)]
    Job {
        out: PathBuf,
        job: String,
    },
    #[command(hide = true, name = array::COMMAND)]
    Task {
        out: PathBuf,
        batch: String,
        tasks: usize,
    },
}

/// Whether the work is right, or the pictures are the same.
type Passed = Result<bool>;

pub fn main() -> ExitCode {
    // Before anything starts a thread.
    if std::env::args_os().nth(1).is_some_and(|word| word == jail::COMMAND) {
        let Err(error) = jail::enter(std::env::args_os().skip(2));
        eprintln!("{}{error:#}", jail::FAILURE.0);
        std::process::exit(jail::FAILURE.1);
    }
    let Cli { place, command } = Cli::parse_from(exec::wrap_nvcc_options(std::env::args_os().collect()));
    // SAFETY: no thread has been started yet.
    let spoken = unsafe { language::choose(&place) };
    let in_a_lab = place.lab.is_some() || Lab::nearest().is_some();
    let Some(command) = command.or(in_a_lab.then(|| Command::Watch(watch::Args::default()))) else {
        eprintln!("{}\n{}", Cli::command().render_help(), text!("cli-to-begin"));
        return ExitCode::from(2);
    };
    let result = process::handle_interrupts().map_err(Into::into).and_then(|()| {
        let wants_json = std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json");
        let there = spoken
            .and_then(|()| place.slurm_settings())
            .and_then(|settings| settings.map_or(Ok(None), |settings| on_node::run(&command, &place, &settings)));
        json_error(wants_json, there)?.map_or_else(|| run(command, &place).map(|passed| u8::from(!passed)), Ok)
    });
    process::sweep();
    process::yield_to_an_interrupt();
    let status = result.unwrap_or_else(|error| {
        let _ =
            writeln!(std::io::stderr(), "{}", text!("cli-error", cause = words::printable(&describe_error(&error))));
        2
    });
    ExitCode::from(slurm::hand_back(status))
}

fn run(command: Command, place: &Place) -> Passed {
    match command {
        Command::Grade(args) => grade::run(args, place),
        Command::Export(args) => export::run(args, place),
        Command::Job { out, job } => {
            let (job, step) = serde_json::from_str(&job)?;
            job::run(&Store { out }, &job, step).map(|()| true)
        }
        Command::Task { out, batch, tasks } => {
            array::task(&Store { out }, &batch, tasks, grade::usual_workers()).map(|()| true)
        }
        Command::Init(args) => init::run(args, place),
        Command::Lsp(args) => lsp::run(args, place),
        Command::Check(args) => check::run(args, place),
        Command::Hint(args) => hint::run(args, place),
        Command::Run(args) => run::run(args, place),
        Command::Compare(args) => compare::run(args),
        Command::Exec(args) => exec::run(args, place),
        Command::Build(args) => build::run(args, place),
        Command::Seed(args) => seed::run(args, place),
        Command::Bless(args) => bless::run(args, place),
        Command::Update(args) => update::run(args, place),
        Command::New(args) => new::run(args, place),
        Command::Verify(args) => verify::run(args, place),
        Command::Handout(args) => handout::run(args, place),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grader", &mut script);
            print(String::from_utf8_lossy(&script));
            Ok(true)
        }
        Command::Watch(args) => watch::run(args, place),
        Command::Explain(args) => explain::run(args, place),
        Command::Debug(args) => debug::run(args, place),
        Command::List(args) => list::run(args, place),
        Command::Diff(args) => diff::run(args, place),
        Command::Reset(args) => reset::run(args, place),
        Command::Pack(args) => pack::run(args, place),
        Command::Doctor(args) => doctor::run(args, place),
        Command::Bench(args) => bench::run(args, place),
        Command::Devices(args) => devices::run(args, place),
        Command::Bandwidth(args) => bandwidth::run(args, place),
        Command::Ask { question } => json(&driver::answer(&question)?).map(|()| true),
        Command::Nvcc(args) => nvcc::run(args, place),
        Command::Probe => json(&driver::ask_driver()).map(|()| true),
    }
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
fn print(text: impl std::fmt::Display) {
    let _ = write!(std::io::stdout(), "{text}").and_then(|()| std::io::stdout().flush());
}

fn say(line: impl std::fmt::Display) {
    print(format_args!("{line}\n"));
}

fn worded(notes: &[Note]) -> Vec<String> {
    notes.iter().map(grader_report::say).collect()
}

fn say_notes(notes: &[String]) {
    notes.iter().for_each(|note| say(words::printable(&text!("cli-note", note))));
}

fn json(value: &impl serde::Serialize) -> Result<()> {
    say(serde_json::to_string_pretty(value)?);
    Ok(())
}

/// With `--json`, an error is a document too.
fn json_error<T>(wanted: bool, result: Result<T>) -> Result<T> {
    if let (true, Err(error)) = (wanted, &result) {
        json(&serde_json::json!({ "format": FORMAT, "verdict": "error", "error": describe_error(error) }))?;
    }
    result
}

/// The report of a command that could not judge, so that `--json` always gives a document.
fn unjudged(exercise: Option<String>, error: &anyhow::Error) -> Report {
    Report { exercise, verdict: Status::Error, error: Some(describe_error(error)), ..Report::new(None, None) }
}
