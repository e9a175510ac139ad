//! The right values, displaced.

use super::view::{View, at};
use grader_model::finding::pattern::{ChannelFault, Pattern};

const NEAR: i64 = 12;
/// How many values in a row identify a place.
const RUN: usize = 9;

/// How many values later in memory the output has what `reference` has, if it is `reference` moved.
pub fn displacement(view: &View, reference: &[f64]) -> Option<i64> {
    let (width, height, channels) = view.extents();
    let rows = if height == 1 { 0..=0 } else { -NEAR..=NEAR };
    let mut near: Vec<_> = rows.flat_map(|dy| (-NEAR * channels..=NEAR * channels).map(move |dx| (dx, dy))).collect();
    near.sort_by_key(|&(dx, dy)| dx.abs() + dy.abs() * channels);
    let far = view
        .suspects()
        .iter()
        .take(8)
        .filter_map(|&index| Some((index, view.actual.get(index..index + RUN)?)))
        .flat_map(|(index, run)| {
            reference
                .windows(RUN)
                .enumerate()
                .filter(move |(_, window)| *window == run)
                .take(4)
                .map(move |(source, _)| index as i64 - source as i64)
        });
    near.into_iter().map(|(dx, dy)| dy * width * channels + dx).chain(far).find(|&distance| {
        let (dx, _) = split(view, distance);
        // What comes from beyond an edge may be anything.
        view.holds(|index| {
            at(reference, index as i64 - distance).filter(|_| (0..width).contains(&(view.place(index).0 - dx)))
        })
    })
}

/// A distance in memory as columns and rows.
fn split(view: &View, distance: i64) -> (i64, i64) {
    let (width, height, channels) = view.extents();
    let pixels = (distance as f64 / channels as f64).round() as i64;
    let dy = if height == 1 { 0 } else { (pixels as f64 / width as f64).round() as i64 };
    (pixels - dy * width, dy)
}

pub fn find(view: &View) -> Option<Pattern> {
    let distance = displacement(view, &view.expected)?;
    let channels = view.shape.channels as i64;
    if distance % channels != 0 {
        return (distance.abs() > channels).then_some(Pattern::Channel(ChannelFault::Misaligned { bytes: distance }));
    }
    let (dx, dy) = split(view, distance);
    Some(Pattern::Shift { dx, dy })
}
