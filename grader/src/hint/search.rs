//! Searches for one edit that mends the code, and then for two.

use super::{
    candidates::Candidate,
    screen::{Batch, Screen, Screening, Workshop},
};
use crate::check;
use anyhow::Result;
use grader_backend::{Backends, Subject, TrialBuild};
use grader_judge::trial::Outcome;
use grader_model::{Exercise, mistake::Support};
use grader_sys::process::{self, PastDeadline, joined};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

/// Each round builds the edits up to this rank at once. Most slips are mended in the first.
const ROUNDS: [usize; 3] = [400, 1600, usize::MAX];
/// The time for pairs of the first round's edits.
const FIRST_PAIRS: Duration = Duration::from_secs(6);
/// The bytes of edits that one build takes.
const MOST_BYTES: usize = 400_000;
/// A build of its own takes about as long as this many trials, so such an edit is put back by as many places.
const TRIALS_PER_BUILD: usize = 60;
const MOST_CHEAPER_ONES: usize = 10;
/// So many edits that ran out of time in a round are given more, and this many times as much.
const SECOND_CHANCES: (usize, u32) = (12, 10);
const MOST_WORKERS: usize = 8;

/// The indices of some candidates, in order.
struct Round {
    /// These share one build.
    built: Vec<usize>,
    /// Each of these needs its own.
    alone: Vec<usize>,
}

impl Round {
    fn all(candidates: &[Candidate]) -> [Self; 3] {
        let mut alone = (0..candidates.len()).filter(|&index| candidates[index].size.is_none()).zip(0..).peekable();
        // The second round's build holds the first's edits too, so that any two of them can be chosen together.
        [0..ROUNDS[0], 0..ROUNDS[1], ROUNDS[1]..ROUNDS[2]].map(|ranks| {
            let sizes = candidates.iter().enumerate().filter(|(index, _)| ranks.contains(index));
            let totals = sizes.filter_map(|(index, candidate)| Some((index, candidate.size?))).scan(
                0,
                |total, (index, size)| {
                    *total += size;
                    (*total < MOST_BYTES).then_some(index)
                },
            );
            let is_due = |&(index, before): &(usize, usize)| index + before * TRIALS_PER_BUILD < ranks.end;
            Self { built: totals.collect(), alone: std::iter::from_fn(|| Some(alone.next_if(is_due)?.0)).collect() }
        })
    }
}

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
    tried: BTreeSet<usize>,
    pub screenings: BTreeMap<usize, Screening>,
    /// The cheapest candidate that is known to mend the code.
    pub best: Option<Found>,
    /// Two candidates that mend it together.
    pub pair: Option<[usize; 2]>,
    /// One that mends a part of it.
    improvement: Option<usize>,
}

impl Search<'_> {
    /// What was found by the deadline stands.
    pub fn run(self, deadline: Instant) -> Result<Option<Found>> {
        match process::with_deadline(deadline, || self.rounds(deadline)) {
            Err(error) if !error.is::<PastDeadline>() => Err(error),
            _ => {
                let State { best, pair, improvement, .. } = std::mem::take(&mut *self.state());
                // The likelier slip of a pair is the surer, as the other edit may only make up for one nearby.
                let of_pair = pair.map(|[one, other]| Found { candidate: one.min(other), support: Support::Pair });
                Ok(best.or(of_pair).or(improvement.map(|candidate| Found { candidate, support: Support::Improvement })))
            }
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn rounds(&self, deadline: Instant) -> Result<()> {
        let [first, second, third] = Round::all(&self.workshop.candidates.all);
        let Some(batch) = Batch::of(&self.workshop, first.built.clone())? else { return Ok(()) };
        let stage = self.remaining.map(|index| &self.exercise.stages[index]);
        let screen = Screen::new(self.exercise, stage, self.failing, &batch.build)?;
        self.try_round(&screen, &batch, &first, deadline)?;
        if self.state().best.is_some() {
            return self.try_cheaper_ones(&screen, &second, deadline);
        }
        let tries_pairs = self.tries_pairs && self.remaining.is_none();
        if tries_pairs {
            let improvement = self.improvement(&screen, &batch)?;
            self.state().improvement = improvement;
            self.pairs(&screen, &batch, deadline.min(Instant::now() + FIRST_PAIRS))?;
        }

        let pair = self.state().pair;
        if let Some(pair) = pair {
            return self.try_lines_of(&screen, pair, deadline);
        }
        let Some(batch) = self.build_while_trying_alone(&screen, &second, deadline)? else { return Ok(()) };
        self.try_round(&screen, &batch, &second, deadline)?;
        if tries_pairs && !self.is_settled() {
            let share = if third.built.is_empty() && third.alone.is_empty() { 1.0 } else { 0.5 };
            self.pairs(
                &screen,
                &batch,
                Instant::now() + deadline.saturating_duration_since(Instant::now()).mul_f64(share),
            )?;
        }
        if !self.is_settled()
            && let Some(batch) = self.build_while_trying_alone(&screen, &third, deadline)?
        {
            self.try_round(&screen, &batch, &third, deadline)?;
        }
        Ok(())
    }

    /// Two edits may only make up for one rarer slip on the line of either, whose proof is worth more.
    fn try_lines_of(&self, screen: &Screen, pair: [usize; 2], deadline: Instant) -> Result<()> {
        let candidates = self.workshop.candidates;
        let is_there = |index: &usize| pair.iter().any(|&known| candidates.place(known) == candidates.place(*index));
        let built =
            (ROUNDS[0]..candidates.all.len()).filter(is_there).filter(|&index| candidates.all[index].size.is_some());
        let round = Round { built: built.take(ROUNDS[0]).collect(), alone: Vec::new() };
        let batch = Batch::of(&self.workshop, round.built.clone())?;
        batch.map_or(Ok(()), |batch| self.try_round(screen, &batch, &round, deadline))
    }

    /// Whether one edit or a pair is known to mend the code.
    pub fn is_settled(&self) -> bool {
        let state = self.state();
        state.best.is_some() || state.pair.is_some()
    }

    /// A build keeps only one core busy, so meanwhile the others try the edits that need builds of their own.
    fn build_while_trying_alone(&self, screen: &Screen, round: &Round, deadline: Instant) -> Result<Option<Batch>> {
        thread::scope(|scope| {
            let building = scope.spawn(|| Batch::of(&self.workshop, round.built.clone()));
            for &index in round.alone.iter().take_while(|_| !building.is_finished() && Instant::now() < deadline) {
                self.try_one(screen, None, index, 1)?;
            }
            joined(building)
        })
    }

    fn try_round(&self, screen: &Screen, batch: &Batch, round: &Round, deadline: Instant) -> Result<()> {
        let reached = screen.reached(batch)?;
        let is_reached = |site: &usize| reached.as_ref().is_none_or(|sites| sites.contains(site));
        let switched = batch.choices.iter().filter(|(_, [site, _])| is_reached(site)).map(|(&index, _)| (index, index));
        let alone = round.alone.iter().zip(0..).map(|(&index, before)| (index + before * TRIALS_PER_BUILD, index));
        let mut queue: Vec<_> =
            switched.chain(alone).filter(|(_, index)| !self.state().tried.contains(index)).collect();
        queue.sort();
        in_parallel(&queue, deadline, |&(_, index)| self.try_one(screen, Some(batch), index, 1))?;

        queue
            .retain(|(_, index)| self.state().screenings.get(index).is_some_and(|it| it.outcome == Outcome::OutOfTime));
        queue.truncate(SECOND_CHANCES.0);
        in_parallel(&queue, deadline, |&(_, index)| self.try_one(screen, Some(batch), index, SECOND_CHANCES.1))
    }

    /// An edit that needs a build of its own has been put back, though it may be likelier than the one that was found.
    fn try_cheaper_ones(&self, screen: &Screen, next: &Round, deadline: Instant) -> Result<()> {
        let few = &next.alone[..next.alone.len().min(MOST_CHEAPER_ONES)];
        in_parallel(few, deadline, |&index| self.try_one(screen, None, index, 1))
    }

    fn try_one(&self, screen: &Screen, batch: Option<&Batch>, index: usize, patience: u32) -> Result<()> {
        let is_outdone = || self.state().best.as_ref().is_some_and(|best| best.candidate < index);
        if is_outdone() {
            return Ok(());
        }
        (self.tick)();
        let Workshop { machine, sources, options, candidates } = self.workshop;
        self.state().tried.insert(index);
        let screening = match batch.and_then(|batch| Some((&batch.build, *batch.choices.get(&index)?))) {
            // How near an edit comes matters only among the likeliest, from which pairs are made.
            Some((build, choice)) if index >= ROUNDS[0] && screen.fails_a_tiny_case(build, &[choice])? => return Ok(()),
            Some((build, choice)) => screen.screen(build, &[choice], patience)?,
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
        let verdict = match check::verdict(&Backends::new(machine, Subject::Exercise(&edited)), self.exercise) {
            Err(error) if error.is::<PastDeadline>() => return Err(error),
            Err(_) => return Ok(None),
            Ok(verdict) => verdict,
        };
        let is_sound = verdict.passed() && verdict.checkers.iter().all(|checker| checker.complete);
        let is_on_course =
            verdict.findings.first().is_some_and(|first| first.shows_stage) && verdict.stage == self.remaining;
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
    thread::scope(|scope| {
        (0..workers).map(|_| scope.spawn(worker)).collect::<Vec<_>>().into_iter().try_for_each(joined)
    })
}
