//! Sums integers on the GPU, in rounds: the blocks' sums of one round are the values of the next.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};

/// As in kernel.cu.
const THREADS: u32 = 192;

fn sum(case: &Case) -> Result<Vec<i64>> {
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("sumBlocks")?;

    let mut values = stream.clone_htod(&case.array::<i64>(0)?)?;
    while values.len() > 1 {
        let n = values.len() as i32;
        let blocks = (n as u32 / THREADS).max(1);
        let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
        let mut sums = unsafe { stream.alloc::<i64>(blocks as usize) }?;

        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&values).arg(&mut sums).arg(&n);
        // SAFETY: the arguments are the kernel's parameters, in order.
        unsafe { launch.launch(config) }?;
        values = sums;
    }
    stream.synchronize()?;

    let total = stream.clone_dtoh(&values)?[0];
    Ok(vec![total])
}

fn main() {
    grader_host::run(sum);
}
