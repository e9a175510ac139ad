//! Tells the `libcuda.so` in use, the CPU device or the library before a real driver, where runs begin and end.

use cudarc::driver::{CudaContext, sys};
use grader_protocol::{Breakage, Run, Summary};
use std::sync::Arc;

pub(crate) struct Device {
    /// Keeps the context alive between cases, as a new one costs half a second on a GPU.
    context: Arc<CudaContext>,
    begin: extern "C" fn(u8, bool),
    end: extern "C" fn() -> Summary,
}

impl Device {
    pub(crate) fn open() -> Result<Self, Breakage> {
        // SAFETY: the grader puts its own libcuda.so first on the library path, and both of its
        // libraries define these two functions with these types.
        let (begin, end) = unsafe {
            if !sys::is_culib_present() {
                return Err(Breakage::NoDriverLibrary);
            }
            let wrong = |_| Breakage::ForeignDriverLibrary;
            (*sys::culib().get(b"graderBeginRun").map_err(wrong)?, *sys::culib().get(b"graderEndRun").map_err(wrong)?)
        };
        let context =
            CudaContext::new(0).map_err(|error| Breakage::DeviceUnavailable { error: format!("{:?}", error.0) })?;
        Ok(Self { context, begin, end })
    }

    pub(crate) fn name(&self) -> String {
        self.context.name().unwrap_or_default()
    }

    pub(crate) fn begin(&self, run: &Run) {
        (self.begin)(run.poison, run.checked);
    }

    pub(crate) fn end(&self) -> Summary {
        (self.end)()
    }
}
