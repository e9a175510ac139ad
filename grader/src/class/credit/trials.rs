//! Checks of a student's work with parts of it put right.

use crate::class::store::digest;
use anyhow::Result;
use grader_model::{Kind, Sources, Verdict};
use std::collections::BTreeMap;

/// How many checks may go into looking for a proof, and how many of those an endless kernel counts as.
const ALLOWANCE: (usize, usize) = (14, 6);

/// What credit depends on of a verdict.
#[derive(Clone, Default)]
pub struct Outcome {
    /// With checkers that saw everything.
    pub passes: bool,
    pub stage: Option<usize>,
    /// Whether every output is right, the checkers are silent, and only a budget is missed.
    pub is_only_slow: bool,
    pub is_endless: bool,
    /// Why its right outputs are not the kernel's work, if they are not.
    pub unearned: Option<String>,
}

impl Outcome {
    pub fn of(verdict: &Verdict, is_vouched_for: bool) -> Self {
        let kinds = || verdict.findings.iter().map(|found| found.kind());
        Self {
            passes: verdict.passed() && is_vouched_for,
            stage: verdict.stage,
            is_only_slow: !verdict.passed() && is_vouched_for && kinds().all(|kind| kind == Kind::TooSlow),
            is_endless: kinds().any(|kind| kind == Kind::Timeout),
            unearned: verdict.findings.iter().find(|found| found.finding.is_unearned()).map(grader_report::say),
        }
    }
}

/// Its limit is a number of checks and no time, so that a mark does not depend on the machine.
pub struct Trials<'a> {
    check: &'a dyn Fn(&Sources) -> Result<Outcome>,
    known: BTreeMap<String, Outcome>,
    left: usize,
}

fn key(sources: &Sources) -> String {
    digest(sources.iter().flat_map(|(name, text)| [name, text]))
}

impl<'a> Trials<'a> {
    /// `outcome` is that of `work` as it was handed in.
    pub fn new(work: &Sources, outcome: Outcome, check: &'a dyn Fn(&Sources) -> Result<Outcome>) -> Self {
        Self { check, known: [(key(work), outcome)].into(), left: ALLOWANCE.0 }
    }

    pub fn run(&mut self, sources: &Sources) -> Result<Outcome> {
        if !self.known.contains_key(&key(sources)) {
            self.known.insert(key(sources), (self.check)(sources)?);
        }
        Ok(self.known[&key(sources)].clone())
    }

    /// Whether it passes. Once the allowance is spent, nothing new does.
    pub fn attempt(&mut self, sources: &Sources) -> Result<bool> {
        if let Some(known) = self.known.get(&key(sources)) {
            return Ok(known.passes);
        } else if self.left == 0 {
            return Ok(false);
        }
        let outcome = self.run(sources)?;
        self.left = self.left.saturating_sub(if outcome.is_endless { ALLOWANCE.1 } else { 1 });
        Ok(outcome.passes)
    }
}
