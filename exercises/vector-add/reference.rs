//! The correct sum on the CPU, with the elements shared among the cores.

use grader_host::{Case, Result};
use std::thread;

fn add(case: &Case) -> Result<Vec<f32>> {
    let a = case.array::<f32>(0)?;
    let b = case.array::<f32>(1)?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let each = a.len().div_ceil(cores);
    let mut c = vec![0.0; a.len()];
    thread::scope(|scope| {
        for ((c, a), b) in c.chunks_mut(each).zip(a.chunks(each)).zip(b.chunks(each)) {
            scope.spawn(move || {
                for ((c, a), b) in c.iter_mut().zip(a).zip(b) {
                    *c = a + b;
                }
            });
        }
    });
    Ok(c)
}

fn main() {
    grader_host::run(add);
}
