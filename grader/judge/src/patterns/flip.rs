//! The right values, mirrored.

use super::{shift, view::View};
use grader_model::finding::Pattern;

/// Whether the columns, the rows and the channels are reversed.
const MIRRORS: [[bool; 3]; 5] =
    [[true, false, false], [false, true, false], [true, true, false], [true, true, true], [true, false, true]];

pub fn find(view: &View) -> Option<Pattern> {
    let (width, height, channels) = view.extents();
    let possible = |&[_, rows, colours]: &[bool; 3]| (height > 1 || !rows) && (channels > 1 || !colours);
    MIRRORS.into_iter().filter(possible).find_map(|[columns, rows, colours]| {
        let turn = |turned: bool, at: i64, len: i64| if turned { len - 1 - at } else { at };
        let mirrored = (0..view.expected.len()).filter_map(|index| {
            let (x, y, channel) = view.place(index);
            view.expected_at(turn(columns, x, width), turn(rows, y, height), turn(colours, channel, channels))
        });
        // `width - x` mirrors too, one place off.
        let distance = shift::displacement(view, &mirrored.collect::<Vec<_>>())?;
        Some(Pattern::Flip { columns, rows, channels: colours, displaced: distance != 0 })
    })
}
