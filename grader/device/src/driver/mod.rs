//! The driver API, as far as cudarc's safe layer and `cuda/runtime.cpp` use it.
//!
//! Work is done before the call returns, and the timeline says what a GPU could still be doing.
//!
//! # Safety
//!
//! Every exported function is `unsafe`, and its contract is that of NVIDIA's function of the same name: above all, the
//! host pointers that it is given must be valid. Handles and device addresses are checked. The functions whose names
//! start with `grader` are called only by the grader's own code.

mod context;
mod copies;
mod error;
mod kernels;
mod libraries;
pub mod limits;
mod memory;
mod modules;
pub mod operands;
mod pointers;
mod program;
mod streams;
mod textures;

pub use error::Error;
pub use program::{LaunchRequest, Value};
pub use streams::{Events, new_handle};

use crate::state::{Device, device};
use pointers::{Out, Text};

/// A `CUresult`.
type Status = i32;

const SUCCESS: Status = 0;

fn status(result: Result<(), Error>) -> Status {
    result.map_or_else(|error| error as Status, |()| SUCCESS)
}

/// Runs one call with the device locked, unless a kernel's fault has left a sticky error.
fn call(body: impl FnOnce(&mut Device) -> Result<(), Error>) -> Status {
    let mut device = device();
    status(match device.sticky_error {
        Some(error) => Err(error),
        None => body(&mut device),
    })
}

/// Exports functions under their C names.
macro_rules! api {
    ($(fn $name:ident($($parameter:tt: $type:ty),*) $body:block)*) => {
        $(#[unsafe(no_mangle)] unsafe extern "C" fn $name($($parameter: $type),*) -> super::Status $body)*
    };
}
use api;
