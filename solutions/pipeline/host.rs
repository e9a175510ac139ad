//! Sends an array through the GPU in chunks, so that uploads, kernels and downloads can overlap.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};

fn square_roots(case: &Case) -> Result<Vec<u32>> {
    let values = case.array::<u32>(0)?;
    let (n, chunk) = (values.len(), case.integer("chunk")? as usize);

    let context = CudaContext::new(0)?;
    // SAFETY: cudarc would order the streams itself, a whole buffer at a time. This host does that with its own events.
    unsafe { context.disable_event_tracking() };
    let kernel = context.load_module(case.kernel())?.load_function("squareRoots")?;
    let (uploads, kernels, downloads) = (context.new_stream()?, context.new_stream()?, context.new_stream()?);

    // SAFETY: the memory is uninitialised, and each buffer is written before anything reads it.
    let (mut pinned_in, mut pinned_out, mut d_in, mut d_out) = unsafe {
        (
            context.alloc_pinned_with_flags::<u32>(n, 0)?,
            context.alloc_pinned_with_flags::<u32>(n, 0)?,
            uploads.alloc::<u32>(n)?,
            kernels.alloc::<u32>(n)?,
        )
    };
    let (pinned_in, pinned_out) = (pinned_in.as_mut_slice()?, pinned_out.as_mut_slice()?);
    pinned_in.copy_from_slice(&values);

    let chunks = n.div_ceil(chunk);
    for index in 0..chunks {
        let (first, end) = (index * chunk, n.min((index + 1) * chunk));
        let (mut chunk_in, mut chunk_out) = (d_in.slice_mut(first..end), d_out.slice_mut(first..end));

        uploads.memcpy_htod(&pinned_in[first..end], &mut chunk_in)?;
        let uploaded = uploads.record_event(None)?;

        kernels.wait(&uploaded)?;
        let count = (end - first) as u32;
        let config =
            LaunchConfig { grid_dim: (count.div_ceil(256), 1, 1), block_dim: (256, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: the arguments are the kernel's parameters, in order.
        unsafe { kernels.launch_builder(&kernel).arg(&mut chunk_in).arg(&mut chunk_out).arg(&count).launch(config) }?;
        let computed = kernels.record_event(None)?;

        downloads.wait(&computed)?;
        downloads.memcpy_dtoh(&chunk_out, &mut pinned_out[first..end])?;
    }

    context.synchronize()?;
    Ok(pinned_out.to_vec())
}

fn main() {
    grader_host::run(square_roots);
}
