//! Finds the GPU. A child process asks the driver, as a broken one can crash or hang.

use crate::{
    Nvcc,
    cache::{Cache, Key},
};
use anyhow::{Result, ensure};
use grader_model::{Absence, MachineFault, SetupFault};
use grader_sys::{
    files,
    process::{self, Limits},
};
use serde::{Deserialize, Serialize};
use std::{
    ffi::{CStr, c_int},
    path::PathBuf,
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
    pub fn find() -> Result<Result<Self, Absence>> {
        let mut command = Command::new(std::env::current_exe()?);
        let finished = process::run(command.arg(PROBE_COMMAND), &Limits::seconds(60.0))?;
        Ok(serde_json::from_str(&finished.stdout).unwrap_or(Err(Absence::DriverCrashed)))
    }

    /// Fails if the driver is too old to run what this toolkit builds.
    pub fn accept(&self, nvcc: &Nvcc) -> Result<()> {
        let is_too_new = nvcc.release().first().is_some_and(|&major| major as i32 > self.driver / 1000);
        ensure!(!is_too_new, MachineFault::ToolkitTooNew { nvcc: nvcc.version.clone(), driver: self.driver });
        Ok(())
    }
}

/// Which GPU this machine had when it was last asked. Nodes with different ones may share the cache.
pub(crate) struct LastGpu(PathBuf);

impl LastGpu {
    pub fn of_this_machine(cache: &Cache) -> Self {
        let name = std::fs::read("/proc/sys/kernel/hostname").unwrap_or_default();
        let visible = std::env::var("CUDA_VISIBLE_DEVICES");
        Self(cache.shared().join(Key::new("gpu").with(name).with(format!("{visible:?}")).name()))
    }

    pub fn read(&self) -> Option<Gpu> {
        serde_json::from_slice(&std::fs::read(&self.0).ok()?).ok()
    }

    /// The record only saves time, so a failure to write it is ignored.
    pub fn write(&self, found: &Result<Gpu, Absence>) {
        match found.as_ref().map(serde_json::to_vec) {
            Ok(Ok(text)) => drop(files::write(&self.0, text)),
            _ => drop(std::fs::remove_file(&self.0)),
        }
    }
}

pub fn ask_driver() -> Result<Gpu, Absence> {
    const COMPUTE_CAPABILITY: [c_int; 2] = [75, 76];
    // SAFETY: this is NVIDIA's driver, and these are the types that its API documents.
    unsafe {
        let driver = libloading::Library::new("libcuda.so.1").map_err(|_| Absence::NoDriver)?;
        let foreign = |_| Absence::ForeignDriver;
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
            Some(status) => Err(absence(status)),
        }
    }
}

/// What one of the driver's error codes means for this machine.
fn absence(status: c_int) -> Absence {
    let in_a_job = std::env::var_os("SLURM_JOB_ID").is_some();
    match (status, std::env::var("CUDA_VISIBLE_DEVICES")) {
        (100 | 101, Ok(visible)) if visible == "NoDevFiles" || in_a_job => Absence::JobWithoutGpu,
        (100 | 101, Ok(visible)) => Absence::Hidden { visible },
        (100 | 101, _) if process::find("srun").is_some() => Absence::NodeWithoutGpu,
        (100 | 101, _) => Absence::NoDevice,
        (34, _) => Absence::Known { setup: SetupFault::StubHidesDriver },
        (35, _) => Absence::Known { setup: SetupFault::DriverTooOld },
        (803 | 804, _) => Absence::Known { setup: SetupFault::DriverMismatch },
        _ => Absence::DriverDoesNotStart { status },
    }
}
