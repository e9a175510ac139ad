//! No pattern fits: the plain facts, and the neighbourhood of the first wrong value.

use super::{
    layout::{BLOCK_SIZES, bounds},
    view::{View, mean},
};
use grader_model::finding::pattern::{Bits, Extent, Mismatch, Pattern, Sample};

pub fn describe(view: &View) -> Pattern {
    let channels = view.shape.channels;
    let pixels = (0..view.shape.pixels()).filter(|pixel| view.wrong[pixel * channels..][..channels].contains(&true));
    let wrong = pixels.clone().count();
    let first = view.miswritten().next().map(|index| index / channels).or(pixels.clone().next()).unwrap_or(0);
    let errors = || view.miswritten().map(|index| view.error(index).abs()).filter(|error| error.is_finite());
    let not_finite = view.miswritten().filter(|&index| !view.actual[index].is_finite()).count();
    Pattern::Mismatch(Box::new(Mismatch {
        wrong,
        extent: extent(view, pixels).filter(|_| wrong > 1),
        around: around(view, first),
        first: sample(view, first),
        mean_error: (errors().count() > 1).then(|| mean(errors())),
        largest_error: errors().fold(0.0, f64::max),
        not_finite,
        infinite: view.miswritten().filter(|&index| view.actual[index].is_infinite()).count(),
        is_negative: not_finite == 0 && view.is_picture() && view.holds(|index| Some(255.0 - view.expected[index])),
    }))
}

/// Infinities and NaNs come from arithmetic, and their places say nothing of borders or of indices.
pub fn not_finite(view: &View) -> Option<Pattern> {
    let not_finite = view.miswritten().filter(|&index| !view.actual[index].is_finite()).count();
    (2 * not_finite > view.miswritten().count()).then(|| describe(view))
}

fn sample(view: &View, pixel: usize) -> Sample {
    let values = pixel * view.shape.channels..(pixel + 1) * view.shape.channels;
    Sample {
        index: pixel,
        actual: values.clone().map(|index| (!view.unwritten[index]).then(|| Bits::of(view.actual[index]))).collect(),
        expected: values.map(|index| Bits::of(view.expected[index])).collect(),
    }
}

fn around(view: &View, pixel: usize) -> Vec<Vec<Sample>> {
    let channels = view.shape.channels;
    let (x, y, _) = view.place(pixel * channels);
    let (across, down) = if view.is_flat() { (2, 0) } else { (1, 1) };
    let row =
        |y| (x - across..=x + across).filter_map(|x| Some(sample(view, view.index(x, y, 0)? / channels))).collect();
    (y - down..=y + down).map(row).filter(|row: &Vec<_>| !row.is_empty()).collect()
}

/// Where the wrong places lie, if that is a small part of the whole.
fn extent(view: &View, pixels: impl Iterator<Item = usize> + Clone) -> Option<Extent> {
    let total = view.shape.pixels();
    let (columns, rows) = bounds(pixels.clone(), view.shape.width);
    let tail = total - pixels.min().unwrap_or(0);
    if let Some(block) = BLOCK_SIZES.into_iter().find(|&block| tail == total % block && total > block) {
        return Some(Extent::LastBlock(block));
    }
    (columns.len() * rows.len() * 10 <= total * 9).then_some(Extent::Rectangle { columns, rows })
}
