//! Values that wrap around.

use super::view::{View, WIDEST_MARGIN, share};
use grader_model::finding::pattern::{Overflow, Pattern};
use std::collections::BTreeMap;

/// The most values that a sum is taken to be divided by.
const LARGEST_DIVISOR: u32 = 2000;

pub fn find(view: &View) -> Option<Pattern> {
    fault(view).map(Pattern::Overflow)
}

fn fault(view: &View) -> Option<Overflow> {
    if view.shape.element.is_float() || view.miswritten().next().is_none() {
        return None;
    } else if view.shape.element.size() > 1 {
        return narrow_integer(view);
    }
    // A wide window has fewer values, and so another divisor, further from the edges than usual.
    let narrow = || [WIDEST_MARGIN, view.margin()].into_iter().find_map(|margin| narrow_sum(view, margin));
    unclamped(view).or_else(narrow).or_else(|| too_large(view)).or_else(|| signed_byte(view))
}

fn narrow_integer(view: &View) -> Option<Overflow> {
    let bits = [32, 16, 8]
        .into_iter()
        .find(|&bits| view.miswritten().all(|index| view.error(index) % 2f64.powi(bits) == 0.0))?;
    Some(Overflow::NarrowInteger { bits: bits as u32 })
}

fn unclamped(view: &View) -> Option<Overflow> {
    let at_an_end = |index: usize| view.is_clamped(view.expected[index]);
    let roomy = share(view.central(), |&index| !at_an_end(index)) > 0.1;
    (roomy && view.miswritten().all(at_an_end) && view.miswritten().count() >= 4).then_some(Overflow::Unclamped)
}

/// A sum of `n` values that wraps at 2^bits makes their mean wrong by multiples of 2^bits / n.
fn narrow_sum(view: &View, margin: usize) -> Option<Overflow> {
    let inner: Vec<_> = view.central().iter().copied().filter(|&index| view.is_inside(index, margin)).collect();
    let largest = inner.iter().map(|&index| view.error(index).abs()).fold(0.0, f64::max);
    let periods = [8, 16].into_iter().flat_map(|bits| {
        (1..=LARGEST_DIVISOR).map(move |divisor| (bits, divisor, 2f64.powi(bits) / f64::from(divisor)))
    });
    // The longest first, as errors of one size are also multiples of many a shorter period.
    let mut periods: Vec<_> = periods.filter(|&(.., period)| (5.0..256.0).contains(&period)).collect();
    // Among nearly equal ones, a byte is the likelier.
    let rank = |&(bits, _, period): &(i32, u32, f64)| period + if bits == 8 { 4.0 } else { 0.0 };
    periods.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    // A negative mean is rounded up, and stored as a large byte. That allows more, so it is tried last.
    let mut guesses = [&[0.0][..], &[0.0, 256.0]]
        .into_iter()
        .flat_map(|borrowed| periods.iter().map(move |&period| (borrowed, period)));
    guesses.find_map(|(borrowed, (bits, divisor, period))| {
        let wraps = |index: usize| {
            let whole =
                |wraps: &f64| wraps.round() >= 0.0 && (-2.001..1.001).contains(&((wraps - wraps.round()) * period));
            let mut counts = borrowed.iter().map(|borrowed| (borrowed - view.error(index)) / period);
            counts.find(whole).map(|wraps| wraps.round() as i64)
        };
        let fits = |index: usize| wraps(index).is_some();
        // With the borrow, errors of a few units also fit a period that goes into 256 nearly whole.
        if largest < period - 3.0 {
            return None;
        }
        if !view.explains(|index| view.is_inside(index, margin).then(|| fits(index)))
            || share(&inner, |&index| fits(index)) < 0.99
        {
            return None;
        }
        // One count of wraps for all, and in one direction, would be a plain offset.
        let mut counts = BTreeMap::<_, usize>::new();
        inner
            .iter()
            .filter_map(|&index| Some((wraps(index)?, view.error(index) > 2.0)))
            .for_each(|wraps| *counts.entry(wraps).or_default() += 1);
        let varied = counts.values().all(|&count| count * 200 < inner.len() * 199);
        let ceiling = inner.iter().map(|&index| view.actual[index]).fold(0.0, f64::max);
        let (bits, terms) = (bits as u32, divisor);
        let fault = if ceiling <= period {
            Overflow::NarrowSum { bits, terms, ceiling }
        } else {
            Overflow::NarrowTerms { bits, terms }
        };
        let is_a_sum =
            || view.expected_filter().is_none_or(|filter| filter.support().count() > 1 || filter.residual > 0.1);
        (varied && (bits == 8 || counts.len() <= 3) && is_a_sum()).then_some(fault)
    })
}

/// The right value times some factor, or plus some offset, in a byte that cannot hold it.
fn too_large(view: &View) -> Option<Overflow> {
    let gains = std::iter::successors(Some(1.0f64), |gain| Some(gain * 1.0007))
        .take_while(|&gain| gain < 90.0)
        .map(|gain| (gain, 0.0));
    let (gain, offset) = gains.chain((1..256).map(|offset| (1.0, f64::from(offset)))).find(|&(gain, offset)| {
        let whole = |index: usize| gain * (view.expected[index] + 0.5) + offset - 0.5;
        let apart = |index: usize| ((view.actual[index] - whole(index) + 128.0).rem_euclid(256.0) - 128.0).abs();
        // Where only the brightest few wrap, the scale is the thing to name.
        let wrapped = || share(view.central(), |&index| whole(index) >= 256.0);
        view.explains(|index| Some(apart(index) <= 0.6 + 0.6 * gain))
            && wrapped() > 0.1
            && (offset == 0.0 || wrapped() < 0.9)
    })?;
    let by = offset as u32;
    Some(if by == 0 { Overflow::TooLarge { gain } } else { Overflow::TooHigh { by, or_too_low_by: 256 - by } })
}

fn signed_byte(view: &View) -> Option<Overflow> {
    let high = |index: &usize| view.expected[*index] >= 128.0;
    let fits = view.miswritten().all(|index| high(&index))
        && share(view.central().iter().copied().filter(high), |index| view.wrong[index]) > 0.2;
    (fits && share(view.central(), |index| !high(index)) > 0.05).then_some(Overflow::SignedByte)
}
