//! Images and arrays, in memory and in files.

pub mod difference;
mod npy;
mod picture;

pub use grader_protocol::{Element, Shape};
pub use picture::{MAX_PIXELS, encode_png, read_picture};

use crate::files;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::Path;

/// Little-endian values in the order that [`Shape`] describes.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub shape: Shape,
    pub bytes: Vec<u8>,
}

/// How far a value may be from the expected one: the absolute part plus the relative part of it.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn accepts(&self, actual: f64, expected: f64) -> bool {
        actual == expected
            || (actual.is_nan() && expected.is_nan())
            || (expected.is_finite() && (actual - expected).abs() <= self.absolute + self.relative * expected.abs())
    }
}

/// Bytes in rows, or in colour, are a picture; anything else is an array.
pub fn is_picture(shape: Shape) -> bool {
    shape.element == Element::U8 && (shape.channels == 3 || shape.channels == 1 && shape.height > 1)
}

/// `451×300 RGB pixels`, `1,000 f32 values`.
pub fn describe(shape: Shape) -> String {
    let Shape { width, height, channels, element } = shape;
    let element = format!("{element:?}").to_lowercase();
    match (is_picture(shape), channels, height) {
        (true, 3, _) => format!("{width}×{height} RGB pixels"),
        (true, ..) => format!("{width}×{height} grey pixels"),
        (_, 1, 1) => crate::words::count(width, &format!("{element} value")),
        (_, 1, _) => format!("{width}×{height} {element} values"),
        _ => format!("{width}×{height}×{channels} {element} values"),
    }
}

/// Like [`Data::write`], but slowly and into a smaller file, for what a course ships.
pub fn write_small(data: &Data, path: &Path) -> Result<()> {
    files::write(path, if is_picture(data.shape) { picture::encode_small_png(data)? } else { npy::encode(data) })
}

impl Data {
    pub fn rgb(width: usize, height: usize, bytes: Vec<u8>) -> Self {
        Self { shape: Shape { element: Element::U8, width, height, channels: 3 }, bytes }
    }

    pub fn from_values(shape: Shape, values: impl IntoIterator<Item = f64>) -> Self {
        let mut bytes = Vec::with_capacity(shape.bytes());
        for value in values {
            match shape.element {
                Element::U8 => bytes.push(value as u8),
                Element::I32 => bytes.extend((value as i32).to_le_bytes()),
                Element::U32 => bytes.extend((value as u32).to_le_bytes()),
                Element::I64 => bytes.extend((value as i64).to_le_bytes()),
                Element::U64 => bytes.extend((value as u64).to_le_bytes()),
                Element::F32 => bytes.extend((value as f32).to_le_bytes()),
                Element::F64 => bytes.extend(value.to_le_bytes()),
            }
        }
        Self { shape, bytes }
    }

    pub fn values(&self) -> Vec<f64> {
        fn convert<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f64) -> Vec<f64> {
            bytes.as_chunks().0.iter().copied().map(value).collect()
        }
        match self.shape.element {
            Element::U8 => convert(&self.bytes, |[byte]| byte.into()),
            Element::I32 => convert(&self.bytes, |bytes| i32::from_le_bytes(bytes).into()),
            Element::U32 => convert(&self.bytes, |bytes| u32::from_le_bytes(bytes).into()),
            Element::I64 => convert(&self.bytes, |bytes| i64::from_le_bytes(bytes) as f64),
            Element::U64 => convert(&self.bytes, |bytes| u64::from_le_bytes(bytes) as f64),
            Element::F32 => convert(&self.bytes, |bytes| f32::from_le_bytes(bytes).into()),
            Element::F64 => convert(&self.bytes, f64::from_le_bytes),
        }
    }

    /// The bytes of each value.
    pub fn elements(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.shape.element.size())
    }

    /// For each value, whether it is outside the tolerance. Both must have the same shape.
    pub fn wrong_values(&self, expected: &Self, tolerance: Tolerance) -> Vec<bool> {
        if tolerance.absolute == 0.0 && tolerance.relative == 0.0 && !self.shape.element.is_float() {
            if self.shape.element == Element::U8 {
                return self.bytes.iter().zip(&expected.bytes).map(|(actual, expected)| actual != expected).collect();
            }
            // Compared as bytes, because 64-bit integers do not all fit a float.
            return self.elements().zip(expected.elements()).map(|(actual, expected)| actual != expected).collect();
        }
        self.values().into_iter().zip(expected.values()).map(|(a, e)| !tolerance.accepts(a, e)).collect()
    }

    pub fn matches(&self, expected: &Self, tolerance: Tolerance) -> bool {
        self == expected || self.shape == expected.shape && !self.wrong_values(expected, tolerance).contains(&true)
    }

    /// The file type that holds this without loss.
    pub fn extension(&self) -> &'static str {
        if is_picture(self.shape) { "png" } else { "npy" }
    }

    /// Reads a `.npy` array, or else a picture with the given number of channels, or with its own.
    pub fn read(path: &Path, channels: Option<usize>) -> Result<Self> {
        match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy")) {
            true => npy::read(path),
            false => read_picture(path, channels),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write(path, if is_picture(self.shape) { picture::encode_for(self, path)? } else { npy::encode(self) })
    }
}
