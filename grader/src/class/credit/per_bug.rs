//! A stage earns its points when its bug is shown to be gone, whatever else is wrong.
//!
//! The seeded bugs that still stand in the work are undone one by one, as their symptoms show. If the work then passes,
//! the other bugs are gone. If it does not, the student has a mistake of their own. Each stage's code is then put into
//! the solution, with as little of the student's other code as it needs, to see whether that passes.

use super::{
    of_stage,
    trials::{Outcome, Trials},
};
use anyhow::Result;
use grader_edits::{Difference, Patch, Replacement, Solution, patched};
use grader_lab::{
    ExerciseFolder,
    bugs::{Bug, Bugs},
};
use grader_model::{Kind, Place, Sources, manifest::Stage};
use grader_report::{class::Reason, text};
use std::collections::BTreeSet;

#[derive(Clone, PartialEq)]
pub enum Standing {
    Gone(Proof),
    /// With the line of the student's on which it stands, unless it is a whole file.
    Remains(Option<Place>),
    /// With the line on which the student's code first differs from the solution's.
    Unshown(Option<Place>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    AsSolved,
    /// The work passes once the other bugs are undone.
    Repaired,
    /// The solution passes with the student's code for this stage.
    Transplanted,
    RightOutputs,
    /// The stage was to write the code that a later one is about.
    LaterStage,
    /// One small change elsewhere makes the work pass.
    OneSlip,
}

pub struct Assessment {
    /// One for each stage.
    pub standings: Vec<Standing>,
    /// The stage whose symptom is left once the seeded bugs that showed are undone.
    shown: Option<usize>,
    /// Whether the seeded bugs that remain are all that is wrong.
    is_explained: bool,
    pub unearned: Option<String>,
}

struct Inquiry<'a> {
    stages: &'a [Stage],
    bugs: &'a Bugs,
    solution: Solution,
    work: &'a Sources,
    /// For each stage, what undoes its bug if the text of that stands in the work.
    found: Vec<Option<Vec<Patch>>>,
    standings: Vec<Option<Standing>>,
}

/// The work with every bug but one undone, and how that differs from the solution.
struct Candidate {
    stage: usize,
    base: Sources,
    differences: Vec<Difference>,
    /// Each is a set of the differences to keep, the likeliest to pass first.
    plans: Vec<BTreeSet<usize>>,
    otherwise: Standing,
}

pub fn solution_of(exercise: &ExerciseFolder, bugs: &Bugs) -> Solution {
    fn replacements(bug: &Bug) -> Vec<Replacement<'_>> {
        bug.replacements().map(|(file, range, broken)| Replacement { file, range, broken }).collect()
    }
    let stages: Vec<_> = bugs.by_stage.iter().map(|bugs| bugs.iter().map(replacements).collect()).collect();
    Solution::new(&Vec::from_iter(exercise.editable()), &bugs.solution, &stages)
}

/// `work` has failed its check.
pub fn assess(exercise: &ExerciseFolder, bugs: &Bugs, work: &Sources, trials: &mut Trials) -> Result<Assessment> {
    let (stages, solution) = (&exercise.manifest.stages[..], solution_of(exercise, bugs));
    let found = solution.find_bugs(work);
    let mut inquiry = Inquiry { stages, bugs, solution, work, found, standings: vec![None; stages.len()] };
    let own_changes = inquiry.solution.differences(&inquiry.without(|_| true));
    let is_unwritten = inquiry.settle_unwritten_versions();

    let (mut undone, mut outcome) = (BTreeSet::new(), trials.run(work)?);
    let is_explained = if own_changes.is_empty() {
        // `grader verify` has tried this very mix of bugs.
        inquiry.settle(|stage, inquiry| Some(inquiry.as_seeded(stage).unwrap_or(Standing::Gone(Proof::AsSolved))));
        inquiry.found.iter().any(Option::is_some)
    } else {
        while let Some(stage) = outcome.stage.filter(|stage| inquiry.found[*stage].is_some() && !undone.contains(stage))
        {
            undone.insert(stage);
            outcome = trials.run(&inquiry.without(|stage| undone.contains(&stage)))?;
        }
        let is_repaired = inquiry.settle_by_repair(&undone, &outcome, trials)?;
        if outcome.is_only_slow {
            inquiry.settle_by_right_outputs(&undone, outcome.stage);
        }
        inquiry.settle_by_transplants(&undone, &own_changes, trials)?;
        inquiry.settle_by_later_stages();
        is_repaired || is_unwritten || outcome.is_only_slow && outcome.stage.is_some()
    };
    let standings = inquiry.standings.into_iter().map(|standing| standing.unwrap_or(Standing::Unshown(None))).collect();
    Ok(Assessment { standings, shown: outcome.stage, is_explained, unearned: outcome.unearned })
}

impl Inquiry<'_> {
    /// The work with the bugs of these stages undone, where their text stands.
    fn without(&self, is_undone: impl Fn(usize) -> bool) -> Sources {
        let chosen = self.found.iter().enumerate().filter(|(stage, _)| is_undone(*stage));
        patched(self.work, chosen.flat_map(|(_, patches)| patches.iter().flatten()))
    }

    fn as_seeded(&self, stage: usize) -> Option<Standing> {
        Some(Standing::Remains(self.found[stage].as_ref()?.first().map(|patch| patch.place.clone())))
    }

    fn is_version(&self, stage: usize) -> bool {
        self.bugs.by_stage[stage].iter().any(Bug::is_version)
    }

    /// Whether all of a stage's bugs lie in the files that this one replaces.
    fn lies_within(&self, stage: usize, version: &Bug) -> bool {
        self.bugs.by_stage[stage].iter().flat_map(Bug::replacements).all(|(file, ..)| version.touches(file))
    }

    /// Decides those of the stages that are still open for which there is an answer.
    fn settle(&mut self, decide: impl Fn(usize, &Self) -> Option<Standing>) {
        for stage in 0..self.stages.len() {
            if self.standings[stage].is_none() {
                self.standings[stage] = decide(stage, self);
            }
        }
    }

    /// A whole file that is still as it was handed out has none of the code that later stages are about.
    fn settle_unwritten_versions(&mut self) -> bool {
        let all =
            self.bugs.by_stage.iter().enumerate().flat_map(|(stage, bugs)| bugs.iter().map(move |bug| (stage, bug)));
        let is_unchanged = |(_, bug): &(usize, &Bug)| {
            let (mut version, mut names) = (Sources::default(), Vec::new());
            for (file, _, text) in bug.replacements() {
                version.set(file, text.into());
                names.push(file);
            }
            Solution::new(&names, &version, &[]).differences(self.work).is_empty()
        };
        let Some((reached, version)) = all.filter(|(_, bug)| bug.is_version()).find(is_unchanged) else { return false };
        self.settle(|stage, inquiry| match stage < reached {
            true => inquiry.is_version(stage).then_some(Standing::Gone(Proof::LaterStage)),
            false => (stage == reached || inquiry.lies_within(stage, version)).then_some(Standing::Remains(None)),
        });
        true
    }

    /// Returns whether the work passes once the seeded bugs are undone. `outcome` is that without those in `undone`.
    fn settle_by_repair(&mut self, undone: &BTreeSet<usize>, outcome: &Outcome, trials: &mut Trials) -> Result<bool> {
        if !outcome.passes && !trials.attempt(&self.without(|_| true))? {
            return Ok(false);
        }
        for stage in 0..self.stages.len() {
            // A bug whose text stands may have been mended on another line.
            let is_gone = !undone.contains(&stage)
                && (outcome.passes
                    || self.found[stage].is_none()
                    || trials.run(&self.without(|it| it != stage))?.passes);
            self.standings[stage] = if is_gone { Some(Standing::Gone(Proof::Repaired)) } else { self.as_seeded(stage) };
        }
        Ok(true)
    }

    /// Right outputs leave only the stages that are about speed, each of which builds on those before it.
    fn settle_by_right_outputs(&mut self, undone: &BTreeSet<usize>, shown: Option<usize>) {
        self.settle(|stage, inquiry| {
            let is_about = |kind: Kind| inquiry.stages[stage].rules().any(|rule| rule.kind == Some(kind));
            let is_passed = shown.is_some_and(|shown| stage < shown);
            match is_about(Kind::TooSlow) {
                _ if undone.contains(&stage) => inquiry.as_seeded(stage),
                _ if is_about(Kind::Workload) => None,
                true if !is_passed => (inquiry.is_version(stage) && shown.is_some()).then_some(Standing::Remains(None)),
                _ => Some(Standing::Gone(Proof::RightOutputs)),
            }
        });
    }

    fn candidate(&self, stage: usize, own_changes: &[Difference]) -> Candidate {
        let base = self.without(|other| other != stage);
        let differences = self.solution.differences(&base);
        let having = |wanted: &dyn Fn(&Difference) -> bool| -> BTreeSet<_> {
            (0..differences.len()).filter(|&index| wanted(&differences[index])).collect()
        };
        let own = having(&|difference| difference.stages.contains(&stage));
        let is_as_seeded = self.found[stage].is_some() && own_changes.iter().all(|it| !it.stages.contains(&stage));
        let first = own.first().map(|&index| differences[index].patch.place.clone());
        let otherwise = match self.as_seeded(stage) {
            Some(remains) if is_as_seeded => remains,
            None if own.is_empty() => Standing::Gone(Proof::AsSolved),
            _ => Standing::Unshown(first),
        };

        let all = having(&|_| true);
        let in_passage = having(&|it| own.iter().any(|&index| differences[index].passage == it.passage));
        let in_file = having(&|it| own.iter().any(|&index| differences[index].patch.place.file == it.patch.place.file));
        let mut others = Vec::from_iter(&all - &own);
        others.sort_by_key(|other| own.iter().map(|index| index.abs_diff(*other)).min());
        let mut plans = vec![own.clone(), in_passage, in_file];
        // The fix may need one more change, or all of them but the student's own mistake.
        plans.extend(others.iter().flat_map(|&other| [&own | &[other].into(), &all - &[other].into()]));
        plans.retain(|plan| !(own.is_empty() || is_as_seeded && *plan == own));
        Candidate { stage, base, differences, plans, otherwise }
    }

    fn settle_by_transplants(
        &mut self,
        undone: &BTreeSet<usize>,
        own_changes: &[Difference],
        trials: &mut Trials,
    ) -> Result<()> {
        let open = (0..self.stages.len()).filter(|&stage| self.standings[stage].is_none());
        let mut candidates: Vec<_> = open.map(|stage| self.candidate(stage, own_changes)).collect();
        let is_seen = |it: &&mut Candidate| undone.contains(&it.stage) && matches!(it.otherwise, Standing::Remains(_));
        candidates.iter_mut().filter(is_seen).for_each(|candidate| candidate.plans.clear());
        // Every stage gets its first plan tried before any gets its second.
        for round in 0..candidates.iter().map(|candidate| candidate.plans.len()).max().unwrap_or(0) {
            for Candidate { stage, base, differences, plans, .. } in &candidates {
                let Some(kept) = plans.get(round).filter(|_| self.standings[*stage].is_none()) else { continue };
                let others = differences.iter().enumerate().filter(|(index, _)| !kept.contains(index));
                if trials.attempt(&patched(base, others.map(|(_, difference)| &difference.patch)))? {
                    self.standings[*stage] = Some(Standing::Gone(Proof::Transplanted));
                }
            }
        }
        for Candidate { stage, otherwise, .. } in candidates {
            self.standings[stage].get_or_insert(otherwise);
        }
        Ok(())
    }

    fn settle_by_later_stages(&mut self) {
        for stage in (0..self.stages.len()).rev() {
            let Some(version) = self.bugs.by_stage[stage].iter().find(|bug| bug.is_version()) else { continue };
            let is_gone = |later: usize| {
                matches!(self.standings[later], Some(Standing::Gone(_))) && self.lies_within(later, version)
            };
            if matches!(self.standings[stage], Some(Standing::Unshown(_)))
                && (stage + 1..self.stages.len()).any(is_gone)
            {
                self.standings[stage] = Some(Standing::Gone(Proof::LaterStage));
            }
        }
    }
}

impl Assessment {
    fn unshown(&self) -> impl Iterator<Item = usize> {
        (0..self.standings.len()).filter(|&stage| matches!(self.standings[stage], Standing::Unshown(_)))
    }

    /// Whether [`Self::allow_for_one_slip`] would change the mark.
    pub fn hangs_on_one_slip(&self) -> bool {
        self.unshown().count() > 1 && !self.standings.iter().any(|standing| matches!(standing, Standing::Remains(_)))
    }

    /// Work that one small change makes pass has at most one bug, however it has been rewritten.
    pub fn allow_for_one_slip(&mut self, stages: &[Stage]) {
        let dearest = self.unshown().max_by(|a, b| stages[*a].points.total_cmp(&stages[*b].points));
        let lost = self.unshown().find(|&stage| Some(stage) == self.shown).or(dearest);
        for stage in Vec::from_iter(self.unshown().filter(|&stage| Some(stage) != lost)) {
            self.standings[stage] = Standing::Gone(Proof::OneSlip);
        }
    }

    pub fn reasons(&self, stages: &[Stage]) -> Vec<Reason> {
        let reason = |(index, stage): (usize, &Stage)| {
            let (why, place) = match &self.standings[index] {
                Standing::Gone(proof) => return of_stage(stage, true, proof.words()),
                Standing::Remains(None) => (text!("credit-not-reached"), &None),
                Standing::Remains(place) => (text!("credit-remains"), place),
                Standing::Unshown(place) => (text!("credit-unshown", has_symptom = self.shown == Some(index)), place),
            };
            Reason { place: place.clone(), ..of_stage(stage, false, why) }
        };
        let mut reasons: Vec<_> = stages.iter().enumerate().map(reason).collect();
        // Half of the smallest stage, so that fixing the last bug still gains something.
        let least = stages.iter().map(|stage| stage.points).filter(|&points| points > 0.0).reduce(f64::min);
        let is_all_gone = reasons.iter().all(|reason| reason.is_earned);
        reasons.extend(least.filter(|_| is_all_gone).map(|it| Reason::new(-it / 2.0, text!("credit-fails"))));
        reasons
    }

    /// Why the instructor should look at it. `finding` is what its check found first.
    pub fn review(&self, stages: &[Stage], finding: &str) -> Vec<String> {
        let unshown: Vec<_> = self.unshown().map(|stage| stages[stage].id()).collect();
        let unshown = (!unshown.is_empty()).then(|| text!("grade-unshown", count = unshown.len(), stages = unshown));
        let is_hidden = self.standings.iter().any(|standing| matches!(standing, Standing::Remains(_)));
        let own = (!self.is_explained).then(|| text!("grade-own-mistake", is_hidden, finding));
        unshown.into_iter().chain(own).collect()
    }
}

impl Proof {
    fn words(self) -> String {
        match self {
            Self::AsSolved => text!("credit-as-solved"),
            Self::Repaired => text!("credit-repaired"),
            Self::Transplanted => text!("credit-transplanted"),
            Self::RightOutputs => text!("credit-right-outputs"),
            Self::LaterStage => text!("credit-later-stage"),
            Self::OneSlip => text!("credit-one-slip"),
        }
    }
}
