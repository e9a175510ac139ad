//! Laid out wrongly: transposed, sheared, planar, or with another row length.

use super::view::{View, at, share};
use grader_model::finding::pattern::{Pattern, StrideLayout, StrideStep};
use std::collections::HashMap;

/// How many values apart neighbouring columns, rows and channels are.
#[derive(Clone, Copy, PartialEq)]
struct Steps {
    column: i64,
    row: i64,
    channel: i64,
}

impl Steps {
    fn right(view: &View) -> Self {
        let (width, _, channels) = view.extents();
        Self { column: channels, row: width * channels, channel: 1 }
    }

    /// Every wrong layout worth a try, the likeliest first.
    fn wrong(view: &View) -> impl Iterator<Item = Self> {
        let ((width, height, channels), right) = (view.extents(), Self::right(view));
        let transposed = [height, width].map(|side| Self { column: side * channels, row: channels, channel: 1 });
        let planar = [
            Self { column: 1, row: width, channel: width * height },
            Self { column: height, row: 1, channel: width * height },
        ];
        let pixels = [1, 2, 4]
            .into_iter()
            .flat_map(move |column| [width * column, right.row, width].map(|row| Self { column, row, channel: 1 }));
        let rows =
            [height * channels].into_iter().chain(0..=(2 * right.row).max(512)).map(move |row| Self { row, ..right });
        let all =
            transposed.into_iter().chain(planar.into_iter().filter(move |_| channels > 1)).chain(rows).chain(pixels);
        all.filter(move |steps| *steps != right && height > 1)
    }

    fn address(self, (x, y, channel): (i64, i64, i64)) -> i64 {
        x * self.column + y * self.row + channel * self.channel
    }

    /// The place whose address this is. Where rows overlap, it is taken from the later one.
    fn place(self, address: i64, channels: i64) -> Option<(i64, i64, i64)> {
        let mut axes = [(self.column, 0), (self.row, 1), (self.channel, 2)];
        axes.sort_by_key(|&(step, axis)| (-step, axis));
        let (mut place, mut rest) = ([0; 3], address);
        for (step, axis) in axes.into_iter().filter(|&(step, _)| step > 0) {
            (place[axis], rest) = (rest / step, rest % step);
        }
        (place[2] < channels && self.row > 0).then_some((place[0], place[1], place[2]))
    }

    fn pattern(self, view: &View, step: StrideStep) -> Pattern {
        let ((width, height, channels), right) = (view.extents(), Self::right(view));
        let layout = if self.channel > 1 {
            StrideLayout::Planar
        } else if self.column > 4 {
            StrideLayout::Transposed
        } else if self.column != right.column {
            StrideLayout::PixelSize(self.column as usize)
        } else if self.row % channels != 0 || self.row == width && channels > 1 {
            StrideLayout::RowValues(self.row as usize)
        } else {
            let sheared = self.row != height * channels && (self.row - right.row).abs() < right.row / 8;
            StrideLayout::RowPixels { pixels: (self.row / channels) as usize, sheared }
        };
        Pattern::Stride { step, layout, row_length: self.row as f64 / channels as f64 }
    }
}

/// The right values, in the wrong places.
pub fn stored(view: &View) -> Option<Pattern> {
    let channels = view.extents().2;
    let put = |steps: &Steps| {
        view.holds(|index| {
            steps.place(index as i64, channels).and_then(|(x, y, channel)| view.expected_at(x, y, channel))
        })
    };
    let taken = |steps: &Steps| view.holds(|index| at(&view.expected, steps.address(view.place(index))));
    let swapped = |index| Some(view.place(index)).and_then(|(x, y, channel)| view.expected_at(y, x, channel));
    let transposed = Steps::wrong(view).next().filter(|_| view.holds(swapped));
    let stored =
        transposed.or_else(|| Steps::wrong(view).find(put)).map(|steps| steps.pattern(view, StrideStep::Store));
    stored.or_else(|| Steps::wrong(view).find(taken).map(|steps| steps.pattern(view, StrideStep::ReadImage)))
}

/// The right filter, over the wrong neighbours.
pub fn loaded(view: &View) -> Option<Pattern> {
    let (filter, right) = (view.expected_filter()?, Steps::right(view));
    let absolute = |steps: &Steps| {
        filter.explains(view, |index, dx, dy| {
            let (x, y, channel) = view.place(index);
            at(&view.input, steps.address((x + dx, y + dy, channel)))
        })
    };
    // Short steps only make the window flat, and whole rows only make it tall.
    let far = |steps: &Steps| {
        steps.row >= 16 * right.column && steps.row % right.row != 0 && steps.column == right.column
            || steps.channel > 1 && steps.column == 1
    };
    let relative = |steps: &Steps| {
        far(steps) && filter.explains(view, |index, dx, dy| at(&view.input, index as i64 + steps.address((dx, dy, 0))))
    };
    let read = Steps::wrong(view).find(absolute).map(|steps| steps.pattern(view, StrideStep::ReadInput));
    read.or_else(|| Steps::wrong(view).find(relative).map(|steps| steps.pattern(view, StrideStep::ReadNeighbours)))
}

/// The right pixels, in an order that no simple layout gives.
pub fn scrambled(view: &View) -> Option<Pattern> {
    let channels = view.shape.channels;
    let key = |pixel: &[f64]| pixel.iter().fold(0u64, |key, value| key.rotate_left(21) ^ value.to_bits());
    let mut stock = HashMap::<u64, usize>::new();
    view.expected.chunks(channels).for_each(|pixel| *stock.entry(key(pixel)).or_default() += 1);
    let varied = stock.len() * 20 > view.shape.pixels();
    let found = view
        .actual
        .chunks(channels)
        .filter(|pixel| {
            stock.get_mut(&key(pixel)).is_some_and(|left| left.checked_sub(1).map(|fewer| *left = fewer).is_some())
        })
        .count();
    (varied
        && found == view.shape.pixels()
        && share(view.central(), |&index| view.wrong[index]) > 0.4
        && super::flip::find(view).is_none()
        && super::shift::find(view).is_none())
    .then_some(Pattern::Scrambled)
}
