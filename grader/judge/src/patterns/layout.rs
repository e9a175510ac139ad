//! The shape of a set of places: a prefix, a rectangle, every second one.

use grader_model::finding::pattern::{Axis, Layout};
use std::ops::Range;

const LONGEST_PERIOD: usize = 4096;

/// The usual sizes of a block, the likeliest first.
pub const BLOCK_SIZES: [usize; 6] = [256, 128, 512, 1024, 64, 32];

/// `inside` says of each place, row by row, whether it is in the set, or nothing if that cannot be told.
pub fn of(inside: &[Option<bool>], width: usize) -> Layout {
    let places = |wanted: bool| (0..inside.len()).filter(move |&place| inside[place] == Some(wanted));
    let (Some(first), Some(last)) = (places(true).next(), places(true).next_back()) else { return Layout::Scattered };
    if places(false).all(|place| place > last) {
        return Layout::Prefix(last + 1);
    } else if !places(false).any(|place| (first..last).contains(&place))
        && (first % width, (last + 1) % width) != (0, 0)
    {
        return Layout::Run(first..last + 1);
    }
    let (columns, rows) = bounds(places(true), width);
    if !places(false).any(|place| columns.contains(&(place % width)) && rows.contains(&(place / width))) {
        return Layout::Rectangle { columns, rows };
    }
    let height = inside.len() / width;
    let axes = [(Axis::Columns, width, 1), (Axis::Rows, height, width), (Axis::Flat, inside.len(), 1)];
    let periodic =
        axes.into_iter().filter(|(axis, ..)| height > 1 || *axis == Axis::Flat).filter_map(|(axis, len, step)| {
            (2..=LONGEST_PERIOD.min(len / 2))
                .find_map(|period| Some((axis, cycle(inside, period, |place| place / step % len)?)))
        });
    periodic
        .min_by_key(|(axis, cycle)| (cycle.len(), *axis != Axis::Flat))
        .map_or(Layout::Scattered, |(axis, cycle)| Layout::Periodic { axis, cycle })
}

/// The columns and the rows that hold all of these places.
pub fn bounds(places: impl Iterator<Item = usize> + Clone, width: usize) -> (Range<usize>, Range<usize>) {
    let span = |along: &dyn Fn(usize) -> usize| {
        places.clone().map(along).min().unwrap_or(0)..places.clone().map(along).max().map_or(0, |last| last + 1)
    };
    (span(&|place| place % width), span(&|place| place / width))
}

fn cycle(inside: &[Option<bool>], period: usize, position: impl Fn(usize) -> usize) -> Option<Vec<bool>> {
    let mut cycle = vec![None; period];
    // Far apart first, so that a wrong period fails at once.
    let order = (0..inside.len().min(64)).flat_map(|start| (start..inside.len()).step_by(64));
    for (place, known) in order.filter_map(|place| Some((place, inside[place]?))) {
        if *cycle[position(place) % period].get_or_insert(known) != known {
            return None;
        }
    }
    Some(cycle.into_iter().map(|known| known == Some(true)).collect())
}
