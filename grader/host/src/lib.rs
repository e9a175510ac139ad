//! What every `host.rs` and `reference.rs` links: case input and output, and errors with their line.
//!
//! ```no_run
//! use grader_host::{Case, Image, Result};
//!
//! fn copy(case: &Case) -> Result<Image> {
//!     case.image()
//! }
//!
//! fn main() {
//!     grader_host::run(copy);
//! }
//! ```

mod case;
mod data;
mod device;
mod error;
mod panics;

pub use case::Case;
pub use data::{Image, Matrix, Output, Outputs, Returned, Value};
pub use error::{Error, Result};

use device::Device;
use grader_protocol::{Breakage, Event, Job, Run};
use std::{fs, path::Path, process, time::Instant};

/// Calls `work` on each case that the grader asks for, and hands the outputs back.
pub fn run<O: Returned>(work: impl Fn(&Case) -> Result<O>) {
    let job = read_job().unwrap_or_else(|| {
        eprintln!("This program is started by the grader: use `grader check` or `grader run`.");
        process::exit(2)
    });
    Event::Opening.emit();
    let device = job.kernel.as_ref().map(|_| Device::open().unwrap_or_else(|cause| broken(cause)));
    panics::install_hook();
    for run in &job.runs {
        Event::Began { device: device.as_ref().map(Device::name).unwrap_or_default() }.emit();
        if let Some(device) = &device {
            device.begin(run);
        }
        let case = Case::new(run, job.kernel.as_deref());
        let started = Instant::now();
        let result = work(&case);
        let seconds = started.elapsed().as_secs_f64();
        match &result {
            Ok(output) => hand_back(run, output, seconds),
            Err(error) => Event::Failed(error.0.clone()).emit(),
        }
        Event::Ended(device.as_ref().map(Device::end).unwrap_or_default()).emit();
        if result.is_err() {
            // A failed launch leaves a sticky error in its context, so later cases need a new process.
            process::exit(1);
        }
    }
}

/// The grader passes the job's file as the first argument.
fn read_job() -> Option<Job> {
    let path = std::env::args_os().nth(1)?;
    let json = fs::read(path).ok()?;
    serde_json::from_slice(&json).ok()
}

fn hand_back(run: &Run, returned: &impl Returned, seconds: f64) {
    let mut lone_shape = None;
    for (index, (name, output)) in returned.parts().into_iter().enumerate() {
        let is_numbered = name.is_some() && run.output != Path::new("/dev/null");
        let path = if is_numbered { run.output.with_extension(index.to_string()) } else { run.output.clone() };
        if let Err(cause) = fs::write(&path, output.bytes()) {
            broken(Breakage::CannotWrite { path: path.display().to_string(), cause: cause.to_string() });
        }
        match name {
            Some(name) => Event::Named { name: name.into(), shape: output.shape() }.emit(),
            None => lone_shape = Some(output.shape()),
        }
    }
    Event::Returned { shape: lone_shape, seconds }.emit();
}

/// Ends the process for a fault of the machine, which the grader reports as such.
fn broken(cause: Breakage) -> ! {
    Event::Broken(cause).emit();
    process::exit(2)
}
