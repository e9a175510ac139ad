//! Asking about a kernel, and launching it. A kernel's handle is its address, which is compared and never followed.

use super::{Error, Out, Status, api, call, limits};
use crate::{
    calls,
    executor::Invocation,
    launch::Launch,
    module::{Kernel, Module},
    signals,
    state::Device,
};
use grader_checkers::{Grid, WARP, signature};
use grader_protocol::{Actor, Call, Class, Event, Fault, LaunchShape, Problem, Reason, SIGNATURES_VARIABLE, Signature};
use std::sync::{LazyLock, atomic::Ordering::Relaxed};

/// The `CUfunction_attribute` that lifts the limit on dynamic shared memory.
const MAX_DYNAMIC_SHARED: u32 = 8;

static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    crate::settings::get(SIGNATURES_VARIABLE).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
});

/// Gives the dynamic shared memory that a block of this many threads needs.
type SharedFor = Option<extern "C" fn(i32) -> usize>;

pub fn kernel(device: &Device, handle: *const Kernel) -> Result<(&'static Module, &'static Kernel), Error> {
    let loaded = device.modules.iter().flat_map(|&module| module.kernels.iter().map(move |kernel| (module, kernel)));
    let mut kernels = loaded.chain(device.program_kernels.iter().map(|&kernel| (device.modules[0], kernel)));
    kernels.find(|&(_, kernel)| std::ptr::eq(kernel, handle)).ok_or(Error::InvalidHandle)
}

pub fn max_dynamic_shared(kernel: &Kernel) -> usize {
    kernel.max_dynamic_shared.load(Relaxed).max(limits::SHARED.saturating_sub(kernel.static_shared))
}

/// Returns which parameters are read-only, or reports that they differ from the exercise's.
fn check_signature(device: &Device, module: &Module, kernel: &Kernel) -> Result<Vec<bool>, Error> {
    signature::check(&SIGNATURES, &kernel.name, &kernel.parameters).map_err(|problem| {
        let by = Actor { thread: None, trace: module.site(kernel.function).into_iter().collect() };
        Event::Fault(Fault::new(device.summary.launches, *problem, by)).emit();
        Error::InvalidValue
    })
}

/// The same for a C++ host, whose launches the compiler has checked. A kernel with other parameters has no such ones.
pub fn read_only_parameters(kernel: &Kernel, count: usize) -> Vec<bool> {
    let signature = SIGNATURES.iter().find(|known| known.name == kernel.name && known.parameters.len() == count);
    signature.iter().flat_map(|signature| &signature.parameters).map(|parameter| parameter.read_only).collect()
}

/// A launch's own copy of its arguments, so that it does not depend on the host's memory.
#[derive(Default)]
struct Arguments {
    /// Each argument starts a 16-byte slot, where the kernel's `invoke` looks for it.
    slots: Vec<u128>,
    /// Each argument's value if it is a pointer, else 0.
    pointers: Vec<usize>,
    integers: Vec<i64>,
}

/// A host that passes too few arguments crashes here, as it does in a real driver, and the signal handler says why.
///
/// # Safety
/// `arguments` must hold a pointer to a value for each of the kernel's parameters.
unsafe fn copy_arguments(device: &Device, kernel: &Kernel, arguments: *const *const u8) -> Arguments {
    let problem = Problem::MissingArguments { kernel: kernel.name.clone(), needed: kernel.parameters.len() };
    let explanation = Fault::new(device.summary.launches, problem, Actor::default());
    signals::explaining_crash(&explanation, || {
        let Arguments { mut slots, mut pointers, mut integers } = Arguments::default();
        for (index, &(class, size)) in kernel.parameters.iter().enumerate() {
            let first = slots.len();
            slots.resize(first + size.div_ceil(size_of::<u128>()), 0);
            // SAFETY: the contract covers the source, and the new slots have room for `size` bytes.
            unsafe { std::ptr::copy_nonoverlapping(*arguments.add(index), slots[first..].as_mut_ptr().cast(), size) };
            pointers.push(if class == Class::Pointer { slots[first] as usize } else { 0 });
            integers.extend((class == Class::Integer).then(|| slots[first] as i64));
        }
        Arguments { slots, pointers, integers }
    })
}

pub fn record_launch(kernel: &Kernel, grid: Grid, dynamic_shared: usize) {
    let threads = grid.threads_per_block();
    calls::record(|| {
        Call::Launch(LaunchShape {
            kernel: kernel.name.clone(),
            blocks: grid.blocks(),
            threads,
            resident: limits::resident_blocks(threads, kernel.static_shared + dynamic_shared),
            capacity: limits::THREADS_PER_MULTIPROCESSOR,
            multiprocessors: limits::multiprocessors(),
        })
    });
}

fn resident_blocks(blocks: Out<i32>, function: *const Kernel, threads: i32, shared: usize) -> Status {
    call(|device| {
        let static_shared = kernel(device, function).map_or(0, |(_, kernel)| kernel.static_shared);
        blocks.put(limits::resident_blocks(threads as usize, shared.saturating_add(static_shared)) as i32)
    })
}

/// Answers with the block size that keeps the most threads resident, and the grid that fills the device with those.
fn best_block_size(
    grid: Out<i32>,
    block: Out<i32>,
    function: *const Kernel,
    shared_for: SharedFor,
    shared: usize,
    limit: i32,
) -> Status {
    call(|device| {
        let known = kernel(device, function).map(|(_, kernel)| (kernel.static_shared, kernel.max_threads));
        let (static_shared, max_threads) = known.unwrap_or((0, limits::THREADS));
        let largest = if limit > 0 { max_threads.min(limit as usize) } else { max_threads };
        let resident = |threads: usize| {
            let dynamic_shared = shared_for.map_or(shared, |bytes_for| bytes_for(threads as i32));
            limits::resident_blocks(threads, static_shared + dynamic_shared)
        };
        let sizes = (WARP..largest).step_by(WARP).chain([largest]);
        let best = sizes.max_by_key(|&threads| threads * resident(threads)).unwrap_or(largest);
        grid.put((resident(best) * limits::multiprocessors()) as i32).and(block.put(best as i32))
    })
}

/// # Safety
/// `arguments` must hold a pointer to a value for each of the kernel's parameters.
unsafe fn launch(
    function: *const Kernel,
    [grid_dim, block_dim]: [[u32; 3]; 2],
    shared: u32,
    stream: usize,
    arguments: *const *const u8,
    is_cooperative: bool,
) -> Status {
    call(|device| {
        let (module, kernel) = kernel(device, function)?;
        let invoke = kernel.invoke.ok_or(Error::InvalidHandle)?;
        let read_only = check_signature(device, module, kernel)?;
        // SAFETY: the contract is this function's.
        let Arguments { mut slots, pointers, integers } = unsafe { copy_arguments(device, kernel, arguments) };
        let packed = slots.as_mut_ptr_range();
        let arguments = packed.start as usize..packed.end as usize;
        let grid = Grid { grid_dim, block_dim, launch: device.summary.launches };
        let launch = Launch {
            invocation: Invocation { module, invoke, arguments, grid, is_cooperative },
            kernel_site: module.site(kernel.function),
            is_a_librarys: false,
            stream,
            integers,
            dynamic_shared: shared as usize,
            max_threads: kernel.max_threads,
            max_dynamic_shared: max_dynamic_shared(kernel),
            pointers,
            read_only,
        };
        // SAFETY: the slots are packed for this kernel of this module, and outlive the launch.
        // `cuFuncSetAttribute` keeps the limit on shared memory low enough.
        unsafe { launch.run(device) }?;
        record_launch(kernel, grid, shared as usize);
        Ok(())
    })
}

api! {
    fn cuFuncGetAttribute(value: Out<i32>, attribute: u32, function: *const Kernel) {
        call(|device| {
            let (_, kernel) = kernel(device, function)?;
            value.put(match attribute {
                0 => kernel.max_threads,
                1 => kernel.static_shared,
                4 => 32,     // registers
                5 | 6 => 80, // PTX and binary versions
                MAX_DYNAMIC_SHARED => max_dynamic_shared(kernel),
                _ => 0,
            } as i32)
        })
    }
    fn cuFuncSetAttribute(function: *const Kernel, attribute: u32, value: i32) {
        call(|device| {
            let (_, kernel) = kernel(device, function)?;
            if attribute == MAX_DYNAMIC_SHARED {
                if value as u32 as usize + kernel.static_shared > limits::SHARED_OPT_IN {
                    let reason = Reason::SharedMemoryOptInTooLarge { limit: limits::SHARED_OPT_IN };
                    return Err(device.refuse(Error::InvalidValue, reason));
                }
                kernel.max_dynamic_shared.store(value as usize, Relaxed);
            }
            Ok(())
        })
    }
    fn cuFuncSetCacheConfig(_: *const Kernel, _: u32) { call(|_| Ok(())) }

    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: Out<i32>, function: *const Kernel, threads: i32, shared: usize
    ) {
        resident_blocks(blocks, function, threads, shared)
    }
    fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<i32>, function: *const Kernel, threads: i32, shared: usize, _: u32
    ) {
        resident_blocks(blocks, function, threads, shared)
    }
    fn cuOccupancyMaxPotentialBlockSize(
        grid: Out<i32>, block: Out<i32>, function: *const Kernel, shared_for: SharedFor, shared: usize, limit: i32
    ) {
        best_block_size(grid, block, function, shared_for, shared, limit)
    }
    fn cuOccupancyMaxPotentialBlockSizeWithFlags(
        grid: Out<i32>, block: Out<i32>, function: *const Kernel, shared_for: SharedFor, shared: usize, limit: i32,
        _: u32
    ) {
        best_block_size(grid, block, function, shared_for, shared, limit)
    }

    fn cuLaunchKernel(
        function: *const Kernel, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: usize, arguments: *const *const u8, _: usize
    ) {
        let shape = [[grid_x, grid_y, grid_z], [block_x, block_y, block_z]];
        // SAFETY: the API asks the caller for one pointer for each parameter.
        unsafe { launch(function, shape, shared, stream, arguments, false) }
    }
    fn cuLaunchCooperativeKernel(
        function: *const Kernel, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, stream: usize, arguments: *const *const u8
    ) {
        let shape = [[grid_x, grid_y, grid_z], [block_x, block_y, block_z]];
        // SAFETY: as above.
        unsafe { launch(function, shape, shared, stream, arguments, true) }
    }
}
