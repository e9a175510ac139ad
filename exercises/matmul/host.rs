//! Multiplies two matrices on the GPU: allocate, copy, launch a block for each tile of the product, copy back.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Matrix, Result};

/// As in kernel.cu.
const TILE: u32 = 16;

fn multiply(case: &Case) -> Result<Matrix<f32>> {
    let (a, b) = (case.matrix::<f32>(0)?, case.matrix::<f32>(1)?);
    assert_eq!(a.width, b.height, "A must have as many columns as B has rows");
    let (rows, inner, columns) = (a.height as i32, a.width as i32, b.width as i32);

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("matmul")?;

    let device_a = stream.clone_htod(&a.values)?;
    let device_b = stream.clone_htod(&b.values)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut device_c = unsafe { stream.alloc::<f32>(a.height * b.width) }?;

    let grid_dim = ((columns as u32).div_ceil(TILE), (rows as u32).div_ceil(TILE), 1);
    let config = LaunchConfig { grid_dim, block_dim: (TILE, TILE, 1), shared_mem_bytes: 0 };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&device_a).arg(&device_b).arg(&mut device_c).arg(&rows).arg(&inner).arg(&columns);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;

    Ok(Matrix { width: b.width, height: a.height, values: stream.clone_dtoh(&device_c)? })
}

fn main() {
    grader_host::run(multiply);
}
