//! Searches for two edits that mend the code together. The first is one that alone brings the code nearer.

use super::{
    screen::{Batch, Screen, Screening},
    search::{Found, Search, in_parallel},
};
use anyhow::Result;
use grader_judge::trial::Outcome;
use grader_model::mistake::Support;
use std::time::Instant;

const MOST_FIRSTS: usize = 120;
const MOST_SECONDS: usize = 900;

/// How much an edit did for the first failing probe, in the units of an edit's cost. It is negative for harm.
fn gain(before: Outcome, Screening { passed, outcome }: Screening) -> f64 {
    // The last steps towards a right output count the most.
    let merit = |nearness: f64| -(1.02 - nearness).ln();
    match (before, outcome) {
        _ if passed > 0 => 5.0 + 0.2 * passed as f64,
        (Outcome::Wrong { nearness: old }, Outcome::Wrong { nearness }) => match merit(nearness) - merit(old) {
            rise if rise > 0.002 => 1.5 + 2.5 * rise.sqrt(),
            fall if fall < -0.002 => -0.7,
            _ => 0.0,
        },
        (_, Outcome::Wrong { nearness }) => 1.0 + 2.0 * merit(nearness).max(0.0).sqrt(),
        (Outcome::Faulted { kind: old, progress: from }, Outcome::Faulted { kind, progress }) => match () {
            () if progress > from => 1.5,
            () if kind != old => 1.0,
            () if progress < from => -0.5,
            () => 0.0,
        },
        (Outcome::OutOfTime, Outcome::Faulted { .. }) => 1.0,
        (Outcome::OutOfTime, Outcome::OutOfTime) => 0.0,
        _ => -2.0,
    }
}

impl Search<'_> {
    pub fn pairs(&self, screen: &Screen, batch: &Batch, until: Instant) -> Result<()> {
        let Some(probe) = screen.failing().next() else { return Ok(()) };
        let all = &self.workshop.candidates.all;
        let gain_of = |index: usize| self.state().screenings.get(&index).map_or(0.0, |&it| gain(probe.before, it));
        let ranked = |weight: f64, most: usize| {
            let mut ranked: Vec<_> = batch.choices.keys().map(|&index| (all[index].edit.cost - weight * gain_of(index), index)).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked.truncate(most);
            ranked
        };
        let (mut firsts, seconds) = (ranked(1.0, MOST_FIRSTS), ranked(0.5, MOST_SECONDS));
        firsts.retain(|&(_, index)| gain_of(index) >= 0.0);
        let mut pairs = Vec::new();
        let mut seen = std::collections::BTreeSet::new();
        for &(cost, first) in &firsts {
            for &(more, second) in &seconds {
                let are_apart = batch.choices[&first][0] != batch.choices[&second][0]
                    && (all[first].file != all[second].file || !all[first].edit.overlaps(&all[second].edit));
                if are_apart && seen.insert([first.min(second), first.max(second)]) {
                    pairs.push((cost + more, [first, second]));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        if std::env::var_os("GRADER_DEBUG").is_some() { eprintln!("firsts {:?}", firsts.iter().take(12).map(|&(c, i)| format!("{c:.1} {} {}", all[i].edit.line, all[i].edit.text)).collect::<Vec<_>>()); } // DEBUG
        in_parallel(&pairs, until, |(_, pair)| {
            if self.state().best.is_some() {
                return Ok(());
            }
            (self.tick)();
            let screening = screen.screen(&batch.build, &pair.map(|index| batch.choices[&index]), 1)?;
            if screening.outcome == Outcome::Right && self.prove(pair)?.is_some() {
                self.state().best.get_or_insert(Found { candidate: pair[0], support: Support::Pair });
            }
            Ok(())
        })
    }
}
