//! One way to call a kernel: what each of its values stands for, and how it is launched.
//!
//! Sizes are formulas in which `{w}`, `{h}` and `{k}` stand for a case's width, height and inner side.

use super::prototype::{Layout, Prototype, Value};
use grader_model::{Element, Shape, sizes};
use grader_sys::pattern;
use std::collections::BTreeMap;

/// A drafted input of whole numbers has this many different values.
pub const BINS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Width,
    Height,
    /// The side that the two factors of a product share, or that of a mask.
    Inner,
    /// The width times the height.
    Area,
    One,
}

impl Side {
    pub fn formula(self) -> &'static str {
        match self {
            Self::Width => "{w}",
            Self::Height => "{h}",
            Self::Inner => "{k}",
            Self::Area => "{w} * {h}",
            Self::One => "1",
        }
    }
}

/// A case's width, height and inner side.
#[derive(Clone, Copy)]
pub struct Sides(pub usize, pub usize, pub usize);

impl Sides {
    pub fn value(self, formula: &str) -> usize {
        let [w, h, k] = [self.0, self.1, self.2].map(|side| side.to_string());
        let formula = formula.replace("{w}", &w).replace("{h}", &h).replace("{k}", &k);
        let known = sizes::evaluate(&[("size".into(), formula)].into(), &[], &BTreeMap::new());
        known.map_or(0, |known| known["size"] as usize)
    }

    pub fn of(self, side: Side) -> usize {
        self.value(side.formula())
    }
}

/// What the sizes of a kernel's inputs may mean.
#[derive(Clone)]
pub struct Reading {
    /// For each value that is a size. The other numbers are the exercise's parameters.
    pub sizes: BTreeMap<usize, Side>,
    /// The width and the height of each buffer, should it be an input.
    pub shapes: BTreeMap<usize, [Side; 2]>,
    /// The bytes of a pixel in a buffer of plain bytes.
    pub channels: usize,
    pub has_rows: bool,
    /// The height is the width.
    pub is_square: bool,
}

#[derive(Clone, PartialEq)]
pub struct Launch {
    pub grid: [String; 2],
    pub block: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Unset,
    Zeros,
    /// It is an input too.
    Input,
}

/// A buffer that the kernel writes.
#[derive(Clone)]
pub struct Written {
    pub start: Start,
    /// The formulas of its width and its height, unless it is an input.
    pub size: [String; 2],
    pub channels: usize,
    /// Those of its arrays that are written, by their positions.
    pub arrays: Vec<usize>,
}

#[derive(Clone)]
pub struct Plan {
    pub reading: Reading,
    /// A function that launches needs none.
    pub launch: Option<Launch>,
    pub written: BTreeMap<usize, Written>,
}

/// One of a case's inputs.
pub struct Input<'a> {
    pub buffer: usize,
    pub member: Option<&'a str>,
    pub element: Element,
    pub channels: usize,
    pub sides: [Side; 2],
}

impl Input<'_> {
    pub fn shape(&self, sides: Sides) -> Shape {
        Shape {
            element: self.element,
            width: sides.of(self.sides[0]),
            height: sides.of(self.sides[1]),
            channels: self.channels,
        }
    }
}

/// Whether the number says how many bytes a pixel has.
pub fn is_channel_count(value: &Value) -> bool {
    value.number().is_some() && value.path.to_lowercase().ends_with("channels")
}

/// Whether the number says how many bins a histogram has.
pub fn is_bin_count(value: &Value) -> bool {
    value.number().is_some_and(|element| !element.is_float())
        && pattern("(?i)bins$|buckets$|(?:bin|bucket)_?count$").is_match(&value.path)
}

/// The value that a parameter of the exercise has in every case.
pub fn setting(value: &Value) -> f64 {
    match value.number() {
        _ if value.type_name == "bool" => 1.0,
        Some(element) if element.is_float() => 2.5,
        _ => 2.0,
    }
}

impl Plan {
    pub fn is_input(&self, buffer: usize) -> bool {
        self.written.get(&buffer).is_none_or(|written| written.start == Start::Input)
    }

    pub fn channels(&self, prototype: &Prototype, buffer: usize) -> usize {
        match (prototype.values[buffer].layout(), self.written.get(&buffer)) {
            (Some(&Layout::Pixels(channels)), _) => channels,
            (Some(Layout::Numbers(Element::U8)), Some(written)) => written.channels,
            (Some(Layout::Numbers(Element::U8)), None) => self.reading.channels,
            _ => 1,
        }
    }

    /// In the order in which a case lists them.
    pub fn inputs<'a>(&self, prototype: &'a Prototype) -> Vec<Input<'a>> {
        let of_buffer = |buffer: usize| {
            let (channels, sides) = (self.channels(prototype, buffer), self.reading.shapes[&buffer]);
            prototype.values[buffer].arrays().into_iter().map(move |(member, element)| Input {
                buffer,
                member,
                element,
                channels,
                sides,
            })
        };
        prototype.buffers().filter(|&buffer| self.is_input(buffer)).flat_map(of_buffer).collect()
    }

    /// Each output's buffer and member.
    pub fn outputs<'a>(&self, prototype: &'a Prototype) -> Vec<(usize, Option<&'a str>, Element)> {
        let of_buffer = |(&buffer, written): (&usize, &Written)| {
            let arrays = prototype.values[buffer].arrays();
            written.arrays.clone().into_iter().map(move |array| (buffer, arrays[array].0, arrays[array].1))
        };
        self.written.iter().flat_map(of_buffer).collect()
    }

    pub fn has_one_output(&self, prototype: &Prototype) -> bool {
        matches!(self.outputs(prototype)[..], [(_, None, _)]) && prototype.result.is_none()
    }

    /// The names and the formulas of all that the host reads, but for the exercise's parameters.
    pub fn sizes(&self, prototype: &Prototype) -> Vec<(String, String)> {
        let mut sizes = Vec::new();
        for (index, value) in prototype.values.iter().enumerate() {
            let of_pixels = is_channel_count(value).then(|| self.reading.channels.to_string());
            let of_bins = is_bin_count(value).then(|| BINS.to_string());
            let formula = self.reading.sizes.get(&index).map(|side| side.formula().into()).or(of_pixels).or(of_bins);
            sizes.extend(formula.map(|formula| (value.key(), formula)));
        }
        for (&buffer, written) in self.written.iter().filter(|(_, written)| written.start != Start::Input) {
            sizes.extend(size_keys(&prototype.values[buffer]).into_iter().zip(written.size.clone()));
        }
        if let Some(Launch { grid, block }) = &self.launch {
            sizes.extend(
                GRID_KEYS
                    .map(String::from)
                    .into_iter()
                    .zip(grid.iter().cloned().chain(block.map(|side| side.to_string()))),
            );
            sizes.extend(
                super::has_dynamic_shared(prototype)
                    .then(|| (SHARED_KEY.into(), (8 * BINS.max(block[0] * block[1])).to_string())),
            );
        }
        sizes
    }

    /// The numbers that are the exercise's parameters.
    pub fn settings<'a>(&self, prototype: &'a Prototype) -> Vec<&'a Value> {
        let is_setting = |(index, value): &(usize, &Value)| {
            value.number().is_some()
                && !self.reading.sizes.contains_key(index)
                && !is_channel_count(value)
                && !is_bin_count(value)
        };
        prototype.values.iter().enumerate().filter(is_setting).map(|(_, value)| value).collect()
    }
}

pub const GRID_KEYS: [&str; 4] = ["grid_x", "grid_y", "block_x", "block_y"];
pub const SHARED_KEY: &str = "shared_bytes";

/// The names of the width and the height of an output.
pub fn size_keys(buffer: &Value) -> [String; 2] {
    ["columns", "rows"].map(|side| format!("{}_{side}", buffer.key()))
}
