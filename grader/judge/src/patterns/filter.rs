//! Learns which neighbours an output was made from, and how, so that no pattern need know the exercise.

use super::{
    fit::fit,
    view::{FEWEST, View, sample, share, spread},
};

const RADII: [i64; 4] = [2, 4, 7, 10];
const SAMPLES: usize = 8000;
/// In standard errors of a corner's weight, which is the surest.
const NOISE: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Combine {
    /// A weighted sum, plus this.
    Sum(f64),
    Largest,
    Smallest,
}

pub struct Filter {
    pub combine: Combine,
    /// Each neighbour's offset in columns and rows, and its weight.
    pub taps: Vec<(i64, i64, f64)>,
    /// How far the real output strays from this, in the view's units.
    pub residual: f64,
    /// A weight below this may be chance.
    noise: f64,
}

impl Filter {
    pub fn learn(view: &View, output: &[f64], usable: impl Fn(usize) -> bool) -> Option<Self> {
        if view.input.is_empty() {
            return None;
        }
        let mut best: Option<Self> = None;
        for radius in RADII {
            let rows = if view.shape.height == 1 { 0..=0 } else { -radius..=radius };
            let offsets: Vec<_> = rows.flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy))).collect();
            let inside = (0..output.len()).filter(|&index| {
                usable(index) && view.is_inside(index, radius as usize) && !view.is_clamped(output[index])
            });
            let window = |index: usize| {
                let (x, y, channel) = view.place(index);
                (
                    offsets
                        .iter()
                        .filter_map(|(dx, dy)| Some(view.input[view.index(x + dx, y + dy, channel)?]))
                        .collect(),
                    output[index],
                )
            };
            let rows: Vec<(Vec<f64>, f64)> = sample(inside.collect(), SAMPLES).into_iter().map(window).collect();
            let variety = spread(rows.iter().map(|row| row.1)) / view.unit;
            if rows.len() < FEWEST || variety < 1.0 {
                break;
            }
            let extreme = [Combine::Largest, Combine::Smallest]
                .into_iter()
                .find_map(|combine| Self::extreme(combine, &offsets, &rows));
            if extreme.as_ref().is_some_and(|filter| filter.taps.len() > 1) {
                return extreme;
            }
            let Some(sum) = fit(rows) else { break };
            let (residual, largest) =
                (sum.residual / view.unit, sum.weights.iter().fold(0.0, |most, weight| weight.abs().max(most)));
            let taps = offsets
                .iter()
                .zip(sum.weights)
                .filter(|(_, weight)| weight.abs() > 0.04 * largest)
                .map(|(&(dx, dy), weight)| (dx, dy, weight));
            if best.as_ref().is_none_or(|best| residual < 0.9 * best.residual) && residual < 0.25 * variety {
                best = Some(Self {
                    combine: Combine::Sum(sum.offset),
                    taps: taps.collect(),
                    residual,
                    noise: NOISE * sum.uncertainty,
                });
            }
            // Rounding alone leaves 0.29; and what explains hardly anything now will not with more neighbours.
            if residual < 0.4 || radius > RADII[0] && residual > 0.6 * variety {
                break;
            }
        }
        best.filter(|filter| filter.residual < 1.0)
    }

    fn extreme(combine: Combine, offsets: &[(i64, i64)], rows: &[(Vec<f64>, f64)]) -> Option<Self> {
        let sign = if combine == Combine::Largest { 1.0 } else { -1.0 };
        let used: Vec<_> = (0..offsets.len())
            .filter(|&tap| rows.iter().all(|(window, result)| sign * window[tap] <= sign * result))
            .collect();
        let taps = used.iter().map(|&tap| (offsets[tap].0, offsets[tap].1, 1.0 / used.len() as f64)).collect();
        (share(rows, |(window, result)| used.iter().any(|&tap| window[tap] == *result)) > 0.995).then_some(Self {
            combine,
            taps,
            residual: 0.0,
            noise: 0.0,
        })
    }

    /// The result, given the neighbour at each offset.
    pub fn apply(&self, view: &View, neighbour: impl Fn(i64, i64) -> Option<f64>) -> Option<f64> {
        let mut taps = self.taps.iter();
        let result = match self.combine {
            Combine::Sum(offset) => {
                taps.try_fold(offset, |sum, &(dx, dy, weight)| Some(sum + weight * neighbour(dx, dy)?))
            }
            Combine::Largest => taps.try_fold(f64::MIN, |most, &(dx, dy, _)| Some(most.max(neighbour(dx, dy)?))),
            Combine::Smallest => taps.try_fold(f64::MAX, |least, &(dx, dy, _)| Some(least.min(neighbour(dx, dy)?))),
        };
        result.map(|value| if view.is_picture() { value.clamp(0.0, 255.0) } else { value })
    }

    /// Whether the output is this filter applied to the neighbours that `neighbour` gives for each value.
    pub fn explains(&self, view: &View, neighbour: impl Fn(usize, i64, i64) -> Option<f64>) -> bool {
        let slack = if self.residual == 0.0 { 0.0 } else { (0.7 + 2.0 * self.residual) * view.unit };
        view.explains(|index| {
            Some((view.actual[index] - self.apply(view, |dx, dy| neighbour(index, dx, dy))?).abs() <= slack)
        })
    }

    /// Whether each weight can be told from none. A smooth picture leaves a wide window's weights in doubt.
    pub fn is_clear(&self) -> bool {
        self.noise < 0.4 * self.strongest()
    }

    pub fn gain(&self) -> f64 {
        self.taps.iter().map(|tap| tap.2).sum()
    }

    pub fn strongest(&self) -> f64 {
        self.taps.iter().fold(0.0, |most, tap| tap.2.abs().max(most))
    }

    pub fn weight(&self, dx: i64, dy: i64) -> f64 {
        self.taps.iter().find(|tap| (tap.0, tap.1) == (dx, dy)).map_or(0.0, |tap| tap.2)
    }

    /// The neighbours that plainly count.
    pub fn support(&self) -> impl Iterator<Item = (i64, i64)> + Clone {
        let least = self.noise.max(0.15 * self.strongest());
        self.taps.iter().filter(move |tap| tap.2.abs() > least).map(|tap| (tap.0, tap.1))
    }

    /// The first and last column of the support, then its first and last row.
    pub fn reach(&self) -> [(i64, i64); 2] {
        let span = |along: fn((i64, i64)) -> i64| {
            (self.support().map(along).min().unwrap_or(0), self.support().map(along).max().unwrap_or(0))
        };
        [span(|tap| tap.0), span(|tap| tap.1)]
    }

    /// Whether the neighbours that plainly count all count alike.
    pub fn is_even(&self) -> bool {
        self.support().all(|(dx, dy)| self.weight(dx, dy).abs() > 0.6 * self.strongest())
    }

    /// The width and the height of all that counts, with the faint rim that several passes give.
    pub fn extent(&self) -> [usize; 2] {
        let taps = || self.taps.iter().filter(|tap| tap.2.abs() > self.noise);
        let span = |along: fn(&(i64, i64, f64)) -> i64| {
            taps().map(along).max().zip(taps().map(along).min()).map_or(0, |(last, first)| last - first + 1) as usize
        };
        [span(|tap| tap.0), span(|tap| tap.1)]
    }

    /// Whether, moved by this much and scaled, it is the other filter.
    pub fn resembles(&self, other: &Self, (right, down): (i64, i64)) -> bool {
        let size = |filter: &Self| filter.taps.iter().map(|tap| tap.2.abs()).sum::<f64>();
        let apart = |(dx, dy): (i64, i64)| {
            (self.weight(dx - right, dy - down) / size(self) - other.weight(dx, dy) / size(other)).abs()
        };
        let mut offsets = other.support().chain(self.support().map(|(dx, dy)| (dx + right, dy + down)));
        offsets.all(|offset| apart(offset) < 0.35 * other.strongest() / size(other))
            && self.support().count().abs_diff(other.support().count()) * 4 <= other.support().count()
    }
}
