//! `grader debug`.

use super::{Passed, Place, exec, print, say};
use crate::{
    build::{Refusal, options::is_source},
    check::{self, Device, Machine, once, program},
    debug::{
        Debugger, Launch, Stop,
        target::{self, Wishes},
        vscode,
    },
    diagnose::{Source, builds},
    files,
    lab::{Exercise, KERNEL, Lab},
    process,
    report::terminal::{Page, Screen},
    words,
};
use anyhow::{Context, Result, ensure};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Start cuda-gdb, or gdb without a GPU, stopped in the thread that matters
#[derive(clap::Args)]
pub struct Args {
    /// An exercise, or a whole program's files with nvcc's options [default: the current exercise]
    #[arg(value_name = "EX|FILE")]
    subject: Vec<String>,
    /// Stop in this block
    #[arg(long, value_name = "X[,Y,Z]", value_parser = index)]
    block: Option<[u32; 3]>,
    /// Stop in this thread of its block
    #[arg(long, value_name = "X[,Y,Z]", value_parser = index)]
    thread: Option<[u32; 3]>,
    /// Stop in this launch, counted from 0
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..100_000))]
    launch: Option<u32>,
    /// Stop in the thread that writes this pixel or element
    #[arg(long, value_name = "X,Y", value_parser = index, conflicts_with_all = ["block", "thread"])]
    pixel: Option<[u32; 3]>,
    /// Run this case [default: the one that fails]
    #[arg(long)]
    case: Option<String>,
    /// Stop at this line
    #[arg(long = "break", value_name = "[FILE:]LINE")]
    line: Option<String>,
    /// An argument for a whole program; may be repeated
    #[arg(long = "arg", value_name = "ARG", allow_hyphen_values = true)]
    arguments: Vec<OsString>,
    /// Write VS Code's launch configuration and build task, and start nothing
    #[arg(long)]
    vscode: bool,
    /// VS Code's build task: lay the program out, and start nothing
    #[arg(long, hide = true)]
    prepare: bool,
    #[arg(long, hide = true, allow_hyphen_values = true)]
    nvcc_word: Vec<String>,
    /// The debugger's own arguments
    #[arg(last = true)]
    debugger: Vec<OsString>,
}

const COMMANDS: [(&str, &str); 5] = [
    ("next", "run this thread's next line"),
    ("print EXPR", "show a variable; `info locals` shows them all"),
    ("break LINE", "stop there in any thread, after `continue`"),
    ("cuda block B thread T", "go to another thread"),
    ("quit", "leave"),
];

fn index(text: &str) -> Result<[u32; 3], String> {
    let numbers: Option<Vec<u32>> =
        text.trim_matches(['(', ')']).split(',').map(|part| part.trim().parse().ok()).collect();
    let numbers =
        numbers.filter(|numbers| numbers.len() <= 3).ok_or("give one to three whole numbers, as in 5 or 2,3")?;
    Ok(std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(0)))
}

impl Args {
    fn is_for_editor(&self) -> bool {
        self.vscode || self.prepare
    }

    fn wishes(&self, launch: &Launch, default_file: &str) -> Result<Wishes> {
        let place = |text: &String| {
            let (file, line) = text.rsplit_once(':').unwrap_or((default_file, text));
            let lines =
                files::read_text(&launch.cwd.join(file)).context("--break names no source file")?.lines().count();
            let line = line.parse().ok().filter(|line| (1..=lines as u32).contains(line));
            line.map(|line| (file.to_owned(), line))
                .with_context(|| format!("--break takes a line of {file}, from 1 to {lines}"))
        };
        Ok(Wishes {
            launch: self.launch,
            block: self.block,
            thread: self.thread,
            place: self.line.as_ref().map(place).transpose()?,
        })
    }
}

type Prepared = Result<Result<(Launch, Stop), Vec<Refusal>>>;

fn of_exercise(args: &Args, machine: &Machine, exercise: &Exercise, folder: &Path) -> Prepared {
    let (sources, cases) = (exercise.sources()?, &exercise.manifest.cases);
    let named = |name: &String| {
        let suggestion = || words::suggestion(name, cases.iter().map(|case| case.name()));
        cases
            .iter()
            .position(|case| case.name() == name)
            .with_context(|| format!("there is no case `{name}`; {}", suggestion()))
    };
    let chosen = args.case.as_ref().map(named).transpose()?;
    let artifacts = crate::build::accepted!(machine.build(&sources)?);
    if !artifacts.options.has("--device-debug") {
        say("The Makefile builds without `-G`, so on a GPU no breakpoint in the kernel is ever hit.");
    }
    let report = check::check(machine, exercise, &sources)?;
    let failing = report.findings.iter().find_map(|finding| finding.case.as_ref()).map(named).transpose()?;
    let index = chosen.or(failing).unwrap_or(0);
    let (case, result) = (&cases[index], &report.cases[index]);
    let launch = Launch::of_case(machine, exercise, &artifacts, case, folder)?;
    say(format_args!("{} · the case {} ({})", report.heading(), case.name(), result.setting()));

    let own = report
        .findings
        .iter()
        .chain(&report.evidence)
        .filter(|finding| finding.case.as_ref().is_none_or(|name| name == case.name()));
    let fault = own
        .filter(|finding| matches!(finding.kind.source(), Source::Run | Source::Checkers))
        .find_map(Stop::of_finding);
    let expected = exercise.load_expected(case)?;
    let output = match &result.comparison {
        Some(comparison) => Some(comparison.output.data.clone()),
        None if fault.is_some() || result.correct.is_some() => None,
        None => {
            once::run(
                machine,
                exercise,
                &sources,
                once::Target::Device,
                &exercise.load_inputs(case)?,
                &exercise.parameters(case),
                false,
            )?
            .output
        }
    };
    let wrong = output
        .filter(|output| output.shape == expected.shape)
        .map(|output| output.wrong_values(&expected, exercise.tolerance(case)));
    let first_wrong = |values: std::ops::Range<usize>| {
        values.into_iter().find(|&value| wrong.as_ref().is_some_and(|wrong| wrong[value]))
    };
    let writer = |value| target::writer(machine, exercise, &artifacts, case, expected.shape, value);
    let stop = match (args.pixel, fault, first_wrong(0..expected.shape.values())) {
        (Some(pixel), ..) => {
            let value = target::value_at(expected.shape, pixel)?;
            writer(first_wrong(value..value + expected.shape.channels).unwrap_or(value))?
        }
        (_, Some(fault), _) => fault,
        (.., Some(value)) => {
            writer(value).map(|stop| Stop { reason: format!("{}, the first wrong one", stop.reason), ..stop })?
        }
        _ => Stop::entry(report.findings.first().map_or("nothing is wrong", |finding| &finding.message)),
    };
    let stop = stop.with(args.wishes(&launch, KERNEL)?);
    Ok(Ok((launch, stop)))
}

fn of_program(args: &Args, machine: &Machine, folder: &Path) -> Prepared {
    ensure!(
        args.pixel.is_none() && args.case.is_none(),
        "a whole program has no pixels or cases; choose with --block and --thread"
    );
    let options = exec::options(&args.subject, &args.nvcc_word)?;
    let launch = crate::build::accepted!(
        Launch::of_program(machine, &options, &args.arguments, folder)?.map_err(|refusal| vec![refusal])
    );
    let first = options.inputs.iter().find(|input| input.ends_with(".cu")).unwrap_or(&options.inputs[0]);
    let wishes = args.wishes(&launch, first)?;
    let mut stop = Stop::entry("");
    if wishes.block.is_none() && wishes.thread.is_none() && !args.is_for_editor() {
        let program = program::Program {
            options,
            arguments: &args.arguments,
            time_limit: None,
            echo: false,
            input: process::Input::Nothing,
        };
        let report = program::check(machine, &program)?;
        say(report.heading());
        stop =
            report.findings.iter().find_map(Stop::of_finding).unwrap_or(Stop::entry("no checker has caught a thread"));
    }
    if launch.kernels.is_empty() && stop.place.is_none() {
        stop.thread = None;
    }
    Ok(Ok((launch, stop.with(wishes))))
}

pub fn run(args: Args, place: &Place) -> Passed {
    let is_program = args.subject.len() > 1 || args.subject.iter().any(|subject| is_source(subject));
    let lab = (!is_program).then(|| place.lab()).transpose()?;
    let exercise =
        lab.as_ref().map(|lab| lab.exercise_or_current(args.subject.first().map(String::as_str))).transpose()?;
    let machine = lab.as_ref().map_or_else(|| Machine::find(place.cache()?, place.device), |lab| place.machine(lab))?;
    let debugger = Debugger::find(&machine)?;

    let workspace = lab.as_ref().map(|lab: &Lab| lab.root.clone()).map_or_else(std::env::current_dir, Ok)?;
    let stem = || Path::new(&args.subject[0]).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = exercise.as_ref().map_or_else(stem, |exercise| exercise.name.clone());
    let scratch = if is_program { machine.cache.scratch() } else { files::Scratch::new() }?;
    let folder: PathBuf =
        if args.is_for_editor() { workspace.join(".grader/debug").join(&name) } else { scratch.to_path_buf() };
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;

    let prepared = match &exercise {
        Some(exercise) => of_exercise(&args, &machine, exercise, &folder),
        None => of_program(&args, &machine, &folder),
    };
    let mut page = Page::new(Screen::of(std::io::stdout()));
    let (launch, stop) = match prepared? {
        Ok(prepared) => prepared,
        Err(refusals) => {
            page.heading("There is nothing to debug until it builds.");
            refusals.into_iter().for_each(|refusal| page.finding(&builds::refused(refusal), None));
            print(page.finish());
            return Ok(false);
        }
    };
    if args.prepare {
        return debugger.settings(&launch).map(|_| true);
    } else if args.vscode {
        let again = std::env::args().skip(1).map(|word| if word == "--vscode" { "--prepare".into() } else { word });
        let mut prepare: Vec<_> = again.take_while(|word| word != "--").collect();
        prepare.extend(args.subject.is_empty().then(|| name.clone()));
        prepare.extend((place.device == Device::Auto).then(|| format!("--device={}", machine.describe().kind)));
        let written = vscode::write(&workspace, &name, &debugger, &launch, &prepare)?.map(|path| files::shown(&path));
        let extension = if debugger.is_cuda { "NVIDIA's Nsight extension" } else { "Microsoft's C/C++ extension" };
        say(format_args!(
            "Wrote {}. Open {} in VS Code with {extension}, set a breakpoint and press F5.",
            words::list(&written),
            workspace.display()
        ));
        return Ok(true);
    }

    page.gap();
    [&stop.reason].iter().filter(|reason| !reason.is_empty()).for_each(|reason| page.plain(&words::sentence(reason)));
    page.plain(&format!("Stopping in {}.", stop.describe(&launch)));
    page.gap();
    COMMANDS.iter().for_each(|(command, does)| page.aside(&format!("{command:23}{does}")));
    say(page.finish());
    Ok(process::Attached::start(&mut debugger.command(&launch, &stop, &args.debugger)?)?.wait()?)
}
