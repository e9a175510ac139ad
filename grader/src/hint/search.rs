//! Searches for one edit that mends the code, and then for two.

use super::screen::{Batch, Screen, Screening, Workshop};
use crate::check;
use anyhow::Result;
use grader_backend::{Backends, Subject, TrialBuild};
use grader_judge::trial::Outcome;
use grader_model::{Exercise, mistake::Support};
use grader_sys::process::{self, PastDeadline, joined};
use std::{
    collections::BTreeMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

/// Each round builds the edits up to this rank at once. Most slips are mended in the first.
const ROUNDS: [usize; 3] = [400, 1600, usize::MAX];
/// The bytes of edits that one build takes.
const MOST_BYTES: usize = 400_000;
/// A build of its own takes about as long as this many trials, so such an edit is put back by as many places.
const TRIALS_PER_BUILD: usize = 40;
/// So many edits that ran out of time in a round are given more, and this many times as much.
const SECOND_CHANCES: (usize, u32) = (12, 10);
const MOST_WORKERS: usize = 8;

pub struct Found {
    /// The index of a candidate.
    pub candidate: usize,
    pub support: Support,
}

pub struct Search<'a> {
    pub workshop: Workshop<'a>,
    pub exercise: &'a Exercise,
    /// The index of the first stage whose seeded bug is still there.
    pub remaining: Option<usize>,
    /// The cases that the check saw to fail.
    pub failing: &'a [usize],
    pub tries_pairs: bool,
    /// It hears of each edit that is tried.
    pub tick: &'a (dyn Fn() + Sync),
    pub state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub screenings: BTreeMap<usize, Screening>,
    /// The cheapest candidate that is known to mend the code.
    pub best: Option<Found>,
}

impl Search<'_> {
    /// What was found by the deadline stands.
    pub fn run(self, deadline: Instant) -> Result<Option<Found>> {
        match process::with_deadline(deadline, || self.rounds(deadline)) {
            Err(error) if !error.is::<PastDeadline>() => Err(error),
            _ => Ok(self.state().best.take()),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn rounds(&self, deadline: Instant) -> Result<()> {
        let (began, all) = (Instant::now(), &self.workshop.candidates.all);
        let (mut screen, mut from) = (None, 0);
        let mut alone = (0..all.len()).filter(|&index| all[index].size.is_none()).peekable();
        let mut alone_tried = 0;
        for (round, end) in ROUNDS.map(|end| end.min(all.len())).into_iter().enumerate() {
            // The second round's build holds the first's edits too, so that any two can be chosen together.
            let mut bytes = 0;
            let fits = |index: &usize| all[*index].size.is_some_and(|size| { bytes += size; bytes < MOST_BYTES });
            let wanted = (if round == 1 { 0 } else { from }..end).filter(fits).collect();
            let Some(batch) = Batch::of(&self.workshop, wanted)?.map_or_else(|| Batch::of(&self.workshop, Vec::new()), |it| Ok(Some(it)))? else {
                return Ok(());
            };
            let stage = self.remaining.map(|index| &self.exercise.stages[index]);
            let screen = match &mut screen {
                Some(screen) => &*screen,
                none => none.insert(Screen::new(self.exercise, stage, self.failing, &batch.build)?),
            };
            let reached = screen.reached(&batch)?;
            let is_reached = |index: &usize| reached.as_ref().is_none_or(|sites| sites.contains(&batch.choices[index][0]));
            let mut queue: Vec<_> = batch.choices.range(from..).map(|(&index, _)| index).filter(is_reached).map(|index| (index, index)).collect();
            let is_last = end == all.len();
            while let Some(index) = alone.next_if(|&index| is_last || index + alone_tried * TRIALS_PER_BUILD < end) {
                queue.push((index + alone_tried * TRIALS_PER_BUILD, index));
                alone_tried += 1;
            }
            queue.sort();
            let queue: Vec<_> = queue.into_iter().map(|(_, index)| index).collect();
            if std::env::var_os("GRADER_DEBUG").is_some() { eprintln!("{:?} round {round} all {} queue {} alone {alone_tried} probes {:?}", began.elapsed(), all.len(), queue.len(), screen.probes.iter().take(3).map(|p| (&self.exercise.cases[p.turn.case].name, p.turn.checked, p.before)).collect::<Vec<_>>()); } // DEBUG
            in_parallel(&queue, deadline, |&index| self.try_one(screen, &batch, index, 1))?;

            let is_slow = |index: &usize| self.state().screenings.get(index).is_some_and(|it| it.outcome == Outcome::OutOfTime);
            let slow: Vec<_> = queue.iter().copied().filter(is_slow).take(SECOND_CHANCES.0).collect();
            if std::env::var_os("GRADER_DEBUG").is_some() { eprintln!("{:?} slow {}", began.elapsed(), queue.iter().copied().filter(is_slow).count()); } // DEBUG
            in_parallel(&slow, deadline, |&index| self.try_one(screen, &batch, index, SECOND_CHANCES.1))?;
            if self.state().best.is_some() {
                let cheaper: Vec<_> = alone.by_ref().take(TRIALS_PER_BUILD / 4).collect();
                return in_parallel(&cheaper, deadline, |&index| self.try_one(screen, &batch, index, 1));
            }
            if self.tries_pairs && self.remaining.is_none() && (round == 1 || round == 0 && is_last) {
                let left = deadline.saturating_duration_since(Instant::now());
                self.pairs(screen, &batch, Instant::now() + if is_last { left } else { left.mul_f64(0.6) })?;
            }
            if is_last || self.state().best.as_ref().is_some_and(|best| best.support == Support::Pair) {
                break;
            }
            from = end;
        }
        Ok(())
    }

    fn try_one(&self, screen: &Screen, batch: &Batch, index: usize, patience: u32) -> Result<()> {
        let is_outdone = || self.state().best.as_ref().is_some_and(|best| best.support != Support::Improvement && best.candidate < index);
        if is_outdone() {
            return Ok(());
        }
        (self.tick)();
        let Workshop { machine, sources, options, candidates } = self.workshop;
        let screening = match batch.choices.get(&index) {
            Some(&choice) => screen.screen(&batch.build, &[choice], patience)?,
            None => match TrialBuild::of(machine, &candidates.applied(sources, &[index]), options)? {
                Ok(build) => screen.screen(&build, &[], patience)?,
                Err(_) => return Ok(()),
            },
        };
        self.state().screenings.insert(index, screening);
        if screening.outcome != Outcome::Right || is_outdone() {
            return Ok(());
        }
        if let Some(support) = self.prove(&[index])?.filter(|_| !is_outdone()) {
            self.state().best = Some(Found { candidate: index, support });
        }
        Ok(())
    }

    /// A whole check of the code with these edits really made.
    pub fn prove(&self, chosen: &[usize]) -> Result<Option<Support>> {
        let Workshop { machine, sources, candidates, .. } = self.workshop;
        let edited = candidates.applied(sources, chosen);
        let t = Instant::now(); // DEBUG
        let verdict = match check::verdict(&Backends::new(machine, Subject::Exercise(&edited)), self.exercise) {
            Err(error) if error.is::<PastDeadline>() => return Err(error),
            Err(_) => return Ok(None),
            Ok(verdict) => verdict,
        };
        if std::env::var_os("GRADER_DEBUG").is_some() { eprintln!("prove {:?} {} {:?} {:?}", chosen.iter().map(|&i| { let e = &candidates.all[i].edit; (i, e.line, &e.text, e.cost) }).collect::<Vec<_>>(), verdict.passed(), verdict.findings.first().map(|f| (f.kind(), &f.case)), t.elapsed()); } // DEBUG
        let is_sound = verdict.passed() && verdict.checkers.iter().all(|checker| checker.complete);
        let is_on_course = verdict.findings.first().is_some_and(|first| first.shows_stage) && verdict.stage == self.remaining;
        Ok(match chosen {
            [_] if is_sound => Some(Support::Proof),
            _ if is_sound => Some(Support::Pair),
            _ => is_on_course.then_some(Support::Stage),
        })
    }
}

/// Works through the items in order on all cores, up to the deadline or the first error.
pub fn in_parallel<T: Sync>(items: &[T], deadline: Instant, work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let worker = || {
        while let Some(item) = items.get(next.fetch_add(1, Relaxed)).filter(|_| Instant::now() < deadline) {
            work(item).inspect_err(|_| next.store(items.len(), Relaxed))?;
        }
        Ok(())
    };
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
    thread::scope(|scope| (0..workers).map(|_| scope.spawn(worker)).collect::<Vec<_>>().into_iter().try_for_each(joined))
}
