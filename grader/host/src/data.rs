//! The values that a host takes and returns.

use grader_protocol::{Element, Shape};

/// 8-bit pixels, row by row, with interleaved channels and no padding.
#[derive(Clone, Debug)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// 3 for RGB, 4 for RGBA, 1 for grey.
    pub channels: usize,
    pub bytes: Vec<u8>,
}

impl Image {
    /// An image of the same size that holds other bytes.
    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { bytes, ..*self }
    }
}

/// Numbers, row by row.
#[derive(Clone, Debug)]
pub struct Matrix<T> {
    pub width: usize,
    pub height: usize,
    pub values: Vec<T>,
}

/// A type that arrays can hold.
pub trait Value: bytemuck::Pod {
    const ELEMENT: Element;
}

macro_rules! values {
    ($($rust:ty => $element:ident),*) => {
        $(impl Value for $rust { const ELEMENT: Element = Element::$element; })*
    };
}
values!(u8 => U8, i32 => I32, u32 => U32, i64 => I64, u64 => U64, f32 => F32, f64 => F64);

/// What a host may return: an [`Image`], a [`Matrix`] or a `Vec`.
pub trait Output {
    fn shape(&self) -> Shape;
    fn bytes(&self) -> &[u8];
}

impl Output for Image {
    fn shape(&self) -> Shape {
        Shape { element: Element::U8, width: self.width, height: self.height, channels: self.channels }
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl<T: Value> Output for Matrix<T> {
    fn shape(&self) -> Shape {
        Shape { element: T::ELEMENT, width: self.width, height: self.height, channels: 1 }
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.values)
    }
}

impl<T: Value> Output for Vec<T> {
    fn shape(&self) -> Shape {
        Shape { element: T::ELEMENT, width: self.len(), height: 1, channels: 1 }
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

/// Several outputs, each with its name.
#[derive(Default)]
pub struct Outputs(Vec<(String, Box<dyn Output>)>);

impl Outputs {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an output. Its name is made of letters, digits, `_`, `-` and `.`.
    pub fn add(&mut self, name: &str, output: impl Output + 'static) {
        self.0.push((name.into(), Box::new(output)));
    }
}

/// What a host's function may return: one [`Output`], or [`Outputs`].
pub trait Returned {
    /// A lone output has no name.
    fn parts(&self) -> Vec<(Option<&str>, &dyn Output)>;
}

impl<O: Output> Returned for O {
    fn parts(&self) -> Vec<(Option<&str>, &dyn Output)> {
        vec![(None, self)]
    }
}

impl Returned for Outputs {
    fn parts(&self) -> Vec<(Option<&str>, &dyn Output)> {
        self.0.iter().map(|(name, output)| (Some(name.as_str()), &**output)).collect()
    }
}
