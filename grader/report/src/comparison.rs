//! A case's output beside the expected one, as pictures.

use crate::difference::{self, UNWRITTEN};
use grader_model::{Comparison, Data, data::is_picture};

/// Three RGB pictures of one size. Pixels that were never written are [`UNWRITTEN`] in the first and the last.
pub struct Pictures {
    pub yours: Data,
    pub expected: Data,
    pub difference: Data,
    /// For each pixel.
    pub wrong: Vec<bool>,
    pub unwritten: Vec<bool>,
}

fn in_colour(data: &Data) -> Data {
    if data.shape.channels >= 3 {
        return data.with_channels(0..3);
    }
    Data::rgb(data.shape.width, data.shape.height, data.bytes.iter().flat_map(|&grey| [grey; 3]).collect())
}

impl Pictures {
    /// There are none for arrays, or when the two differ in size.
    pub fn of(Comparison { output, expected, tolerance, .. }: &Comparison) -> Option<Self> {
        let channels = expected.shape.channels;
        if output.data.shape != expected.shape || !is_picture(expected.shape) {
            return None;
        }
        let wrong_values = output.wrong_values(expected, *tolerance);
        let wrong: Vec<_> = wrong_values.chunks(channels).map(|pixel| pixel.contains(&true)).collect();
        let is_unwritten = |pixel: usize| (0..channels).all(|channel| output.is_unwritten(pixel * channels + channel));
        let unwritten: Vec<_> = (0..wrong.len()).map(is_unwritten).collect();

        let mut yours = Data::clone(&output.data);
        // A single channel that was never written shows as missing, not as the poison.
        for (byte, _) in yours.bytes.iter_mut().zip(&output.unwritten).filter(|(_, unwritten)| **unwritten) {
            *byte = 0;
        }
        let (mut yours, expected) = (in_colour(&yours), in_colour(expected));
        let mut difference = difference::draw(&yours, &expected, |pixel, _| wrong[pixel]);
        for pixel in (0..unwritten.len()).filter(|&pixel| unwritten[pixel]) {
            yours.bytes[3 * pixel..][..3].copy_from_slice(&UNWRITTEN);
            difference.bytes[3 * pixel..][..3].copy_from_slice(&UNWRITTEN);
        }
        Some(Self { yours, expected, difference, wrong, unwritten })
    }
}

/// What a check keeps of a wrong output.
pub struct FilesToSave {
    /// In a picture, the pixels that were never written are marked.
    pub output: Data,
    /// Only pictures of the right size have one.
    pub difference: Option<Data>,
}

pub fn files_to_save(comparison: &Comparison) -> FilesToSave {
    match Pictures::of(comparison) {
        Some(pictures) => FilesToSave { output: pictures.yours, difference: Some(pictures.difference) },
        None => FilesToSave { output: Data::clone(&comparison.output.data), difference: None },
    }
}
