//! Quick runs of edited code on the small cases, which rule out nearly every edit.

use super::candidates::Candidates;
use anyhow::Result;
use grader_backend::{Machine, Options, Trial, TrialBuild};
use grader_edits::Switched;
use grader_judge::trial::{self, Outcome};
use grader_model::{Exercise, Run, Sources, Turn, manifest::Stage};
use grader_sys::files::{self, Scratch};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

/// A compiler may not report every error at once. The last builds do without a whole file's edits, and then without any.
const MOST_BUILDS: usize = 7;
/// How long the code as it stands may run on one case, before that counts as endless.
const PATIENCE: Duration = Duration::from_millis(1500);
/// A trial may take this many times as long as the longest good run of its case, and a little more.
const SLACK: (u32, Duration) = (3, Duration::from_millis(20));

/// A case with more bytes than these, times its parameters, comes after the tiny ones.
const TOO_MUCH_EFFORT: usize = 100_000;

/// A build that holds many edits.
pub struct Batch {
    pub build: TrialBuild,
    /// The site and the variant of each candidate that compiled, by its index.
    pub choices: BTreeMap<usize, [usize; 2]>,
}

impl Batch {
    /// The edits that do not compile are left out, and all of them if the errors cannot be traced to any.
    /// There is no batch if the code does not compile for the CPU device as it stands.
    pub fn of(workshop: &Workshop, mut wanted: Vec<usize>) -> Result<Option<Self>> {
        let Workshop { machine, sources, options, candidates } = *workshop;
        for builds_left in (0..MOST_BUILDS).rev() {
            let (mut edited, mut choices, mut parts) = (sources.clone(), BTreeMap::new(), BTreeMap::new());
            let mut sites = 0;
            for (index, file) in candidates.files.iter().enumerate() {
                let own: Vec<_> = wanted.iter().copied().filter(|&it| candidates.all[it].file == index).collect();
                if own.is_empty() {
                    continue;
                }
                let edits: Vec<_> = own.iter().map(|&it| &candidates.all[it].edit).collect();
                let switched = Switched::of(&file.code, &edits, sites);
                sites += edits.len();
                let chosen = own.iter().zip(&switched.choices);
                choices.extend(
                    chosen.filter_map(|(&it, choice)| choice.map(|choice| (it, [choice.site, choice.variant]))),
                );
                edited.set(&file.name, switched.text.clone());
                parts.insert(&file.name, (switched, own));
            }
            let refusals = match TrialBuild::of(machine, &edited, options)? {
                Ok(build) => return Ok(Some(Self { build, choices })),
                Err(refusals) => refusals,
            };
            let mut blamed = BTreeSet::new();
            for place in refusals.iter().flat_map(|refusal| &refusal.errors) {
                if let Some((switched, own)) = parts.get(&place.file) {
                    blamed.extend(switched.blamed(place.line).iter().map(|&position| own[position]));
                }
            }
            if wanted.is_empty() {
                break;
            }
            let is_refused =
                |name: &String| refusals.iter().flat_map(|refusal| &refusal.errors).any(|place| place.file == *name);
            wanted.retain(|&index| match builds_left {
                _ if blamed.is_empty() => false,
                0 | 1 => false,
                2 => !is_refused(&candidates.files[candidates.all[index].file].name),
                _ => !blamed.contains(&index),
            });
        }
        Ok(None)
    }
}

/// What edited code is built from.
#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    pub machine: &'a Machine,
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub candidates: &'a Candidates,
}

/// One case, run in one way.
pub struct Probe {
    pub turn: Turn,
    /// What the code does as it stands.
    pub before: Outcome,
    /// The microseconds of the longest run that gave outputs.
    usual: AtomicU64,
}

/// How far an edit got.
#[derive(Clone, Copy, Debug)]
pub struct Screening {
    /// How many probes it passed.
    pub passed: usize,
    /// What it did on the next.
    pub outcome: Outcome,
}

pub struct Screen<'a> {
    exercise: &'a Exercise,
    /// The stage whose seeded bug is still there. Its symptom is no reason to rule an edit out.
    remaining: Option<&'a Stage>,
    /// Those that fail come first, and of those the quickest.
    pub probes: Vec<Probe>,
}

impl<'a> Screen<'a> {
    /// `failing` are the cases that the check saw to fail. `build` must run the code as it stands when nothing is chosen.
    pub fn new(
        exercise: &'a Exercise,
        remaining: Option<&'a Stage>,
        failing: &[usize],
        build: &TrialBuild,
    ) -> Result<Self> {
        let mut screen = Self { exercise, remaining, probes: Vec::new() };
        let small = (0..exercise.cases.len()).filter(|&case| exercise.cases[case].checked);
        let named = |case: &usize| {
            let name = Some(&exercise.cases[*case].name);
            remaining.is_some_and(|stage| stage.rules().any(|rule| rule.case.as_ref() == name))
        };
        let mut patience = PATIENCE;
        for case in small.chain((0..exercise.cases.len()).filter(named)).collect::<BTreeSet<_>>() {
            screen.add(build, Turn::first(case, exercise.cases[case].checked), patience)?;
            if screen.probes.last().is_some_and(|probe| probe.before == Outcome::OutOfTime) {
                patience = PATIENCE / 10;
            }
        }
        let mut large: Vec<_> = failing.iter().copied().filter(|&case| !exercise.cases[case].checked).collect();
        large.sort_by_key(|&case| exercise.cases[case].contents().map(<[u8]>::len).sum::<usize>());
        if let Some(&case) = large.first().filter(|_| screen.failing().count() == 0) {
            screen.add(build, Turn::first(case, false), patience)?;
        }
        screen.sort();
        // A case that is wrong without the checkers too is quicker to run without them.
        if let Some(first) = screen.probes.first().filter(|first| first.turn.checked && first.before != Outcome::Right)
        {
            screen.add(build, Turn::second(first.turn.case, false), patience)?;
            screen.probes.pop_if(|unchecked| unchecked.before == Outcome::Right);
            screen.sort();
        }
        Ok(screen)
    }

    fn add(&mut self, build: &TrialBuild, turn: Turn, patience: Duration) -> Result<()> {
        let probe = Probe { turn, before: Outcome::Right, usual: AtomicU64::new(0) };
        let before = self.run(build, &[], &probe, patience)?;
        self.probes.push(Probe { before, ..probe });
        Ok(())
    }

    /// A tiny case says little of how near an edit comes, and costs hardly less than a small one.
    fn sort(&mut self) {
        let cases = &self.exercise.cases;
        self.probes.sort_by_key(|probe| {
            let case = &cases[probe.turn.case];
            let size: usize = case.contents().map(<[u8]>::len).sum();
            let weight = case.parameters.values().map(|value| value.abs().clamp(1.0, 10.0)).product::<f64>();
            let effort = if case.is_tiny() { TOO_MUCH_EFFORT } else { (size as f64 * weight) as usize };
            (probe.before == Outcome::Right, effort, probe.turn.checked)
        });
    }

    pub fn failing(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(|probe| probe.before != Outcome::Right)
    }

    /// The sites that the first failing probe reaches. An edit at any other cannot mend it.
    pub fn reached(&self, batch: &Batch) -> Result<Option<BTreeSet<usize>>> {
        let Some(probe) = self.failing().next() else { return Ok(None) };
        let scratch = Scratch::new()?;
        let path = scratch.join("reached");
        files::write(&path, "")?;
        let limit = if probe.before == Outcome::OutOfTime { PATIENCE / 10 } else { PATIENCE };
        batch.build.run(self.exercise, probe.turn, Trial { choices: &[], reached: Some(&path) }, limit)?;
        Ok(Some(files::read_text(&path)?.split(' ').flat_map(str::parse).collect()))
    }

    /// Whether an edit leaves a tiny case failing, which is the quickest to see.
    pub fn fails_a_tiny_case(&self, build: &TrialBuild, choices: &[[usize; 2]]) -> Result<bool> {
        let tiny = self.failing().filter(|probe| self.exercise.cases[probe.turn.case].is_tiny());
        let Some(probe) = tiny.min_by_key(|probe| probe.usual.load(Relaxed)) else { return Ok(false) };
        Ok(!matches!(self.trial(build, choices, probe, 1)?, Outcome::Right | Outcome::OutOfTime))
    }

    /// Runs the probes in order, up to the first that fails. `patience` multiplies the time that each may take.
    pub fn screen(&self, build: &TrialBuild, choices: &[[usize; 2]], patience: u32) -> Result<Screening> {
        for (passed, probe) in self.probes.iter().enumerate() {
            // An edit that has mended one case has earned more time.
            let outcome = self.trial(build, choices, probe, if passed == 0 { patience } else { patience.max(6) })?;
            if outcome != Outcome::Right {
                return Ok(Screening { passed, outcome });
            }
        }
        Ok(Screening { passed: self.probes.len(), outcome: Outcome::Right })
    }

    pub fn trial(&self, build: &TrialBuild, choices: &[[usize; 2]], probe: &Probe, patience: u32) -> Result<Outcome> {
        let usual = Duration::from_micros(probe.usual.load(Relaxed));
        self.run(build, choices, probe, (usual * SLACK.0 + SLACK.1) * patience)
    }

    fn run(&self, build: &TrialBuild, choices: &[[usize; 2]], probe: &Probe, limit: Duration) -> Result<Outcome> {
        let (began, case) = (Instant::now(), &self.exercise.cases[probe.turn.case]);
        let run = build.run(self.exercise, probe.turn, Trial { choices, reached: None }, limit)?;
        let (taken, outcome) = (began.elapsed(), trial::outcome(self.exercise, case, &run));
        // An edit that merely wastes time must not raise the limit for the rest.
        let is_telling = choices.is_empty() || outcome == Outcome::Right || probe.usual.load(Relaxed) == 0;
        if run.has_output() && is_telling {
            probe.usual.fetch_max(taken.as_micros() as u64, Relaxed);
        }
        Ok(self.excusing_the_stage(probe, &run, outcome))
    }

    /// Where a seeded bug remains, the case that its rule names must show its symptom, and the others may do anything.
    fn excusing_the_stage(&self, probe: &Probe, run: &Run, outcome: Outcome) -> Outcome {
        let Some(stage) = self.remaining.filter(|_| outcome != Outcome::Right) else { return outcome };
        let case = &self.exercise.cases[probe.turn.case];
        let is_excused = stage.rules().any(|rule| match &rule.case {
            _ if rule.needs_passing(&case.parameters) => false,
            Some(name) if *name != case.name => true,
            _ => trial::may_show(rule, self.exercise, case, run) || rule.case.is_none() && case.is_tiny(),
        });
        if is_excused { Outcome::Right } else { outcome }
    }
}
