//! The correct count on the CPU, with the text shared among the cores.

use grader_host::{Case, Result};
use std::thread;

fn count(case: &Case) -> Result<Vec<u32>> {
    let text = case.array::<u8>(0)?;
    let letter = case.integer("letter")? as u8;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let total = thread::scope(|scope| {
        let workers: Vec<_> = text
            .chunks(text.len().div_ceil(cores))
            .map(|part| scope.spawn(move || part.iter().map(|&byte| u32::from(byte == letter)).sum::<u32>()))
            .collect();
        workers.into_iter().map(|worker| worker.join().expect("a worker panicked")).sum()
    });
    Ok(vec![total])
}

fn main() {
    grader_host::run(count);
}
