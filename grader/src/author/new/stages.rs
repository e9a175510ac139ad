//! Turns the differences between the solved and the broken code into stages that verify.
//!
//! Each difference starts as a stage of its own. Those that do no harm, that do not build alone, or that no rule tells
//! from another are joined to a neighbour. One stage always verifies, so this ends.

use super::{
    Draft,
    hunks::{self, Hunk},
    skeleton,
};
use crate::{
    author::{
        code, quoted, repair, rules,
        verify::{Observer, Remedy},
    },
    check,
};
use anyhow::{Result, ensure};
use grader_lab::bugs;
use grader_model::{
    Kind, MAKEFILE, Source, Sources,
    finding::Measurement,
    manifest::{self, Rule},
};
use grader_report::{FindingReport, Report, Status, text};
use grader_sys::files;
use std::collections::BTreeSet;

/// Code that differs in more places than this is taken for a skeleton.
const MOST_BUGS: usize = 24;
/// A longer correction would hand out the solution.
const LONGEST_QUOTED: usize = 120;
const MOST_QUOTED: usize = 3;
/// The folder beside the bug list that holds a skeleton.
const SKELETON: &str = "skeleton";

#[derive(Clone)]
struct Edit {
    file: String,
    hunk: Hunk,
    /// Where it is in the starter.
    line: usize,
    is_harmless: bool,
}

#[derive(Default)]
struct Bug {
    edits: Vec<Edit>,
    /// A check with this bug alone.
    alone: Option<Report>,
    rule: Option<Rule>,
}

impl Bug {
    fn lead(&self) -> Option<&FindingReport> {
        self.alone.as_ref()?.findings.first()
    }

    fn harmful(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| !edit.is_harmless)
    }

    fn distance(&self, other: &Self) -> usize {
        let apart = |a: &Edit, b: &Edit| if a.file == b.file { a.line.abs_diff(b.line) } else { usize::MAX };
        self.edits.iter().flat_map(|a| other.edits.iter().map(move |b| apart(a, b))).min().unwrap_or(usize::MAX)
    }

    /// What tells it from the others while stages move.
    fn identity(&self) -> Vec<(String, usize)> {
        self.edits.iter().map(|edit| (edit.file.clone(), edit.hunk.range.start)).collect()
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn applied(solved: &str, mut hunks: Vec<&Hunk>) -> String {
    hunks.sort_by_key(|hunk| std::cmp::Reverse(hunk.range.start));
    hunks.iter().fold(solved.into(), |mut text: String, hunk| {
        text.replace_range(hunk.range.clone(), &hunk.broken);
        text
    })
}

fn edits_of(file: &str, solved: &str, broken: &str) -> Vec<Edit> {
    let (hunks, plain) = (hunks::between(solved, broken), squeezed(&code::with_literals(solved)));
    let edit = |(index, hunk): (usize, &Hunk)| {
        let same = solved[hunk.range.clone()].chars().zip(hunk.broken.chars()).take_while(|(a, b)| a == b);
        let start = hunk.range.start + same.map(|(letter, _)| letter.len_utf8()).sum::<usize>();
        let line = 1 + applied(&solved[..start], hunks[..index].iter().collect()).matches('\n').count();
        let is_harmless = file != MAKEFILE && squeezed(&code::with_literals(&applied(solved, vec![hunk]))) == plain;
        Edit { file: file.into(), hunk: hunk.clone(), line, is_harmless }
    };
    hunks.iter().enumerate().map(edit).collect()
}

/// Without an observer the solution does not pass yet, and the stages get no rules.
pub fn draft(draft: &mut Draft, observer: Option<&dyn Observer>) -> Result<()> {
    let given = &draft.given;
    let edits: Vec<_> =
        given.differing().flat_map(|file| edits_of(file, &given.solved[file], &given.broken[file])).collect();
    let starter = observer.map(|_| check_with(draft, &draft.lab.exercise(draft.name)?.sources()?)).transpose()?;
    ensure!(starter.as_ref().is_none_or(|report| report.verdict != Status::Pass), text!("new-broken-passes"));
    if skeleton::is_one(given) || edits.iter().filter(|edit| !edit.is_harmless).count() > MOST_BUGS {
        return draft_skeleton(draft, starter, observer);
    }
    let (mut bugs, comments): (Vec<_>, Vec<_>) = edits
        .into_iter()
        .map(|edit| Bug { edits: vec![edit], ..Bug::default() })
        .partition(|bug| bug.harmful().count() > 0);
    ensure!(!bugs.is_empty(), text!("new-broken-passes"));
    comments.into_iter().for_each(|comment| join_to_nearest(&mut bugs, comment));
    let mut stages = Stages { draft, bugs };
    let Some((observer, starter)) = observer.zip(starter) else { return stages.write() };
    stages.join_the_dependent(starter.findings[0].kind != Kind::CompileError)?;
    stages.order()?;
    stages.settle(observer)
}

fn check_with(draft: &Draft, sources: &Sources) -> Result<Report> {
    check::check(draft.machine, &draft.lab.exercise(draft.name)?, sources)
}

fn draft_skeleton(draft: &mut Draft, starter: Option<Report>, observer: Option<&dyn Observer>) -> Result<()> {
    let names: Vec<_> = draft.given.differing().cloned().collect();
    for name in &names {
        files::write(&draft.solution_path(SKELETON).join(name), &draft.given.broken[name])?;
    }
    let hints = [text!("new-hint-skeleton", files = names), text!("new-hint-small-steps")];
    let rule = starter.as_ref().and_then(|report| rules::suggest(&[report], &[]));
    let list = format!("{LIST_HEAD}\n[[bug]]\nstage = \"write\"\nversion = \"{SKELETON}\"\n");
    files::write(&draft.solution_path(bugs::FILE), list)?;
    files::write(&draft.path(manifest::FILE), draft.head.clone() + &stage_table("write", rule, &hints))?;
    draft.guess(text!("new-is-skeleton"));
    let shows = starter.and_then(|report| Some(report.findings.first()?.summary()));
    draft.created.stages = vec![("write".into(), shows.unwrap_or_default())];
    if let Some(observer) = observer {
        draft.created.proofs = repair::repair(draft.machine, draft.lab, draft.name, observer)?.proofs;
    }
    Ok(())
}

const LIST_HEAD: &str = "#:schema ../../.grader/schema/bugs.json\nformat = 1\n";

fn stage_table(id: &str, rule: Option<Rule>, hints: &[String]) -> String {
    let when = rule.map(|rule| rules::written(&[rule]) + "\n").unwrap_or_default();
    let hints: String = hints.iter().map(|hint| format!("    {},\n", quoted(hint))).collect();
    format!("\n[[stage]]\nid = \"{id}\"\n{when}hints = [\n{hints}]\n")
}

fn join_to_nearest(bugs: &mut [Bug], joined: Bug) {
    if let Some(nearest) = bugs.iter_mut().min_by_key(|bug| bug.distance(&joined)) {
        // Only comments leave what the bug shows as it is.
        nearest.alone.take_if(|_| joined.alone.is_some());
        nearest.edits.extend(joined.edits);
    }
}

struct Stages<'a, 'b> {
    draft: &'a mut Draft<'b>,
    bugs: Vec<Bug>,
}

impl Stages<'_, '_> {
    fn check(&self, bugs: &[&Bug]) -> Result<Report> {
        let mut sources = self.draft.lab.exercise(self.draft.name)?.solution()?;
        for (file, solved) in
            self.draft.given.solved.iter().filter(|(file, _)| self.draft.given.differing().any(|it| it == *file))
        {
            let edits = bugs.iter().flat_map(|bug| &bug.edits).filter(|edit| edit.file == *file);
            sources.set(file, applied(solved, edits.map(|edit| &edit.hunk).collect()));
        }
        check_with(self.draft, &sources)
    }

    /// Observes each bug alone. If the starter builds, one that does not is only a part of some larger change.
    fn join_the_dependent(&mut self, starter_builds: bool) -> Result<()> {
        let does_not_build =
            |report: &Report| report.findings.first().is_some_and(|first| first.kind == Kind::CompileError);
        while let Some(index) = self.bugs.iter().position(|bug| bug.alone.is_none()) {
            let report = self.check(&[&self.bugs[index]])?;
            let is_a_part = starter_builds && does_not_build(&report);
            self.bugs[index].alone = Some(report);
            if is_a_part && self.bugs.len() > 1 {
                let mut part = self.bugs.remove(index);
                let mut others: Vec<_> = (0..self.bugs.len()).collect();
                others.sort_by_key(|&other| self.bugs[other].distance(&part));
                let builds =
                    |&&other: &&usize| self.check(&[&part, &self.bugs[other]]).is_ok_and(|it| !does_not_build(&it));
                let partner = *others.iter().find(builds).unwrap_or(&others[0]);
                self.bugs[partner].edits.append(&mut part.edits);
                self.bugs[partner].alone = None;
            }
        }
        let passes = |bug: &Bug| bug.alone.as_ref().is_some_and(|report| report.verdict == Status::Pass);
        match self.bugs.iter().position(passes).filter(|_| self.bugs.len() > 1) {
            Some(index) => {
                self.join_harmless(index);
                self.join_the_dependent(starter_builds)
            }
            None => Ok(()),
        }
    }

    fn join_harmless(&mut self, index: usize) {
        let mut bug = self.bugs.remove(index);
        let others_are_harmful = self.bugs.iter().any(|other| other.lead().is_some());
        let first = bug.harmful().next().cloned();
        if let Some(Edit { file, line, .. }) = first.filter(|_| others_are_harmful) {
            self.draft.created.remarks.push(text!("new-harmless", file, line));
            bug.edits.iter_mut().for_each(|edit| edit.is_harmless = true);
        }
        join_to_nearest(&mut self.bugs, bug);
    }

    fn suggest_rules(&mut self) {
        for index in 0..self.bugs.len() {
            let mut others: Vec<_> = self.bugs.iter().filter_map(|bug| bug.alone.as_ref()).collect();
            let own = others.remove(index);
            self.bugs[index].rule = rules::suggest(&[own], &others);
        }
    }

    /// Puts first the bugs that hide others.
    fn order(&mut self) -> Result<()> {
        self.suggest_rules();
        self.bugs.sort_by_key(|bug| bug.rule.as_ref().and_then(|rule| rule.kind));
        for first in 0..self.bugs.len() - 1 {
            let together = self.check(&self.bugs[first..].iter().collect::<Vec<_>>())?;
            let shows = |bug: &Bug| bug.rule.as_ref().is_some_and(|rule| rules::holds(rule, &together));
            let showing = self.bugs[first..].iter().position(shows).unwrap_or(0);
            self.bugs[first..=first + showing].rotate_right(1);
        }
        Ok(())
    }

    /// Verifies, and moves or joins two stages for as long as rules alone cannot mend it.
    fn settle(&mut self, observer: &dyn Observer) -> Result<()> {
        let mut moved = BTreeSet::new();
        loop {
            self.write()?;
            let Draft { machine, lab, name, .. } = *self.draft;
            self.draft.created.proofs = repair::repair(machine, lab, name, observer)?.proofs;
            let proofs = &self.draft.created.proofs;
            let mut remedies = proofs.iter().flat_map(|proof| &proof.remedies);
            let remedy = remedies.clone().find(|it| !matches!(it, Remedy::Rules(..))).or(remedies.next()).cloned();
            let (Some(remedy), last @ 1..) = (remedy, self.bugs.len() - 1) else { return Ok(()) };
            files::write(&self.draft.path(manifest::FILE), &self.draft.head)?;
            let is_about_mixes = proofs.last().is_some_and(|proof| proof.is_about_mixes);
            match remedy {
                Remedy::Harmless(stage, None) => self.join_harmless(stage),
                Remedy::Confused(stage, later)
                    if is_about_mixes && later <= last && moved.insert(self.pair(stage, later)) =>
                {
                    self.bugs[stage..=later].rotate_right(1);
                }
                Remedy::Confused(stage, later) | Remedy::Harmless(stage, Some(later)) => {
                    self.join(stage.min(last - 1), later.min(last))
                }
                Remedy::Rules(stage, _) => self.join(stage.min(last - 1), last.min(stage + 1)),
            }
            self.join_the_dependent(false)?;
            self.suggest_rules();
        }
    }

    fn pair(&self, one: usize, other: usize) -> BTreeSet<Vec<(String, usize)>> {
        [one, other].map(|index| self.bugs[index].identity()).into()
    }

    fn join(&mut self, stage: usize, later: usize) {
        let joined = self.bugs.remove(later);
        let place = |bug: &Bug| bug.harmful().next().map(|edit| format!("{}:{}", edit.file, edit.line));
        self.draft.created.remarks.push(text!("new-joined", one = place(&self.bugs[stage]), other = place(&joined)));
        self.bugs[stage].edits.extend(joined.edits);
        self.bugs[stage].alone = None;
    }

    fn hints(&self, bug: &Bug) -> Vec<String> {
        let places: Vec<_> =
            bug.harmful().map(|edit| text!("new-hint-place", line = edit.line, file = edit.file)).collect();
        let correction = |edit: &Edit| correction(&self.draft.given.solved[&edit.file], &edit.hunk);
        let corrections: Option<Vec<_>> = bug.harmful().map(correction).collect();
        let general = bug.lead().and_then(|lead| lead.advice.clone()).unwrap_or_else(|| {
            match bug.lead().map(|lead| lead.located.source()) {
                Some(Source::Build) => text!("new-hint-build"),
                Some(Source::Run) => text!("new-hint-run"),
                _ => text!("new-hint-general"),
            }
        });
        let last = corrections.filter(|all| all.len() <= MOST_QUOTED).map(|all| all.join(" "));
        [general, text!("new-hint-line", places)].into_iter().chain(last).collect()
    }

    fn write(&mut self) -> Result<()> {
        let (mut manifest, mut list, mut stages) =
            (self.draft.head.clone(), LIST_HEAD.to_owned(), Vec::<(String, String)>::new());
        for bug in &self.bugs {
            let stem = bug.lead().map_or("bug".into(), name_of_symptom);
            let id = (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
            let id = id.into_iter().find(|id| stages.iter().all(|(taken, _)| taken != id)).unwrap_or_default();
            manifest += &stage_table(&id, bug.rule.clone(), &self.hints(bug));
            for (index, Edit { file, hunk, .. }) in
                bug.harmful().chain(bug.edits.iter().filter(|edit| edit.is_harmless)).enumerate()
            {
                list += &if index == 0 { format!("\n[[bug]]\nstage = \"{id}\"\n") } else { "\n[[bug.also]]\n".into() };
                let solved = quoted(&self.draft.given.solved[file][hunk.range.clone()]);
                list += &format!("file = {}\nsolved = {solved}\nbroken = {}\n", quoted(file), quoted(&hunk.broken));
            }
            stages.push((id, bug.lead().map(FindingReport::summary).unwrap_or_default()));
        }
        self.draft.created.stages = stages;
        files::write(&self.draft.path(manifest::FILE), manifest)?;
        files::write(&self.draft.solution_path(bugs::FILE), list)
    }
}

/// The hint that says how to mend one difference, in whole lines and without their comments.
fn correction(solved: &str, hunk: &Hunk) -> Option<String> {
    let lines = |text: &str| -> Vec<_> {
        code::with_literals(text).lines().map(squeezed).filter(|line| !line.is_empty()).collect()
    };
    let (right, wrong) = (lines(solved), lines(&applied(solved, vec![hunk])));
    let head = right.iter().zip(&wrong).take_while(|(a, b)| a == b).count();
    let tail = right[head..].iter().rev().zip(wrong[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [before, next] =
        [head.wrapping_sub(1), right.len() - tail].map(|at| right.get(at).cloned().unwrap_or_default());
    let [right, wrong] = [&right, &wrong].map(|lines| lines[head..lines.len() - tail].join(" "));
    (wrong.len().max(right.len()) <= LONGEST_QUOTED).then(|| match (wrong.is_empty(), right.is_empty()) {
        (true, _) if before.len() > next.len() => text!("new-hint-add-after", right, before),
        (true, _) => text!("new-hint-add-before", right, next),
        (_, true) => text!("new-hint-remove", wrong),
        _ => text!("new-hint-fix", wrong, right),
    })
}

fn name_of_symptom(lead: &FindingReport) -> String {
    match lead.measurements.get("fault") {
        Some(Measurement::Word(fault)) if ["infinity", "nan"].contains(&fault.as_str()) => fault.clone(),
        _ => lead.kind.to_string(),
    }
}
