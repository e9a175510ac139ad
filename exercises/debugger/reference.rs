//! The correct roots on the CPU, with the elements shared among the cores.

use grader_host::{Case, Result};
use std::thread;

fn square_roots(case: &Case) -> Result<Vec<u32>> {
    let mut values = case.array::<u32>(0)?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let each = values.len().div_ceil(cores);
    thread::scope(|scope| {
        for part in values.chunks_mut(each) {
            scope.spawn(move || {
                for value in part {
                    *value = value.isqrt();
                }
            });
        }
    });
    Ok(values)
}

fn main() {
    grader_host::run(square_roots);
}
