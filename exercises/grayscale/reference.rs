//! The correct grey image on the CPU, with the pixels shared among the cores.

use grader_host::{Case, Image, Result};
use std::thread;

const WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

fn grayscale(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let gain = case.number("gain")? as f32;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut bytes = vec![0; image.width * image.height];
    let each = bytes.len().div_ceil(cores);
    thread::scope(|scope| {
        for (greys, colours) in bytes.chunks_mut(each).zip(image.bytes.chunks(each * 3)) {
            scope.spawn(move || {
                for (grey, pixel) in greys.iter_mut().zip(colours.chunks_exact(3)) {
                    let luma: f32 = pixel.iter().zip(WEIGHTS).map(|(&value, weight)| weight * f32::from(value)).sum();
                    *grey = (gain * luma).min(255.0) as u8;
                }
            });
        }
    });
    Ok(Image { width: image.width, height: image.height, channels: 1, bytes })
}

fn main() {
    grader_host::run(grayscale);
}
