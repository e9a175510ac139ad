//! No pattern fits: the plain facts, and the neighbourhood of the first wrong value.

use super::{Wording, is_flat, outputs, span};
use crate::{
    catalogue::{Message, message},
    text,
    words::{rounded, value},
};
use grader_model::{
    Shape,
    finding::pattern::{Extent, Mismatch, Sample},
};

const LABEL_WIDTH: usize = 9;

pub fn of(facts: &Mismatch, shape: Shape, output: Option<&str>) -> Wording {
    let (first, index) = (&facts.first, facts.first.index);
    let (x, y) = (index % shape.width, index / shape.width);
    let place = outputs::element(output, shape, [x, y]);
    let place = place.unwrap_or_else(|| text!("mismatch-place", flat = is_flat(shape), index, x, y));
    let mut wording = Wording::from(how_many(facts, shape));
    wording.add_clause(text!("mismatch-first", place, actual = actual(first), expected = expected(first)));
    if let Some(mean) = facts.mean_error {
        let (mean, largest) = (value(rounded(mean, 2)), value(facts.largest_error));
        wording.add_clause(text!("mismatch-errors", mean, largest));
    }
    if facts.not_finite > 0 {
        let which = match facts.infinite {
            0 => "nan",
            infinite if infinite == facts.not_finite => "infinite",
            _ => "both",
        };
        let clause = Wording::from(message!("mismatch-not-finite", count = facts.not_finite, which));
        wording.add_clause(clause.message);
        wording.advice = clause.advice;
    } else if facts.is_negative {
        wording.add_clause(text!("mismatch-negative"));
    }
    wording.detail = Some(format!("{}\n{}", text!("mismatch-around", place), neighbourhood(facts)));
    wording
}

fn how_many(facts: &Mismatch, shape: Shape) -> Message {
    let message = match &facts.extent {
        None => message!("mismatch", extent = "none"),
        Some(Extent::LastBlock(block)) => message!("mismatch", extent = "last-block", block),
        Some(Extent::Rectangle { columns, .. }) if is_flat(shape) => {
            message!("mismatch", extent = "run", columns = span("element", columns))
        }
        Some(Extent::Rectangle { columns, rows }) => {
            message!("mismatch", extent = "rectangle", columns = span("column", columns), rows = span("row", rows))
        }
    };
    let share = facts.wrong as f64 / shape.pixels() as f64;
    message.with("wrong", facts.wrong).with("total", shape.pixels()).with("share", share).about(shape)
}

/// A value that was never written shows as a dash.
fn actual(sample: &Sample) -> String {
    let values = sample.actual.iter().map(|bits| bits.map_or("-".into(), |bits| value(bits.value())));
    values.collect::<Vec<_>>().join(",")
}

fn expected(sample: &Sample) -> String {
    sample.expected.iter().map(|bits| value(bits.value())).collect::<Vec<_>>().join(",")
}

/// The student's values above the expected ones, in aligned columns.
fn neighbourhood(facts: &Mismatch) -> String {
    let grid = |show: fn(&Sample) -> String| -> Vec<Vec<String>> {
        let mark = |sample: &Sample| if sample.index == facts.first.index { "*" } else { "" };
        let cell = |sample: &Sample| format!("{}{}", mark(sample), show(sample));
        facts.around.iter().map(|row| row.iter().map(cell).collect()).collect()
    };
    let grids = [(text!("label-yours"), grid(actual)), (text!("label-expected"), grid(expected))];
    let width = grids.iter().flat_map(|(_, grid)| grid).flatten().map(String::len).max().unwrap_or(0) + 2;
    let mut lines = String::new();
    for (mut label, grid) in grids {
        for row in grid {
            let cells: String = row.iter().map(|cell| format!("{cell:>width$}")).collect();
            lines += &format!("{:LABEL_WIDTH$}{cells}\n", std::mem::take(&mut label));
        }
    }
    lines
}
