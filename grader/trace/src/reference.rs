//! What each value of a solution's output depends on, as `grader bless` stores it. It holds nothing of the source.
//!
//! The file is a [`Reference`] in postcard's encoding, compressed with gzip.

use crate::{
    Explanation, Inputs, Output, Recording,
    inputs::Key,
    reach::{Reach, Walker},
    spans::{Comb, Spans, position, split},
};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use grader_model::{Case, Data, Shape, Tolerance, data::random, protocol::digest};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    io::{Read, Write},
    ops::Range,
};

const FORMAT: u32 = 1;
/// A file unpacks to no more than this.
const MOST_BYTES: u64 = 64 << 20;
/// No value is stored with more ranges than this.
const MOST_RANGES: u64 = 1 << 20;
/// Two right programs may add up floats in another order.
const RESULT_TOLERANCE: Tolerance = Tolerance { absolute: 1e-5, relative: 1e-3 };

#[derive(Serialize, Deserialize)]
pub struct Reference {
    format: u32,
    /// The digest of the case that it was made for.
    case: u64,
    shape: Option<Shape>,
    /// The device's last result, where the host makes the case's output from that.
    result: Option<Vec<u8>>,
    inputs: Vec<Key>,
    /// For each value. In the file, each comb's start and length count from those in its place in the value before.
    values: Vec<Vec<Comb>>,
    /// Whether the inputs that a value is computed from are all that it depends on.
    is_closed: bool,
}

/// An input element to change, and the values that should then change too.
pub struct Sample {
    pub upload: u32,
    /// The byte that was drawn, and those at both ends of its number, one of which holds the sign.
    pub bytes: BTreeSet<usize>,
    values: Vec<usize>,
}

fn digest_of(case: &Case) -> u64 {
    case.contents().fold(0, |all: u64, bytes| all.rotate_left(7) ^ digest(bytes))
}

/// Turns each start and length into its difference from the one before, or with `undoes` back.
fn take_differences(values: &mut [Vec<Comb>], undoes: bool) {
    let mut before: Vec<[u64; 2]> = Vec::new();
    for combs in values {
        before.resize(before.len().max(combs.len()), [0; 2]);
        for (comb, before) in combs.iter_mut().zip(&mut before) {
            for (figure, before) in [&mut comb.start, &mut comb.len].into_iter().zip(before) {
                let whole = if undoes { figure.wrapping_add(*before) } else { *figure };
                *figure = if undoes { whole } else { whole.wrapping_sub(*before) };
                *before = whole;
            }
        }
    }
}

impl Reference {
    /// It says only that nothing is known, which spares the next `bless` the work.
    pub fn unknown(case: &Case) -> Self {
        let (inputs, values) = (Vec::new(), Vec::new());
        Self { format: FORMAT, case: digest_of(case), shape: None, result: None, inputs, values, is_closed: false }
    }

    /// From a run of the solution in which every block was followed.
    pub fn of(case: &Case, explanation: &Explanation) -> Option<Self> {
        let (output, run) = (explanation.question.output.as_ref()?, explanation.run);
        let (mut walker, mut values, mut is_closed) =
            (Walker::new(run, &explanation.inputs), Vec::new(), !run.scatters);
        let mut used = Vec::new();
        for value in 0..output.data.shape.values() {
            let (download, bytes) = explanation.bytes_of(output, value)?;
            let Reach { data, tested } = walker.reach(download, bytes)?;
            is_closed &= tested.without(&data).is_empty();
            let renumbered = data.iter().map(|range| {
                let (input, offset) = split(range.start);
                if !used.contains(&input) {
                    used.push(input);
                }
                let start = position(used.iter().position(|&it| it == input).unwrap_or(0), offset);
                start..start + (range.end - range.start)
            });
            values.push(Spans::from_iter(renumbered).combs());
        }
        let inputs: Vec<_> = used.into_iter().map(|input| explanation.inputs.all[input].key).collect();
        let is_usable = run.is_exact && !run.is_cut && !inputs.contains(&Key::Unknown);
        let (shape, result) = (Some(output.data.shape), (!output.is_the_cases).then(|| output.data.bytes.clone()));
        is_usable.then(|| Self { shape, result, inputs, values, is_closed, ..Self::unknown(case) })
    }

    /// The same without its dependencies.
    pub fn unconfirmed(self) -> Self {
        Self { inputs: Vec::new(), values: Vec::new(), ..self }
    }

    pub fn has_dependencies(&self) -> bool {
        self.values.iter().any(|combs| !combs.is_empty())
    }

    pub fn encode(mut self) -> Vec<u8> {
        take_differences(&mut self.values, false);
        let mut file = GzEncoder::new(Vec::new(), Compression::best());
        let written = file.write_all(&postcard::to_allocvec(&self).unwrap_or_default());
        written.and_then(|()| file.finish()).unwrap_or_default()
    }

    /// There is none if the file is damaged, or was made for the case as it once was.
    pub fn decode(file: &[u8], case: &Case) -> Option<Self> {
        let mut bytes = Vec::new();
        GzDecoder::new(file).take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        let mut stored: Self = postcard::from_bytes(&bytes).ok()?;
        take_differences(&mut stored.values, true);
        (stored.format == FORMAT && stored.case == digest_of(case)).then_some(stored)
    }

    /// Gives an output that the case has no reference for the solution's own result.
    pub fn complete(&self, output: &mut Output) {
        let shape = output.data.shape;
        if let Some(bytes) = self.result.as_ref().filter(|bytes| !output.is_the_cases && bytes.len() == shape.bytes()) {
            output.expected = Some(Data { shape, bytes: bytes.clone() }.into());
            output.tolerance = if shape.element.is_float() { RESULT_TOLERANCE } else { Tolerance::default() };
        }
    }

    pub(crate) fn compared_with(&self, output: &Output, inputs: &Inputs, is_exact: bool) -> Option<Comparison<'_>> {
        let is_alike =
            self.shape?.values() == output.data.shape.values() && self.result.is_none() == output.is_the_cases;
        let number = |key: &Key| inputs.all.iter().position(|input| input.key == *key);
        let numbers = self.inputs.iter().map(|key| number(key).map(|it| (it, inputs.all[it].shape.bytes()))).collect();
        let is_given = inputs.all.iter().map(|input| matches!(input.key, Key::Given(_))).collect();
        (is_alike && self.has_dependencies()).then_some(Comparison { reference: self, numbers, is_given, is_exact })
    }

    /// Input elements of the run that this was made from, drawn from those that its values depend on.
    pub fn samples(&self, explanation: &Explanation, count: usize) -> Vec<Sample> {
        let sample = |seed: usize| {
            let pick = |len: usize, draw: usize| (random(seed as u64, draw) * len as f64) as usize;
            let combs = self.values.get(pick(self.values.len(), 0))?;
            let comb = combs.get(pick(combs.len(), 1))?;
            let at = comb.start + comb.step * pick(comb.count as usize, 2) as u64 + pick(comb.len as usize, 3) as u64;
            let (key, offset) = split(at);
            let input = explanation.inputs.all.iter().position(|input| input.key == self.inputs[key])?;
            let size = explanation.inputs.all[input].shape.element.size();
            let (upload, start) = explanation.inputs.upload_of(explanation.survey, input, offset / size * size)?;
            let values = (0..self.values.len()).filter(|&value| Spans::of_combs(&self.values[value]).contains(at));
            Some(Sample {
                upload,
                bytes: [start, start + offset % size, start + size - 1].into(),
                values: values.collect(),
            })
        };
        (0..4 * count).filter_map(sample).take(count).collect()
    }
}

impl Sample {
    /// The share of its values that differ in a run with the changed input.
    pub fn share_changed(&self, explanation: &Explanation, changed: &Recording) -> f64 {
        let Some(output) = &explanation.question.output else { return 0.0 };
        let differ =
            self.values.iter().filter(|&&value| !output.is_repeated(explanation.survey, changed, value..value + 1));
        differ.count() as f64 / self.values.len() as f64
    }
}

/// A reference, with its inputs matched to those of another run.
pub(crate) struct Comparison<'a> {
    reference: &'a Reference,
    /// For each of its inputs, the other run's number for it, and its length.
    numbers: Vec<Option<(usize, usize)>>,
    /// For each of that run's inputs, whether it is one of the case's own.
    is_given: Vec<bool>,
    is_exact: bool,
}

impl Comparison<'_> {
    /// The bytes that are missing and those that are extra, where that is known.
    pub fn of(&self, value: usize, reach: &Reach) -> (Option<Spans>, Option<Spans>) {
        let Some(needed) = self.needed(value) else { return (None, None) };
        let all = reach.data.union(&reach.tested);
        // Bytes that the host has made itself may stand in for the inputs that seem to be missed.
        let is_matched = |input: usize| self.is_given[input] || self.numbers.iter().flatten().any(|it| it.0 == input);
        if !BTreeSet::from_iter(all.iter().map(|range| split(range.start).0)).into_iter().all(is_matched) {
            return (None, None);
        }
        (Some(needed.without(&all)), (self.reference.is_closed && self.is_exact).then(|| reach.data.without(&needed)))
    }

    fn needed(&self, value: usize) -> Option<Spans> {
        let combs =
            self.reference.values.get(value).filter(|combs| combs.iter().all(|comb| comb.count <= MOST_RANGES))?;
        let renumber = |range: Range<u64>| {
            let ((key, offset), len) = (split(range.start), range.end - range.start);
            let (input, _) =
                (*self.numbers.get(key)?).filter(|&(_, bytes)| len <= bytes.saturating_sub(offset) as u64)?;
            Some(position(input, offset)..position(input, offset) + len)
        };
        Spans::of_combs(combs).iter().map(renumber).collect()
    }
}
