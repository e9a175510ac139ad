//! Matches a student's tokens with those of a model, such as the solution, whatever the student has renamed.
//!
//! The two are first compared with their declared names masked. Each pair of names that then stand in the same place is
//! a vote for a renaming. The model is spelt with the names that win, and compared again.

use crate::listing::{Token, statements};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

/// Stretches that differ are compared token by token only up to this length, as that takes quadratic time.
const LONGEST_STRETCH: usize = 600;

pub struct Alignment {
    /// For each token of the model, the student's token that matches it.
    pub matches: Vec<Option<usize>>,
    /// The student's name for each of the model's declarations.
    renamed: BTreeMap<usize, String>,
    /// The student's names that stand for another name of the model's.
    taken: BTreeSet<String>,
}

/// Compares the statements, and then the tokens of those that differ.
fn match_words(model: &[Token], work: &[Token], words: [&[&str]; 2]) -> Vec<Option<usize>> {
    let mut matches = vec![None; model.len()];
    let mut add = |old: Range<usize>, new: Range<usize>| old.zip(new).for_each(|(old, new)| matches[old] = Some(new));
    let ranges = [model, work].map(statements);
    for file in 0..model.last().map_or(0, |last| last.file + 1) {
        let of_file = |side: usize, tokens: &[Token]| -> Vec<_> {
            ranges[side].iter().filter(|range| tokens[range.start].file == file).cloned().collect()
        };
        let own = [of_file(0, model), of_file(1, work)];
        let texts = [0, 1].map(|side| Vec::from_iter(own[side].iter().map(|range| &words[side][range.clone()])));
        let span = |side: usize, some: Range<usize>| own[side][some.start].start..own[side][some.end - 1].end;
        for stretch in capture_diff_slices(Algorithm::Myers, &texts[0], &texts[1]) {
            if matches!(stretch.tag(), DiffTag::Delete | DiffTag::Insert) {
                continue;
            }
            let (old, new) = (span(0, stretch.old_range()), span(1, stretch.new_range()));
            if stretch.tag() == DiffTag::Equal {
                add(old, new);
            } else if old.len().max(new.len()) <= LONGEST_STRETCH {
                let inner = capture_diff_slices(Algorithm::Myers, &words[0][old.clone()], &words[1][new.clone()]);
                for same in inner.iter().filter(|inner| inner.tag() == DiffTag::Equal) {
                    let (first, len) = (same.old_range().start, same.old_range().len());
                    add(old.start + first..old.start + first + len, new.start + same.new_range().start..new.end);
                }
            }
        }
    }
    matches
}

impl Alignment {
    /// Both lists must be of the same files.
    pub fn of(model: &[Token], work: &[Token]) -> Self {
        let shapes = [model, work].map(|tokens| Vec::from_iter(tokens.iter().map(Token::shape)));
        let mut votes = BTreeMap::new();
        for (old, new) in model.iter().zip(match_words(model, work, [&shapes[0], &shapes[1]])) {
            let Some(new) = new.map(|new| &work[new]) else { continue };
            if let Some(bindings) = old.binding.zip(new.binding) {
                // A name that stays as it was wins a tie.
                *votes.entry((bindings, &old.text, &new.text)).or_insert(usize::from(old.text == new.text)) += 2;
            }
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|&(_, count)| Reverse(count));

        let mut alignment = Self { matches: Vec::new(), renamed: BTreeMap::new(), taken: BTreeSet::new() };
        let mut used = BTreeSet::new();
        for (((old, new), old_name, new_name), _) in votes {
            if !alignment.renamed.contains_key(&old) && used.insert(new) {
                alignment.renamed.insert(old, new_name.clone());
                alignment.taken.extend((old_name != new_name).then(|| new_name.clone()));
            }
        }
        let spelt: Vec<_> = model.iter().map(|token| alignment.spelling(token)).collect();
        let words = [spelt.iter().map(String::as_str).collect(), Vec::from_iter(work.iter().map(|it| &*it.text))];
        alignment.matches = match_words(model, work, [&words[0], &words[1]]);
        alignment
    }

    /// A token of the model, as the student would have written it.
    fn spelling(&self, token: &Token) -> String {
        match token.binding.map(|binding| self.renamed.get(&binding)) {
            Some(Some(name)) => name.clone(),
            Some(None) if self.taken.contains(&token.text) => format!("{}_", token.text),
            _ => token.text.clone(),
        }
    }

    /// Some of the model's tokens as text that can stand in the student's file.
    pub fn text(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for (index, token) in tokens.iter().enumerate() {
            text += match token.text.as_str() {
                "\t" => "",
                "#" if !token.is_joined
                    && (index == 0 || crate::listing::ends_a_statement(&tokens[index - 1].text)) =>
                {
                    "\n"
                }
                _ if token.is_joined && index > 0 => "",
                _ => " ",
            };
            text += &self.spelling(token);
        }
        text + if tokens.last().is_some_and(|last| last.text == "\n") { "" } else { " " }
    }

    /// How many tokens on either side have no match.
    pub fn distance(&self, work: &[Token]) -> usize {
        self.matches.len() + work.len() - 2 * self.matches.iter().flatten().count()
    }

    /// The student's tokens that stand for these of the model, if they are the same and have nothing among them.
    pub fn image(&self, range: Range<usize>) -> Option<Range<usize>> {
        if range.is_empty() {
            let after = range.start.checked_sub(1).map_or(Some(0), |before| Some(self.matches[before]? + 1))?;
            return (self.matches[range.start] == Some(after)).then_some(after..after);
        }
        let first = self.matches[range.start]?;
        let image = first..first + range.len();
        self.matches[range].iter().copied().eq(image.clone().map(Some)).then_some(image)
    }

    /// Each stretch of the model that has no match, with what the student has in its place. Either may be empty.
    pub fn gaps(&self) -> Vec<[Range<usize>; 2]> {
        let (mut gaps, mut next) = (Vec::new(), (0, 0));
        for (old, new) in self.matches.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))) {
            gaps.extend(((old, new) != next).then_some([next.0..old, next.1..new]));
            next = (old + 1, new + 1);
        }
        gaps
    }
}
