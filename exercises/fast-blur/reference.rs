//! The correct blur on the CPU, with the rows shared among the cores. It is no straw man: its sums slide too.

use grader_host::{Case, Image, Result};
use std::thread;

/// Fills the output's rows from `top` on.
fn blur_rows(image: &Image, radius: usize, top: usize, rows: &mut [u8]) {
    let (width, height) = (image.width, image.height);
    let line = |y: usize| &image.bytes[3 * y * width..][..3 * width];
    let mut columns = vec![0u32; 3 * width];
    // The rows that `columns` holds the sums of.
    let mut held = top.saturating_sub(radius)..top.saturating_sub(radius);
    for (row, y) in rows.chunks_exact_mut(3 * width).zip(top..) {
        let wanted = y.saturating_sub(radius)..height.min(y + radius + 1);
        for entering in held.end..wanted.end {
            columns.iter_mut().zip(line(entering)).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        for leaving in held.start..wanted.start {
            columns.iter_mut().zip(line(leaving)).for_each(|(sum, &value)| *sum -= u32::from(value));
        }
        held = wanted;

        let (columns, mut sum) = (columns.as_chunks::<3>().0, [0; 3]);
        let plus = |sum: [u32; 3], column: &[u32; 3]| [0, 1, 2].map(|c| sum[c] + column[c]);
        sum = columns.iter().take(radius).fold(sum, plus);
        for (x, pixel) in row.chunks_exact_mut(3).enumerate() {
            sum = columns.get(x + radius).into_iter().fold(sum, plus);
            let count = (held.len() * (width.min(x + radius + 1) - x.saturating_sub(radius))) as u32;
            pixel.copy_from_slice(&sum.map(|total| (total / count) as u8));
            if x >= radius {
                sum = [0, 1, 2].map(|c| sum[c] - columns[x - radius][c]);
            }
        }
    }
}

fn blur(case: &Case) -> Result<Image> {
    let (image, radius) = (&case.image()?, case.integer("radius")? as usize);
    let rows_each = image.height.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let mut blurred = vec![0; image.bytes.len()];
    thread::scope(|scope| {
        for (part, rows) in blurred.chunks_mut(3 * rows_each * image.width).enumerate() {
            scope.spawn(move || blur_rows(image, radius, part * rows_each, rows));
        }
    });
    Ok(image.with_bytes(blurred))
}

fn main() {
    grader_host::run(blur);
}
