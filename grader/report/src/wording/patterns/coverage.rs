//! Part of the output is done, and the rest is untouched.

use super::{noun, span};
use crate::{
    catalogue::{Message, message},
    text,
    words::percent,
};
use grader_model::{
    Shape,
    finding::pattern::{Axis, Coverage, Layout},
};
use std::ops::Range;

const PLAIN_FRACTIONS: [(u8, u8); 9] = [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 6), (1, 8), (1, 9), (1, 16)];
/// A share below this is introduced by "only".
const SMALL_SHARE: f64 = 0.8;

pub fn of(coverage: &Coverage, shape: Shape) -> Message {
    let unit = if coverage.in_bytes { "byte" } else { noun(shape) };
    let message = match &coverage.layout {
        Layout::Prefix(len) => prefix(coverage, *len),
        Layout::Run(run) => message!("coverage-run", places = span(unit, run)),
        Layout::Rectangle { columns, rows } => {
            message!("coverage-rectangle", places = rectangle(coverage, unit, columns, rows))
        }
        Layout::Periodic { axis, cycle } => periodic(coverage, unit, *axis, cycle),
        Layout::Scattered => message!("coverage-scattered"),
    };
    message
        .with("unit", unit)
        .with("total", coverage.total)
        .with("untouched", coverage.untouched)
        .with("is_right", coverage.is_right)
        .with("is_small", coverage.fraction < SMALL_SHARE)
        .with("amount", amount(coverage.fraction))
}

/// `1/3`, or a percentage when no plain fraction is near.
fn amount(share: f64) -> String {
    let is_near = |&(above, below): &(u8, u8)| (share * f64::from(below) / f64::from(above) - 1.0).abs() < 0.012;
    PLAIN_FRACTIONS
        .into_iter()
        .find(is_near)
        .map_or_else(|| percent(share), |(above, below)| format!("{above}/{below}"))
}

fn prefix(&Coverage { width, total, block, .. }: &Coverage, len: usize) -> Message {
    let (height, whole_rows, left) = (total / width, len / width, total - len);
    let id = if block.is_some() {
        "coverage-last-block"
    } else if whole_rows == 0 && height > 1 {
        "coverage-within-a-row"
    } else if left == 1 {
        "coverage-last-place"
    } else {
        "coverage-prefix"
    };
    message!(id, len, left, block, height, whole_rows, rows = span("row", &(0..whole_rows)), more = len % width)
}

fn rectangle(coverage: &Coverage, unit: &str, columns: &Range<usize>, rows: &Range<usize>) -> String {
    let (width, height) = (coverage.width, coverage.total / coverage.width);
    if height == 1 {
        return span(unit, columns);
    }
    let id = match (columns.len() < width, rows.len() < height) {
        (true, true) => "rectangle-of-both",
        (true, false) => "rectangle-of-columns",
        (false, _) => "rectangle-of-rows",
    };
    let across = if coverage.in_bytes { "byte" } else { "column" };
    text!(id, width, height, columns = span(across, columns), rows = span("row", rows))
}

fn periodic(coverage: &Coverage, unit: &str, axis: Axis, cycle: &[bool]) -> Message {
    let step = match axis {
        Axis::Flat => unit,
        Axis::Columns if coverage.in_bytes => "byte-of-row",
        Axis::Columns => "column",
        Axis::Rows => "row",
    };
    let (period, done) = (cycle.len(), cycle.iter().filter(|&&done| done).count());
    let cycle = if done == 1 {
        "one-done"
    } else if done + 1 == period {
        "one-missing"
    } else if cycle[..done].contains(&false) {
        "some-done"
    } else {
        "first-done"
    };
    message!("coverage-periodic", cycle, step, period, done)
}
