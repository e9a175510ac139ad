//! The right picture, scaled or offset.

use super::{
    fit::{Fit, fit},
    view::{View, mean, share, spread},
};
use crate::{
    diagnose::{Finding, Kind},
    words::value,
};

const SCALE_ADVICE: &str = "The divisor is not the number of values that were added. Look for a count that starts at 1 or counts something else, a fixed divisor, or a shift in place of a division.";
const OFFSET_ADVICE: &str = "A constant is gained or lost. Look for a sum that does not start at 0, or for each term being divided, and so rounded down, before it is added.";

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

pub fn find(view: &View) -> Option<Finding> {
    let constant = |level: f64| {
        view.suspects().len() * 2 > view.central().len()
            && view.central().iter().all(|&index| view.actual[index] == level)
    };
    if constant(0.0) {
        let message = format!(
            "the kernel computes {} everywhere: the output is written, with zeros",
            if view.is_picture() { "black" } else { "0" }
        );
        let advice = "Look for an integer division that gives 0, as `1 / count` does, a sum that nothing is added to, or an input that never reached the device.";
        return Some(Finding::new(Kind::Brightness, message).advise(advice).measure("gain", 0.0));
    } else if view.is_picture()
        && share(view.central(), |&index| view.actual[index] == 255.0) > 0.9
        && view.suspects().len() * 2 > view.central().len()
    {
        return Some(
            Finding::new(Kind::Brightness, "nearly every value is 255, so the picture is washed out to white")
                .advise(SCALE_ADVICE),
        );
    }
    let line = line(view)?;
    let slack = (1.0 + 0.6 * line.weights[0]) * view.unit;
    let clamp = |value: f64| if view.is_picture() { value.clamp(0.0, 255.0) } else { value };
    let varied = spread(view.central().iter().map(|&index| view.actual[index])) > 1.3 * line.residual;
    let fits =
        view.explains(|index| Some((view.actual[index] - clamp(predict(&line, view.expected[index]))).abs() <= slack));
    (varied && fits && line.residual <= 0.45 * slack && is_plain(view)).then(|| describe(view, &line, ""))
}

/// Whether the errors are larger than rounding gives.
fn is_plain(view: &View) -> bool {
    share(view.central(), |&index| view.error(index).abs() > view.unit) > 0.05
}

/// The same with some noise on it, as when each term of a sum is rounded.
pub fn roughly(view: &View) -> Option<Finding> {
    let line = line(view)?;
    let errors = || view.central().iter().map(|&index| view.error(index));
    let (bias, variety) = (mean(errors()), spread(view.central().iter().map(|&index| view.actual[index])));
    let one_sided = share(errors(), |error| error * bias > 0.0) > 0.95;
    (one_sided && is_plain(view) && bias.abs() > 2.0 * line.residual && line.residual < 0.2 * variety)
        .then(|| describe(view, &line, "about "))
}

fn describe(view: &View, line: &Fit, about: &str) -> Finding {
    let typical = mean(view.central().iter().map(|&index| view.expected[index]));
    let (slope, change) = (line.weights[0], predict(line, typical) - typical);
    let gain = 1.0 + (change + if view.shape.element.is_float() { 0.0 } else { 0.5 * (1.0 - slope) }) / typical;
    let tone = match (view.is_picture(), change < 0.0) {
        (true, true) => "the picture is too dark",
        (true, false) => "the picture is too bright",
        (false, true) => "the output is too low",
        (false, false) => "the output is too high",
    };
    let rounded = |number: f64| value(format!("{number:.2e}").parse().unwrap_or(number));
    let (message, advice) = if (slope - gain).abs() < 0.4 * (gain - 1.0).abs().min(gain) {
        let inverse = if gain < 0.6 { format!(" (1/{})", rounded(1.0 / gain)) } else { String::new() };
        (format!("{tone}: every value is {about}{} times the right one{inverse}", rounded(gain)), SCALE_ADVICE)
    } else if (slope - 1.0).abs() < 0.4 * (gain - 1.0).abs() {
        (
            format!(
                "{tone}: every value is {about}{} {} the right one",
                rounded(change.abs()),
                if change < 0.0 { "below" } else { "above" }
            ),
            OFFSET_ADVICE,
        )
    } else {
        (
            format!(
                "every value is {about}{} times the right one, {} {}",
                rounded(slope),
                if line.offset < 0.0 { "minus" } else { "plus" },
                rounded(line.offset.abs())
            ),
            SCALE_ADVICE,
        )
    };
    Finding::new(Kind::Brightness, message).advise(advice).measure("gain", slope).measure("offset", line.offset)
}
