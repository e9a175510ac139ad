//! Tells the grader's `libcuda.so` where runs begin and end.
//!
//! That library is either the CPU device, or a thin layer in front of a real driver.

use cudarc::driver::{CudaContext, sys};
use grader_protocol::{Breakage, Run, Summary};
use std::sync::Arc;

pub(crate) struct Device {
    /// This keeps the context alive between cases, as a new one costs half a second on a GPU.
    context: Arc<CudaContext>,
    begin: extern "C" fn(u8, bool, bool),
    end: extern "C" fn() -> Summary,
}

impl Device {
    pub(crate) fn open() -> Result<Self, Breakage> {
        // SAFETY: this opens libcuda.so, whose initialisers ask nothing of the caller.
        if !unsafe { sys::is_culib_present() } {
            return Err(Breakage::NoDriverLibrary);
        }
        let foreign = |_| Breakage::ForeignDriverLibrary;
        // SAFETY: only the grader's two libraries define these functions, and both give them these types. cudarc keeps
        // the library open until the process ends.
        let (begin, end) = unsafe {
            let library = sys::culib();
            (*library.get(b"graderBeginRun").map_err(foreign)?, *library.get(b"graderEndRun").map_err(foreign)?)
        };
        let context =
            CudaContext::new(0).map_err(|error| Breakage::DeviceUnavailable { error: format!("{:?}", error.0) })?;
        Ok(Self { context, begin, end })
    }

    pub(crate) fn name(&self) -> String {
        self.context.name().unwrap_or_default()
    }

    pub(crate) fn begin(&self, run: &Run) {
        (self.begin)(run.poison, run.checked, run.in_order);
    }

    pub(crate) fn end(&self) -> Summary {
        (self.end)()
    }
}
