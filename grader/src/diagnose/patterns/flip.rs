//! The right values, mirrored.

use super::{shift, view::View};
use crate::diagnose::{Finding, Kind};

const ADVICE: &str = "An index counts from the wrong end, as in `height - 1 - y` or `n - 1 - i`. Row 0 is the top row, in the input and in the output alike.";

pub fn find(view: &View) -> Option<Finding> {
    let (width, height, channels) = view.extents();
    let mirrors = [
        (
            "horizontal",
            [true, false, false],
            if view.is_flat() { "in reverse order" } else { "mirrored left to right" },
        ),
        ("vertical", [false, true, false], "upside down"),
        ("both", [true, true, false], "turned by 180°"),
        ("both", [true, true, true], "turned by 180° with red and blue swapped, so its bytes are in reverse order"),
        (
            "horizontal",
            [true, false, true],
            "mirrored left to right with red and blue swapped, so each row's bytes are in reverse order",
        ),
    ];
    let possible = |(_, [_, rows, colours], _): &(_, [bool; 3], _)| (height > 1 || !rows) && (channels > 1 || !colours);
    mirrors.into_iter().filter(possible).find_map(|(axis, [columns, rows, colours], how)| {
        let turn = |turned: bool, at: i64, len: i64| if turned { len - 1 - at } else { at };
        let mirrored = (0..view.expected.len()).filter_map(|index| {
            let (x, y, channel) = view.place(index);
            view.expected_at(turn(columns, x, width), turn(rows, y, height), turn(colours, channel, channels))
        });
        // `width - x` mirrors too, one place off.
        let distance = shift::displacement(view, &mirrored.collect::<Vec<_>>())?;
        let message = format!("the output is {how}{}", if distance == 0 { "" } else { ", and displaced too" });
        Some(Finding::new(Kind::Flip, message).advise(ADVICE).measure("axis", axis))
    })
}
