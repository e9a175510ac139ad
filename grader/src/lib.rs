//! Learn CUDA debugging by fixing broken kernels. `docs/architecture.md` is the map.
//!
//! This library exists for the `grader` binary and its tests, and promises no stable interface.

pub mod author;
pub mod build;
pub mod bundle;
pub mod check;
pub mod class;
pub mod cli;
pub mod data;
pub mod debug;
pub mod diagnose;
pub mod doctor;
pub mod lab;
pub mod measure;
pub mod reasons;
pub mod report;
pub mod run;
pub mod setup;
pub mod sheet;
pub mod words;

pub use grader_sys::{files, process};
