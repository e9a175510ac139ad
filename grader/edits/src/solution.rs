//! Compares a student's work with the solution: which seeded bugs still stand in it, and where else it differs.
//!
//! Neither layout nor comments nor the names of variables make a difference. Nothing here says whether code is right.

use crate::{
    alignment::Alignment,
    listing::{Listing, Token, ends_a_statement, is_for_make, statements},
};
use grader_model::{Place, Sources};
use std::{collections::BTreeSet, ops::Range};

/// A statement with fewer tokens, such as a barrier, has its meaning from the statements around it.
const SHORT_STATEMENT: usize = 6;

/// One of the replacements that make a bug.
pub struct Replacement<'a> {
    pub file: &'a str,
    /// The bytes of the solution that it replaces. There are none when it replaces the whole file.
    pub range: Option<Range<usize>>,
    pub broken: &'a str,
}

/// A change to the student's text that makes it as the solution is.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub place: Place,
    bytes: Range<usize>,
    text: String,
}

pub struct Difference {
    pub patch: Patch,
    /// The stages whose bugs were seeded in this code.
    pub stages: BTreeSet<usize>,
    /// Differences that follow one another with nothing in between share this number.
    pub passage: usize,
}

/// The tokens of the solution that a replacement changes, and those that it puts there.
struct Splice {
    solved: Range<usize>,
    broken: Vec<Token>,
}

/// A stage, one of its splices, and the tokens that this has put into a seeded text.
type Landed<'a> = (usize, &'a Splice, Range<usize>);

#[derive(Default)]
struct Stage {
    /// Its interchangeable bugs, but for those that replace whole files.
    bugs: Vec<Vec<Splice>>,
    /// The statements that any of its bugs changes. An empty range is where one adds a statement.
    sites: Vec<Range<usize>>,
}

pub struct Solution {
    listing: Listing,
    statements: Vec<Range<usize>>,
    stages: Vec<Stage>,
}

/// The sources with these patches, which must not overlap.
pub fn patched<'a>(sources: &Sources, patches: impl IntoIterator<Item = &'a Patch>) -> Sources {
    let (mut sources, mut patches) = (sources.clone(), Vec::from_iter(patches));
    patches.sort_by_key(|patch| (patch.bytes.start, patch.bytes.end));
    for Patch { place, bytes, text } in patches.into_iter().rev() {
        sources.files.entry(place.file.clone()).or_default().replace_range(bytes.clone(), text);
    }
    sources
}

fn listing<'a>(names: impl IntoIterator<Item = &'a str>, sources: &'a Sources) -> Listing {
    Listing::of(names.into_iter().map(|name| (name, sources.get(name).unwrap_or_default())))
}

impl Solution {
    /// `stages` has each stage's interchangeable bugs.
    pub fn new(files: &[&str], solution: &Sources, stages: &[Vec<Vec<Replacement>>]) -> Self {
        let listing = listing(files.iter().copied(), solution);
        let mut own = Self { statements: statements(&listing.tokens), listing, stages: Vec::new() };
        for bugs in stages {
            let mut stage = Stage::default();
            for bug in bugs {
                let splices: Option<Vec<_>> = bug.iter().map(|it| own.splice(solution, it)).collect();
                let changed = match &splices {
                    Some(splices) => splices.iter().map(|splice| splice.solved.clone()).collect(),
                    None => own.lacked_by_version(solution, bug),
                };
                stage.sites.extend(changed.into_iter().map(|range| own.whole_statements(range)));
                // Tokens that are added at the start of a statement may belong to it.
                let prefixes = splices.iter().flatten().filter(|it| it.solved.is_empty() && !is_whole(&it.broken));
                stage.sites.extend(prefixes.map(|it| own.whole_statements(it.solved.start..it.solved.start + 1)));
                stage.bugs.extend(splices);
            }
            own.stages.push(stage);
        }
        own
    }

    fn listing_of(&self, sources: &Sources) -> Listing {
        listing(self.listing.names.iter().map(String::as_str), sources)
    }

    fn splice(&self, solution: &Sources, replacement: &Replacement) -> Option<Splice> {
        let (range, name) = (replacement.range.clone()?, replacement.file);
        let file = self.listing.names.iter().position(|known| known == name)?;
        let mut text = solution.get(name)?.to_owned();
        text.replace_range(range.clone(), replacement.broken);
        let seeded = Listing::of([(name, text.as_str())]).tokens;
        let first = self.listing.tokens.partition_point(|token| token.file < file);
        let solved =
            &self.listing.tokens[first..first + self.listing.tokens[first..].partition_point(|it| it.file == file)];

        // What both have in common is left out: first that outside the replaced text, so that the rest cannot slide.
        let is_same = |(a, b): &(&Token, &Token)| a.text == b.text;
        let outside = solved.iter().rev().zip(seeded.iter().rev()).take_while(is_same);
        let tail = outside.take_while(|(token, _)| token.bytes.start >= range.end).count();
        let (solved, seeded) = (&solved[..solved.len() - tail], &seeded[..seeded.len() - tail]);
        let head = solved.iter().zip(seeded).take_while(is_same).count();
        let tail = solved[head..].iter().rev().zip(seeded[head..].iter().rev()).take_while(is_same).count();

        let mut broken = seeded[head..seeded.len() - tail].to_vec();
        for (token, before) in broken.iter_mut().zip(head..) {
            let is_member = before > 0 && matches!(seeded[before - 1].text.as_str(), "." | "->" | "::");
            let known = [range.start, range.end].map(|at| self.listing.resolve(&token.text, file, at, is_member));
            let known = known[0].or(known[1]);
            // A name that only the bug declares gets a number that the solution does not use.
            (token.file, token.binding) = (file, known.or(token.binding.map(|id| usize::MAX - id)));
        }
        Some(Splice { solved: first + head..first + solved.len() - tail, broken })
    }

    fn lacked_by_version(&self, solution: &Sources, files: &[Replacement]) -> Vec<Range<usize>> {
        let mut version = solution.clone();
        files.iter().for_each(|file| version.set(file.file, file.broken.into()));
        let gaps = Alignment::of(&self.listing.tokens, &self.listing_of(&version).tokens).gaps();
        gaps.into_iter().map(|[solved, _]| solved).collect()
    }

    fn statement_at(&self, token: usize) -> usize {
        self.statements.partition_point(|statement| statement.end <= token)
    }

    fn whole_statements(&self, tokens: Range<usize>) -> Range<usize> {
        let first = &self.statements[self.statement_at(tokens.start)];
        match tokens.is_empty() {
            true if first.start == tokens.start => tokens,
            true => first.clone(),
            false => first.start..self.statements[self.statement_at(tokens.end - 1)].end,
        }
    }

    /// The solution's tokens with one bug or none of each stage, and where each splice has landed among them.
    fn seeded(&self, mix: &[Option<usize>]) -> (Vec<Token>, Vec<Landed<'_>>) {
        let chosen =
            self.stages.iter().zip(mix).enumerate().filter_map(|(index, (stage, bug))| {
                Some(stage.bugs[(*bug)?].iter().map(move |splice| (index, splice)))
            });
        let mut splices: Vec<_> = chosen.flatten().collect();
        splices.sort_by_key(|(_, splice)| (splice.solved.start, splice.solved.end));
        let (mut tokens, mut landed, mut copied) = (Vec::new(), Vec::new(), 0);
        for (stage, splice) in splices {
            tokens.extend_from_slice(&self.listing.tokens[copied..splice.solved.start.max(copied)]);
            landed.push((stage, splice, tokens.len()..tokens.len() + splice.broken.len()));
            tokens.extend_from_slice(&splice.broken);
            copied = copied.max(splice.solved.end);
        }
        tokens.extend_from_slice(&self.listing.tokens[copied..]);
        (tokens, landed)
    }

    /// For each stage, the patches that undo its bug, if the text of that bug stands in the work.
    pub fn find_bugs(&self, work: &Sources) -> Vec<Option<Vec<Patch>>> {
        let work = self.listing_of(work);
        let distance = |mix: &[Option<usize>]| Alignment::of(&self.seeded(mix).0, &work.tokens).distance(&work.tokens);
        // Each bug is put in if that brings the solution nearer to the work. One bug can hide another, hence two rounds.
        let mut mix = vec![None; self.stages.len()];
        let mut least = distance(&mix);
        for (index, stage) in self.stages.iter().enumerate().cycle().take(2 * self.stages.len()) {
            for bug in (0..stage.bugs.len()).map(Some).chain([None]) {
                if least == 0 || bug == mix[index] {
                    continue;
                }
                let before = std::mem::replace(&mut mix[index], bug);
                match distance(&mix) {
                    nearer if nearer < least => least = nearer,
                    _ => mix[index] = before,
                }
            }
        }
        let (tokens, landed) = self.seeded(&mix);
        let alignment = Alignment::of(&tokens, &work.tokens);
        let undo = |stage: usize| {
            let patches = landed.iter().filter(|(own, ..)| *own == stage).map(|(_, splice, range)| {
                Some(self.patch(&alignment, splice.solved.clone(), &work, alignment.image(range.clone())?))
            });
            mix[stage].and(patches.collect())
        };
        (0..self.stages.len()).map(undo).collect()
    }

    fn patch(&self, alignment: &Alignment, solved: Range<usize>, work: &Listing, own: Range<usize>) -> Patch {
        let (first, mut text) = (&work.tokens[own.start], alignment.text(&self.listing.tokens[solved.clone()]));
        // A blank would split a word such as `-arch=sm_75` in two.
        let is_joined = |index: usize| self.listing.tokens.get(index).is_some_and(|token| token.is_joined);
        if is_for_make(&work.names[first.file]) && !solved.is_empty() {
            text = if is_joined(solved.start) { text.trim_start_matches(' ').into() } else { text };
            text = if is_joined(solved.end) { text.trim_end_matches(' ').into() } else { text };
        }
        let before = work.tokens[..own.start].last().filter(|before| before.file == first.file);
        let (line, bytes) = match before {
            _ if !own.is_empty() => (first.line, first.bytes.start..work.tokens[own.end - 1].bytes.end),
            // What is missing goes right after the token before it, and so before any comment or last comma.
            Some(before) => {
                let line = if ends_a_statement(&before.text) { first.line } else { before.line };
                (line, before.bytes.end..before.bytes.end)
            }
            None => (first.line, 0..0),
        };
        Patch { place: Place { file: work.names[first.file].clone(), line }, bytes, text }
    }

    /// The statements in which the work differs, in the order of the text.
    pub fn differences(&self, work: &Sources) -> Vec<Difference> {
        let work = self.listing_of(work);
        let alignment = Alignment::of(&self.listing.tokens, &work.tokens);
        let (gaps, own_ends) =
            (alignment.gaps(), BTreeSet::from_iter(statements(&work.tokens).iter().map(|it| it.end)));
        let sites: Vec<_> = self.stages.iter().map(|stage| self.with_context(stage, &alignment)).collect();

        // The two texts are cut wherever a statement ends, or starts, at the same token in both.
        let mut cuts = BTreeSet::from([(0, 0)]);
        for statement in &self.statements {
            let end = alignment.matches[statement.end - 1].map(|own| own + 1).filter(|end| own_ends.contains(end));
            let start = alignment.matches[statement.start].filter(|start| *start == 0 || own_ends.contains(start));
            cuts.extend(end.map(|own| (statement.end, own)).into_iter().chain(start.map(|own| (statement.start, own))));
        }
        let (cuts, mut differences, mut passage) = (Vec::from_iter(cuts), Vec::new(), 0);
        for pair in cuts.windows(2) {
            let (solved, own) = (pair[0].0..pair[1].0, pair[0].1..pair[1].1);
            let is_inside = |[old, new]: &&[Range<usize>; 2]| {
                solved.start <= old.start && old.end <= solved.end && own.start <= new.start && new.end <= own.end
            };
            let inside: Vec<_> = gaps.iter().filter(is_inside).collect();
            if inside.is_empty() {
                passage += 1;
                continue;
            }
            let is_touched = |site: &Range<usize>| inside.iter().any(|gap| self.touches(gap, &work, site));
            let stages = (0..sites.len()).filter(|&stage| sites[stage].iter().any(is_touched)).collect();
            differences.push(Difference { patch: self.patch(&alignment, solved, &work, own), stages, passage });
        }
        differences
    }

    /// A stage's sites, with those neighbours of a short one that the student has rewritten or deleted.
    fn with_context(&self, stage: &Stage, alignment: &Alignment) -> Vec<Range<usize>> {
        let is_rewritten = |statement: &&Range<usize>| {
            2 * alignment.matches[(*statement).clone()].iter().flatten().count() <= statement.len()
        };
        let neighbours = |site: &Range<usize>| {
            let around = [site.start.checked_sub(1), Some(site.end)].into_iter().flatten();
            around.filter_map(|token| self.statements.get(self.statement_at(token)))
        };
        let short = stage.sites.iter().filter(|site| site.len() < SHORT_STATEMENT);
        stage.sites.iter().chain(short.flat_map(neighbours).filter(is_rewritten)).cloned().collect()
    }

    fn touches(&self, [solved, own]: &[Range<usize>; 2], work: &Listing, site: &Range<usize>) -> bool {
        let added = &work.tokens[own.clone()];
        if added.is_empty() && matches!(&self.listing.tokens[solved.clone()], [only] if only.text == ";") {
            return false;
        }
        if site.is_empty() {
            return solved.start <= site.start && site.start <= solved.end && !added.is_empty();
        }
        let is_prefix = solved.end == site.start && !added.is_empty() && !is_whole(added);
        solved.start < site.end && site.start < solved.end || is_prefix
    }
}

/// Whether the tokens end as a statement does.
fn is_whole(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|last| ends_a_statement(&last.text))
}
