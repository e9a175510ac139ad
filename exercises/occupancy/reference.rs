//! The correct result on the CPU, with the rows shared among the cores.

use grader_host::{Case, Image, Result};
use std::thread;

fn stretch(row: &mut [u8]) {
    let brightest = u32::from(row.iter().copied().fold(1, u8::max));
    row.iter_mut().for_each(|value| *value = (u32::from(*value) * 255 / brightest) as u8);
}

fn even_out(case: &Case) -> Result<Image> {
    let mut image = case.image()?;
    let (width, cores) = (image.width, thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for rows in image.bytes.chunks_mut(image.height.div_ceil(cores) * width) {
            scope.spawn(move || rows.chunks_exact_mut(width).for_each(stretch));
        }
    });
    Ok(image)
}

fn main() {
    grader_host::run(even_out);
}
