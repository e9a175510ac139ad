//! Evens out the rows of a grey image, with launches that are sized for the device at hand.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg, sys::CUdevice_attribute::*};
use grader_host::{Case, Image, Result};

/// The dynamic shared memory that a block of this many threads needs.
extern "C" fn no_shared_memory(_threads: i32) -> usize {
    0
}

fn shape(blocks: u32, threads: u32) -> LaunchConfig {
    LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (threads, 1, 1), shared_mem_bytes: 0 }
}

fn even_out(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height) = (image.width as i32, image.height as i32);

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let module = context.load_module(case.kernel())?;
    let (row_max, stretch) = (module.load_function("rowMax")?, module.load_function("stretch")?);

    let limit = context.attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)? as u32;
    let warp = context.attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE)? as u32;
    let multiprocessors = context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as u32;

    let input = stream.clone_htod(&image.bytes)?;
    // SAFETY: the memory is uninitialised, and the kernels write it before anything reads it.
    let (mut brightest, mut output) = unsafe { (stream.alloc::<i32>(image.height)?, stream.alloc(image.bytes.len())?) };

    // A block for each row, with a thread for each pixel as far as the device allows.
    let threads = (width as u32).max(warp).min(limit);
    let mut launch = stream.launch_builder(&row_max);
    launch.arg(&input).arg(&mut brightest).arg(&width);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(shape(height as u32, threads)) }?;

    // This kernel loops over the image, so its shape depends on the device alone.
    let (_, threads) = stretch.occupancy_max_potential_block_size(no_shared_memory, 0, warp, None)?;
    let blocks = multiprocessors;
    let mut launch = stream.launch_builder(&stretch);
    launch.arg(&input).arg(&brightest).arg(&mut output).arg(&width).arg(&height);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(shape(blocks, threads)) }?;

    Ok(image.with_bytes(stream.clone_dtoh(&output)?))
}

fn main() {
    grader_host::run(even_out);
}
