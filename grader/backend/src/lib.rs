//! Toolchains, the build cache, and runs on the CPU device, a GPU and compute-sanitizer.
//!
//! [`Machine`] finds the tools and the device. [`Backends`] builds one [`Subject`] there, and answers each of the
//! judge's requests with an observation. This crate decides no verdict, and it alone asks which device is at hand.
//! Its errors hold a [`grader_model::MachineFault`] wherever the fault has a remedy.

#![expect(clippy::result_large_err, reason = "a refusal follows a compiler's run, so copying one costs nothing")]

mod backends;
pub mod build;
mod bundle;
mod cache;
mod debug;
pub mod driver;
pub mod host;
mod machine;
mod run;
pub mod sanitizer;
pub mod setup;
pub mod slurm;
mod tool_paths;

pub use backends::{Backend, Backends, Program, Subject, TIME_LIMITS, TracedBuild, TrialBuild};
pub use build::{Built, Cccl, Cxx, Nvcc, Options, copy::text_of, options};
pub use cache::{Cache, Entry, Examination, Key};
pub use debug::{Breakpoint, Debugger, Focus, Launch, Moment};
pub use driver::{Driver, Gpu};
pub use host::has_cargo;
pub use machine::{Device, Machine};
pub use run::{Standing, Trial, show_long_runs};
pub use tool_paths::ToolPaths;

/// The files that an exercise is built from, and their options.
pub fn recipe(cache: &Cache, sources: &grader_model::Sources) -> Built<Options> {
    build::recipe::of(cache, sources, None)
}
