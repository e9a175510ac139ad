//! Times two uploads and a kernel.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use grader_host::{Case, Result};
use std::time::Instant;

const THREADS: u32 = 256;

fn scramble(case: &Case) -> Result<Vec<u32>> {
    let values = case.array::<u32>(0)?;
    let (n, rounds) = (values.len() as i32, case.integer("rounds")?);
    let blocks = (n as u32).div_ceil(THREADS);

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("scramble")?;
    let mark = || stream.record_event(Some(cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT));

    // SAFETY: the memory is uninitialised, and each buffer is written before anything reads it.
    let (mut pinned, mut input, mut output, mut cycles) = unsafe {
        (
            context.alloc_pinned::<u32>(values.len())?,
            stream.alloc::<u32>(values.len())?,
            stream.alloc::<u32>(values.len())?,
            stream.alloc::<i64>(blocks as usize)?,
        )
    };
    pinned.as_mut_slice()?.copy_from_slice(&values);

    // The same upload twice, to compare the two kinds of memory.
    let before = mark()?;
    stream.memcpy_htod(&values, &mut input)?;
    let between = mark()?;
    stream.memcpy_htod(&pinned, &mut input)?;
    let after = mark()?;

    let config = LaunchConfig { grid_dim: (blocks, 1, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&mut output).arg(&mut cycles).arg(&n).arg(&rounds);
    // SAFETY: the arguments are the kernel's parameters, in order.
    let mut launch = || unsafe { launch.launch(config) };

    // A warm-up.
    launch()?;
    stream.synchronize()?;

    let began = Instant::now();
    let start = mark()?;
    launch()?;
    let stop = mark()?;
    stream.synchronize()?;
    let by_clock = began.elapsed().as_secs_f64() * 1000.0;

    let (pageable, from_pinned) = (before.elapsed_ms(&between)?, between.elapsed_ms(&after)?);
    let by_events = start.elapsed_ms(&stop)?;
    let slowest = stream.clone_dtoh(&cycles)?.into_iter().max().unwrap_or(0);
    if case.integer("print")? == 1 {
        println!("upload: {pageable:.3} ms pageable, {from_pinned:.3} ms pinned");
        println!("kernel: {by_events:.3} ms by events, {by_clock:.3} ms by the clock; slowest block: {slowest} cycles");
    }
    Ok(stream.clone_dtoh(&output)?)
}

fn main() {
    grader_host::run(scramble);
}
