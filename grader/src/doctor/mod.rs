//! Finds out what this machine has, and whether it really works.

mod tools;
mod trials;

use anyhow::Result;
use grader_backend::{Cache, Device, Examination, Machine};
use grader_report::{describe_error, words};
use serde::Serialize;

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
    pub name: &'static str,
    pub status: Status,
    /// What was found, or else the cause and the remedy.
    pub detail: String,
}

impl Check {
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
    report(Check::of("cache", cache().and_then(|cache| examine_cache(&cache))));
    for device in [Device::Cpu, Device::Gpu].into_iter().filter(|&device| device == Device::Cpu || has_gpu) {
        trials::run(cache().and_then(|cache| Machine::find(cache, device)), device, report);
    }
}

fn examine_cache(cache: &Cache) -> Result<String> {
    // This fails where the cache cannot be written.
    cache.scratch()?;
    let Examination { bytes, limit, damaged } = cache.examine();
    let [used, limit] = [bytes, limit].map(|bytes| words::number(bytes.div_ceil(1_000_000)));
    let size = format!("{used} MB of {limit} MB in {}", cache.shared().display());
    Ok(match damaged.is_empty() {
        true => size,
        false => format!("{size}; what was damaged has been removed, and will be built again: {}", damaged.join(", ")),
    })
}
