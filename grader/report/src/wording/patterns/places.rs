//! Patterns that say where the output is wrong, or where its values have moved.

use super::{is_flat, noun, signed};
use crate::{
    catalogue::{Message, message},
    text,
};
use grader_model::{
    Shape,
    data::is_picture,
    finding::pattern::{Seam, SeamUnit, StrideLayout},
};

/// A message about a frame that has these widths on the left, right, top and bottom.
pub fn band(id: &str, bands: [usize; 4], shape: Shape) -> Message {
    let edges: Vec<_> = (0..4).filter(|&edge| bands[edge] > 0).collect();
    let widest = bands.into_iter().max().unwrap_or(0);
    let is_uneven = edges.iter().any(|&edge| bands[edge] < widest);
    let extent = match edges[..] {
        [] => "corners",
        [0, 1] if is_flat(shape) => "both-ends",
        [0] if is_flat(shape) => "start",
        [1] if is_flat(shape) => "end",
        [_] => "one-edge",
        [_, _, _, _] => "all-edges",
        _ => "some-edges",
    };
    let edges: Vec<_> = edges.into_iter().map(|edge| text!("edge", edge)).collect();
    message!(id, extent, edges, widest, is_uneven)
}

pub fn seams(seams: &[Seam], shape: Shape) -> Message {
    let unit_of = |seam: &Seam| match seam.unit {
        SeamUnit::Column => "column",
        SeamUnit::Row => "row",
        SeamUnit::Place => noun(shape),
        SeamUnit::Byte => "byte",
    };
    let describe = |seam: &Seam| {
        let Seam { period, before, after, .. } = *seam;
        let id = match (before, after) {
            (1, 0) | (0, 1) => "seam-single",
            (_, 0) => "seam-before",
            (0, _) => "seam-after",
            _ if before == after => "seam-even",
            _ => "seam-uneven",
        };
        text!(id, period, before, after, unit = unit_of(seam))
    };
    let ignores_rows = |seam: &Seam| seam.unit == SeamUnit::Byte || seam.unit == SeamUnit::Place && is_picture(shape);
    let in_memory_order = seams.iter().any(ignores_rows);
    message!("seams", in_memory_order, seams = seams.iter().map(describe).collect::<Vec<_>>())
}

pub fn shift(dx: i64, dy: i64, shape: Shape) -> Message {
    let way = |distance: i64, back: &str, forward: &str| {
        let way = if distance < 0 { back } else { forward };
        (distance != 0).then(|| text!("shift-way", way, distance = distance.unsigned_abs(), noun = noun(shape)))
    };
    let ways = if is_flat(shape) {
        [way(dx, "early", "late"), None]
    } else {
        [way(dx, "left", "right"), way(dy, "up", "down")]
    };
    message!("shift", dx = signed(dx), dy = signed(dy), ways = ways.iter().flatten().collect::<Vec<_>>())
}

/// The catalogue's key for a flip that reverses these axes.
pub fn mirror(columns: bool, rows: bool, channels: bool, shape: Shape) -> &'static str {
    match (columns, rows, channels) {
        (false, ..) => "rows",
        (true, false, false) if is_flat(shape) => "reversed",
        (true, false, false) => "columns",
        (true, false, true) => "row-bytes",
        (true, true, false) => "both",
        (true, true, true) => "all-bytes",
    }
}

pub fn layout(layout: StrideLayout, shape: Shape) -> String {
    let unit = if is_picture(shape) { "byte" } else { "element" };
    match layout {
        StrideLayout::Planar => text!("stride-planar"),
        StrideLayout::Transposed => text!("stride-transposed"),
        StrideLayout::PixelSize(used) => text!("stride-pixel-size", used, unit, right = shape.channels),
        StrideLayout::RowValues(used) => text!("stride-row", used, unit, right = shape.width * shape.channels),
        StrideLayout::RowPixels { pixels, sheared } => {
            let id = match (pixels == shape.height, sheared) {
                (true, _) => "stride-row-of-height",
                (false, true) => "stride-row-sheared",
                (false, false) => "stride-row",
            };
            text!(id, used = pixels, unit = noun(shape), right = shape.width)
        }
    }
}
