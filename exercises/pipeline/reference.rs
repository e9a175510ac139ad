//! The correct square roots on the CPU, with the numbers shared among the cores.

use grader_host::{Case, Result};
use std::thread;

fn square_roots(case: &Case) -> Result<Vec<u32>> {
    let mut values = case.array::<u32>(0)?;
    let each = values.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for part in values.chunks_mut(each) {
            // A double has enough digits for this to be exact.
            scope.spawn(|| part.iter_mut().for_each(|value| *value = f64::from(*value).sqrt() as u32));
        }
    });
    Ok(values)
}

fn main() {
    grader_host::run(square_roots);
}
