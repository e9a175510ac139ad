//! A case's input: a file in `inputs/`, or seeded data that is the same on every machine.

use crate::{Data, Element, Shape, data::random};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// A picture or a `.npy` file in `inputs/`.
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
    Rgba,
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
        match self {
            Self::Rgb => 3,
            Self::Rgba => 4,
            _ => 1,
        }
    }

    pub fn element(self) -> Element {
        match self {
            Self::Rgb | Self::Rgba | Self::Grey | Self::U8 => Element::U8,
            Self::I32 => Element::I32,
            Self::U32 => Element::U32,
            Self::I64 => Element::I64,
            Self::U64 => Element::U64,
            Self::F32 => Element::F32,
            Self::F64 => Element::F64,
        }
    }
}

impl Input {
    /// The shape of a generated input.
    pub fn shape(&self) -> Option<Shape> {
        let (element, channels) = (self.content.element(), self.content.channels());
        self.generate.and(self.width).map(|width| Shape { element, width, height: self.height.unwrap_or(1), channels })
    }

    /// The data of a generated input.
    pub fn generated(&self) -> Option<Data> {
        let (generator, shape) = self.generate.zip(self.shape())?;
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
        Some(Data::from_values(shape, (0..shape.values()).map(value)))
    }
}
