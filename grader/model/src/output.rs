//! A case's output, and what two runs with different poison tell of each of its values.

use crate::{Data, POISONS, Tolerance, data::pick_channels};
use std::{ops::Range, sync::Arc};

#[derive(Clone, Debug)]
pub struct Output {
    pub data: Arc<Data>,
    /// For each value, whether it still held the poison in both runs. Empty after one run.
    pub unwritten: Vec<bool>,
    /// For each written value, whether the two runs disagree. Empty after one run.
    pub unstable: Vec<bool>,
    /// The host cleared memory, so a zero may be computed or never written.
    pub zeroed: bool,
}

impl Output {
    pub fn of_one_run(data: impl Into<Arc<Data>>, zeroed: bool) -> Self {
        Self { data: data.into(), unwritten: Vec::new(), unstable: Vec::new(), zeroed }
    }

    /// The same with only these channels.
    pub fn with_channels(&self, kept: Range<usize>) -> Self {
        let pick = |flags: &[bool]| pick_channels(flags, self.data.shape.channels, 1, &kept);
        let data = Arc::new(self.data.with_channels(kept.clone()));
        Self { data, unwritten: pick(&self.unwritten), unstable: pick(&self.unstable), zeroed: self.zeroed }
    }

    /// Takes in the second run. If that one alone is wrong, it is the one to show.
    pub fn compare_with(&mut self, second: Arc<Data>, expected: &Data, tolerance: Tolerance) {
        if second == self.data {
            (self.unwritten, self.unstable) = (vec![false; second.shape.values()], vec![false; second.shape.values()]);
            return;
        } else if second.shape == self.data.shape {
            let holds = |value: &[u8], poison: u8| value.iter().all(|&byte| byte == poison);
            self.unwritten = self
                .data
                .elements()
                .zip(second.elements())
                .map(|(a, b)| holds(a, POISONS[0]) && holds(b, POISONS[1]))
                .collect();
            // Each run may be a whole tolerance from the reference.
            let both = Tolerance { absolute: 2.0 * tolerance.absolute, relative: 2.0 * tolerance.relative };
            self.unstable = self
                .data
                .wrong_values(&second, both)
                .iter()
                .zip(&self.unwritten)
                .map(|(differs, unwritten)| differs & !unwritten)
                .collect();
        }
        if self.data.matches(expected, tolerance) {
            self.data = second;
        }
    }

    /// Without an early exit the loop is vectorised, and a check asks this often.
    pub fn has_unwritten(&self) -> bool {
        self.unwritten.iter().fold(false, |any, &unwritten| any | unwritten)
    }

    pub fn is_unwritten(&self, value: usize) -> bool {
        self.unwritten.get(value) == Some(&true)
    }

    /// For each value, whether it is wrong or never written. The shapes must be the same.
    pub fn wrong_values(&self, expected: &Data, tolerance: Tolerance) -> Vec<bool> {
        self.data
            .wrong_values(expected, tolerance)
            .into_iter()
            .enumerate()
            .map(|(index, wrong)| wrong || self.is_unwritten(index))
            .collect()
    }

    /// The share of the pixels that are right.
    pub fn correct(&self, expected: &Data, tolerance: Tolerance) -> f64 {
        if self.data.shape != expected.shape {
            return 0.0;
        } else if *self.data == *expected && !self.has_unwritten() {
            return 1.0;
        }
        let wrong = self.wrong_values(expected, tolerance);
        wrong.chunks(expected.shape.channels).filter(|pixel| !pixel.contains(&true)).count() as f64
            / expected.shape.pixels() as f64
    }
}
