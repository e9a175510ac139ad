//! Off by one, or by less.

use super::view::{View, share};
use grader_model::finding::pattern::{Pattern, RoundingFault};

pub fn find(view: &View) -> Option<Pattern> {
    let fraction = view.miswritten().count() as f64 / view.written().count() as f64;
    let fault = if view.shape.element.is_float() { of_floats(view) } else { of_integers(view) }?;
    (fraction > 0.0).then_some(Pattern::Rounding { fault, fraction })
}

fn of_floats(view: &View) -> Option<RoundingFault> {
    if view.miswritten().all(|index| view.error(index).abs() <= 1e-3 * view.expected[index].abs()) {
        return Some(RoundingFault::Imprecise);
    }
    let truncated = view.miswritten().all(|index| view.actual[index] == view.expected[index].trunc());
    (truncated && view.miswritten().any(|index| view.actual[index] != 0.0)).then_some(RoundingFault::Truncated)
}

fn of_integers(view: &View) -> Option<RoundingFault> {
    let wrong = view.miswritten();
    let above = share(wrong.clone(), |index| view.error(index) > 0.0);
    // Negating a byte in place of complementing it is off by one too, and wraps at the very end.
    let off = |index: usize| {
        if view.is_picture() && view.error(index).abs() == 255.0 { 1.0 } else { view.error(index).abs() }
    };
    let wraps = share(wrong.clone(), |index| view.error(index).abs() == 255.0);
    let largest = wrong.clone().map(off).fold(0.0, f64::max);
    let by_two = largest == 2.0 && above.fract() == 0.0 && share(wrong.clone(), |index| off(index) == 2.0) < 0.25;
    // A count that is one short has lost an update, and was never rounded.
    if largest != 1.0 && !by_two || wraps > 0.2 || !view.is_picture() && wrong.clone().count() < 8 {
        return None;
    }
    Some(match above {
        1.0 => RoundingFault::TooHigh { by_two },
        0.0 => RoundingFault::TooLow { by_two },
        _ => RoundingFault::Either,
    })
}
