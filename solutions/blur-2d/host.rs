//! Blurs an image on the GPU, with a two-dimensional grid of two-dimensional blocks.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Image, Result};

const BLOCK_X: u32 = 32;
const BLOCK_Y: u32 = 8;

fn blur(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height) = (image.width as i32, image.height as i32);
    let radius = case.integer("radius")?;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("blur2d")?;

    let input = stream.clone_htod(&image.bytes)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u8>(image.bytes.len()) }?;

    let (columns, rows) = (width as u32, height as u32);
    let grid_x = columns.div_ceil(BLOCK_X);
    let grid_y = rows.div_ceil(BLOCK_Y);
    let config = LaunchConfig { grid_dim: (grid_x, grid_y, 1), block_dim: (BLOCK_X, BLOCK_Y, 1), shared_mem_bytes: 0 };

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
