//! Searches for two edits that mend the code together.
//!
//! This is coordinate ascent. An edit that brings the code nearer is kept while the likeliest others are tried beside
//! it, and any of those that brings it nearer still is then kept in its turn.

use super::{
    candidates::surprise,
    screen::{Batch, Probe, Screen, Screening},
    search::{Search, in_parallel},
};
use anyhow::Result;
use grader_judge::trial::Outcome;
use grader_model::Kind;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
    time::Instant,
};

/// So many edits are tried beside a kept one at a time. It then waits behind others that are this much less likely.
const TURN: (usize, f64) = (70, 0.7);

/// How much an edit did for the first failing probe, in the units of an edit's cost. It is negative for harm.
pub fn gain(before: Outcome, Screening { passed, outcome }: Screening) -> f64 {
    // The last steps towards a right output count the most.
    let merit = |nearness: f64| -(1.02 - nearness).ln();
    match (before, outcome) {
        _ if passed > 0 => 6.0 + 0.2 * passed as f64,
        (Outcome::Wrong { nearness: old }, Outcome::Wrong { nearness }) => match merit(nearness) - merit(old) {
            rise if rise > 0.0005 => 1.2 + 2.5 * rise.sqrt(),
            fall if fall < -0.0005 => -0.5,
            _ => 0.0,
        },
        // An edit that has the kernel do nothing ends any fault.
        (_, Outcome::Wrong { nearness }) if nearness < 0.0005 => 0.3,
        (_, Outcome::Wrong { nearness }) => 1.2 + 2.0 * merit(nearness).max(0.0).sqrt(),
        (Outcome::Faulted { kind: old, progress: from }, Outcome::Faulted { kind, progress }) => match () {
            () if progress > from => 1.3,
            () if kind != old => 1.0,
            () if progress < from => -0.5,
            () => 0.0,
        },
        (Outcome::OutOfTime, Outcome::Faulted { .. }) => 1.0,
        (Outcome::OutOfTime, Outcome::OutOfTime) => 0.0,
        // Right work may be slower than wrong, and may reach a fault that wrong work stops short of.
        _ => -0.8,
    }
}

/// An edit that may be kept.
struct Kept {
    /// The lowest goes next.
    priority: f64,
    /// The best that it has done, alone or beside another.
    gain: f64,
    turns: usize,
}

impl Search<'_> {
    pub fn pairs(&self, screen: &Screen, batch: &Batch, until: Instant) -> Result<()> {
        let Some(probe) = screen.failing().next() else { return Ok(()) };
        let (all, alone) = (&self.workshop.candidates.all, self.state().screenings.clone());
        let gain_of = |index: usize| alone.get(&index).map_or(0.0, |&screening| gain(probe.before, screening));
        let kept = |index: usize, gain: f64| Kept { priority: all[index].edit.cost - gain, gain, turns: 0 };
        let tried_alone = batch.choices.keys().filter(|index| alone.contains_key(index));
        let mut firsts: BTreeMap<_, _> = tried_alone.map(|&index| (index, kept(index, gain_of(index)))).collect();
        let mut tried = BTreeSet::new();
        while !self.is_settled() && Instant::now() < until {
            let Some((&first, chosen)) = firsts.iter_mut().min_by(|a, b| a.1.priority.total_cmp(&b.1.priority)) else {
                break;
            };
            (chosen.priority, chosen.turns) = (chosen.priority + TURN.1, chosen.turns + 1);
            // The symptom that is left says what kind of edit is still needed.
            let left = alone.get(&first).map(|screening| screening.outcome);
            let kinds = Vec::from_iter(left.and_then(|left| kind_of(left, screen, probe)));
            let cost = |index: usize| {
                all[index].prior + surprise(all[index].edit.idea, &kinds) - 0.4 * gain_of(index).min(3.0)
            };
            let can_join = |&second: &usize| {
                let are_apart = all[first].file != all[second].file || !all[first].edit.overlaps(&all[second].edit);
                are_apart
                    && batch.choices[&first][0] != batch.choices[&second][0]
                    && !tried.contains(&ordered(first, second))
            };
            let mut seconds: Vec<_> =
                batch.choices.keys().copied().filter(can_join).map(|index| (cost(index), index)).collect();
            seconds.sort_by(|a, b| a.0.total_cmp(&b.0));
            seconds.truncate(TURN.0);
            if seconds.is_empty() {
                firsts.remove(&first);
            }
            tried.extend(seconds.iter().map(|&(_, second)| ordered(first, second)));

            let results = Mutex::new(Vec::new());
            in_parallel(&seconds, until, |&(_, second)| {
                let screening = self.try_pair(screen, batch, [first, second])?;
                results.lock().unwrap_or_else(PoisonError::into_inner).extend(screening.map(|it| (second, it)));
                Ok(())
            })?;
            for (second, screening) in results.into_inner().unwrap_or_else(PoisonError::into_inner) {
                let together = gain(probe.before, screening);
                if together > gain_of(first) + 0.05
                    && firsts.get(&second).is_none_or(|known| together > known.gain + 0.05)
                {
                    firsts.insert(second, kept(second, together));
                }
            }
        }
        Ok(())
    }

    fn try_pair(&self, screen: &Screen, batch: &Batch, pair: [usize; 2]) -> Result<Option<Screening>> {
        if self.is_settled() {
            return Ok(None);
        }
        (self.tick)();
        let screening = screen.screen(&batch.build, &pair.map(|index| batch.choices[&index]), 1)?;
        if screening.outcome == Outcome::Right && self.prove(&pair)?.is_some() {
            self.state().pair.get_or_insert(pair);
        }
        Ok(Some(screening))
    }
}

/// The kind of finding that is left. A probe without the checkers shows a race only as a wrong output.
fn kind_of(left: Outcome, screen: &Screen, probe: &Probe) -> Option<Kind> {
    match left {
        Outcome::Faulted { kind, .. } => Some(kind),
        Outcome::OutOfTime => Some(Kind::Timeout),
        Outcome::Wrong { .. } if !probe.turn.checked && screen.probes.len() > 1 => None,
        Outcome::Wrong { .. } | Outcome::Right => Some(Kind::Mismatch),
    }
}

fn ordered(one: usize, other: usize) -> [usize; 2] {
    [one.min(other), one.max(other)]
}
