//! Which tools are installed.

use super::{Check, Status};
use anyhow::{Context, Result, anyhow, ensure};
use grader_backend::{Cxx, Debugger, Device, Gpu, Nvcc, host, setup};
use grader_model::Absence;
use grader_report::say;
use grader_sys::process::{self, Limits};
use std::{path::PathBuf, process::Command};

/// The first line of the tool's answer that has a number in it.
fn version(path: PathBuf) -> Result<String> {
    let finished = process::run(Command::new(&path).arg("--version"), &Limits::seconds(20.0))?;
    ensure!(
        finished.succeeded(),
        "{} does not start ({}); install it again",
        path.display(),
        finished.stderr.lines().next().unwrap_or_default()
    );
    let line = finished
        .stdout
        .lines()
        .find(|line| line.contains(|letter: char| letter.is_ascii_digit()) && !line.contains("Copyright"));
    Ok(line.unwrap_or("installed").into())
}

/// Returns whether there is a GPU to try, with an nvcc that builds for it.
pub fn examine(device: Device, report: &mut impl FnMut(Check)) -> bool {
    let gpu = if device == Device::Cpu { None } else { driver(device, report) };
    let nvcc = nvcc(gpu.as_ref(), report);
    report(Check::of("C++ compiler", Cxx::find().map(|cxx| cxx.name)));
    report(Check::of(
        "make",
        process::find("make").context("it is not installed; run `sudo apt install make`").and_then(version),
    ));
    report(match host::rust_tool("cargo") {
        Some(cargo) => Check::of("cargo", version(cargo)),
        None => Check::absent(
            "cargo",
            "it is not installed, so only hosts that `grader build` made elsewhere will run; rustup installs it",
        ),
    });
    report(match process::find("gdb") {
        Some(_) => Check::of("gdb", Debugger::gdb().map(|gdb| gdb.version)),
        None => Check::absent(
            "gdb",
            "it is not installed, so there is no debugging without a GPU; run `sudo apt install gdb`",
        ),
    });
    let sibling = |name| nvcc.as_ref().map_or_else(|| process::find(name), |nvcc| nvcc.sibling(name));
    let lacking =
        |name| Check::absent(name, "it is not installed; it comes with the CUDA toolkit, and only a GPU needs it");
    report(sibling("cuda-gdb").map_or(lacking("cuda-gdb"), |path| {
        Check::of("cuda-gdb", Debugger::cuda_gdb(Some(path)).map(|found| found.version))
    }));
    report(
        sibling("compute-sanitizer")
            .map_or(lacking("compute-sanitizer"), |path| Check::of("compute-sanitizer", version(path))),
    );
    report(process::find("srun").map_or(
        Check::absent("Slurm", "it is not installed, and only a cluster has it"),
        |srun| {
            match version(srun) {
                // Without a cluster's configuration it does not even give its version.
                Err(_) => Check::absent("Slurm", "srun is installed and reaches no cluster, which only --slurm needs"),
                found => Check::of("Slurm", found),
            }
        },
    ));
    gpu.is_some() && nvcc.is_some()
}

fn driver(device: Device, report: &mut impl FnMut(Check)) -> Option<Gpu> {
    match Gpu::find() {
        Ok(Ok(gpu)) => {
            report(Check::of("driver", Ok(format!("for CUDA {}.{}", gpu.driver / 1000, gpu.driver % 1000 / 10))));
            report(Check::of("GPU", Ok(format!("{} ({})", gpu.name, gpu.architecture))));
            return Some(gpu);
        }
        Ok(Err(absence)) if absence != Absence::NoDriver || device == Device::Gpu => {
            report(Check::of("GPU", Err(anyhow!(say(&absence)))))
        }
        Ok(Err(absence)) => {
            let status = process::find("nvidia-smi")
                .and_then(|path| process::run(&mut Command::new(path), &Limits::seconds(20.0)).ok());
            report(match status.and_then(|finished| setup::recognise(&finished.printed())) {
                Some(fault) => Check::of("driver", Err(anyhow!(say(&fault)))),
                None => Check::absent("driver", say(&absence)),
            });
            report(Check::absent("GPU", "there is none to use, so kernels run on the CPU device"));
        }
        Err(error) => report(Check::of("driver", Err(error))),
    }
    None
}

/// Returns nvcc if it works.
fn nvcc(gpu: Option<&Gpu>, report: &mut impl FnMut(Check)) -> Option<Nvcc> {
    let nvcc = match Nvcc::find() {
        Ok(Some(nvcc)) => nvcc,
        Ok(None) => {
            let detail = "none is on PATH, in CUDA_HOME or CUDA_PATH, or in /usr/local/cuda*; install the CUDA toolkit, or put its bin folder on PATH";
            report(Check {
                name: "nvcc",
                status: if gpu.is_some() { Status::Broken } else { Status::Absent },
                detail: detail.into(),
            });
            return None;
        }
        Err(error) => {
            report(Check::of("nvcc", Err(error)));
            return None;
        }
    };
    let accepted = gpu.map_or(Ok(()), |gpu| gpu.accept(&nvcc));
    let works = accepted.and_then(|()| nvcc.prove(gpu.map(|gpu| &*gpu.architecture)));
    let usable = works.is_ok();
    let mut check = Check::of("nvcc", works.map(|()| format!("{} at {}", nvcc.version, nvcc.path.display())));
    if let Some(newer) =
        Nvcc::installed().filter_map(|path| Nvcc::at(path).ok()).find(|other| other.release() > nvcc.release())
    {
        check.detail += &format!(
            "; {} is newer ({}), so put its folder first on PATH to use it",
            newer.path.display(),
            newer.version
        );
    }
    report(check);
    usable.then_some(nvcc)
}
