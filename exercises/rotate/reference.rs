//! The correct rotation on the CPU, with the rows shared among the cores.

use grader_host::{Case, Image, Result};
use std::thread;

/// The two pixels whose centres are on either side of a place, each with its weight. The picture is mirrored outside.
fn nearest(place: f64, len: usize) -> [(usize, f64); 2] {
    let before = (place - 0.5).floor();
    let weight = place - 0.5 - before;
    let mirrored = |index: f64| {
        let index = (index as isize).rem_euclid(2 * len as isize) as usize;
        index.min(2 * len - 1 - index)
    };
    [(mirrored(before), 1.0 - weight), (mirrored(before + 1.0), weight)]
}

fn rotate_row(image: &Image, (sin, cos): (f64, f64), y: usize, row: &mut [u8]) {
    let (centre_x, centre_y) = (image.width as f64 / 2.0, image.height as f64 / 2.0);
    for (x, pixel) in row.chunks_mut(3).enumerate() {
        let (dx, dy) = (x as f64 + 0.5 - centre_x, y as f64 + 0.5 - centre_y);
        let columns = nearest(centre_x + cos * dx + sin * dy, image.width);
        let rows = nearest(centre_y + cos * dy - sin * dx, image.height);
        for (channel, byte) in pixel.iter_mut().enumerate() {
            let mut sum = 0.0;
            for (row, down) in rows {
                for (column, across) in columns {
                    sum += down * across * f64::from(image.bytes[3 * (row * image.width + column) + channel]);
                }
            }
            *byte = (sum + 0.5) as u8;
        }
    }
}

fn rotate(case: &Case) -> Result<Image> {
    let (image, angle) = (&case.image()?, case.number("degrees")?.to_radians().sin_cos());
    let rows_each = image.height.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let mut bytes = vec![0; image.bytes.len()];
    thread::scope(|scope| {
        for (part, rows) in bytes.chunks_mut(rows_each * 3 * image.width).enumerate() {
            let rows = (part * rows_each..).zip(rows.chunks_mut(3 * image.width));
            scope.spawn(move || rows.for_each(|(y, row)| rotate_row(image, angle, y, row)));
        }
    });
    Ok(image.with_bytes(bytes))
}

fn main() {
    grader_host::run(rotate);
}
