//! Turns sources into artifacts, cached by content.

pub mod cache;
pub mod cpu;
mod cxx;
pub mod host;
pub mod make;
pub mod messages;
pub mod nvcc;
pub mod options;
mod prelude;
pub mod support;
mod translate;
mod unsupported;

pub use cache::Cache;
pub use cxx::Cxx;
pub use nvcc::Nvcc;
pub use options::Options;

use anyhow::Result;

/// The outer error is the machine's fault; the inner one is a verdict on the code.
pub type Built<T> = Result<Result<T, Refusal>>;

/// Why some code was not built.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Refusal {
    /// `make`, `nvcc`, `rustc`, or the C++ compiler's name.
    pub tool: String,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// What the tool printed.
    pub log: String,
    /// The CUDA feature that the CPU device lacks, when that is the reason rather than a mistake.
    pub unsupported: Option<String>,
}

/// `?` for the inner result of a [`Built`].
macro_rules! accepted {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(refusal) => return Ok(Err(refusal)),
        }
    };
}
pub(crate) use accepted;
