//! Where two pictures of one shape differ, as figures and as a picture.

use grader_model::Data;

/// The colour of a pixel that was never written. No difference is drawn in it.
pub const UNWRITTEN: [u8; 3] = [255, 0, 255];

/// In pixels.
const PIECE: usize = 4096;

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
    let (channels, mut found, mut errors) = (a.shape.channels, None, Vec::new());
    // In pieces, so that each loop is simple enough for vector instructions and equal stretches cost nothing.
    let pieces = a.bytes.chunks(PIECE * channels).zip(b.bytes.chunks(PIECE * channels)).enumerate();
    for (piece, (a, b)) in pieces.filter(|(_, (a, b))| a != b) {
        errors.clear();
        errors.extend(a.iter().zip(b).map(|(&a, &b)| a.abs_diff(b)));
        let first_of =
            |least: u8| piece * PIECE + errors.iter().position(|&error| error >= least).unwrap_or(0) / channels;
        let found = found.get_or_insert_with(|| Difference { pixels: 0, first: first_of(1), largest: (0, 0) });
        found.pixels += match channels {
            3 => errors.as_chunks().0.iter().filter(|[red, green, blue]| red | green | blue != 0).count(),
            _ => errors.chunks(channels).filter(|pixel| pixel.iter().any(|&error| error != 0)).count(),
        };
        let largest = errors.iter().fold(0, |largest, &error| error.max(largest));
        if largest > found.largest.0 {
            found.largest = (largest, first_of(largest));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_measured_across_pieces() {
        let a = Data::rgb(PIECE + 1, 3, vec![100; 9 * (PIECE + 1)]);
        let mut b = a.clone();
        assert_eq!(measure(&a, &b), None);
        for (pixel, channel, value) in
            [(PIECE + 5, 2, 101), (PIECE + 5, 1, 99), (2 * PIECE, 1, 30), (3 * PIECE + 2, 0, 170)]
        {
            b.bytes[3 * pixel + channel] = value;
        }
        assert_eq!(measure(&a, &b), Some(Difference { pixels: 3, first: PIECE + 5, largest: (70, 2 * PIECE) }));
    }
}
