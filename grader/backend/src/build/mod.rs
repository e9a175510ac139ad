//! Turns CUDA sources into artifacts for the CPU device or for a GPU, cached by content.

mod cccl;
pub(crate) mod copy;
pub mod cpu;
mod cxx;
pub(crate) mod executable;
mod libraries;
pub(crate) mod make;
pub(crate) mod messages;
mod nvcc;
pub mod options;
pub mod own_names;
pub(crate) mod prelude;
pub(crate) mod recipe;
pub(crate) mod review;
pub(crate) mod support;
mod translate;
mod unsupported;

pub use cccl::Cccl;
pub use cxx::Cxx;
pub use nvcc::Nvcc;
pub use options::Options;
pub use support::Support;

/// The outer error is the machine's fault. The inner one says why a tool refused the code.
pub type Built<T> = anyhow::Result<Result<T, grader_model::Refusal>>;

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
