//! Takes integer square roots on the GPU: allocate, copy, launch, copy back.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};

const THREADS: u32 = 256;

fn square_roots(case: &Case) -> Result<Vec<u32>> {
    let values = case.array::<u32>(0)?;
    let n = values.len() as i32;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("squareRoots")?;

    let input = stream.clone_htod(&values)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u32>(values.len()) }?;

    let blocks = (n as u32).div_ceil(THREADS);
    let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };

    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut output).arg(&n);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;

    Ok(stream.clone_dtoh(&output)?)
}

fn main() {
    grader_host::run(square_roots);
}
