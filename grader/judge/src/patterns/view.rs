//! A wrong output as numbers, and the test that every guess at a pattern must pass.

use super::{WrongOutput, filter::Filter};
use grader_model::{
    Data, Element, Shape, Tolerance,
    data::{self, random},
};
use std::cell::OnceCell;

const SAMPLES: usize = 1500;
/// Fewer values than this prove nothing.
pub const FEWEST: usize = 24;
pub const WIDEST_MARGIN: usize = 10;

pub struct View {
    pub shape: Shape,
    pub actual: Vec<f64>,
    pub expected: Vec<f64>,
    /// Empty unless it has the output's shape.
    pub input: Vec<f64>,
    /// Includes what was never written.
    pub wrong: Vec<bool>,
    pub unwritten: Vec<bool>,
    pub unstable: Vec<bool>,
    /// Whether a zero may stand for a value that was never written.
    pub zero_is_unsure: bool,
    /// The smallest difference that means something: 1 for integers.
    pub unit: f64,
    samples: OnceCell<[Vec<usize>; 2]>,
    tolerance: Tolerance,
    learnt: [OnceCell<Option<Filter>>; 2],
}

/// At most `most` of the items, in an order that follows no period of the image.
pub fn sample(mut items: Vec<usize>, most: usize) -> Vec<usize> {
    for index in 0..most.min(items.len()) {
        let other = index + (random(1, index) * (items.len() - index) as f64) as usize;
        items.swap(index, other);
    }
    items.truncate(most);
    items
}

impl View {
    pub fn new(&WrongOutput { input, expected, output, tolerance }: &WrongOutput) -> Self {
        let shape = expected.shape;
        let same_layout = |input: &&Data| Shape { element: shape.element, ..input.shape } == shape;
        let flags = |known: &[bool]| if known.is_empty() { vec![false; shape.values()] } else { known.to_vec() };
        let values = expected.values();
        let typical =
            values.iter().filter(|value| value.is_finite()).map(|value| value.abs()).sum::<f64>() / values.len() as f64;
        Self {
            shape,
            actual: output.data.values(),
            expected: values,
            input: input.filter(same_layout).map(Data::values).unwrap_or_default(),
            wrong: output.wrong_values(expected, tolerance),
            unwritten: flags(&output.unwritten),
            unstable: flags(&output.unstable),
            zero_is_unsure: output.zeroed || output.unwritten.is_empty(),
            unit: if shape.element.is_float() {
                tolerance.absolute.max(1e-4 * typical).max(f64::MIN_POSITIVE)
            } else {
                1.0
            },
            samples: OnceCell::new(),
            tolerance,
            learnt: Default::default(),
        }
    }

    fn samples(&self) -> &[Vec<usize>; 2] {
        self.samples.get_or_init(|| {
            let central: Vec<_> = self.written().filter(|&index| self.is_inside(index, self.margin())).collect();
            let wrong: Vec<_> = central.iter().copied().filter(|&index| self.wrong[index]).collect();
            let plainly: Vec<_> =
                wrong.iter().copied().filter(|&index| self.error(index).abs() > 2.0 * self.unit).collect();
            [central, if plainly.len() >= FEWEST { plainly } else { wrong }].map(|items| sample(items, SAMPLES))
        })
    }

    /// A sample of the written values away from the edges, where filters have rules of their own.
    pub fn central(&self) -> &[usize] {
        &self.samples()[0]
    }

    /// The same of the wrong ones; of the plainly wrong ones, if there are enough.
    pub fn suspects(&self) -> &[usize] {
        &self.samples()[1]
    }

    pub fn is_picture(&self) -> bool {
        data::is_picture(self.shape)
    }

    pub fn is_flat(&self) -> bool {
        self.shape.height == 1 && !self.is_picture()
    }

    pub fn margin(&self) -> usize {
        let side = if self.shape.height == 1 { self.shape.width } else { self.shape.width.min(self.shape.height) };
        (side / 5).min(WIDEST_MARGIN)
    }

    pub fn is_inside(&self, index: usize, margin: usize) -> bool {
        let ((x, y, _), Shape { width, height, .. }) = (self.place(index), self.shape);
        let within = |at: i64, len: usize| at >= margin as i64 && at + (margin as i64) < len as i64;
        within(x, width) && (height == 1 || within(y, height))
    }

    pub fn written(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.actual.len()).filter(|&index| !self.unwritten[index])
    }

    /// The values that were written, and written wrong.
    pub fn miswritten(&self) -> impl Iterator<Item = usize> + Clone {
        self.written().filter(|&index| self.wrong[index])
    }

    pub fn error(&self, index: usize) -> f64 {
        self.actual[index] - self.expected[index]
    }

    /// The column, the row and the channel.
    pub fn place(&self, index: usize) -> (i64, i64, i64) {
        let (pixel, channel) = (index / self.shape.channels, index % self.shape.channels);
        ((pixel % self.shape.width) as i64, (pixel / self.shape.width) as i64, channel as i64)
    }

    /// The width, the height and the number of channels.
    pub fn extents(&self) -> (i64, i64, i64) {
        (self.shape.width as i64, self.shape.height as i64, self.shape.channels as i64)
    }

    pub fn index(&self, x: i64, y: i64, channel: i64) -> Option<usize> {
        let (width, height, channels) = self.extents();
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| ((y * width + x) * channels + channel) as usize)
    }

    pub fn expected_at(&self, x: i64, y: i64, channel: i64) -> Option<f64> {
        Some(self.expected[self.index(x, y, channel)?])
    }

    pub fn equals(&self, index: usize, value: f64) -> bool {
        self.tolerance.accepts(self.actual[index], value)
    }

    /// Whether a guess holds for nearly all of the wrong values, and for most of the others.
    /// It answers nothing for a value that it does not reach.
    pub fn explains(&self, holds: impl Fn(usize) -> Option<bool>) -> bool {
        let mostly = |indices: &[usize], least: f64| {
            let (mut hits, mut misses) = (0.0, 0.0);
            for held in indices.iter().filter_map(|&index| holds(index)) {
                *if held { &mut hits } else { &mut misses } += 1.0;
                if misses > 6.0 + hits / 2.0 {
                    return false;
                }
            }
            hits >= (FEWEST as f64).max(0.15 * indices.len() as f64) && hits >= least * (hits + misses)
        };
        mostly(self.suspects(), 0.9) && mostly(self.central(), 0.85)
    }

    /// Whether the output holds exactly the values that `guess` gives.
    pub fn holds(&self, guess: impl Fn(usize) -> Option<f64>) -> bool {
        self.explains(|index| Some(self.equals(index, guess(index)?)))
    }

    /// The filter that turns the input into the expected output, if one does.
    pub fn expected_filter(&self) -> Option<&Filter> {
        self.learnt[0].get_or_init(|| Filter::learn(self, &self.expected, |_| true)).as_ref()
    }

    pub fn actual_filter(&self) -> Option<&Filter> {
        self.learnt[1].get_or_init(|| Filter::learn(self, &self.actual, |index| !self.unwritten[index])).as_ref()
    }

    /// Whether a value may have been cut off at an end of a byte's range.
    pub fn is_clamped(&self, value: f64) -> bool {
        self.shape.element == Element::U8 && (value == 0.0 || value == 255.0)
    }
}

/// The share of the items that pass the test; not a number if there are none.
pub fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f64 {
    mean(items.into_iter().map(|item| f64::from(u8::from(test(item)))))
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn spread(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let centre = mean(values.clone());
    mean(values.map(|value| (value - centre).powi(2))).sqrt()
}

/// The value at a place that may lie outside.
pub fn at(values: &[f64], index: i64) -> Option<f64> {
    values.get(usize::try_from(index).ok()?).copied()
}
