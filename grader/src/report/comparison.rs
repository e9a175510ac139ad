//! A case's output beside the expected one, as pictures.

use super::Saved;
use crate::{
    data::{
        self, Data, Tolerance,
        difference::{self, UNWRITTEN},
    },
    diagnose::output::Output,
};
use anyhow::Result;
use std::path::Path;

pub struct Comparison {
    pub output: Output,
    pub expected: Data,
    pub tolerance: Tolerance,
}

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
    let bytes = if data.shape.channels == 3 {
        data.bytes.clone()
    } else {
        data.bytes.iter().flat_map(|&grey| [grey; 3]).collect()
    };
    Data::rgb(data.shape.width, data.shape.height, bytes)
}

impl Comparison {
    /// Nothing for arrays, or when the two differ in size.
    pub fn pictures(&self) -> Option<Pictures> {
        let Self { output, expected, tolerance } = self;
        let channels = expected.shape.channels;
        if output.data.shape != expected.shape || !data::is_picture(expected.shape) {
            return None;
        }
        let wrong: Vec<_> =
            output.wrong_values(expected, *tolerance).chunks(channels).map(|pixel| pixel.contains(&true)).collect();
        let unwritten: Vec<_> = (0..wrong.len())
            .map(|pixel| (0..channels).all(|channel| output.is_unwritten(pixel * channels + channel)))
            .collect();
        let mut yours = output.data.clone();
        // A single channel that was never written shows as missing, not as the poison.
        yours
            .bytes
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| output.is_unwritten(*index))
            .for_each(|(_, byte)| *byte = 0);
        let (mut yours, expected) = (in_colour(&yours), in_colour(expected));
        let mut difference = difference::draw(&yours, &expected, |pixel, _| wrong[pixel]);
        for picture in [&mut yours, &mut difference] {
            picture
                .bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(&unwritten)
                .filter(|(_, unwritten)| **unwritten)
                .for_each(|(pixel, _)| *pixel = UNWRITTEN);
        }
        Some(Pictures { yours, expected, difference, wrong, unwritten })
    }

    pub fn save(&self, folder: &Path, case: &str) -> Result<Saved> {
        let pictures = self.pictures();
        let yours = pictures.as_ref().map_or(&self.output.data, |pictures| &pictures.yours);
        let output = folder.join(format!("{case}.{}", yours.extension()));
        yours.write(&output)?;
        let difference = folder.join(format!("{case}-difference.png"));
        let drawn = pictures.as_ref().map(|pictures| pictures.difference.write(&difference)).transpose()?;
        Ok(Saved { output, difference: drawn.map(|()| difference) })
    }
}
