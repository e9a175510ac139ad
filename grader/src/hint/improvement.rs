//! Looks for one edit that plainly mends a part of what is wrong, where no one edit mends it all.
//!
//! Two slips seldom spoil the same cases in the same way. To bring an output nearer is not enough, nor to mend a case
//! from the host: many wrong edits do either.

use super::{
    pairs::gain,
    screen::{Batch, Probe, Screen, Screening},
    search::{Search, in_parallel},
};
use anyhow::Result;
use grader_edits::Edit;
use grader_judge::trial::Outcome;
use grader_model::{Kind, mistake::Idea};
use std::time::{Duration, Instant};

/// Only an edit whose own cost is at most this is believed without a proof.
const BELIEVED: f64 = 2.2;
/// No edit on another line that does as much may come nearer than this to its cost.
const MARGIN: f64 = 0.6;
/// So many edits are tried on each further case, for no longer than this in all.
const MOST_EDITS: usize = 130;
const TIME: Duration = Duration::from_millis(2500);
const MOST_APT_EDITS: usize = 30;
const LACKS_ORDER: [Kind; 3] = [Kind::Race, Kind::UninitializedRead, Kind::BarrierDivergence];

fn kind(outcome: Outcome) -> Option<Kind> {
    match outcome {
        Outcome::Faulted { kind, .. } => Some(kind),
        Outcome::OutOfTime => Some(Kind::Timeout),
        Outcome::Wrong { .. } | Outcome::Right => None,
    }
}

impl Search<'_> {
    /// The index of such an edit. Those that mend a case are also noted, for the search for pairs to start from.
    pub fn improvement(&self, screen: &Screen, batch: &Batch) -> Result<Option<usize>> {
        let mut probes: Vec<&Probe> = Vec::new();
        for probe in screen.failing().filter(|probe| probe.turn.checked) {
            if probes.iter().all(|known| kind(known.before) != kind(probe.before)) {
                probes.push(probe);
            }
        }
        self.try_other_cases(screen, batch, &probes)?;
        for probe in probes {
            if let Some(index) = self.ending_the_fault(screen, batch, probe)? {
                return Ok(Some(index));
            }
        }
        Ok(self.mending_a_case(screen))
    }

    /// Every edit has failed the first case, and some other case may be spoilt by one of the slips alone.
    fn try_other_cases(&self, screen: &Screen, batch: &Batch, unlike: &[&Probe]) -> Result<()> {
        let (all, until) = (&self.workshop.candidates.all, Instant::now() + TIME);
        let mut likeliest: Vec<_> = batch.choices.keys().copied().collect();
        likeliest.sort_by(|&a, &b| all[a].prior.total_cmp(&all[b].prior));
        likeliest.truncate(MOST_EDITS);
        let mut tried: Vec<_> = screen.failing().take(1).map(|first| first.turn.case).collect();
        for probe in unlike.iter().copied().chain(screen.failing()) {
            if tried.contains(&probe.turn.case) || self.exercise.cases[probe.turn.case].is_tiny() {
                continue;
            }
            tried.push(probe.turn.case);
            in_parallel(&likeliest, until, |&index| {
                (self.tick)();
                if screen.trial(&batch.build, &[batch.choices[&index]], probe, 1)? == Outcome::Right {
                    let mut state = self.state();
                    let known = state.screenings.entry(index).or_insert(Screening { passed: 0, outcome: probe.before });
                    known.passed = known.passed.max(1);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn ending_the_fault(&self, screen: &Screen, batch: &Batch, probe: &Probe) -> Result<Option<usize>> {
        let (all, before) = (&self.workshop.candidates.all, kind(probe.before));
        let was_endless = screen.failing().any(|probe| probe.before == Outcome::OutOfTime);
        let does_no_harm = |index: &usize| {
            let alone = screen.failing().next().zip(self.state().screenings.get(index).copied());
            alone.is_none_or(|(first, screening)| gain(first.before, screening) >= -0.8)
        };
        let is_apt = |index: &usize| is_apt(&all[*index].edit, before) && all[*index].base <= BELIEVED;
        for index in batch.choices.keys().copied().filter(is_apt).filter(does_no_harm).take(MOST_APT_EDITS) {
            let has_ended = match kind(screen.trial(&batch.build, &[batch.choices[&index]], probe, 2)?) {
                left if left == before => false,
                Some(Kind::Timeout) => was_endless,
                Some(left) => before == Some(Kind::Timeout) || !LACKS_ORDER.contains(&left),
                None => true,
            };
            if has_ended {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn mending_a_case(&self, screen: &Screen) -> Option<usize> {
        let (candidates, state) = (self.workshop.candidates, self.state());
        let all = &candidates.all;
        screen.failing().next().filter(|first| !self.exercise.cases[first.turn.case].is_tiny())?;
        let mut mending =
            state.screenings.iter().filter(|(_, screening)| screening.passed > 0).map(|(&index, _)| index);
        let best = mending.next()?;
        let rival = mending.find(|&index| candidates.place(index) != candidates.place(best));
        let is_clear = rival.is_none_or(|rival| all[rival].edit.cost - all[best].edit.cost >= MARGIN);
        let is_in_a_kernel = candidates.files[all[best].file].code.runs_on_device(&all[best].edit.range);
        (is_clear && is_in_a_kernel && all[best].base <= BELIEVED).then_some(best)
    }
}

/// Whether an edit of this kind ends such a fault only if it is the right one. Nearly any edit can end an overrun.
fn is_apt(Edit { idea, range, text, .. }: &Edit, fault: Option<Kind>) -> bool {
    let adds_a_value = *idea == Idea::InitialValue && text.len() > range.len() + 1;
    match fault {
        Some(Kind::UninitializedRead) => adds_a_value || *idea == Idea::Barrier,
        Some(Kind::Race) => matches!(idea, Idea::Barrier | Idea::Atomic),
        Some(Kind::Timeout) => matches!(idea, Idea::Update | Idea::MissingUpdate),
        _ => false,
    }
}
