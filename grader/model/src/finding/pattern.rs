//! The shapes that a wrong output can have. `docs/gallery.md` shows a picture of each.

use super::Kind;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pattern {
    NotWritten(Untouched),
    Unchanged,
    Unstable {
        fraction: f64,
    },
    Coverage(Coverage),
    UntouchedChannels {
        channels: Vec<usize>,
        untouched: Untouched,
    },
    Channel(ChannelFault),
    /// `bands` has the width on the left, right, top and bottom. All four are 0 when only corners are wrong.
    Border {
        bands: [usize; 4],
        width: usize,
        tone: Tone,
    },
    UntouchedBorder {
        bands: [usize; 4],
        untouched: Untouched,
    },
    Seams(Vec<Seam>),
    Shift {
        dx: i64,
        dy: i64,
    },
    /// Each of the first three says whether that axis is reversed.
    Flip {
        columns: bool,
        rows: bool,
        channels: bool,
        displaced: bool,
    },
    /// `row_length` is in pixels.
    Stride {
        step: StrideStep,
        layout: StrideLayout,
        row_length: f64,
    },
    Scrambled,
    Window(Window),
    Rounding {
        fault: RoundingFault,
        fraction: f64,
    },
    Brightness(Brightness),
    Overflow(Overflow),
    /// `wrong` totals are too low. All of them add up to `found`, and should add up to `wanted`.
    LowTotal {
        found: f64,
        wanted: f64,
        wrong: usize,
    },
    Mismatch(Box<Mismatch>),
}

/// The sign that a value was left alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Untouched {
    Unwritten,
    Zero,
    Input,
}

/// Part of the output is done, and the rest is untouched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub layout: Layout,
    pub untouched: Untouched,
    /// Whether the part that is done is right, or merely written.
    pub is_right: bool,
    /// Whether places are bytes, because the boundary cuts through pixels.
    pub in_bytes: bool,
    /// The places in a row, and in all.
    pub width: usize,
    pub total: usize,
    pub fraction: f64,
    /// The size of a block, if exactly the last partial one is missing.
    pub block: Option<usize>,
}

/// The shape of a set of places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// This many from the start.
    Prefix(usize),
    /// One unbroken run that starts later.
    Run(Range<usize>),
    Rectangle {
        columns: Range<usize>,
        rows: Range<usize>,
    },
    /// `cycle` says for each place in one period whether it is in the set.
    Periodic {
        axis: Axis,
        cycle: Vec<bool>,
    },
    Scattered,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Axis {
    /// In memory order.
    Flat,
    Columns,
    Rows,
}

/// Channels are numbered 0, 1 and 2 for red, green and blue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChannelFault {
    Zero(Vec<usize>),
    AsInput(Vec<usize>),
    Swapped([usize; 2]),
    Copied {
        channels: [usize; 2],
        from: usize,
    },
    /// Each wrong channel, with the one whose values it holds.
    Moved(Vec<(usize, usize)>),
    Misaligned {
        bytes: i64,
    },
    SomeWrong {
        right: Vec<usize>,
        wrong: Vec<usize>,
    },
    ByteSteps,
    Grey,
    Crossed,
    Scaled([f64; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Zero,
    Low,
    High,
    Mixed,
}

/// The wrong places are the last `before` and the first `after` of every `period`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seam {
    pub unit: SeamUnit,
    pub period: usize,
    pub before: usize,
    pub after: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SeamUnit {
    Column,
    Row,
    /// Pixels or elements, in memory order.
    Place,
    Byte,
}

/// The step of the kernel that uses the wrong layout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StrideStep {
    Store,
    ReadImage,
    ReadInput,
    ReadNeighbours,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StrideLayout {
    Planar,
    Transposed,
    /// The values that a pixel is taken to have.
    PixelSize(usize),
    /// A row is taken to have this many values, and was probably not counted in pixels.
    RowValues(usize),
    /// A row is taken to have this many pixels.
    RowPixels {
        pixels: usize,
        sheared: bool,
    },
}

/// The output is made from the wrong set of neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub fault: WindowFault,
    /// Whether the right filter is an average.
    pub smooths: bool,
    pub used: WindowSize,
    pub right: WindowSize,
    /// The first and last offset that were used, in columns and in rows.
    pub reach: [(i64, i64); 2],
    pub off_centre: bool,
    /// It is given when it is far from 1.
    pub gain: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WindowFault {
    Horizontal,
    Vertical,
    Diagonal,
    Wide,
    Narrow,
    Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WindowSize {
    pub across: usize,
    pub down: usize,
    /// How many of the places count, if not all do.
    pub taps: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RoundingFault {
    Imprecise,
    Truncated,
    TooHigh { by_two: bool },
    TooLow { by_two: bool },
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Brightness {
    AllZero,
    WashedOut,
    /// The output is `slope` times the right one, plus `offset`. With `noisy`, that holds only roughly.
    Linear {
        slope: f64,
        offset: f64,
        noisy: bool,
        darker: bool,
        mainly: Option<Change>,
    },
}

/// The one change that explains most of a linear fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Factor(f64),
    Difference(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Overflow {
    NarrowInteger {
        bits: u32,
    },
    Unclamped,
    /// A sum of `terms` values wraps around, so that no mean passes `ceiling`.
    NarrowSum {
        bits: u32,
        terms: u32,
        ceiling: f64,
    },
    /// A sum of `terms` values, or each term, is kept in a type that is too narrow or is signed.
    NarrowTerms {
        bits: u32,
        terms: u32,
    },
    TooLarge {
        gain: f64,
    },
    TooHigh {
        by: u32,
        or_too_low_by: u32,
    },
    SignedByte,
}

/// No pattern fits, so these are the plain facts. Places are pixels or elements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub wrong: usize,
    pub extent: Option<Extent>,
    /// The first place that was written wrong, with its neighbours, row by row.
    pub around: Vec<Vec<Sample>>,
    pub first: Sample,
    /// It is given when several values are off by a finite amount.
    pub mean_error: Option<f64>,
    pub largest_error: f64,
    /// The values that are infinite or not a number, and the infinite ones among them.
    pub not_finite: usize,
    #[serde(default)]
    pub infinite: usize,
    pub is_negative: bool,
}

/// The small part of the output that holds all the wrong places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    LastBlock(usize),
    Rectangle { columns: Range<usize>, rows: Range<usize> },
}

/// The values of one place. A value that was never written is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub index: usize,
    pub actual: Vec<Option<Bits>>,
    pub expected: Vec<Bits>,
}

/// A float by its bits, as JSON has no infinity and no NaN.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bits(u64);

impl Bits {
    pub fn of(value: f64) -> Self {
        Self(value.to_bits())
    }

    pub fn value(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Pattern {
    pub fn kind(&self) -> Kind {
        match self {
            Self::NotWritten(_) => Kind::NotWritten,
            Self::Unchanged => Kind::Unchanged,
            Self::Unstable { .. } => Kind::Unstable,
            Self::Coverage(_) => Kind::PartialCoverage,
            Self::UntouchedChannels { .. } | Self::Channel(_) => Kind::Channel,
            Self::Border { .. } | Self::UntouchedBorder { .. } => Kind::Border,
            Self::Seams(_) => Kind::Seams,
            Self::Shift { .. } => Kind::Shift,
            Self::Flip { .. } => Kind::Flip,
            Self::Stride { .. } | Self::Scrambled => Kind::Stride,
            Self::Window(_) => Kind::Window,
            Self::Rounding { .. } => Kind::Rounding,
            Self::Brightness(_) => Kind::Brightness,
            Self::Overflow(_) => Kind::Overflow,
            Self::LowTotal { .. } => Kind::LowTotal,
            Self::Mismatch(_) => Kind::Mismatch,
        }
    }

    /// The sign of the untouched values, if the pattern is about such values.
    pub fn untouched(&self) -> Option<Untouched> {
        match *self {
            Self::NotWritten(untouched)
            | Self::Coverage(Coverage { untouched, .. })
            | Self::UntouchedChannels { untouched, .. }
            | Self::UntouchedBorder { untouched, .. } => Some(untouched),
            _ => None,
        }
    }
}
