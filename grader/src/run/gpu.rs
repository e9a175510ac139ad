//! Finds the GPU. A child process asks the driver, as a broken one can crash or hang.

use crate::process::{self, Limits};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{
    ffi::{CStr, c_int},
    process::Command,
};

/// The hidden command that prints what [`ask_driver`] returns.
pub const PROBE_COMMAND: &str = "probe-gpu";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gpu {
    pub name: String,
    /// As in `sm_90`.
    pub architecture: String,
}

/// Why there is no GPU to use.
#[derive(Debug, Serialize, Deserialize)]
pub struct Absence {
    pub reason: String,
    /// Whether the machine has a driver, so that the user may expect a GPU.
    pub has_driver: bool,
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
        let (mut name, mut capability) = ([0; 256], [0; 2]);
        let statuses = [
            init(0),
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
            }),
            Some(status) => Err(absent(&explain(status), true)),
        }
    }
}

fn explain(status: c_int) -> String {
    match (status, std::env::var("CUDA_VISIBLE_DEVICES")) {
        (100 | 101, Ok(visible)) => format!("CUDA_VISIBLE_DEVICES is `{visible}`, which names no GPU"),
        (100 | 101, _) => "the driver sees no GPU (on a cluster, ask for a node that has one)".into(),
        (34, _) => "the toolkit's stubs/ folder is on LD_LIBRARY_PATH and hides the driver".into(),
        (803 | 804, _) => "the driver's library does not match its kernel module (a reboot usually mends that)".into(),
        _ => format!("the driver does not start (CUDA error {status}; does `nvidia-smi` work?)"),
    }
}
