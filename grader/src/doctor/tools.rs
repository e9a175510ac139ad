//! Which tools are installed.

use super::{COMPILER, Check, DRIVER, Status};
use anyhow::{Context, Result, anyhow, ensure};
use grader_backend::{Cccl, Cxx, Debugger, Device, Gpu, Nvcc, host, setup};
use grader_model::Absence;
use grader_report::{say, text};
use grader_sys::process::{self, Limits};
use std::{path::PathBuf, process::Command};

/// The first line of the tool's answer that has a number in it.
fn version(path: PathBuf) -> Result<String> {
    let finished = process::run(Command::new(&path).arg("--version"), &Limits::seconds(20.0))?;
    ensure!(
        finished.succeeded(),
        text!(
            "doctor-does-not-start",
            path = path.display().to_string(),
            complaint = finished.stderr.lines().next().unwrap_or_default()
        )
    );
    let line = finished
        .stdout
        .lines()
        .find(|line| line.contains(|letter: char| letter.is_ascii_digit()) && !line.contains("Copyright"));
    Ok(line.map_or_else(|| text!("doctor-installed"), String::from))
}

/// Returns whether there is a GPU to try, with an nvcc that builds for it.
pub fn examine(device: Device, report: &mut impl FnMut(Check)) -> bool {
    let gpu = if device == Device::Cpu { None } else { driver(device, report) };
    let nvcc = nvcc(gpu.as_ref(), report);
    report(Check::of(COMPILER, Cxx::find().map(|cxx| cxx.name)));
    report(Check::of("make", process::find("make").with_context(|| text!("doctor-no-make")).and_then(version)));
    report(match host::rust_tool("cargo") {
        Some(cargo) => Check::of("cargo", version(cargo)),
        None => Check::absent("cargo", text!("doctor-no-cargo")),
    });
    report(match process::find("gdb") {
        Some(_) => Check::of("gdb", Debugger::gdb().map(|gdb| gdb.version)),
        None => Check::absent("gdb", text!("doctor-no-gdb")),
    });
    report(match Cccl::find() {
        Some(cccl) => Check::of("Thrust", Ok(cccl.folder.display().to_string())),
        None => Check::absent("Thrust", text!("doctor-no-cccl")),
    });
    let sibling = |name| nvcc.as_ref().map_or_else(|| process::find(name), |nvcc| nvcc.sibling(name));
    let lacking = |name| Check::absent(name, text!("doctor-no-toolkit-tool"));
    report(sibling("cuda-gdb").map_or(lacking("cuda-gdb"), |path| {
        Check::of("cuda-gdb", Debugger::cuda_gdb(Some(path)).map(|found| found.version))
    }));
    report(
        sibling("compute-sanitizer")
            .map_or(lacking("compute-sanitizer"), |path| Check::of("compute-sanitizer", version(path))),
    );
    report(process::find("srun").map_or(Check::absent("Slurm", text!("doctor-no-slurm")), |srun| {
        match version(srun) {
            // Without a cluster's configuration it does not even give its version.
            Err(_) => Check::absent("Slurm", text!("doctor-no-cluster")),
            found => Check::of("Slurm", found),
        }
    }));
    gpu.is_some() && nvcc.is_some()
}

fn driver(device: Device, report: &mut impl FnMut(Check)) -> Option<Gpu> {
    match Gpu::find() {
        Ok(Ok(gpu)) => {
            report(Check::of(
                DRIVER,
                Ok(text!("doctor-driver", major = gpu.driver / 1000, minor = gpu.driver % 1000 / 10)),
            ));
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
                Some(fault) => Check::of(DRIVER, Err(anyhow!(say(&fault)))),
                None => Check::absent(DRIVER, say(&absence)),
            });
            report(Check::absent("GPU", text!("doctor-no-gpu")));
        }
        Err(error) => report(Check::of(DRIVER, Err(error))),
    }
    None
}

/// Returns nvcc if it works.
fn nvcc(gpu: Option<&Gpu>, report: &mut impl FnMut(Check)) -> Option<Nvcc> {
    let nvcc = match Nvcc::find() {
        Ok(Some(nvcc)) => nvcc,
        Ok(None) => {
            let detail = text!("doctor-no-nvcc");
            report(Check { name: "nvcc", status: if gpu.is_some() { Status::Broken } else { Status::Absent }, detail });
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
    let mut check = Check::of(
        "nvcc",
        works.map(|()| text!("doctor-nvcc", version = nvcc.version, path = nvcc.path.display().to_string())),
    );
    if let Some(newer) =
        Nvcc::installed().filter_map(|path| Nvcc::at(path).ok()).find(|other| other.release() > nvcc.release())
    {
        let path = newer.path.display().to_string();
        check.detail = text!("doctor-newer-nvcc", detail = check.detail, path, version = newer.version);
    }
    report(check);
    usable.then_some(nvcc)
}
