//! Blurs an image on the GPU: allocate, copy, launch once for each level, copy back.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Image, Result};

const THREADS: u32 = 256;

fn blur(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height) = (image.width as i32, image.height as i32);
    let level = case.integer("level")?;
    let radius = case.integer("radius")?;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("gpuBlur")?;

    let mut input = stream.clone_htod(&image.bytes)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u8>(image.bytes.len()) }?;

    let pixels = (width * height) as u32;
    let blocks = pixels.div_ceil(THREADS);
    let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };

    for pass in 0..level {
        if pass > 0 {}
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(if pass == 0 { &input } else { &output }).arg(&output).arg(&width).arg(&height).arg(&radius);
        // SAFETY: the arguments are the kernel's parameters, in order.
        unsafe { launch.launch(config) }?;
    }
    stream.synchronize()?;

    Ok(image.with_bytes(stream.clone_dtoh(&output)?))
}

fn main() {
    grader_host::run(blur);
}
