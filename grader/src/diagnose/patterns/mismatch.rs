//! No pattern fits: the plain facts, and the neighbourhood of the first wrong value.

use super::{
    layout::{bounds, span},
    view::{View, mean},
};
use crate::{
    diagnose::{Finding, Kind},
    words::{count, number, percent, value},
};

pub fn describe(view: &View) -> Finding {
    let (channels, width, noun) = (view.shape.channels, view.shape.width, view.noun());
    let pixels = (0..view.shape.pixels()).filter(|pixel| view.wrong[pixel * channels..][..channels].contains(&true));
    let (wrong, total) = (pixels.clone().count(), view.shape.pixels());
    let first = view.miswritten().next().map(|index| index / channels).or(pixels.clone().next()).unwrap_or(0);
    let place = if view.is_flat() {
        format!("element {}", number(first))
    } else {
        format!("({}, {})", first % width, first / width)
    };
    let shown = |values: &[f64], pixel: usize, is_actual: bool| {
        let values = (pixel * channels..(pixel + 1) * channels)
            .map(|index| if is_actual && view.unwritten[index] { "-".into() } else { value(values[index]) });
        values.collect::<Vec<_>>().join(",")
    };
    let errors = || view.miswritten().map(|index| view.error(index).abs()).filter(|error| error.is_finite());
    let mut message = format!(
        "{} of {} {} wrong ({})",
        number(wrong),
        count(total, noun),
        if wrong == 1 { "is" } else { "are" },
        percent(wrong as f64 / total as f64)
    );
    if wrong > 1 {
        message += &extent(view, pixels);
    }
    message += &format!(
        "; the first, {place}, is {} and should be {}",
        shown(&view.actual, first, true),
        shown(&view.expected, first, false)
    );
    let largest = errors().fold(0.0, f64::max);
    if errors().count() > 1 {
        message += &format!(
            "; values are off by {} on average and {} at most",
            value(format!("{:.1e}", mean(errors())).parse().unwrap_or(0.0)),
            value(largest)
        );
    }
    let not_numbers = view.miswritten().filter(|&index| !view.actual[index].is_finite()).count();
    if not_numbers > 0 {
        message += &format!("; {} are infinite or not a number", number(not_numbers));
    } else if view.is_picture() && view.holds(|index| Some(255.0 - view.expected[index])) {
        message += "; it is the negative of the right picture";
    }
    let (x, y, _) = view.place(first * channels);
    let (across, down) = if view.is_flat() { (2, 0) } else { (1, 1) };
    let grid = |values: &[f64], is_actual: bool| -> Vec<Vec<String>> {
        let cell =
            |pixel: usize| format!("{}{}", if pixel == first { "*" } else { "" }, shown(values, pixel, is_actual));
        let row = |y| (x - across..=x + across).filter_map(|x| Some(cell(view.index(x, y, 0)? / channels))).collect();
        (y - down..=y + down).map(row).filter(|row: &Vec<_>| !row.is_empty()).collect()
    };
    let grids = [("yours", grid(&view.actual, true)), ("expected", grid(&view.expected, false))];
    let cell = grids.iter().flat_map(|(_, grid)| grid).flatten().map(String::len).max().unwrap_or(0) + 2;
    let mut detail = format!("around {place}, marked *\n");
    for (label, grid) in &grids {
        for (index, row) in grid.iter().enumerate() {
            detail += &format!(
                "{:9}{}\n",
                if index == 0 { label } else { "" },
                row.iter().map(|text| format!("{text:>cell$}")).collect::<String>()
            );
        }
    }
    let finding = Finding::new(Kind::Mismatch, message)
        .advise(format!("No known pattern fits. Work out that {noun} by hand, and print what its thread computes."));
    Finding { detail: Some(detail), ..finding.measure("wrong", wrong).measure("largest", largest) }
}

/// Where the wrong places lie, if that is a small part of the whole.
fn extent(view: &View, pixels: impl Iterator<Item = usize> + Clone) -> String {
    let (width, total) = (view.shape.width, view.shape.pixels());
    let (columns, rows) = bounds(pixels.clone(), width);
    let tail = total - pixels.min().unwrap_or(0);
    if let Some(block) = [256, 128, 512, 1024, 64, 32].into_iter().find(|&block| tail == total % block && total > block)
    {
        format!(", all in the last partial block of {block}")
    } else if columns.len() * rows.len() * 10 > total * 9 {
        String::new()
    } else if view.is_flat() {
        format!(", all in {}", span("element", &columns))
    } else {
        format!(", all in {} of {}", span("column", &columns), span("row", &rows))
    }
}
