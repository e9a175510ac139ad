//! What `cuda/runtime.cpp` needs beyond the driver API to run a whole program.

use super::{Error, Out, SUCCESS, api, call, kernels, limits, operands};
use crate::{
    calls, debugger,
    executor::Invocation,
    frame::{self, Frame},
    host::WATCHED,
    launch::{Launch, family},
    module::{FindLocals, Invoke, Kernel, Module},
    remarks, signals,
    state::{Device, broken, device},
    trace,
};
use grader_checkers::Grid;
use grader_protocol::{Breakage, CPU_DEVICE_NAME, Event, History, Problem, Slip, TURN_VARIABLE};
use std::sync::atomic::Ordering::Relaxed;

/// `__grader::Value` in `cuda/include/grader/launch.h`: an argument as a pointer and as an integer, or else 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    pub pointer: usize,
    integer: i64,
}

/// One `<<<…>>>`: `__grader::Call` in the same header.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LaunchRequest {
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    pub shared: usize,
    pub stream: usize,
    pub invoke: Invoke,
    pub closure: usize,
    pub closure_size: usize,
    /// The address of `count` values.
    pub values: usize,
    pub count: usize,
    pub is_cooperative: bool,
}

impl LaunchRequest {
    /// # Safety
    /// The values must be valid.
    pub unsafe fn values(&self) -> &[Value] {
        // SAFETY: the contract allows this slice.
        unsafe { std::slice::from_raw_parts(self.values as *const Value, self.count) }
    }
}

/// On a GPU the kernel would follow a pointer into the host's memory.
fn check_arguments(device: &mut Device, pointers: &[usize]) {
    let is_only_a_name = |&pointer: &usize| device.variable_at(pointer).is_some_and(operands::is_only_a_name);
    if let Some(index) = pointers.iter().position(is_only_a_name) {
        let slip = Slip::VariableAsArgument { position: index + 1 };
        device.report_once(Problem::Slip(slip), calls::host_trace(), History::default());
    }
}

api! {
    fn graderStartProgram(locals: FindLocals) {
        // SAFETY: the program passes its own `graderLocals` before it runs any kernel, and this is its file.
        let module = std::fs::read("/proc/self/exe").ok().and_then(|file| unsafe { Module::read(&file, locals) });
        let module: &Module = Box::leak(Box::new(module.unwrap_or_else(|| broken(Breakage::UnreadableSymbols))));
        device().modules.push(module);
        module.variables().for_each(|variable| WATCHED.among_the_hosts.include(variable.range()));
        signals::PROGRAM.get_or_init(|| module);
        signals::install();
        SUCCESS
    }
    fn graderBeginProgram() {
        let turn = crate::settings::get(TURN_VARIABLE).unwrap_or_default();
        if let [poison, checked, in_order] = turn.split(' ').flat_map(str::parse).collect::<Vec<u8>>()[..] {
            let mut device = device();
            (device.poison, device.checked, device.in_order) = (poison, checked != 0, in_order != 0);
        }
        Event::Began { device: CPU_DEVICE_NAME.into() }.emit();
        SUCCESS
    }
    fn graderEndProgram() {
        let mut device = device();
        remarks::end_of_program(&mut device);
        trace::note(|journal| journal.end(&device));
        device.seal();
        Event::Ended(device.summary).emit();
        SUCCESS
    }
    fn graderCalledFrom(frame: Frame) {
        // SAFETY: each function of the runtime API calls this again, with no frame, before it returns.
        unsafe { frame::set_api_call(frame) };
        SUCCESS
    }
    fn graderIsDebugged() { (*debugger::ATTACHED).into() }
    fn graderResetDevice() {
        let (mut device, trace) = (device(), calls::host_trace());
        device.synchronize_current();
        let ordinal = device.timeline.device;
        let own = device.memory.allocations().filter(|(_, allocation)| allocation.ordinal == ordinal);
        let starts: Vec<_> = own.map(|(start, _)| start).collect();
        for start in starts {
            remarks::last_look(&mut device, start);
            trace::note(|journal| journal.free(start));
            device.memory.free(start, &trace, true);
        }
        (device.sticky_error, device.memory.heap) = (None, None);
        device.timeline.reset_device();
        device.events.retain(|_, event| event.ordinal != ordinal);
        device.ordinals.peers.retain(|&(from, to)| from != ordinal && to != ordinal);
        SUCCESS
    }
    fn graderSymbol(address: Out<usize>, size: Out<usize>, symbol: usize) {
        call(|device| {
            let variable = operands::symbol(device, symbol)?;
            variable.is_exposed.fetch_or(!address.is_null(), Relaxed);
            address.put(symbol).or(size.put(variable.range().len()))
        })
    }
    fn graderFindKernel(handle: Out<*const Kernel>, code: usize, max_threads: usize) {
        let mut device = device();
        if let Some(&known) = device.program_kernels.iter().find(|kernel| kernel.function == code) {
            return handle.answer(known);
        }
        let Some(kernel) = device.modules[0].kernel_around(code, max_threads) else { return Error::InvalidHandle as _ };
        let kernel: &Kernel = Box::leak(Box::new(kernel));
        device.program_kernels.push(kernel);
        handle.answer(kernel)
    }
    fn graderNextChild(request: Out<*const LaunchRequest>) {
        request.answer(family::next_child(&mut device()).unwrap_or_default())
    }
    fn graderLaunch(request: &LaunchRequest, kernel: *const Kernel) {
        call(|device| {
            let &LaunchRequest { grid_dim, block_dim, stream, invoke, closure, closure_size, .. } = request;
            let is_cooperative = request.is_cooperative;
            let grid = Grid { grid_dim, block_dim, launch: device.summary.launches };
            let (module, arguments) = (device.modules[0], closure..closure + closure_size);
            // SAFETY: the header passes an array of `count` values.
            let values = unsafe { request.values() };
            // Under a debugger the kernel is not known, and gets the widest limits.
            let kernel = kernels::kernel(device, kernel).ok().map(|(_, kernel)| kernel);
            let launch = Launch {
                invocation: Invocation { module, invoke, arguments, grid, is_cooperative },
                kernel_site: kernel.and_then(|kernel| module.site(kernel.function)),
                is_a_librarys: kernel.is_none_or(|kernel| kernel.name.starts_with("_ZN8__grader")),
                stream,
                dynamic_shared: request.shared,
                max_threads: kernel.map_or(limits::THREADS, |kernel| kernel.max_threads),
                max_dynamic_shared: kernel.map_or(limits::SHARED_OPT_IN, kernels::max_dynamic_shared),
                pointers: values.iter().map(|value| value.pointer).collect(),
                integers: values.iter().map(|value| value.integer).filter(|&integer| integer != 0).collect(),
                read_only: kernel.map(|kernel| kernels::read_only_parameters(kernel, values.len())).unwrap_or_default(),
            };
            if family::launch_site().is_none() {
                check_arguments(device, &launch.pointers);
            }
            // SAFETY: the header passes a closure on its own stack, with the program's function that calls it.
            unsafe { launch.run(device) }?;
            kernel.inspect(|kernel| kernels::record_launch(kernel, grid, request.shared));
            Ok(())
        })
    }
}
