//! The correct histogram on the CPU. Each core has private bins, just as each block has on the GPU.

use grader_host::{Case, Result};
use std::{sync::Mutex, thread};

fn histogram(case: &Case) -> Result<Vec<u32>> {
    let (image, bins) = (case.image()?, Mutex::new(vec![0; 256]));
    let each = image.bytes.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for part in image.bytes.chunks(each) {
            scope.spawn(|| {
                let mut mine = [0; 256];
                part.iter().for_each(|&value| mine[usize::from(value)] += 1);
                bins.lock().unwrap().iter_mut().zip(mine).for_each(|(bin, count)| *bin += count);
            });
        }
    });
    Ok(bins.into_inner().unwrap())
}

fn main() {
    grader_host::run(histogram);
}
