//! Loading a kernel file, and asking about and launching its kernels.

use super::{Error, Out, api, call, limits};
use crate::{
    calls,
    checkers::signature,
    executor::{Grid, WARP},
    launch::Launch,
    module::{Kernel, Module},
    signals::EXPLANATION,
    state::Device,
};
use grader_protocol::{Actor, Call, Class, Event, Fault, LaunchShape, Problem, Reason};
use std::{
    ffi::{CStr, OsStr, c_char},
    os::unix::ffi::OsStrExt,
    sync::atomic::Ordering::Relaxed,
};

/// The `CUfunction_attribute` that lifts the limit on dynamic shared memory.
const MAX_DYNAMIC_SHARED: u32 = 8;

fn text<'a>(pointer: *const c_char) -> Result<&'a CStr, Error> {
    // SAFETY: the API asks the caller for a C string.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }).ok_or(Error::InvalidValue)
}

fn module(device: &Device, handle: usize) -> Result<&'static Module, Error> {
    device.modules.get(handle.wrapping_sub(1)).copied().ok_or(Error::InvalidHandle)
}

fn kernel(device: &Device, handle: *const Kernel) -> Result<(&'static Module, &'static Kernel), Error> {
    let find = |module: &&'static Module| Some((*module, module.kernels.iter().find(|&k| std::ptr::eq(k, handle))?));
    device.modules.iter().find_map(find).ok_or(Error::InvalidHandle)
}

fn load(device: &mut Device, path: &CStr) -> Result<usize, Error> {
    let file = std::fs::read(OsStr::from_bytes(path.to_bytes())).map_err(|_| Error::FileNotFound)?;
    let opened = Module::open(path, &file).ok_or(Error::InvalidImage)?;
    if let Some(index) = device.modules.iter().position(|known| known.locals as usize == opened.locals as usize) {
        device.modules[index].reset();
        return Ok(index + 1);
    }
    device.modules.push(Box::leak(Box::new(opened)));
    Ok(device.modules.len())
}

fn max_dynamic_shared(kernel: &Kernel) -> usize {
    kernel.max_dynamic_shared.load(Relaxed).max(limits::SHARED.saturating_sub(kernel.static_shared))
}

/// Copies the arguments into 16-byte slots, as the launch must not depend on the host's memory.
fn copy_arguments(device: &Device, kernel: &Kernel, arguments: *const *const u8) -> (Vec<u128>, Vec<usize>) {
    let parameters = signature::parameters(kernel);
    let problem = Problem::MissingArguments { kernel: kernel.name.clone(), needed: parameters.len() };
    EXPLANATION.set(Some(Fault { launch: device.summary.launches, problem, by: Actor::default() }));
    let (mut slots, mut pointers) = (Vec::new(), Vec::new());
    for (index, (class, size)) in parameters.into_iter().enumerate() {
        let first = slots.len();
        slots.resize(first + size.div_ceil(size_of::<u128>()), 0u128);
        // SAFETY: the API asks the caller for one pointer for each parameter. A host that passes
        // too few crashes here as it does in a real driver, and the handler says why.
        unsafe { std::ptr::copy_nonoverlapping(*arguments.add(index), slots[first..].as_mut_ptr().cast(), size) };
        pointers.push(if class == Class::Pointer { slots[first] as usize } else { 0 });
    }
    EXPLANATION.set(None);
    (slots, pointers)
}

api! {
    fn cuModuleLoad(handle: Out<usize>, path: *const c_char) { call(|device| handle.put(load(device, text(path)?)?)) }
    fn cuModuleUnload(_: usize) { call(|_| Ok(())) }
    fn cuModuleGetFunction(function: Out<*const Kernel>, handle: usize, name: *const c_char) {
        call(|device| {
            let name = text(name)?.to_string_lossy();
            let module = module(device, handle)?;
            let Some(kernel) = module.kernels.iter().find(|kernel| kernel.name == name) else {
                let present = module.kernels.iter().filter_map(|kernel| Some((kernel.name.clone(), module.site(kernel.entry.function)?)));
                device.report(Problem::MissingKernel { wanted: name.into(), present: present.collect() }, 0);
                return Err(Error::NotFound);
            };
            function.put(kernel)
        })
    }
    fn cuModuleGetGlobal_v2(pointer: Out<usize>, len: Out<usize>, handle: usize, name: *const c_char) {
        call(|device| {
            let name = text(name)?.to_string_lossy();
            let Some(variable) = module(device, handle)?.globals.iter().find(|variable| variable.symbol == name) else {
                return Err(device.refuse(Error::NotFound, Reason::NoSuchVariable { name: name.into() }));
            };
            // Either result may be declined with a null pointer.
            pointer.put(variable.at).or(len.put(variable.len))
        })
    }

    fn cuFuncGetAttribute(value: Out<i32>, attribute: u32, function: *const Kernel) {
        call(|device| {
            let (_, kernel) = kernel(device, function)?;
            value.put(match attribute {
                0 => kernel.entry.max_threads,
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

    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: Out<i32>, function: *const Kernel, threads: i32, shared: usize) {
        call(|device| {
            let fixed = kernel(device, function).map_or(0, |(_, kernel)| kernel.static_shared);
            blocks.put(limits::resident_blocks(threads as usize, shared.saturating_add(fixed)) as i32)
        })
    }
    fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<i32>, function: *const Kernel, threads: i32, shared: usize, _: u32
    ) {
        cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared)
    }
    fn cuOccupancyMaxPotentialBlockSize(
        grid: Out<i32>, block: Out<i32>, function: *const Kernel, shared_for: Option<extern "C" fn(i32) -> usize>,
        shared: usize, limit: i32
    ) {
        call(|device| {
            let known = kernel(device, function).map(|(_, kernel)| (kernel.static_shared, kernel.entry.max_threads));
            let (fixed, most) = known.unwrap_or((0, limits::THREADS));
            let most = if limit > 0 { most.min(limit as usize) } else { most };
            let resident = |threads: usize| {
                limits::resident_blocks(threads, fixed + shared_for.map_or(shared, |bytes| bytes(threads as i32)))
            };
            let sizes = (WARP..most).step_by(WARP).chain([most]);
            let best = sizes.max_by_key(|&threads| threads * resident(threads)).unwrap_or(most);
            grid.put((resident(best) * limits::multiprocessors()) as i32).and(block.put(best as i32))
        })
    }
    fn cuOccupancyMaxPotentialBlockSizeWithFlags(
        grid: Out<i32>, block: Out<i32>, function: *const Kernel, shared_for: Option<extern "C" fn(i32) -> usize>,
        shared: usize, limit: i32, _: u32
    ) {
        cuOccupancyMaxPotentialBlockSize(grid, block, function, shared_for, shared, limit)
    }

    fn cuLaunchKernel(
        function: *const Kernel, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32,
        shared: u32, _: usize, arguments: *const *const u8, _: usize
    ) {
        call(|device| {
            let (module, kernel) = kernel(device, function)?;
            let read_only = signature::check(kernel).map_err(|problem| {
                let by = Actor { thread: None, trace: module.site(kernel.entry.function).into_iter().collect() };
                Event::Fault(Fault { launch: device.summary.launches, problem: *problem, by }).emit();
                Error::InvalidValue
            })?;
            let (slots, pointers) = copy_arguments(device, kernel, arguments);
            let start = slots.as_ptr() as usize;
            let grid = Grid {
                module,
                invoke: kernel.entry.invoke,
                arguments: start,
                grid_dim: [grid_x, grid_y, grid_z],
                block_dim: [block_x, block_y, block_z],
                number: device.summary.launches,
            };
            Launch {
                grid,
                dynamic_shared: shared as usize,
                max_threads: kernel.entry.max_threads,
                max_dynamic_shared: max_dynamic_shared(kernel),
                argument_bytes: start..start + size_of_val(&slots[..]),
                pointers,
                read_only,
            }
            .run(device)?;
            let threads = (block_x * block_y * block_z) as usize;
            calls::record(|| Call::Launch(LaunchShape {
                kernel: kernel.name.clone(),
                blocks: [grid_x, grid_y, grid_z].map(u64::from).iter().product(),
                threads,
                resident: limits::resident_blocks(threads, kernel.static_shared + shared as usize),
                capacity: limits::THREADS_PER_MULTIPROCESSOR,
                multiprocessors: limits::multiprocessors(),
            }));
            Ok(())
        })
    }
}
