//! The correct sum on the CPU, with the values shared among the cores.

use grader_host::{Case, Result};
use std::thread;

fn sum(case: &Case) -> Result<Vec<i64>> {
    let values = case.array::<i64>(0)?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let total = thread::scope(|scope| {
        let workers: Vec<_> = values
            .chunks(values.len().div_ceil(cores))
            .map(|part| scope.spawn(move || part.iter().sum::<i64>()))
            .collect();
        workers.into_iter().map(|worker| worker.join().expect("a worker panicked")).sum()
    });
    Ok(vec![total])
}

fn main() {
    grader_host::run(sum);
}
