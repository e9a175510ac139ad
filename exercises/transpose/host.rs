//! Transposes an image on the GPU, with each pixel packed into a word.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Image, Result};

/// As in the kernel.
const TILE: u32 = 32;

fn transpose(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height) = (image.width as u32, image.height as u32);
    let words: Vec<u32> = image.bytes.chunks(3).map(|rgb| u32::from_le_bytes([rgb[0], rgb[1], rgb[2], 0])).collect();

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("transpose")?;

    let input = stream.clone_htod(&words)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u32>(words.len()) }?;

    let grid_dim = (height.div_ceil(TILE), width.div_ceil(TILE), 1);
    let config = LaunchConfig { grid_dim, block_dim: (TILE, 8, 1), shared_mem_bytes: 0 };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut output).arg(&width).arg(&height);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;

    let mut bytes = Vec::with_capacity(image.bytes.len());
    for word in stream.clone_dtoh(&output)? {
        bytes.extend_from_slice(&word.to_le_bytes()[..3]);
    }
    Ok(image.with_bytes(bytes))
}

fn main() {
    grader_host::run(transpose);
}
