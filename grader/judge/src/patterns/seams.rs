//! Wrong only along the boundaries of tiles or blocks.

use super::view::{FEWEST, View, mean, share};
use grader_model::finding::pattern::{Pattern, Seam, SeamUnit};
use std::collections::BTreeSet;

const LONGEST_PERIOD: usize = 1024;

fn lies_on(seam: Seam, position: usize) -> bool {
    position % seam.period < seam.after || position % seam.period >= seam.period - seam.before
}

/// The seam that best parts the positions with many wrong values from those with few.
fn best_seam(unit: SeamUnit, rates: &[(usize, f64)], periods: impl Iterator<Item = usize>) -> Option<Seam> {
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
            unit,
            period,
            after: means.iter().take_while(raised).count(),
            before: means.iter().rev().take_while(raised).count(),
        };
        if high - low < 0.08 || !(1..period).contains(&(seam.before + seam.after)) {
            continue;
        }
        let sums = |on: bool| {
            (0..period)
                .filter(|&residue| lies_on(seam, residue) == on)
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

pub fn find(view: &View) -> Option<Pattern> {
    let (width, channels) = (view.shape.width, view.shape.channels);
    let central: Vec<_> = view.written().filter(|&index| view.is_inside(index, view.margin().min(4))).collect();
    let wrong: Vec<_> = central.iter().copied().filter(|&index| view.wrong[index]).collect();
    if wrong.len() < if view.is_flat() { 3 } else { FEWEST } || wrong.len() as f64 > 0.95 * central.len() as f64 {
        return None;
    }
    // A value's position along an axis is `index / step % len`.
    let seam = |unit: SeamUnit, step: usize, len: usize| {
        let flat = matches!(unit, SeamUnit::Place | SeamUnit::Byte);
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
        // A wide seam covers any few runs, such as both sides of a picture, so it must be wrong in most of its turns.
        let recurs = |seam: &Seam| {
            let turn = |index: &usize| (index / step % len + seam.before) / seam.period;
            let turns = |indices: &[usize]| indices.iter().map(turn).collect::<BTreeSet<_>>().len();
            2 * (seam.before + seam.after) <= seam.period || 4 * turns(&wrong) > 3 * turns(&central)
        };
        best_seam(unit, &rates, (4..=LONGEST_PERIOD).filter(plausible))
            .filter(repeats)
            .filter(recurs)
            .map(|seam| (seam, move |index: usize| lies_on(seam, index / step % len)))
    };
    let (columns, rows) = if view.is_flat() {
        (None, None)
    } else {
        (seam(SeamUnit::Column, channels, width), seam(SeamUnit::Row, channels * width, view.shape.height))
    };
    let options = [
        vec![columns],
        vec![rows],
        vec![columns, rows],
        vec![seam(SeamUnit::Place, channels, view.shape.pixels())],
        vec![(channels > 1).then(|| seam(SeamUnit::Byte, 1, view.shape.values())).flatten()],
    ];
    options.into_iter().find_map(|option| {
        let seams: Vec<_> = option.into_iter().collect::<Option<_>>()?;
        let on_a_seam = |index: usize| seams.iter().any(|(_, is_on)| is_on(index));
        let rate_on = mean(
            central.iter().filter(|&&index| on_a_seam(index)).map(|&index| f64::from(u8::from(view.wrong[index]))),
        );
        let fits = share(&wrong, |&index| on_a_seam(index)) >= 0.995
            && share(&central, |&index| on_a_seam(index)) <= 0.95
            && rate_on >= 0.1;
        fits.then(|| Pattern::Seams(seams.iter().map(|&(seam, _)| seam).collect()))
    })
}
