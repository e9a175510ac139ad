//! Finds the GPU. A child process asks the driver, as a broken one can crash or hang.

use crate::{
    build::{Cache, Nvcc, cache::Key},
    files,
    process::{self, Limits},
    setup,
};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{
    ffi::{CStr, c_int},
    process::Command,
};

/// The hidden command that prints what [`ask_driver`] returns.
pub const PROBE_COMMAND: &str = "probe-gpu";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gpu {
    pub name: String,
    /// As in `sm_90`.
    pub architecture: String,
    /// The newest CUDA that its driver runs, as in 13000.
    pub driver: i32,
}

impl Gpu {
    /// Why what this toolkit builds will not run here.
    pub fn objection_to(&self, nvcc: &Nvcc) -> Option<String> {
        let too_new = nvcc.release().first().is_some_and(|&major| major as i32 > self.driver / 1000);
        let remedy = setup::explain("INSUFFICIENT_DRIVER").filter(|_| too_new)?;
        Some(format!("nvcc is {} and the driver runs CUDA {} at most: {remedy}", nvcc.version, self.driver / 1000))
    }
}

/// Why there is no GPU to use.
#[derive(Debug, Serialize, Deserialize)]
pub struct Absence {
    pub reason: String,
    /// Whether the machine has a driver, so that the user may expect a GPU.
    pub has_driver: bool,
}

impl Absence {
    /// For a user who asked for the GPU.
    pub fn error(&self) -> anyhow::Error {
        anyhow::anyhow!("there is no GPU to use, as {}; leave out --device gpu to run on the CPU device", self.reason)
    }
}

/// Which GPU this machine had when it was last asked. Nodes with different ones may share the cache.
pub struct Note(std::path::PathBuf);

impl Note {
    pub fn of_this_machine(cache: &Cache) -> Self {
        let name = std::fs::read("/proc/sys/kernel/hostname").unwrap_or_default();
        let visible = std::env::var("CUDA_VISIBLE_DEVICES");
        Self(cache.shared().join(Key::new("gpu").with(name).with(format!("{visible:?}")).name()))
    }

    pub fn read(&self) -> Option<Gpu> {
        serde_json::from_slice(&std::fs::read(&self.0).ok()?).ok()
    }

    /// It only saves time, so a failure is let go.
    pub fn write(&self, found: &Result<Gpu, Absence>) {
        match found.as_ref().map(serde_json::to_vec) {
            Ok(Ok(text)) => drop(files::write(&self.0, text)),
            _ => drop(std::fs::remove_file(&self.0)),
        }
    }
}

pub fn find() -> Result<Result<Gpu, Absence>> {
    let finished = process::run(Command::new(std::env::current_exe()?).arg(PROBE_COMMAND), &Limits::seconds(60.0))?;
    let crashed = || {
        Err(Absence { reason: "NVIDIA's driver crashed or hung (does `nvidia-smi` work?)".into(), has_driver: true })
    };
    Ok(serde_json::from_str(&finished.stdout).unwrap_or_else(|_| crashed()))
}

pub fn ask_driver() -> Result<Gpu, Absence> {
    const COMPUTE_CAPABILITY: [c_int; 2] = [75, 76];
    let absent = |reason: &str, has_driver| Absence { reason: reason.into(), has_driver };
    // SAFETY: this is NVIDIA's driver, and these are the types that its API documents.
    unsafe {
        let driver =
            libloading::Library::new("libcuda.so.1").map_err(|_| absent("NVIDIA's driver is not installed", false))?;
        let foreign = |_| absent("libcuda.so.1 is not NVIDIA's driver", true);
        let init = driver.get::<unsafe extern "C" fn(u32) -> c_int>(b"cuInit").map_err(foreign)?;
        let name_of =
            driver.get::<unsafe extern "C" fn(*mut u8, c_int, c_int) -> c_int>(b"cuDeviceGetName").map_err(foreign)?;
        let attribute = driver
            .get::<unsafe extern "C" fn(&mut c_int, c_int, c_int) -> c_int>(b"cuDeviceGetAttribute")
            .map_err(foreign)?;
        let version =
            driver.get::<unsafe extern "C" fn(&mut c_int) -> c_int>(b"cuDriverGetVersion").map_err(foreign)?;
        let (mut name, mut capability, mut newest) = ([0; 256], [0; 2], 0);
        let statuses = [
            init(0),
            version(&mut newest),
            name_of(name.as_mut_ptr(), 255, 0),
            attribute(&mut capability[0], COMPUTE_CAPABILITY[0], 0),
            attribute(&mut capability[1], COMPUTE_CAPABILITY[1], 0),
        ];
        // Unloading a driver that has started its threads can crash.
        std::mem::forget(driver);
        match statuses.into_iter().find(|&status| status != 0) {
            None => Ok(Gpu {
                name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
                architecture: format!("sm_{}{}", capability[0], capability[1]),
                driver: newest,
            }),
            Some(status) => Err(absent(&explain(status), true)),
        }
    }
}

fn explain(status: c_int) -> String {
    let known = |sign| setup::explain(sign).unwrap_or_default();
    let in_a_job = std::env::var_os("SLURM_JOB_ID").is_some();
    match (status, std::env::var("CUDA_VISIBLE_DEVICES")) {
(100 | 101, Ok(visible)) if visible == "NoDevFiles" || in_a_job => "this Slurm job asked for no GPU, so start one with `srun --gres=gpu:1`".into(),
(100 | 101, Ok(visible)) => format!("CUDA_VISIBLE_DEVICES is `{visible}` and names no GPU, so unset it"),
(100 | 101, _) if process::find("srun").is_some() => "this node has no GPU for you, so ask for one with `srun --gres=gpu:1 --pty bash`".into(),
(100 | 101, _) => "the driver sees no GPU, so on a laptop turn it on (`sudo prime-select on-demand`), and on a cluster leave the login node".into(),
(34, _) => known("STUB_LIBRARY"),
(35, _) => known("INSUFFICIENT_DRIVER"),
(803 | 804, _) => known("SYSTEM_DRIVER_MISMATCH"),
_ => format!("the driver does not start (CUDA error {status}; does `nvidia-smi` work?)"),
}
}
