//! Blurs an image on the GPU: allocate, copy, launch, copy back.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Image, Result};

// As in the kernel.
const THREADS: u32 = 256;
const ROWS: u32 = 16;

fn blur(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height, radius) = (image.width as u32, image.height as u32, case.integer("radius")? as u32);

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("gpuBlur")?;

    let input = stream.clone_htod(&image.bytes)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u8>(image.bytes.len()) }?;

    // The threads at either end of a block only help their neighbours.
    let grid_dim = (width.div_ceil(THREADS - 2 * radius), height.div_ceil(ROWS), 1);
    let config = LaunchConfig { grid_dim, block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut output).arg(&width).arg(&height).arg(&radius);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;

    Ok(image.with_bytes(stream.clone_dtoh(&output)?))
}

fn main() {
    grader_host::run(blur);
}
