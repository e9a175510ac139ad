//! The correct prefix sum on the CPU. Each core sums a part, and then scans it from the sum of the parts before.

use grader_host::{Case, Result};
use std::thread;

fn prefix_sums(case: &Case) -> Result<Vec<u32>> {
    let mut values = case.array::<u32>(0)?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let each = values.len().div_ceil(cores);
    let totals: Vec<u32> = thread::scope(|scope| {
        let workers: Vec<_> = values
            .chunks(each)
            .map(|part| scope.spawn(move || part.iter().copied().fold(0, u32::wrapping_add)))
            .collect();
        workers.into_iter().map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    thread::scope(|scope| {
        let mut carry = 0u32;
        for (part, total) in values.chunks_mut(each).zip(totals) {
            scope.spawn(move || {
                let mut sum = carry;
                for value in part {
                    sum = sum.wrapping_add(*value);
                    *value = sum;
                }
            });
            carry = carry.wrapping_add(total);
        }
    });
    Ok(values)
}

fn main() {
    grader_host::run(prefix_sums);
}
