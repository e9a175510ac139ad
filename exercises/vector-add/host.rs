//! Adds two vectors on the GPU: allocate, copy, launch, copy back.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};

const THREADS: u32 = 256;

fn add(case: &Case) -> Result<Vec<f32>> {
    let a = case.array::<f32>(0)?;
    let b = case.array::<f32>(1)?;
    let n = a.len() as u32;
    let max_blocks = case.integer("max_blocks")? as u32;

    // Open the device, and find the kernel by its name.
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("vectorAdd")?;

    // "htod" is host to device, and "dtoh" is the way back.
    let device_a = stream.clone_htod(&a)?;
    let device_b = stream.clone_htod(&b)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut device_c = unsafe { stream.alloc::<f32>(a.len()) }?;

    let blocks = (n / THREADS).min(max_blocks);
    let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };

    let count = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&device_a).arg(&device_b).arg(&mut device_c).arg(&count);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;

    Ok(stream.clone_dtoh(&device_c)?)
}

fn main() {
    grader_host::run(add);
}
