//! Counts a letter in a text: the GPU counts block by block, and the host adds up the blocks.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};

const THREADS: u32 = 256;

fn count(case: &Case) -> Result<Vec<u32>> {
    let bytes = case.array::<u8>(0)?;
    let length = bytes.len() as i32;
    let letter = case.integer("letter")?;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("countChars")?;

    let blocks = (length as u32).div_ceil(THREADS);
    let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };

    let text = stream.clone_htod(&bytes)?;
    let mut counts = stream.alloc_zeros::<u32>(THREADS as usize)?;

    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&text).arg(&mut counts).arg(&length).arg(&letter);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;

    let total = stream.clone_dtoh(&counts)?.into_iter().fold(0, u32::wrapping_add);
    Ok(vec![total])
}

fn main() {
    grader_host::run(count);
}
