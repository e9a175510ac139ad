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

pub use case::Case;
pub use data::{Image, Matrix, Output, Value};
pub use error::{Error, Result};

use device::Device;
use grader_protocol::{Breakage, Event, HostError, Job};
use std::{fs, process, time::Instant};

/// Calls `work` on each case that the grader asks for, and hands the outputs back.
pub fn run<O: Output>(work: impl Fn(&Case) -> Result<O>) {
    let job = read_job().unwrap_or_else(|| {
        eprintln!("This program is started by the grader: use `grader check` or `grader run`.");
        process::exit(2)
    });
    Event::Opening.emit();
    let device = job.kernel.as_ref().map(|_| Device::open().unwrap_or_else(|cause| broken(cause)));
    report_panics();
    for run in &job.runs {
        Event::Began { device: device.as_ref().map(Device::name).unwrap_or_default() }.emit();
        device.iter().for_each(|device| device.begin(run));
        let case = Case::new(run, job.kernel.as_deref());
        let started = Instant::now();
        let result = work(&case);
        let seconds = started.elapsed().as_secs_f64();
        match &result {
            Ok(output) => {
                if let Err(cause) = fs::write(&run.output, output.bytes()) {
                    broken(Breakage::CannotWrite { path: run.output.display().to_string(), cause: cause.to_string() });
                }
                Event::Returned { shape: output.shape(), seconds }.emit();
            }
            Err(error) => Event::Failed(error.0.clone()).emit(),
        }
        Event::Ended(device.as_ref().map(Device::end).unwrap_or_default()).emit();
        if result.is_err() {
            // A failed launch poisons its context, so later cases need a new process.
            process::exit(1);
        }
    }
}

fn read_job() -> Option<Job> {
    serde_json::from_slice(&fs::read(std::env::args_os().nth(1)?).ok()?).ok()
}

fn broken(cause: Breakage) -> ! {
    Event::Broken(cause).emit();
    process::exit(2)
}

fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let (mut file, mut line) = panic.location().map_or((String::new(), 0), |at| (at.file().into(), at.line()));
        if file.contains('/') {
            // The panic is inside a library; the call from the student's file is what they can act on.
            (file, line) = own_frame(&std::backtrace::Backtrace::force_capture().to_string()).unwrap_or((file, line));
        }
        let message = panic.payload().downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.payload().downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned();
        Event::Failed(HostError { driver: None, panicked: true, message, file, line }).emit();
        process::exit(101);
    }));
}

/// The first `at ./FILE:LINE:COLUMN` of a backtrace whose file lies directly in the exercise's folder.
fn own_frame(backtrace: &str) -> Option<(String, u32)> {
    backtrace.lines().find_map(|frame| {
        let mut parts = frame.trim().strip_prefix("at ")?.trim_start_matches("./").split(':');
        let file = parts.next().filter(|file| !file.contains('/'))?;
        Some((file.to_owned(), parts.next()?.parse().ok()?))
    })
}
