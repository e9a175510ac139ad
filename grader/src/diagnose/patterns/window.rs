//! Made from the wrong set of neighbours: too many, too few, or along one direction only.

use super::{
    filter::{Combine, Filter},
    shift,
    view::{View, signed},
};
use crate::{
    diagnose::{Finding, Kind},
    words::count,
};

const SIZE_ADVICE: &str = "Check the loops' bounds (`<` for `<=`, a radius taken for a width, a constant in place of the parameter), and how many passes the host runs.";
const DIRECTION_ADVICE: &str = "One loop's counter never reaches the index. Check that both offsets are used, each on its own axis, and that the row's offset is multiplied by the width.";

/// The mean squared distance of the neighbours from their centre.
fn breadth(filter: &Filter) -> f64 {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        let weighted = filter.support().map(|(dx, dy)| (filter.weight(dx, dy).abs(), of(dx as f64, dy as f64)));
        let (sum, total) =
            weighted.fold((0.0, 0.0), |(sum, total), (weight, value)| (sum + weight * value, total + weight));
        sum / total
    };
    mean(&|dx, dy| dx * dx + dy * dy) - mean(&|dx, _| dx).powi(2) - mean(&|_, dy| dy).powi(2)
}

pub fn find(view: &View) -> Option<Finding> {
    let (right, used) = (view.expected_filter()?, view.actual_filter()?);
    let is_sum = |filter: &Filter| matches!(filter.combine, Combine::Sum(_));
    let gain = used.gain() / right.gain();
    let comparable = (is_sum(right) && is_sum(used) || right.combine == used.combine) && (0.1..5.0).contains(&gain);
    let untouched = used.support().eq([(0, 0)]) && (gain - 1.0).abs() < 0.02;
    if !comparable
        || !used.is_clear()
        || !right.is_clear()
        || untouched
        || view.suspects().is_empty()
        || used.resembles(right, (0, 0))
    {
        return None;
    }
    let ([columns, rows], [right_columns, right_rows]) = (used.reach(), right.reach());
    let moved = (right_columns.0 - columns.0, right_rows.0 - rows.0);
    if used.resembles(right, moved) {
        return Some(shift::moved(view, moved));
    }
    let side = |(first, last): (i64, i64)| (last - first + 1) as usize;
    let (width, height, taps) = (side(columns), side(rows), used.support().count());
    let size = |filter: &Filter| {
        let ([across, down], taps) =
            (if filter.is_even() { filter.reach().map(side) } else { filter.extent() }, filter.support().count());
        let whole =
            if view.is_flat() { count(across, "element") } else { format!("{across}×{down} {}s", view.noun()) };
        if taps == across * down || !filter.is_even() { whole } else { format!("{taps} of {whole}") }
    };
    let smooths = right.support().count() > 1 && right.support().all(|(dx, dy)| right.weight(dx, dy) > 0.0);
    let verb = if smooths && is_sum(right) { "smoothed" } else { "filtered" };
    let (fault, what, advice) = match breadth(used) / breadth(right) {
        _ if height == 1 && width > 1 && side(right_rows) > 1 => {
            ("horizontal", format!("{verb} along rows only"), DIRECTION_ADVICE)
        }
        _ if width == 1 && height > 1 && side(right_columns) > 1 => {
            ("vertical", format!("{verb} along columns only"), DIRECTION_ADVICE)
        }
        _ if taps == width && taps == height && taps > 1 => {
            ("diagonal", format!("{verb} along a diagonal only"), DIRECTION_ADVICE)
        }
        1.15.. => ("wide", format!("{verb} too much"), SIZE_ADVICE),
        ..0.87 => ("narrow", format!("{verb} too little"), SIZE_ADVICE),
        _ => (
            "shape",
            format!("{verb} with the wrong neighbours or weights"),
            "Some neighbours are skipped, counted twice or weighted wrongly. Check the conditions inside the loops.",
        ),
    };
    let mut message = format!("the output is {what}: each value comes from {}", size(used));
    message += &if size(used) == size(right) {
        " with other weights than the task's".into()
    } else {
        format!(", and should come from {}", size(right))
    };
    if columns.0 + columns.1 != right_columns.0 + right_columns.1 || rows.0 + rows.1 != right_rows.0 + right_rows.1 {
        let range = |(first, last)| format!("{} to {}", signed(first), signed(last));
        message += &format!(
            "; the window is off centre, with offsets {}{}",
            range(columns),
            if view.is_flat() { String::new() } else { format!(" in x and {} in y", range(rows)) }
        );
    }
    if (gain - 1.0).abs() > 0.08 {
        message += &format!("; it is also scaled by {gain:.2}");
    }
    Some(
        Finding::new(Kind::Window, message)
            .advise(advice)
            .measure("fault", fault)
            .measure("width", width)
            .measure("height", height),
    )
}
