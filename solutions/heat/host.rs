//! Lets heat spread through a plate on the GPU, with one launch for each step.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Matrix, Result};

fn spread(case: &Case) -> Result<Matrix<f32>> {
    let plate = case.matrix::<f32>(0)?;
    let steps = case.integer("steps")? as usize;
    let (width, height) = (plate.width as u32, plate.height as u32);

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("heatStep")?;

    // SAFETY: the second buffer is uninitialised, and the first step writes it before anything reads it.
    let plates = [stream.clone_htod(&plate.values)?, unsafe { stream.alloc::<f32>(plate.values.len()) }?];

    let grid_dim = (width.div_ceil(16), height.div_ceil(16), 1);
    let config = LaunchConfig { grid_dim, block_dim: (16, 16, 1), shared_mem_bytes: 0 };
    for step in 0..steps {
        let (now, next) = (&plates[step % 2], &plates[1 - step % 2]);
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(now).arg(next).arg(&width).arg(&height);
        // SAFETY: the arguments are the kernel's parameters, in order.
        unsafe { launch.launch(config) }?;
    }

    let values = stream.clone_dtoh(&plates[steps % 2])?;
    Ok(Matrix { values, ..plate })
}

fn main() {
    grader_host::run(spread);
}
