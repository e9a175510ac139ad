//! `grader debug`.

use super::{Passed, Place, exec, print, say};
use crate::debug::{Plan, Wishes, vscode};
use anyhow::{Context, Result};
use grader_backend::{Debugger, Device, Machine, Moment, options};
use grader_lab::Lab;
use grader_report::{
    DeviceReport, explain,
    terminal::{Page, Screen},
    text, words,
};
use grader_sys::{files, process};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Start cuda-gdb, or gdb without a GPU, stopped in the thread that matters
#[derive(clap::Args)]
pub struct Args {
    /// An exercise, or a whole program's files with nvcc's options [default: the current exercise]
    #[arg(value_name = "EX|FILE")]
    pub subject: Vec<String>,
    /// Stop in this block
    #[arg(long, value_name = "X[,Y,Z]", value_parser = index)]
    block: Option<[u32; 3]>,
    /// Stop in this thread of its block
    #[arg(long, value_name = "X[,Y,Z]", value_parser = index)]
    thread: Option<[u32; 3]>,
    /// Stop in this launch, counted from 0
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..100_000))]
    launch: Option<u32>,
    /// Stop at the write of this pixel or element, in the case that `grader explain` shows
    #[arg(long, value_name = "X[,Y]", value_parser = index, conflicts_with_all = ["block", "thread", "pixel"])]
    at: Option<[u32; 3]>,
    /// The same, in the case that `grader check` shows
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
    /// For the editor's extension: also print the launch configuration, on the last line
    #[arg(long, hide = true, requires = "prepare")]
    print_configuration: bool,
    #[arg(long, hide = true, allow_hyphen_values = true)]
    nvcc_word: Vec<String>,
    /// The debugger's own arguments
    #[arg(last = true)]
    debugger: Vec<OsString>,
}

/// The debugger's commands that a beginner needs, with what each does.
fn commands() -> [(&'static str, String); 5] {
    [
        ("next", text!("debug-command-next")),
        ("print EXPR", text!("debug-command-print")),
        ("break LINE", text!("debug-command-break")),
        ("cuda block B thread T", text!("debug-command-cuda")),
        ("quit", text!("debug-command-quit")),
    ]
}

pub fn index(text: &str) -> Result<[u32; 3], String> {
    let numbers: Option<Vec<u32>> =
        text.trim_matches(['(', ')']).split(',').map(|part| part.trim().parse().ok()).collect();
    let numbers = numbers.filter(|numbers| numbers.len() <= 3).ok_or_else(|| text!("debug-bad-index"))?;
    Ok(std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(0)))
}

impl Args {
    fn is_for_editor(&self) -> bool {
        self.vscode || self.prepare
    }

    fn wishes(&self) -> Wishes<'_> {
        Wishes {
            launch: self.launch,
            block: self.block,
            thread: self.thread,
            pixel: self.at.or(self.pixel),
            prefers_small_case: self.at.is_some(),
            case: self.case.as_deref(),
            line: self.line.as_deref(),
        }
    }
}

pub fn run(args: Args, place: &Place) -> Passed {
    let is_program = args.subject.len() > 1 || args.subject.iter().any(|subject| options::is_source(subject));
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
    std::fs::create_dir_all(&folder).with_context(|| text!("cannot-make", path = folder.display().to_string()))?;

    let prepared = match &exercise {
        Some(exercise) => Plan::of_exercise(&machine, exercise, &args.wishes(), &folder),
        None => {
            let options = exec::options(&args.subject, &args.nvcc_word)?;
            Plan::of_program(&machine, options, &args.arguments, &args.wishes(), !args.is_for_editor(), &folder)
        }
    };
    let screen = Screen::of(std::io::stdout());
    let Plan { launch, stop, remarks } = match prepared? {
        Ok(prepared) => prepared,
        Err(refusals) => {
            print(explain::terminal::unbuilt(&text!("debug-does-not-build"), refusals, screen));
            return Ok(false);
        }
    };
    remarks.iter().for_each(say);
    if args.prepare {
        debugger.write_route(&launch, &stop.at)?;
        let configuration = vscode::configuration(&name, &debugger, &launch, |path| path.display().to_string())?;
        [&stop.reason].iter().filter(|reason| !reason.is_empty()).for_each(|reason| say(words::sentence(reason)));
        args.print_configuration.then(|| say(configuration));
        return Ok(true);
    } else if args.vscode {
        let again = std::env::args().skip(1).map(|word| if word == "--vscode" { "--prepare".into() } else { word });
        let mut prepare: Vec<_> = again.take_while(|word| word != "--").collect();
        prepare.extend(args.subject.is_empty().then(|| name.clone()));
        prepare.extend(
            (place.device == Device::Auto).then(|| format!("--device={}", DeviceReport::from(&machine.target()).kind)),
        );
        let written = vscode::write(&workspace, &name, &debugger, &launch, &prepare)?.map(|path| files::shown(&path));
        say(text!("debug-vscode", written, folder = workspace.display().to_string(), is_cuda = debugger.is_cuda));
        return Ok(true);
    }

    let mut page = Page::new(screen);
    page.gap();
    [&stop.reason].iter().filter(|reason| !reason.is_empty()).for_each(|reason| page.plain(&words::sentence(reason)));
    page.plain(&text!("debug-stopping", stop = stop.describe()));
    if debugger.is_cuda && stop.at.moment != Moment::FirstVisit && stop.at.earlier_visits.is_none() {
        page.aside(&text!("debug-first-visit"));
    }
    page.gap();
    commands().iter().for_each(|(command, does)| page.aside(&format!("{command:23}{does}")));
    say(page.finish());
    process::Attached::start(&mut debugger.command(&launch, &stop.at, &args.debugger)?)?.wait()
}
