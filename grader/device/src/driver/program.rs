//! What `cuda/runtime.cpp` needs beyond the driver API to run a whole program.

use super::{Error, Out, SUCCESS, api, call, limits};
use crate::{
    executor::Invocation,
    frame::{self, Frame},
    launch::Launch,
    module::{FindLocals, Invoke, Module},
    signals,
    state::{broken, device},
};
use grader_checkers::Grid;
use grader_protocol::{Breakage, CPU_DEVICE_NAME, Event, Reason};

/// One `<<<…>>>`: `__grader::Call` in `cuda/include/grader/launch.h`.
#[repr(C)]
struct LaunchRequest {
    grid_dim: [u32; 3],
    block_dim: [u32; 3],
    shared: usize,
    invoke: Invoke,
    closure: usize,
    closure_size: usize,
    pointers: *const usize,
    count: usize,
}

api! {
    fn graderStartProgram(locals: FindLocals) {
        // SAFETY: the program passes its own `graderLocals`, and this is its file.
        let module = std::fs::read("/proc/self/exe").ok().and_then(|file| unsafe { Module::read(&file, locals) });
        let module: &Module = Box::leak(Box::new(module.unwrap_or_else(|| broken(Breakage::UnreadableSymbols))));
        device().modules.push(module);
        signals::PROGRAM.get_or_init(|| module);
        signals::install();
        Event::Began { device: CPU_DEVICE_NAME.into() }.emit();
        SUCCESS
    }
    fn graderEndProgram() {
        let mut device = device();
        device.synchronize();
        Event::Ended(device.summary).emit();
        SUCCESS
    }
    fn graderCalledFrom(frame: Frame) {
        // SAFETY: each function of the runtime API calls this again, with no frame, before it returns.
        unsafe { frame::set_api_call(frame) };
        SUCCESS
    }
    fn graderIsHostVisible(address: usize) {
        device().memory.find(address).is_some_and(|(allocation, _)| allocation.host_visible).into()
    }
    fn graderResetDevice() {
        let mut device = device();
        device.synchronize();
        device.sticky_error = None;
        device.memory.free_all();
        SUCCESS
    }
    fn graderSymbolSize(size: Out<usize>, symbol: usize) {
        call(|device| match device.modules[0].globals.iter().find(|variable| variable.range().start == symbol) {
            Some(variable) => size.put(variable.range().len()),
            None => Err(device.refuse(Error::NotFound, Reason::NotAVariable)),
        })
    }
    fn graderLaunch(request: &LaunchRequest, opted_in: usize) {
        call(|device| {
            let &LaunchRequest { grid_dim, block_dim, invoke, closure, closure_size, .. } = request;
            let grid = Grid { grid_dim, block_dim, launch: device.summary.launches };
            let (module, arguments) = (device.modules[0], closure..closure + closure_size);
            let launch = Launch {
                invocation: Invocation { module, invoke, arguments, grid },
                dynamic_shared: request.shared,
                max_threads: limits::THREADS,
                max_dynamic_shared: opted_in.clamp(limits::SHARED, limits::SHARED_OPT_IN),
                // SAFETY: the header passes an array of `count` values.
                pointers: unsafe { std::slice::from_raw_parts(request.pointers, request.count) }.to_vec(),
                read_only: Vec::new(),
            };
            // SAFETY: the header passes a closure on its own stack, with the program's function that calls it.
            unsafe { launch.run(device) }
        })
    }
}
