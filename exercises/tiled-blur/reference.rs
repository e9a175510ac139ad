//! The correct blur on the CPU, with the rows shared among the cores.

use grader_host::{Case, Image, Result};
use std::thread;

fn blur_row(image: &Image, y: usize, radius: usize, row: &mut [u8]) {
    let rows = y.saturating_sub(radius)..image.height.min(y + radius + 1);
    for (x, pixel) in row.chunks_exact_mut(3).enumerate() {
        let columns = x.saturating_sub(radius)..image.width.min(x + radius + 1);
        let mut sum = [0u64; 3];
        for ny in rows.clone() {
            let start = ny * image.width;
            for neighbour in image.bytes[(start + columns.start) * 3..(start + columns.end) * 3].chunks_exact(3) {
                for (total, &value) in sum.iter_mut().zip(neighbour) {
                    *total += u64::from(value);
                }
            }
        }
        let count = (rows.len() * columns.len()) as u64;
        pixel.copy_from_slice(&sum.map(|total| (total / count) as u8));
    }
}

fn blur(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let radius = case.integer("radius")? as usize;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (row_bytes, rows_each) = (image.width * 3, image.height.div_ceil(cores));
    let mut blurred = vec![0; image.bytes.len()];
    thread::scope(|scope| {
        for (part, rows) in blurred.chunks_mut(rows_each * row_bytes).enumerate() {
            let image = &image;
            scope.spawn(move || {
                for (index, row) in rows.chunks_exact_mut(row_bytes).enumerate() {
                    blur_row(image, part * rows_each + index, radius, row);
                }
            });
        }
    });
    Ok(image.with_bytes(blurred))
}

fn main() {
    grader_host::run(blur);
}
