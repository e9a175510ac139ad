//! Made from the wrong set of neighbours: too many, too few, or along one direction only.

use super::{
    filter::{Combine, Filter},
    view::View,
};
use grader_model::finding::pattern::{Pattern, Window, WindowFault, WindowSize};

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

pub fn find(view: &View) -> Option<Pattern> {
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
        return Some(Pattern::Shift { dx: moved.0, dy: moved.1 });
    }
    let (width, height, taps) = (side(columns), side(rows), used.support().count());
    let fault = match breadth(used) / breadth(right) {
        _ if height == 1 && width > 1 && side(right_rows) > 1 => WindowFault::Horizontal,
        _ if width == 1 && height > 1 && side(right_columns) > 1 => WindowFault::Vertical,
        _ if taps == width && taps == height && taps > 1 => WindowFault::Diagonal,
        1.15.. => WindowFault::Wide,
        ..0.87 => WindowFault::Narrow,
        _ => WindowFault::Shape,
    };
    let all_positive = right.support().all(|(dx, dy)| right.weight(dx, dy) > 0.0);
    let centre = |(first, last): (i64, i64)| first + last;
    Some(Pattern::Window(Window {
        fault,
        smooths: is_sum(right) && right.support().count() > 1 && all_positive,
        used: size(used),
        right: size(right),
        reach: [columns, rows],
        off_centre: used.reach().map(centre) != right.reach().map(centre),
        gain: ((gain - 1.0).abs() > 0.08).then_some(gain),
    }))
}

fn side((first, last): (i64, i64)) -> usize {
    (last - first + 1) as usize
}

fn size(filter: &Filter) -> WindowSize {
    let [across, down] = if filter.is_even() { filter.reach().map(side) } else { filter.extent() };
    let taps = filter.support().count();
    WindowSize { across, down, taps: (filter.is_even() && taps != across * down).then_some(taps) }
}
