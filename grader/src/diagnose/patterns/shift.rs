//! The right values, displaced.

use super::{
    channel,
    view::{View, at, signed},
};
use crate::{
    diagnose::{Finding, Kind},
    words::{count, list},
};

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

pub fn find(view: &View) -> Option<Finding> {
    let distance = displacement(view, &view.expected)?;
    let channels = view.shape.channels as i64;
    if distance % channels != 0 {
        return (distance.abs() > channels).then(|| channel::misaligned(distance));
    }
    Some(moved(view, split(view, distance)))
}

pub fn moved(view: &View, (dx, dy): (i64, i64)) -> Finding {
    let way = |distance: i64, back: &str, on: &str| {
        (distance != 0).then(|| {
            format!("{} {}", count(distance.unsigned_abs() as usize, view.noun()), if distance < 0 { back } else { on })
        })
    };
    let message = if view.is_flat() {
        format!(
            "the values are moved by {}: each stands {}",
            signed(dx),
            way(dx, "too early", "too late").unwrap_or_default()
        )
    } else {
        let ways: Vec<_> = way(dx, "to the left", "to the right").into_iter().chain(way(dy, "up", "down")).collect();
        format!("the output is moved by ({}, {}): {}", signed(dx), signed(dy), list(&ways))
    };
    let advice = "Reads and stores disagree on the position. Look for a window that is not centred (0 to 2r in place of −r to r), a halo's offset added or removed twice, or an index that starts from 1.";
    Finding::new(Kind::Shift, message).advise(advice).measure("dx", dx as f64).measure("dy", dy as f64)
}
