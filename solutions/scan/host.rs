//! A prefix sum on the GPU: scan each block, scan the blocks' totals, and add the carries.

use cudarc::driver::{CudaContext, CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};
use std::sync::Arc;

/// As in kernel.cu.
const THREADS: u32 = 128;

struct Gpu {
    stream: Arc<CudaStream>,
    scan_blocks: CudaFunction,
    add_carry: CudaFunction,
}

fn config_for(n: i32) -> LaunchConfig {
    LaunchConfig { grid_dim: ((n as u32).div_ceil(THREADS), 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 }
}

impl Gpu {
    /// Returns each block's own scan, and the blocks' totals.
    fn scan_blocks(&self, values: &CudaSlice<u32>) -> Result<(CudaSlice<u32>, CudaSlice<u32>)> {
        let n = values.len() as i32;
        let config = config_for(n);
        // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
        let mut out = unsafe { self.stream.alloc::<u32>(values.len()) }?;
        // SAFETY: as for `out`.
        let mut totals = unsafe { self.stream.alloc::<u32>(config.grid_dim.0 as usize) }?;

        let mut launch = self.stream.launch_builder(&self.scan_blocks);
        launch.arg(values).arg(&mut out).arg(&mut totals).arg(&n);
        // SAFETY: the arguments are the kernel's parameters, in order.
        unsafe { launch.launch(config) }?;
        Ok((out, totals))
    }

    fn add_carry(&self, scanned_totals: &CudaSlice<u32>, out: &mut CudaSlice<u32>) -> Result<()> {
        let n = out.len() as i32;
        let mut launch = self.stream.launch_builder(&self.add_carry);
        launch.arg(scanned_totals).arg(out).arg(&n);
        // SAFETY: the arguments are the kernel's parameters, in order.
        unsafe { launch.launch(config_for(n)) }?;
        Ok(())
    }

    fn scan(&self, values: &CudaSlice<u32>) -> Result<CudaSlice<u32>> {
        let (mut out, totals) = self.scan_blocks(values)?;
        if totals.len() > 1 {
            let scanned_totals = self.scan(&totals)?;
            self.add_carry(&scanned_totals, &mut out)?;
        }
        Ok(out)
    }
}

fn prefix_sums(case: &Case) -> Result<Vec<u32>> {
    let context = CudaContext::new(0)?;
    let module = context.load_module(case.kernel())?;
    let gpu = Gpu {
        stream: context.default_stream(),
        scan_blocks: module.load_function("scanBlocks")?,
        add_carry: module.load_function("addCarry")?,
    };

    let values = gpu.stream.clone_htod(&case.array::<u32>(0)?)?;
    let sums = gpu.scan(&values)?;
    gpu.stream.synchronize()?;

    Ok(gpu.stream.clone_dtoh(&sums)?)
}

fn main() {
    grader_host::run(prefix_sums);
}
