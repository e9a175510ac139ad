//! Counts the shades of a grey image on the GPU.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};

const BINS: usize = 256;
const THREADS: u32 = 128;

fn histogram(case: &Case) -> Result<Vec<u32>> {
    let image = case.image()?;
    let n = image.bytes.len() as i32;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("histogram")?;

    let input = stream.clone_htod(&image.bytes)?;
    // SAFETY: the memory is uninitialised, and only the kernel touches it.
    let mut bins = unsafe { stream.alloc::<u32>(BINS) }?;

    let pixels_per_block = THREADS;
    let blocks = (n as u32).div_ceil(pixels_per_block);
    let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut bins).arg(&n);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;

    Ok(stream.clone_dtoh(&bins)?)
}

fn main() {
    grader_host::run(histogram);
}
