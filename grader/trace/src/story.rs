//! The story of one value. Its serialised fields are those of `grader explain --json`.

use grader_model::{
    Place,
    protocol::{Action, Thread},
};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Story {
    /// The pixel or the element. There is none if the run has no result.
    pub at: Option<[usize; 2]>,
    pub channel: usize,
    pub value: Option<f64>,
    pub expected: Option<f64>,
    pub writer: Option<Actor>,
    /// How many threads of the writer's launch have written the value.
    pub writers: usize,
    pub reads: Vec<Read>,
    pub missing: Option<Vec<Element>>,
    pub extra: Option<Vec<Element>>,
    /// Whether the reads were followed all the way back to the inputs.
    pub complete: bool,
    pub nearest: Option<Nearest>,
    pub race: Option<Race>,
    /// How many launches the reads have come through.
    #[serde(skip)]
    pub launches: usize,
    /// What a value holds that has no writer.
    #[serde(skip)]
    pub filler: Option<Filler>,
    /// The inputs that matter, for drawing.
    #[serde(skip)]
    pub sketches: Vec<Sketch>,
}

/// A thread, on some line.
#[derive(Clone, Serialize)]
pub struct Actor {
    pub kernel: String,
    /// How many launches came before.
    pub launch: usize,
    pub block: [u32; 3],
    pub thread: [u32; 3],
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(skip)]
    pub shape: Thread,
}

impl Actor {
    /// cuBLAS, cuFFT and cuRAND's host API have no kernels with names, and compute out of the trace's sight.
    pub fn is_a_librarys(&self) -> bool {
        self.kernel.is_empty()
    }

    pub fn place(&self) -> Option<Place> {
        Some(Place { file: self.file.clone()?, line: self.line? })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Element {
    pub buffer: String,
    pub index: usize,
}

#[derive(Serialize)]
pub struct Read {
    #[serde(flatten)]
    pub element: Element,
    /// There is none for a value that the host has only copied.
    pub line: Option<u32>,
    /// It has decided a branch, and its value has gone no further.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tested: bool,
}

pub enum Filler {
    /// Nothing has been put there.
    Nothing,
    Upload(Option<Place>),
    Fill(Option<Place>),
    /// It is in no download.
    Host,
    /// A block has written it that was too long to follow.
    Untraced,
}

#[derive(Clone, Copy, Serialize)]
pub struct Spot {
    pub at: [usize; 2],
    pub channel: usize,
}

#[derive(Serialize)]
pub struct Nearest {
    /// The nearest value that was written. The first thread is its writer, and the second comes next.
    pub written: Option<Spot>,
    /// The line of each is that of its last branch.
    pub threads: Vec<Glimpse>,
    /// Whether the launch has no thread beyond the first.
    #[serde(rename = "at_edge")]
    pub is_at_edge: bool,
    /// How many blocks of the launch write each of the places that it writes, on average.
    pub overlap: f64,
}

#[derive(Serialize)]
pub struct Glimpse {
    #[serde(flatten)]
    pub thread: Actor,
    /// In global memory.
    pub wrote: Vec<Element>,
}

#[derive(Serialize)]
pub struct Race {
    #[serde(flatten)]
    pub element: Element,
    #[serde(rename = "accesses")]
    pub sides: [RaceSide; 2],
    pub spans_blocks: bool,
}

#[derive(Clone, Serialize)]
pub struct RaceSide {
    #[serde(flatten)]
    pub thread: Actor,
    #[serde(serialize_with = "in_lower_case")]
    pub action: Action,
    /// How many barriers of the whole block the thread has passed.
    pub barriers: usize,
    pub barrier_before: Option<Place>,
    pub barrier_after: Option<Place>,
}

fn in_lower_case<S: serde::Serializer>(action: &Action, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{action:?}").to_lowercase())
}

/// One input, with the pixels or elements that were read, missed and used in excess, each list in order.
pub struct Sketch {
    pub name: String,
    pub width: usize,
    pub height: usize,
    pub marks: [Vec<usize>; 3],
}
