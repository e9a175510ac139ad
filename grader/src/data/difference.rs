//! Where two pictures of one shape differ, as figures and as a picture.

use super::Data;

/// The colour of a pixel that was never written. No difference is drawn in it.
pub const UNWRITTEN: [u8; 3] = [255, 0, 255];

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub pixels: usize,
    /// The index of the first pixel that differs.
    pub first: usize,
    /// The largest error in any channel, and the index of its pixel.
    pub largest: (u8, usize),
}

/// Each pixel's largest error in any channel.
fn errors<'a>(a: &'a Data, b: &'a Data) -> impl Iterator<Item = u8> + 'a {
    let pixels = a.bytes.chunks_exact(a.shape.channels).zip(b.bytes.chunks_exact(a.shape.channels));
    pixels.map(|(a, b)| a.iter().zip(b).map(|(&a, &b)| a.abs_diff(b)).max().unwrap_or(0))
}

pub fn measure(a: &Data, b: &Data) -> Option<Difference> {
    if a.bytes == b.bytes {
        return None;
    }
    let mut found: Option<Difference> = None;
    for (index, error) in errors(a, b).enumerate().filter(|&(_, error)| error > 0) {
        let found = found.get_or_insert(Difference { pixels: 0, first: index, largest: (error, index) });
        found.pixels += 1;
        if error > found.largest.0 {
            found.largest = (error, index);
        }
    }
    found
}

/// Right pixels are a dim grey copy; wrong ones go from red, for an error of 1, to yellow.
pub fn draw(actual: &Data, expected: &Data, is_wrong: impl Fn(usize, u8) -> bool) -> Data {
    let shades = expected.bytes.chunks_exact(expected.shape.channels).map(|pixel| pixel[pixel.len() / 2] / 4);
    let colour = |(index, (error, shade)): (usize, (u8, u8))| match is_wrong(index, error) {
        true => [255, ((f32::from(error.saturating_sub(1)) / 254.0).sqrt() * 255.0) as u8, 0],
        false => [shade; 3],
    };
    Data::rgb(
        actual.shape.width,
        actual.shape.height,
        errors(actual, expected).zip(shades).enumerate().flat_map(colour).collect(),
    )
}
