//! The right picture, scaled or offset.

use super::{
    fit::{Fit, fit},
    view::{View, mean, share, spread},
};
use grader_model::finding::pattern::{Brightness, Change, Pattern};

/// The output against the expected one as a straight line, leaving out what was clamped or wrapped.
fn line(view: &View) -> Option<Fit> {
    let rows = |keep: &dyn Fn(usize) -> bool| {
        let usable = view.central().iter().filter(|&&index| {
            keep(index) && !view.is_clamped(view.expected[index]) && !(view.is_picture() && view.actual[index] == 255.0)
        });
        usable.map(|&index| (vec![view.expected[index]], view.actual[index])).collect()
    };
    let rough = fit(rows(&|_| true))?;
    let near = |index: usize| {
        (view.actual[index] - predict(&rough, view.expected[index])).abs() <= 2.5 * rough.residual + view.unit
    };
    fit(rows(&|index| near(index) && (view.actual[index] != 0.0 || rough.weights[0] < 0.2 || !view.is_picture())))
        .filter(|line| line.weights[0] > 0.0)
}

fn predict(line: &Fit, expected: f64) -> f64 {
    line.weights[0] * expected + line.offset
}

pub fn find(view: &View) -> Option<Pattern> {
    let constant = |level: f64| {
        view.suspects().len() * 2 > view.central().len()
            && view.central().iter().all(|&index| view.actual[index] == level)
    };
    if constant(0.0) {
        return Some(Pattern::Brightness(Brightness::AllZero));
    } else if view.is_picture()
        && share(view.central(), |&index| view.actual[index] == 255.0) > 0.9
        && view.suspects().len() * 2 > view.central().len()
    {
        return Some(Pattern::Brightness(Brightness::WashedOut));
    }
    let line = line(view)?;
    let slack = (1.0 + 0.6 * line.weights[0]) * view.unit;
    let clamp = |value: f64| if view.is_picture() { value.clamp(0.0, 255.0) } else { value };
    let varied = spread(view.central().iter().map(|&index| view.actual[index])) > 1.3 * line.residual;
    let fits =
        view.explains(|index| Some((view.actual[index] - clamp(predict(&line, view.expected[index]))).abs() <= slack));
    (varied && fits && line.residual <= 0.45 * slack && is_plain(view)).then(|| describe(view, &line, false))
}

/// Whether the errors are larger than rounding gives.
fn is_plain(view: &View) -> bool {
    share(view.central(), |&index| view.error(index).abs() > view.unit) > 0.05
}

/// The same with some noise on it, as when each term of a sum is rounded.
pub fn roughly(view: &View) -> Option<Pattern> {
    let line = line(view)?;
    let errors = || view.central().iter().map(|&index| view.error(index));
    let (bias, variety) = (mean(errors()), spread(view.central().iter().map(|&index| view.actual[index])));
    let one_sided = share(errors(), |error| error * bias > 0.0) > 0.95;
    (one_sided && is_plain(view) && bias.abs() > 2.0 * line.residual && line.residual < 0.2 * variety)
        .then(|| describe(view, &line, true))
}

fn describe(view: &View, line: &Fit, noisy: bool) -> Pattern {
    let typical = mean(view.central().iter().map(|&index| view.expected[index]));
    let (slope, change) = (line.weights[0], predict(line, typical) - typical);
    let gain = 1.0 + (change + if view.shape.element.is_float() { 0.0 } else { 0.5 * (1.0 - slope) }) / typical;
    let mainly = if (slope - gain).abs() < 0.4 * (gain - 1.0).abs().min(gain) {
        Some(Change::Factor(gain))
    } else if (slope - 1.0).abs() < 0.4 * (gain - 1.0).abs() {
        Some(Change::Difference(change))
    } else {
        None
    };
    Pattern::Brightness(Brightness::Linear { slope, offset: line.offset, noisy, darker: change < 0.0, mainly })
}
