//! Blurs an image on the GPU, with a block for each tile.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Image, Result};

const TILE: u32 = 16; // as in kernel.cu

fn blur(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height) = (image.width as i32, image.height as i32);
    let radius = case.integer("radius")?;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("tiledBlur")?;

    let input = stream.clone_htod(&image.bytes)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u8>(image.bytes.len()) }?;

    let side = TILE + 2 * radius as u32;
    let config = LaunchConfig {
        grid_dim: ((width as u32).div_ceil(TILE), (height as u32).div_ceil(TILE), 1),
        block_dim: (TILE, TILE, 1),
        shared_mem_bytes: side * side,
    };

    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut output).arg(&width).arg(&height).arg(&radius);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;

    Ok(image.with_bytes(stream.clone_dtoh(&output)?))
}

fn main() {
    grader_host::run(blur);
}
