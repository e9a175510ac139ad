//! What `cuda/runtime.cpp` needs beyond the driver API to run a whole program.

use super::{Out, api, call, limits};
use crate::{
    executor::Grid,
    launch::Launch,
    module::{FindLocals, Invoke, Module},
    signals,
    state::{CALLER, broken, device},
};
use grader_protocol::{Breakage, CPU_DEVICE_NAME, Event, Reason};

/// `__grader::Call` in `cuda/include/grader/launch.h`.
#[repr(C)]
struct Call {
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
        let module = std::fs::read("/proc/self/exe").ok().and_then(|file| Module::read(&file, locals));
        let module: &Module = Box::leak(Box::new(module.unwrap_or_else(|| broken(Breakage::UnreadableSymbols))));
        device().modules.push(module);
        signals::PROGRAM.get_or_init(|| module);
        signals::install();
        Event::Began { device: CPU_DEVICE_NAME.into() }.emit();
        0
    }
    fn graderEndProgram() {
        let mut device = device();
        device.synchronize();
        Event::Ended(device.summary).emit();
        0
    }
    fn graderCalledFrom(frame: usize) {
        CALLER.set(frame);
        0
    }
    fn graderIsHostVisible(address: usize) {
        device().memory.find(address).is_some_and(|(allocation, _)| allocation.host_visible).into()
    }
    fn graderResetDevice() {
        let mut device = device();
        device.synchronize();
        device.sticky = None;
        for start in device.memory.live.keys().copied().collect::<Vec<_>>() {
            device.memory.free(start);
        }
        0
    }
    fn graderSymbolSize(size: Out<usize>, symbol: usize) {
        call(|device| match device.modules[0].globals.iter().find(|variable| variable.at == symbol) {
            Some(variable) => size.put(variable.len),
            None => Err(device.refuse(super::Error::NotFound, Reason::NotAVariable)),
        })
    }
    fn graderLaunch(request: &Call, opted_in: usize) {
        call(|device| {
            let &Call { grid_dim, block_dim, invoke, closure, .. } = request;
            let number = device.summary.launches;
            Launch {
                grid: Grid { module: device.modules[0], invoke, arguments: closure, grid_dim, block_dim, number },
                dynamic_shared: request.shared,
                max_threads: limits::THREADS,
                max_dynamic_shared: opted_in.clamp(limits::SHARED, limits::SHARED_OPT_IN),
                argument_bytes: closure..closure + request.closure_size,
                // SAFETY: the header passes an array of `count` values.
                pointers: unsafe { std::slice::from_raw_parts(request.pointers, request.count) }.to_vec(),
                read_only: Vec::new(),
            }
            .run(device)
        })
    }
}
