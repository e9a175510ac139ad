//! A case's input: a file in `inputs/`, or seeded data that is the same on every machine.

use crate::data::{Data, Element, MAX_PIXELS, Shape};
use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::Path;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// A PNG, JPEG or `.npy` file in `inputs/`.
    pub file: Option<String>,
    pub generate: Option<Generator>,
    #[serde(default, rename = "type")]
    pub content: Content,
    /// For a plain array, its length.
    pub width: Option<usize>,
    pub height: Option<usize>,
    #[serde(default)]
    pub seed: u64,
    /// The lowest value: 0 unless given.
    pub min: Option<f64>,
    /// The highest value: 255 unless given, or 1 for floats.
    pub max: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Generator {
    /// Independent values.
    Noise,
    /// From the lowest values at the top left to the highest at the bottom right, with some noise.
    Ramp,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    #[default]
    Rgb,
    Grey,
    U8,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Content {
    pub fn channels(self) -> usize {
        if self == Self::Rgb { 3 } else { 1 }
    }

    pub fn element(self) -> Element {
        match self {
            Self::Rgb | Self::Grey | Self::U8 => Element::U8,
            Self::I32 => Element::I32,
            Self::U32 => Element::U32,
            Self::I64 => Element::I64,
            Self::U64 => Element::U64,
            Self::F32 => Element::F32,
            Self::F64 => Element::F64,
        }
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

impl Input {
    /// The shape of a generated input.
    pub fn shape(&self) -> Option<Shape> {
        let (element, channels) = (self.content.element(), self.content.channels());
        self.generate.and(self.width).map(|width| Shape { element, width, height: self.height.unwrap_or(1), channels })
    }

    /// What is wrong with these keys together.
    pub fn objection(&self) -> Option<String> {
        match (&self.file, self.generate, self.shape()) {
            (Some(_), None, _) => None,
            (None, Some(_), Some(shape)) if (1..=MAX_PIXELS).contains(&(shape.pixels() as u64)) => None,
            (None, Some(_), _) => Some(format!(
                "give a `width`, so that width × height is from 1 to {}",
                crate::words::number(MAX_PIXELS)
            )),
            _ => Some("an input needs either `file` or `generate`".into()),
        }
    }

    pub fn load(&self, inputs: &Path) -> Result<Data> {
        if let Some(file) = &self.file {
            return Data::read(&inputs.join(file), Some(self.content.channels()));
        }
        let (generator, shape) =
            self.generate.zip(self.shape()).context("an input needs either `file` or `generate`")?;
        let float = shape.element.is_float();
        let (min, max) = (self.min.unwrap_or(0.0), self.max.unwrap_or(if float { 1.0 } else { 255.0 }));
        let value = |index: usize| {
            let (noise, pixel) = (random(self.seed, index), index / shape.channels);
            let along = (pixel % shape.width + pixel / shape.width) as f64 / (shape.width + shape.height - 1) as f64;
            let share = match generator {
                Generator::Noise => noise,
                Generator::Ramp => (1.3 * along + 0.3 * (noise - 0.5)).clamp(0.0, 1.0 - f64::EPSILON),
            };
            if float { min + share * (max - min) } else { (min + share * (max - min + 1.0)).floor().min(max) }
        };
        Ok(Data::from_values(shape, (0..shape.values()).map(value)))
    }
}
