//! What sets the cases that fail apart from those that pass.

use super::output::is_tiny;
use crate::{
    data::{Shape, is_picture},
    words::{number, value},
};
use std::collections::BTreeMap;

pub struct Verdict<'a> {
    /// Of the first input.
    pub shape: Shape,
    pub parameters: &'a BTreeMap<String, f64>,
    pub passed: bool,
}

/// The usual sizes of blocks and tiles first, as several may fit.
const STEPS: [usize; 10] = [256, 16, 32, 128, 512, 1024, 64, 8, 4, 2];

type Property<T> = (&'static str, fn(Shape) -> T);

struct Split<'a> {
    passing: Vec<&'a Verdict<'a>>,
    failing: Vec<&'a Verdict<'a>>,
}

/// At most two true statements, each of which parts the failing cases exactly from the passing ones.
pub fn find(verdicts: &[Verdict]) -> Vec<String> {
    // A tiny case can pass or fail by accident, so it counts only when no other fails.
    let large_fails = verdicts.iter().any(|verdict| !verdict.passed && !is_tiny(verdict.shape));
    let (passing, failing) =
        verdicts.iter().filter(|verdict| !large_fails || !is_tiny(verdict.shape)).partition(|verdict| verdict.passed);
    let split = Split { passing, failing };
    let (Some(first), false) = (split.failing.first(), split.passing.is_empty()) else { return Vec::new() };
    let flat = verdicts.iter().all(|verdict| verdict.shape.height == 1);
    let mut clues: Vec<_> = first.parameters.keys().filter_map(|name| split.by_parameter(name)).collect();
    let shapes: [Property<bool>; 4] = [
        ("it is right on square images only", |shape| shape.width != shape.height),
        ("it is wrong only when the image is wider than it is tall", |shape| shape.width > shape.height),
        ("it is wrong only when the image is taller than it is wide", |shape| shape.width < shape.height),
        ("it is wrong on square images only", |shape| shape.width == shape.height),
    ];
    clues.extend(
        shapes
            .iter()
            .find(|(_, fails)| !flat && split.parts(|verdict| fails(verdict.shape)))
            .map(|(clue, _)| if is_picture(first.shape) { clue.to_string() } else { clue.replace("image", "input") }),
    );
    // Where the width parts the cases, so may the size, as its multiple; the width says more, short of a whole block.
    let sizes: [Property<usize>; 3] = [
        (if flat { "the size" } else { "the width" }, |shape| shape.width),
        (if is_picture(first.shape) { "the size in pixels" } else { "the size" }, |shape| shape.pixels()),
        ("the height", |shape| shape.height),
    ];
    let sizes = &sizes[..if flat { 1 } else { 3 }];
    let by_block = sizes.get(1).and_then(|(name, size)| split.by_multiple(name, *size, &STEPS[..1]));
    clues.extend(by_block.or_else(|| sizes.iter().find_map(|(name, size)| split.by_multiple(name, *size, &STEPS))));
    if clues.is_empty() {
        clues.extend(
            sizes
                .iter()
                .filter_map(|(name, size)| split.by_threshold(name, |verdict| size(verdict.shape) as f64, number)),
        );
    }
    clues.truncate(2);
    clues
}

impl Split<'_> {
    fn parts(&self, fails: impl Fn(&Verdict) -> bool) -> bool {
        self.failing.iter().all(|verdict| fails(verdict)) && !self.passing.iter().any(|verdict| fails(verdict))
    }

    fn by_parameter(&self, name: &str) -> Option<String> {
        let of = |verdict: &Verdict| verdict.parameters.get(name).copied().unwrap_or(f64::NAN);
        let (right, wrong) = (of(self.passing[0]), of(self.failing[0]));
        // Whatever is special about a lone case parts it from the rest, so only the likeliest reading is given.
        let (one_passes, one_fails) = (self.passing.len() == 1, self.failing.len() == 1);
        if one_passes && !self.parts(|verdict| of(verdict) > right) {
            return None;
        }
        let even = self.parts(|verdict| of(verdict) % 2.0 == 0.0);
        self.by_threshold(name, of, value)
            .or_else(|| {
                self.parts(|verdict| of(verdict) != right)
                    .then(|| format!("it is right only when {name} is {}", value(right)))
            })
            .or_else(|| {
                (!one_fails && self.parts(|verdict| of(verdict) == wrong))
                    .then(|| format!("it is wrong only when {name} is {}", value(wrong)))
            })
            .or_else(|| (even && !one_fails).then(|| format!("it is wrong only when {name} is even")))
    }

    fn by_threshold(&self, name: &str, of: impl Fn(&Verdict) -> f64, shown: fn(f64) -> String) -> Option<String> {
        let right = || self.passing.iter().map(|verdict| of(verdict));
        let (lowest, highest) = (right().fold(f64::MAX, f64::min), right().fold(f64::MIN, f64::max));
        let above = self
            .parts(|verdict| of(verdict) > highest)
            .then(|| format!("it is wrong only when {name} is above {}", shown(highest)));
        above.or_else(|| {
            self.parts(|verdict| of(verdict) < lowest)
                .then(|| format!("it is wrong only when {name} is below {}", shown(lowest)))
        })
    }

    fn by_multiple(&self, name: &str, size: fn(Shape) -> usize, steps: &[usize]) -> Option<String> {
        steps.iter().find_map(|&step| {
            let whole = |verdict: &Verdict| size(verdict.shape).is_multiple_of(step);
            // A lone case is a multiple of something by chance.
            let ragged = (self.passing.len() > 1 && self.parts(|verdict| !whole(verdict))).then_some("not ");
            ragged
                .or((self.failing.len() > 1 && self.parts(whole)).then_some(""))
                .map(|not| format!("it is wrong only when {name} is {not}a multiple of {step}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Element;

    fn clues(fails: fn(usize, usize, f64) -> bool) -> Vec<String> {
        let cases = [
            (451, 300, 1.0),
            (37, 61, 1.0),
            (35, 35, 1.0),
            (64, 32, 1.0),
            (1031, 17, 1.0),
            (3, 2, 1.0),
            (512, 512, 1.0),
            (57, 43, 3.0),
            (29, 31, 2.0),
        ];
        let parameters = cases.map(|(.., level)| BTreeMap::from([("level".into(), level)]));
        let verdicts = cases.iter().zip(&parameters).map(|(&(width, height, level), parameters)| Verdict {
            shape: Shape { element: Element::U8, width, height, channels: 3 },
            parameters,
            passed: !fails(width, height, level),
        });
        find(&verdicts.collect::<Vec<_>>())
    }

    #[test]
    fn what_parts_the_cases_is_named() {
        assert_eq!(clues(|w, h, _| w != h), ["it is right on square images only"]);
        assert_eq!(
            clues(|w, h, _| w * h % 256 != 0)[0],
            "it is wrong only when the size in pixels is not a multiple of 256"
        );
        assert_eq!(clues(|_, _, level| level > 1.0), ["it is wrong only when level is above 1"]);
        assert_eq!(clues(|w, _, _| w > 1024)[0], "it is wrong only when the width is above 512");
    }

    #[test]
    fn there_is_no_clue_when_all_fail_or_nothing_parts_them() {
        assert!(clues(|_, _, _| true).is_empty());
        assert!(clues(|w, _, _| w == 37 || w == 64).is_empty());
    }
}
