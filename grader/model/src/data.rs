//! Images and arrays in memory.

use crate::{Element, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Twice an 8K picture.
pub const MAX_PIXELS: u64 = 1 << 26;

/// Little-endian values in the order that [`Shape`] describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub shape: Shape,
    /// JSON is no place for these, so whoever stores a `Data` stores them beside it.
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// How far a value may be from the expected one: the absolute part plus the relative part of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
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
    shape.element == Element::U8 && (matches!(shape.channels, 3 | 4) || shape.channels == 1 && shape.height > 1)
}

/// Whether there is too little of it to tell one pattern from another.
pub fn is_tiny(shape: Shape) -> bool {
    match (shape.height, shape.channels) {
        (1, 1) => shape.width < 64,
        _ => shape.pixels() < 512 || shape.width.min(shape.height) < 16,
    }
}

/// SplitMix64, from 0 up to 1. Stored references depend on these very numbers, so no crate supplies them.
pub fn random(seed: u64, index: usize) -> f64 {
    let mut state =
        seed.wrapping_mul(0xd1b5_4a32_d192_ed03).wrapping_add((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((state ^ state >> 31) >> 11) as f64 / (1u64 << 53) as f64
}

/// Of pixels that have `channels` channels of `size` items each, the items of the kept channels.
pub(crate) fn pick_channels<T: Copy>(items: &[T], channels: usize, size: usize, kept: &Range<usize>) -> Vec<T> {
    items.chunks_exact(channels * size).flat_map(|pixel| &pixel[kept.start * size..kept.end * size]).copied().collect()
}

impl Data {
    pub fn rgb(width: usize, height: usize, bytes: Vec<u8>) -> Self {
        Self { shape: Shape { element: Element::U8, width, height, channels: 3 }, bytes }
    }

    /// The contents of a file.
    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { shape: Shape { element: Element::U8, width: bytes.len(), height: 1, channels: 1 }, bytes }
    }

    /// The same with only these channels.
    pub fn with_channels(&self, kept: Range<usize>) -> Self {
        let bytes = pick_channels(&self.bytes, self.shape.channels, self.shape.element.size(), &kept);
        Self { shape: Shape { channels: kept.len(), ..self.shape }, bytes }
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
}
