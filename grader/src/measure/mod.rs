//! The measuring tools: what a device is, how fast it copies, and how fast an exercise runs on it.

pub mod bandwidth;
pub mod bench;
pub mod properties;

use crate::{
    build::{Cache, support},
    check::Device,
    files::Scratch,
    process::{self, Limits},
    report::DeviceReport,
    run::{Session, gpu},
    setup,
};
use anyhow::{Result, anyhow, bail};
use grader_protocol::CPU_DEVICE_NAME;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::PathBuf;

/// The hidden command that prints what [`answer`] returns.
pub const ASK_COMMAND: &str = "ask-driver";
pub const NOT_A_GPU: &str = "these figures are the CPU device's, and say nothing of any GPU";

#[derive(Serialize, Deserialize)]
enum Question {
    Properties,
    Copies(Vec<bandwidth::Transfer>),
}

/// A driver to put questions to. A child process does, as a broken one can crash or hang.
pub struct Driver {
    /// The CPU device's folder; nothing for NVIDIA's driver.
    emulated: Option<PathBuf>,
    pub device: DeviceReport,
    pub notes: Vec<String>,
}

impl Driver {
    /// Unlike a check, this needs no compiler.
    pub fn find(cache: impl FnOnce() -> Result<Cache>, device: Device) -> Result<Self> {
        let absence = match (device != Device::Cpu).then(gpu::find).transpose()? {
            Some(Ok(gpu)) => {
                return Ok(Self {
                    emulated: None,
                    device: DeviceReport { kind: "gpu", name: gpu.name },
                    notes: Vec::new(),
                });
            }
            Some(Err(absence)) if device == Device::Gpu => return Err(absence.error()),
            Some(Err(absence)) => Some(format!("no GPU was used, as {}", absence.reason)),
            None => None,
        };
        Ok(Self {
            emulated: Some(support::cpu_device_alone(&cache()?)?),
            device: DeviceReport { kind: "cpu", name: CPU_DEVICE_NAME.into() },
            notes: [NOT_A_GPU.into()].into_iter().chain(absence).collect(),
        })
    }

    fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<T> {
        let (scratch, program) = (Scratch::new()?, std::env::current_exe()?);
        let mut command = Session::new(&program, self.emulated.as_deref()).command(&scratch)?;
        command.arg(ASK_COMMAND).arg(serde_json::to_string(question)?);
        let finished = process::run(&mut command, &Limits::seconds(300.0))?;
        match serde_json::from_str::<Result<T, String>>(&finished.stdout) {
            Ok(answer) => answer.map_err(|error| {
                let remedy = setup::explain(&error).unwrap_or("see whether `nvidia-smi` shows it in use".into());
                anyhow!("the {} fails with {error}; {remedy}", self.device.name)
            }),
            Err(_) => bail!("the driver of the {} crashed or hung; try `grader doctor`", self.device.name),
        }
    }
}

/// In the child process.
pub fn answer(question: &str) -> Result<serde_json::Value> {
    let named = |error: cudarc::driver::DriverError| format!("{:?}", error.0);
    Ok(match serde_json::from_str(question)? {
        Question::Properties => serde_json::to_value(properties::read().map_err(named)),
        Question::Copies(transfers) => serde_json::to_value(bandwidth::time(&transfers).map_err(named)),
    }?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_median_ignores_outliers() {
        assert_eq!([vec![9.0, 1.0, 2.0], vec![4.0, 100.0, 2.0, 1.0], vec![5.0]].map(super::median), [2.0, 3.0, 5.0]);
    }
}
