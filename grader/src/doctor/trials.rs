//! Really builds a kernel, launches it, checks it and stops in it.

use super::{CPU_BREAKPOINT, CPU_LAUNCH, Check, GPU_BREAKPOINT, GPU_LAUNCH, GPU_SANITIZER};
use anyhow::{Result, bail, ensure};
use grader_backend::{
    Backends, Breakpoint, Debugger, Device, Focus, Launch, Machine, Nvcc, Options, Program, Subject, sanitizer, setup,
};
use grader_model::{Kind, Place, SetupFault};
use grader_report::{say, text};
use grader_sys::{
    files,
    process::{self, Finished, Input, Limits},
};
use std::{ffi::OsString, path::Path, process::Command};

const SOURCE: &str = include_str!("../../templates/doctor.cu");
/// The line at which `square` has its value.
const LINE: u32 = 6;
const SECONDS: f64 = 60.0;

pub fn run(machine: Result<Machine>, device: Device, report: &mut impl FnMut(Check)) {
    let [launching, stopping] = match device {
        Device::Gpu => [GPU_LAUNCH, GPU_BREAKPOINT],
        _ => [CPU_LAUNCH, CPU_BREAKPOINT],
    };
    let trial = machine.and_then(|mut machine| {
        // nvcc has a check of its own, and its faults must not count against the CPU device.
        machine.nvcc.take_if(|_| device == Device::Cpu);
        let scratch = machine.cache.scratch()?;
        Ok((launch(&machine, &scratch)?, machine, scratch))
    });
    let (launch, machine, _scratch) = match trial {
        Ok(trial) => trial,
        Err(error) => return report(Check::of(launching, Err(error))),
    };
    report(Check::of(launching, Ok(text!("doctor-launched"))));
    if let Some(nvcc) = machine.nvcc.as_ref().filter(|nvcc| nvcc.sibling("compute-sanitizer").is_some()) {
        report(Check::of(GPU_SANITIZER, planted_overrun(nvcc, &launch)));
    }
    report(match Debugger::find(&machine) {
        Ok(debugger) => Check::of(stopping, breakpoint(&debugger, &launch)),
        Err(_) => Check::absent(stopping, text!("doctor-no-debugger")),
    });
}

/// Builds the program in `folder`, and makes sure that it gives the right result.
fn launch(machine: &Machine, folder: &Path) -> Result<Launch> {
    let source = folder.join("doctor.cu");
    files::write(&source, SOURCE)?;
    let options = Options::debug(&source.to_string_lossy());
    let program =
        Program { options, arguments: &[], time_limit: None, counts: false, is_traced: false, input: Input::Nothing };
    let backends = Backends::new(machine, Subject::Program(&program));
    if let Some(refusal) = backends.build()?.refusals.first() {
        bail!(text!("doctor-refused", tool = refusal.tool, message = refusal.message, remedy = remedy(&refusal.log)));
    }
    let launch = backends.launch(&crate::check::exercise_of(&program), folder)?;
    let printed = start(&launch, &[], &[])?.printed();
    ensure!(
        printed.trim() == "cudaSuccess 49",
        text!("doctor-wrong-result", printed = printed.trim(), remedy = remedy(&printed))
    );
    Ok(launch)
}

fn remedy(printed: &str) -> String {
    setup::recognise(printed).map_or(text!("doctor-repair"), |fault| say(&fault))
}

fn start(launch: &Launch, wrapper: &[OsString], arguments: &[&str]) -> Result<Finished> {
    let words: Vec<_> = wrapper.iter().cloned().chain([launch.program().into()]).collect();
    let mut command = Command::new(&words[0]);
    process::run(command.args(&words[1..]).args(arguments).envs(launch.environment.clone()), &Limits::seconds(SECONDS))
}

fn planted_overrun(nvcc: &Nvcc, launch: &Launch) -> Result<String> {
    let reported = sanitizer::run(nvcc, |wrapper| start(launch, wrapper, &["overrun"]).map(|_| true))?;
    let memcheck = &reported.tools[0];
    ensure!(
        memcheck.findings.iter().any(|finding| finding.kind() == Kind::OutOfBounds),
        text!("doctor-overrun-missed", reason = memcheck.skip.as_ref().map_or(text!("doctor-never-ran"), say))
    );
    Ok(text!("doctor-overrun-found"))
}

fn breakpoint(debugger: &Debugger, launch: &Launch) -> Result<String> {
    let thread = Some(Focus { thread: [5, 0, 0], ..Focus::default() });
    let breakpoint =
        Breakpoint { thread, place: Some(Place { file: "doctor.cu".into(), line: LINE }), ..Breakpoint::default() };
    let mut command = debugger.command(launch, &breakpoint, &["-nx", "-batch", "-ex", "print square"])?;
    let printed = process::run(&mut command, &Limits::seconds(SECONDS))?.printed();
    if printed.contains("$1 = 25") {
        return Ok(text!("doctor-stopped"));
    }
    let remedy = match setup::recognise(&printed) {
        _ if !debugger.is_cuda => text!("doctor-allow-ptrace"),
        Some(fault) => say(&fault),
        None if setup::is_wsl() => say(&SetupFault::WslDebuggerOff),
        None => text!("doctor-check-debugger-library"),
    };
    bail!(text!(
        "doctor-not-stopped",
        printed = printed.lines().last().unwrap_or_default().trim_end_matches('.'),
        remedy
    ))
}
