//! Questions to a driver: whether it has a GPU, what its devices are, and how fast they copy.

mod bandwidth;
mod probe;
mod properties;

pub use bandwidth::{Direction, Memory, RUNS, Rate};
pub(crate) use probe::LastGpu;
pub use probe::{Gpu, PROBE_COMMAND, ask_driver};
pub use properties::Properties;

use crate::{
    Device,
    build::support,
    cache::{Cache, Entry},
    run::Session,
    setup,
};
use anyhow::{Result, bail};
use grader_model::{MachineFault, Note, Target, protocol::CPU_DEVICE_NAME};
use grader_sys::{
    files::Scratch,
    process::{self, Limits},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// The hidden command that prints what [`answer`] returns.
pub const ASK_COMMAND: &str = "ask-driver";

#[derive(Serialize, Deserialize)]
enum Question {
    Properties,
    Copies(Vec<bandwidth::Transfer>),
}

/// A driver to put questions to. A child process asks them, as a broken driver can crash or hang.
pub struct Driver {
    /// The CPU device's folder, unless this is NVIDIA's driver.
    emulated: Option<Entry>,
    pub target: Target,
    pub notes: Vec<Note>,
}

impl Driver {
    /// Unlike a check, this needs no compiler.
    pub fn find(cache: impl FnOnce() -> Result<Cache>, device: Device) -> Result<Self> {
        let mut notes = vec![Note::EmulatedFigures];
        match (device != Device::Cpu).then(Gpu::find).transpose()? {
            Some(Ok(gpu)) => return Ok(Self { emulated: None, target: Target::gpu(gpu.name), notes: Vec::new() }),
            Some(Err(absence)) if device == Device::Gpu => bail!(MachineFault::NoGpu { absence }),
            Some(Err(absence)) => notes.push(Note::NoGpu { absence }),
            None => {}
        }
        Ok(Self { emulated: Some(support::cpu_device_alone(&cache()?)?), target: Target::cpu(CPU_DEVICE_NAME), notes })
    }

    fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<T> {
        let (scratch, program) = (Scratch::new()?, std::env::current_exe()?);
        let mut command = Session::new(&program, self.emulated.as_deref()).command(&scratch)?;
        command.arg(ASK_COMMAND).arg(serde_json::to_string(question)?);
        let finished = process::run(&mut command, &Limits::seconds(300.0))?;
        let device = self.target.name.clone();
        match serde_json::from_str::<Result<T, String>>(&finished.stdout) {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(error)) => bail!(MachineFault::DriverFails { device, setup: setup::recognise(&error), error }),
            Err(_) => bail!(MachineFault::DriverCrashed { device }),
        }
    }
}

/// This runs in the child process.
pub fn answer(question: &str) -> Result<serde_json::Value> {
    let named = |error: cudarc::driver::DriverError| format!("{:?}", error.0);
    Ok(match serde_json::from_str(question)? {
        Question::Properties => serde_json::to_value(properties::read().map_err(named)),
        Question::Copies(transfers) => serde_json::to_value(bandwidth::time(&transfers).map_err(named)),
    }?)
}

/// There must be at least one value.
pub fn median(mut values: Vec<f64>) -> f64 {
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
