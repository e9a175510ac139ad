//! The correct transpose on the CPU, with the output's rows shared among the cores.

use grader_host::{Case, Image, Result};
use std::thread;

/// How many of the output's rows are filled together, so that each cache line of the input is read once.
const BAND: usize = 32;

/// Fills the output's rows from `first` on.
fn fill(image: &Image, first: usize, rows: &mut [[u8; 3]]) {
    let pixels = image.bytes.as_chunks().0;
    for (band, left) in rows.chunks_mut(BAND * image.height).zip((first..).step_by(BAND)) {
        for y in 0..image.height {
            for column in 0..band.len() / image.height {
                band[column * image.height + y] = pixels[y * image.width + left + column];
            }
        }
    }
}

fn transpose(case: &Case) -> Result<Image> {
    let image = &case.image()?;
    let rows_each = image.width.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let mut bytes = vec![0; image.bytes.len()];
    thread::scope(|scope| {
        for (part, rows) in bytes.as_chunks_mut().0.chunks_mut(rows_each * image.height).enumerate() {
            scope.spawn(move || fill(image, part * rows_each, rows));
        }
    });
    Ok(Image { width: image.height, height: image.width, channels: 3, bytes })
}

fn main() {
    grader_host::run(transpose);
}
