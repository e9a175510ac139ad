//! Off by one.

use super::view::{View, share};
use crate::{
    diagnose::{Finding, Kind},
    words::percent,
};

pub fn find(view: &View) -> Option<Finding> {
    let wrong = view.miswritten();
    let fraction = wrong.clone().count() as f64 / view.written().count() as f64;
    let above = share(wrong.clone(), |index| view.error(index) > 0.0);
    let (message, advice) = if view.shape.element.is_float() {
        if wrong.clone().all(|index| view.error(index).abs() <= 1e-3 * view.expected[index].abs()) {
            (
                "off by less than 0.1%, which is still past the tolerance".into(),
                "Precision is lost. Look for a constant with too few digits, a fast intrinsic, or many small terms added to one large float.",
            )
        } else if wrong.clone().all(|index| view.actual[index] == view.expected[index].trunc())
            && wrong.clone().any(|index| view.actual[index] != 0.0)
        {
            (
                "cut down to whole numbers".into(),
                "A value passes through an integer: an `int` variable, or a division of two integers.",
            )
        } else {
            return None;
        }
    } else {
        // Negating a byte in place of complementing it is off by one too, and wraps at the very end.
        let off = |index: usize| {
            if view.is_picture() && view.error(index).abs() == 255.0 { 1.0 } else { view.error(index).abs() }
        };
        let wraps = share(wrong.clone(), |index| view.error(index).abs() == 255.0);
        let largest = wrong.clone().map(off).fold(0.0, f64::max);
        let twice = largest == 2.0 && above.fract() == 0.0 && share(wrong.clone(), |index| off(index) == 2.0) < 0.25;
        // A count that is one short has lost an update, and was never rounded.
        if largest != 1.0 && !twice || wraps > 0.2 || !view.is_picture() && wrong.clone().count() < 8 {
            return None;
        }
        let by = if twice { "by 1 or 2" } else { "by 1" };
        match above {
            1.0 => (
                format!("too high {by}"),
                "The result is rounded to nearest or up where the task rounds down. Look for `+ 0.5`, `round`, or half the divisor added before dividing.",
            ),
            0.0 => (
                format!("too low {by}"),
                "The result is rounded down too often or too early. Look for two divisions in a row, or a multiplication by a reciprocal that is slightly too small.",
            ),
            _ => (
                format!("off {by}"),
                "The rounding differs from the task's. Look for floats or an approximate reciprocal in place of an exact division.",
            ),
        }
    };
    let message = format!(
        "{} of the values are {message}{}",
        percent(fraction),
        if fraction < 1.0 { ", and the rest are right" } else { "" }
    );
    (fraction > 0.0).then(|| Finding::new(Kind::Rounding, message).advise(advice).measure("fraction", fraction))
}
