//! Finds out what this machine has, and whether it really works.

mod tools;
mod trials;

use anyhow::Result;
use grader_backend::{Cache, Device, Examination, Machine};
use grader_report::{describe_error, text};
use serde::Serialize;

// The names of the checks that are not named after a tool.
const CACHE: &str = "cache";
const COMPILER: &str = "C++ compiler";
const DRIVER: &str = "driver";
const CPU_LAUNCH: &str = "a launch on the CPU device";
const CPU_BREAKPOINT: &str = "a breakpoint on the CPU device";
const GPU_LAUNCH: &str = "a launch on the GPU";
const GPU_BREAKPOINT: &str = "a breakpoint on the GPU";
const GPU_SANITIZER: &str = "the sanitizer on the GPU";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// The grader does without it.
    Absent,
    Broken,
}

#[derive(Serialize)]
pub struct Check {
    /// It is the same in every language, as programs read it.
    pub name: &'static str,
    pub status: Status,
    /// What was found, or else the cause and the remedy.
    pub detail: String,
}

impl Check {
    pub fn label(&self) -> String {
        match self.name {
            CACHE => text!("doctor-label-cache"),
            COMPILER => text!("doctor-label-compiler"),
            DRIVER => text!("doctor-label-driver"),
            CPU_LAUNCH => text!("doctor-label-cpu-launch"),
            CPU_BREAKPOINT => text!("doctor-label-cpu-breakpoint"),
            GPU_LAUNCH => text!("doctor-label-gpu-launch"),
            GPU_BREAKPOINT => text!("doctor-label-gpu-breakpoint"),
            GPU_SANITIZER => text!("doctor-label-gpu-sanitizer"),
            tool => tool.into(),
        }
    }

    fn of(name: &'static str, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self { name, status: Status::Ok, detail },
            Err(error) => Self { name, status: Status::Broken, detail: describe_error(&error) },
        }
    }

    fn absent(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Status::Absent, detail: detail.into() }
    }
}

/// Reports each check as it is made. `cache` opens the cache anew for each device.
pub fn examine(cache: impl Fn() -> Result<Cache>, device: Device, report: &mut impl FnMut(Check)) {
    let has_gpu = tools::examine(device, report);
    report(Check::of(CACHE, cache().and_then(|cache| examine_cache(&cache))));
    for device in [Device::Cpu, Device::Gpu].into_iter().filter(|&device| device == Device::Cpu || has_gpu) {
        trials::run(cache().and_then(|cache| Machine::find(cache, device)), device, report);
    }
}

fn examine_cache(cache: &Cache) -> Result<String> {
    // This fails where the cache cannot be written.
    cache.scratch()?;
    let Examination { bytes, limit, damaged } = cache.examine();
    let [used, limit] = [bytes, limit].map(|bytes| bytes.div_ceil(1_000_000));
    let size = text!("doctor-cache-size", used, limit, path = cache.shared().display().to_string());
    Ok(if damaged.is_empty() { size } else { text!("doctor-cache-mended", size, damaged = damaged.join(", ")) })
}
