//! The correct hashes on the CPU, with the numbers shared among the cores.

use grader_host::{Case, Result};
use std::thread;

fn round(value: &mut u32) {
    *value = (*value ^ (*value >> 15)).wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
}

fn scramble(case: &Case) -> Result<Vec<u32>> {
    let (mut values, rounds) = (case.array::<u32>(0)?, case.integer("rounds")?);
    let each = values.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for part in values.chunks_mut(each) {
            // A few values at a time stay in the cache, and go through the vector units together.
            scope.spawn(move || {
                for batch in part.chunks_mut(256) {
                    (0..rounds).for_each(|_| batch.iter_mut().for_each(round));
                }
            });
        }
    });
    Ok(values)
}

fn main() {
    grader_host::run(scramble);
}
