//! What sets the cases that fail apart from those that pass.

use grader_model::{
    Shape,
    data::{is_picture, is_tiny},
    finding::{Clue, Proportions, Quantity},
};
use std::collections::BTreeMap;

/// One case, and whether it passed.
pub struct Trial<'a> {
    /// The shape of its first input.
    pub shape: Shape,
    pub parameters: &'a BTreeMap<String, f64>,
    pub passed: bool,
}

/// The usual sizes of blocks and tiles come first, as several may fit.
const STEPS: [usize; 10] = [256, 16, 32, 128, 512, 1024, 64, 8, 4, 2];

impl Trial<'_> {
    fn value(&self, quantity: &Quantity) -> f64 {
        match quantity {
            Quantity::Parameter { name } => self.parameters.get(name).copied().unwrap_or(f64::NAN),
            Quantity::Size | Quantity::Pixels => self.shape.pixels() as f64,
            Quantity::Width => self.shape.width as f64,
            Quantity::Height => self.shape.height as f64,
        }
    }

    fn has(&self, proportions: Proportions) -> bool {
        let Shape { width, height, .. } = self.shape;
        match proportions {
            Proportions::NotSquare => width != height,
            Proportions::Wide => width > height,
            Proportions::Tall => width < height,
            Proportions::Square => width == height,
        }
    }
}

/// A true statement that separates the failing cases exactly from the passing ones, unless it may do so by chance.
///
/// Where a parameter separates them and so does the shape, one of the two is a coincidence. Then the parameter counts
/// only if two cases differ in nothing else, and the shape only if the parameter's is the weaker statement.
pub fn find(trials: &[Trial]) -> Vec<Clue> {
    // A tiny case can pass or fail by accident, so it counts only when no other fails.
    let large_fails = trials.iter().any(|trial| !trial.passed && !is_tiny(trial.shape));
    let counted = trials.iter().filter(|trial| !large_fails || !is_tiny(trial.shape));
    let (passing, failing) = counted.partition(|trial| trial.passed);
    let split = Split { passing, failing };
    let (Some(first), false) = (split.failing.first(), split.passing.is_empty()) else { return Vec::new() };

    let by_parameters: Vec<_> = first.parameters.keys().filter_map(|name| split.by_parameter(name)).collect();
    let mut clues = Vec::new();
    let mut sizes = vec![Quantity::Size];
    let mut by_block = None;
    if trials.iter().any(|trial| trial.shape.height != 1) {
        let is_picture = is_picture(first.shape);
        let all = [Proportions::NotSquare, Proportions::Wide, Proportions::Tall, Proportions::Square];
        let fails_when = all.into_iter().find(|&proportions| split.separates(|trial| trial.has(proportions)));
        clues.extend(fails_when.map(|fails_when| Clue::Proportions { fails_when, is_picture }));
        // Where the width separates the cases, so may the area. The width says more, short of a whole block.
        let area = if is_picture { Quantity::Pixels } else { Quantity::Size };
        by_block = split.by_multiple(&area, &STEPS[..1]);
        // A matrix is seldom cut into blocks of one dimension, so there either may be the coincidence.
        if !is_picture && by_block.is_some() && split.by_multiple(&Quantity::Width, &STEPS).is_some() {
            return clues;
        }
        sizes = vec![Quantity::Width, area, Quantity::Height];
    }
    clues.extend(by_block.or_else(|| sizes.iter().find_map(|size| split.by_multiple(size, &STEPS))));
    let is_controlled = split.failing.iter().any(|one| split.passing.iter().any(|other| one.shape == other.shape));
    // If the parameters always differ too, they are a likelier cause than a size that is round, or merely larger.
    let is_size_alone =
        split.failing.iter().any(|one| split.passing.iter().any(|other| one.parameters == other.parameters));
    clues.retain(|clue| is_size_alone || !matches!(clue, Clue::Multiple { .. }));
    let by_threshold = || sizes.iter().filter(|_| is_size_alone).find_map(|size| split.by_threshold(size));
    match (&by_parameters[..], clues.first()) {
        ([], None) => by_threshold().into_iter().collect(),
        ([_], None) => by_parameters,
        ([_], Some(_)) if is_controlled => by_parameters,
        ([] | [Clue::RightOnlyAt { .. } | Clue::WrongOnlyAt { .. } | Clue::Even { .. }], Some(clue)) => {
            vec![clue.clone()]
        }
        _ => Vec::new(),
    }
}

struct Split<'a> {
    passing: Vec<&'a Trial<'a>>,
    failing: Vec<&'a Trial<'a>>,
}

impl Split<'_> {
    fn separates(&self, fails: impl Fn(&Trial) -> bool) -> bool {
        self.failing.iter().all(|trial| fails(trial)) && !self.passing.iter().any(|trial| fails(trial))
    }

    fn by_parameter(&self, name: &str) -> Option<Clue> {
        let quantity = Quantity::Parameter { name: name.into() };
        let separates = |fails: &dyn Fn(f64) -> bool| self.separates(|trial| fails(trial.value(&quantity)));
        let (right, wrong) = (self.passing[0].value(&quantity), self.failing[0].value(&quantity));
        // Whatever is special about a lone case separates it from the rest, so only the likeliest reading is given.
        let several_fail = self.failing.len() > 1;
        if self.passing.len() == 1 && !separates(&|value| value > right) {
            None
        } else if let Some(clue) = self.by_threshold(&quantity) {
            Some(clue)
        } else if separates(&|value| value != right) {
            Some(Clue::RightOnlyAt { quantity, value: right })
        } else if several_fail && separates(&|value| value == wrong) {
            Some(Clue::WrongOnlyAt { quantity, value: wrong })
        } else {
            (several_fail && separates(&|value| value % 2.0 == 0.0)).then_some(Clue::Even { quantity })
        }
    }

    fn by_threshold(&self, quantity: &Quantity) -> Option<Clue> {
        let right = || self.passing.iter().map(|trial| trial.value(quantity));
        let (lowest, highest) = (right().fold(f64::MAX, f64::min), right().fold(f64::MIN, f64::max));
        if self.separates(|trial| trial.value(quantity) > highest) {
            return Some(Clue::Above { quantity: quantity.clone(), bound: highest });
        }
        let is_below = self.separates(|trial| trial.value(quantity) < lowest);
        is_below.then(|| Clue::Below { quantity: quantity.clone(), bound: lowest })
    }

    fn by_multiple(&self, quantity: &Quantity, steps: &[usize]) -> Option<Clue> {
        steps.iter().find_map(|&step| {
            let is_multiple = |trial: &Trial| (trial.value(quantity) as usize).is_multiple_of(step);
            // A lone case is a multiple of something by chance.
            if self.passing.len() > 1 && self.separates(|trial| !is_multiple(trial)) {
                return Some(Clue::NotMultiple { quantity: quantity.clone(), step });
            }
            let multiples_fail = self.failing.len() > 1 && self.separates(is_multiple);
            multiples_fail.then(|| Clue::Multiple { quantity: quantity.clone(), step })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grader_model::Element;

    fn clues(fails: fn(usize, usize, f64) -> bool) -> Vec<Clue> {
        let sizes = [(451, 300), (37, 61), (35, 35), (64, 32), (1031, 17), (3, 2), (512, 512), (57, 43), (29, 31)];
        let levels = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 3.0, 2.0];
        let parameters = levels.map(|level| BTreeMap::from([("level".to_owned(), level)]));
        let trials = sizes.iter().zip(&parameters).map(|(&(width, height), parameters)| Trial {
            shape: Shape { element: Element::U8, width, height, channels: 3 },
            parameters,
            passed: !fails(width, height, parameters["level"]),
        });
        find(&trials.collect::<Vec<_>>())
    }

    #[test]
    fn what_separates_the_cases_is_named() {
        let level = Quantity::Parameter { name: "level".into() };
        assert_eq!(
            clues(|w, h, _| w != h),
            [Clue::Proportions { fails_when: Proportions::NotSquare, is_picture: true }]
        );
        assert_eq!(clues(|w, h, _| w * h % 256 != 0)[0], Clue::NotMultiple { quantity: Quantity::Pixels, step: 256 });
        assert_eq!(clues(|_, _, level| level > 1.0), [Clue::Above { quantity: level, bound: 1.0 }]);
        assert_eq!(clues(|w, _, _| w > 1024)[0], Clue::Above { quantity: Quantity::Width, bound: 512.0 });
    }

    #[test]
    fn a_parameter_that_only_happens_to_separate_the_cases_is_not_named() {
        let radii = [2.0, 2.0, 3.0, 1.0].map(|radius| BTreeMap::from([("radius".to_owned(), radius)]));
        let trials =
            [(64, 64), (33, 33), (37, 61), (33, 1031)].into_iter().zip(&radii).map(|((width, height), parameters)| {
                Trial {
                    shape: Shape { element: Element::U8, width, height, channels: 3 },
                    parameters,
                    passed: width == height,
                }
            });
        let square = Clue::Proportions { fails_when: Proportions::NotSquare, is_picture: true };
        assert_eq!(find(&trials.collect::<Vec<_>>()), [square]);
    }

    #[test]
    fn a_size_that_only_happens_to_separate_the_cases_is_not_named() {
        let steps = [10.0, 7.0, 1.0].map(|steps| BTreeMap::from([("steps".to_owned(), steps)]));
        let trials =
            [(75, 53), (21, 50), (32, 32)].into_iter().zip(&steps).map(|((width, height), parameters)| Trial {
                shape: Shape { element: Element::F32, width, height, channels: 1 },
                parameters,
                passed: parameters["steps"] % 2.0 == 0.0,
            });
        assert_eq!(find(&trials.collect::<Vec<_>>()), []);
    }

    #[test]
    fn there_is_no_clue_when_all_fail_or_nothing_separates_them() {
        assert!(clues(|_, _, _| true).is_empty());
        assert!(clues(|w, _, _| w == 37 || w == 64).is_empty());
    }
}
