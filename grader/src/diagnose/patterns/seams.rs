//! Wrong only along the boundaries of tiles or blocks.

use super::view::{FEWEST, View, mean, share};
use crate::{
    diagnose::{Finding, Kind},
    words::{list, ordinal},
};

const LONGEST_PERIOD: usize = 1024;
const ADVICE: &str = "Threads at the edge of a block lack neighbours that belong to the next block. Load a halo as wide as the radius around each tile, and test neighbours against the image, not against the tile.";

/// Wrong places are the first `after` and the last `before` of every `period`.
#[derive(Clone, Copy)]
struct Seam {
    period: usize,
    before: usize,
    after: usize,
}

impl Seam {
    fn holds(self, position: usize) -> bool {
        position % self.period < self.after || position % self.period >= self.period - self.before
    }

    fn describe(self, unit: &str) -> String {
        match (self.before, self.after) {
            (1, 0) | (0, 1) => format!("every {} {unit}", ordinal(self.period)),
            (before, 0) => format!("the last {before} of every {} {unit}s", self.period),
            (0, after) => format!("the first {after} of every {} {unit}s", self.period),
            (before, after) => {
                let sides = if before == after {
                    format!("{before} on each side of")
                } else {
                    format!("{before} before and {after} after")
                };
                format!("every {} {unit} ({sides} the boundary)", ordinal(self.period))
            }
        }
    }
}

/// The seam that best parts the positions with many wrong values from those with few.
fn best_seam(rates: &[(usize, f64)], periods: impl Iterator<Item = usize>) -> Option<Seam> {
    let mut best: Option<(f64, Seam)> = None;
    for period in periods {
        let mut folded = vec![(0.0, 0.0); period];
        rates.iter().for_each(|&(position, rate)| {
            folded[position % period] = (folded[position % period].0 + rate, folded[position % period].1 + 1.0)
        });
        let means: Vec<f64> = folded.iter().map(|(sum, count)| sum / count).collect();
        let (low, high) = (means.iter().copied().fold(f64::MAX, f64::min), means.iter().copied().fold(0.0, f64::max));
        let raised = |mean: &&f64| **mean > low + 0.2 * (high - low);
        let seam = Seam {
            period,
            after: means.iter().take_while(raised).count(),
            before: means.iter().rev().take_while(raised).count(),
        };
        if high - low < 0.08 || !(1..period).contains(&(seam.before + seam.after)) {
            continue;
        }
        let sums = |on: bool| {
            (0..period)
                .filter(|&residue| seam.holds(residue) == on)
                .fold((0.0, 0.0), |total, residue| (total.0 + folded[residue].0, total.1 + folded[residue].1))
        };
        let ((on, on_count), (off, off_count)) = (sums(true), sums(false));
        let score = (on / on_count - off / off_count).powi(2) * on_count * off_count;
        if score > 1.02 * best.map_or(0.0, |best| best.0) {
            best = Some((score, seam));
        }
    }
    best.map(|best| best.1)
}

pub fn find(view: &View) -> Option<Finding> {
    let (width, channels) = (view.shape.width, view.shape.channels);
    let central: Vec<_> = view.written().filter(|&index| view.is_inside(index, view.margin().min(4))).collect();
    let wrong: Vec<_> = central.iter().copied().filter(|&index| view.wrong[index]).collect();
    if wrong.len() < if view.is_flat() { 3 } else { FEWEST } || wrong.len() as f64 > 0.95 * central.len() as f64 {
        return None;
    }
    // A value's position along an axis is `index / step % len`.
    let seam = |step: usize, len: usize, flat: bool| {
        let mut counts = vec![(0.0, 0.0); len];
        for &index in &central {
            let count = &mut counts[index / step % len];
            *count = (count.0 + f64::from(u8::from(view.wrong[index])), count.1 + 1.0);
        }
        let rates: Vec<_> = counts
            .iter()
            .enumerate()
            .filter(|(_, count)| count.1 > 0.0)
            .map(|(position, count)| (position, count.0 / count.1))
            .collect();
        let plausible = |period: &usize| {
            (!flat || period.is_multiple_of(8))
                && (3 * period <= len || !flat && period.is_power_of_two() && period + 4 < len)
        };
        // One run of wrong values, such as a tail, lies across some boundary of many a period.
        let repeats = |seam: &Seam| {
            let mut boundaries = wrong.iter().map(|index| (index / step % len + seam.before) / seam.period);
            !flat || boundaries.next().is_some_and(|first| boundaries.any(|boundary| boundary != first))
        };
        best_seam(&rates, (4..=LONGEST_PERIOD).filter(plausible))
            .filter(repeats)
            .map(|seam| (seam, move |index: usize| seam.holds(index / step % len)))
    };
    let (columns, rows) = if view.is_flat() {
        (None, None)
    } else {
        (seam(channels, width, false), seam(channels * width, view.shape.height, false))
    };
    let options = [
        vec![(columns, "column")],
        vec![(rows, "row")],
        vec![(columns, "column"), (rows, "row")],
        vec![(seam(channels, view.shape.pixels(), true), view.noun())],
        vec![((channels > 1).then(|| seam(1, view.shape.values(), true)).flatten(), "byte")],
    ];
    options.iter().find_map(|option| {
        let seams: Vec<_> =
            option.iter().map(|(found, unit)| found.map(|(seam, on)| (seam, on, *unit))).collect::<Option<_>>()?;
        let on_a_seam = |index: usize| seams.iter().any(|(_, on, _)| on(index));
        let rate_on = mean(
            central.iter().filter(|&&index| on_a_seam(index)).map(|&index| f64::from(u8::from(view.wrong[index]))),
        );
        let fits = share(&wrong, |&index| on_a_seam(index)) >= 0.995
            && share(&central, |&index| on_a_seam(index)) <= 0.95
            && rate_on >= 0.1;
        let places: Vec<_> = seams.iter().map(|(seam, _, unit)| seam.describe(unit)).collect();
        let order = if matches!(seams[0].2, "pixel" | "byte") { ", counted in memory order" } else { "" };
        fits.then(|| {
            Finding::new(Kind::Seams, format!("it is wrong only at {}{order}", list(&places)))
                .advise(ADVICE)
                .measure("period", seams[0].0.period)
        })
    })
}
