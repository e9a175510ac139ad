//! The driver API, as far as cudarc's safe layer and `cuda/runtime.cpp` use it.
//!
//! Work is done before the call returns, so streams and events only have to be told apart.
//! As in the real API, callers answer for the pointers that they pass.

mod context;
mod error;
mod kernels;
pub mod limits;
mod memory;
mod program;
mod streams;

pub use error::Error;

use crate::state::{Device, device};

type Status = i32;

/// Runs one call, unless a kernel's fault has poisoned the context.
fn call(body: impl FnOnce(&mut Device) -> Result<(), Error>) -> Status {
    let mut device = device();
    let result = device.sticky.map_or_else(|| body(&mut device), Err);
    result.map_or_else(|error| error as Status, |()| 0)
}

/// A call that waits for the device, and so shows what kernels printed even after a fault.
fn wait() -> Status {
    crate::calls::record(|| grader_protocol::Call::Wait(None));
    device().synchronize();
    call(|_| Ok(()))
}

/// Where a call puts a result.
#[repr(transparent)]
struct Out<T>(*mut T);

impl<T> Out<T> {
    fn put(&self, value: T) -> Result<(), Error> {
        if self.0.is_null() {
            return Err(Error::InvalidValue);
        }
        // SAFETY: the API asks the caller for a place of this type.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// For calls that work even in a poisoned context.
    fn answer(&self, value: T) -> Status {
        self.put(value).map_or_else(|error| error as Status, |()| 0)
    }
}

/// Exports functions under their C names.
macro_rules! api {
    ($(fn $name:ident($($parameter:tt: $type:ty),*) $body:block)*) => {
        $(#[unsafe(no_mangle)] extern "C" fn $name($($parameter: $type),*) -> super::Status $body)*
    };
}
use api;
