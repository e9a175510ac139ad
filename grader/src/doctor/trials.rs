//! Really builds a kernel, launches it, checks it and stops in it.

use super::Check;
use crate::{
    build::Options,
    check::{Device, Machine},
    debug::{Debugger, Launch, Stop, target::Thread},
    diagnose::{Kind, sanitized},
    files,
    process::{self, Finished, Limits},
    run::sanitizer,
    setup,
};
use anyhow::{Result, anyhow, ensure};
use std::{ffi::OsString, process::Command};

const SOURCE: &str = include_str!("../../templates/doctor.cu");
/// Where `square` has its value.
const LINE: u32 = 6;
const SECONDS: f64 = 60.0;

pub fn run(machine: Result<Machine>, device: Device, report: &mut impl FnMut(Check)) {
    let [launching, stopping] = match device {
        Device::Gpu => ["a launch on the GPU", "a breakpoint on the GPU"],
        _ => ["a launch on the CPU device", "a breakpoint on the CPU device"],
    };
    let trial = machine.and_then(|machine| {
        let scratch = machine.cache.scratch()?;
        let source = scratch.join("doctor.cu");
        files::write(&source, SOURCE)?;
        let built = Launch::of_program(&machine, &Options::debug(&source.to_string_lossy()), &[], &scratch)?;
        let launch = built.map_err(|refusal| {
            anyhow!("{} refuses a right program ({}); {}", refusal.tool, refusal.message, remedy(&refusal.log))
        })?;
        let printed = start(&launch, &[], &[])?.printed();
        ensure!(printed.trim() == "cudaSuccess 49", "a right program gives `{}`; {}", printed.trim(), remedy(&printed));
        Ok((machine, launch, scratch))
    });
    let (machine, launch, _scratch) = match trial {
        Ok(trial) => trial,
        Err(error) => return report(Check::of(launching, Err(error))),
    };
    report(Check::of(launching, Ok("built, ran and gave the right result".into())));
    if let Some(nvcc) =
        machine.nvcc.as_ref().filter(|nvcc| machine.gpu.is_some() && nvcc.sibling("compute-sanitizer").is_some())
    {
        let found =
            sanitizer::run(nvcc, |wrapper| start(&launch, wrapper, &["overrun"]).map(|_| true)).and_then(|verdicts| {
                let found =
                    sanitized::findings(&verdicts[0].records).iter().any(|finding| finding.kind == Kind::OutOfBounds);
                ensure!(
                    found,
                    "it misses a planted overrun, as {}",
                    verdicts[0].incomplete.as_deref().unwrap_or("the kernel never ran under it")
                );
                Ok("found a planted overrun".into())
            });
        report(Check::of("the sanitizer on the GPU", found));
    }
    report(match Debugger::find(&machine) {
        Ok(debugger) => Check::of(stopping, breakpoint(&debugger, &launch)),
        Err(_) => Check::absent(stopping, "not tried, as its debugger is missing or does not start"),
    });
}

fn remedy(printed: &str) -> String {
    setup::explain(printed).unwrap_or("repair the compiler or the driver".into())
}

fn start(launch: &Launch, wrapper: &[OsString], arguments: &[&str]) -> Result<Finished> {
    let words: Vec<_> = wrapper.iter().cloned().chain([launch.program().into()]).collect();
    let mut command = Command::new(&words[0]);
    process::run(command.args(&words[1..]).args(arguments).envs(launch.environment.clone()), &Limits::seconds(SECONDS))
}

fn breakpoint(debugger: &Debugger, launch: &Launch) -> Result<String> {
    let thread = Some(Thread { thread: [5, 0, 0], ..Thread::default() });
    let stop = Stop { thread, place: Some(("doctor.cu".into(), LINE)), ..Stop::default() };
    let mut command = debugger.command(launch, &stop, &["-nx", "-batch", "-ex", "print square"])?;
    let printed = process::run(&mut command, &Limits::seconds(SECONDS))?.printed();
    let remedy = if debugger.is_cuda {
        setup::breakpoint_missed(&printed)
    } else {
        "allow ptrace here (in a container, --cap-add SYS_PTRACE)".into()
    };
    ensure!(
        printed.contains("$1 = 25"),
        "it was not hit ({}); {remedy}",
        printed.lines().last().unwrap_or_default().trim_end_matches('.')
    );
    Ok("stopped in thread 5, and printed its local".into())
}
