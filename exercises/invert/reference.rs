//! The correct negative on the CPU, with the bytes shared among the cores.

use grader_host::{Case, Image, Result};
use std::thread;

fn invert(case: &Case) -> Result<Image> {
    let mut image = case.image()?;
    let each = image.bytes.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for part in image.bytes.chunks_mut(each) {
            scope.spawn(|| part.iter_mut().for_each(|byte| *byte = 255 - *byte));
        }
    });
    Ok(image)
}

fn main() {
    grader_host::run(invert);
}
