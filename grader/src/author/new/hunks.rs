//! The differences between a solved and a broken file, as small replacements that each match one place.

use grader_lab::bugs::locate;
use similar::{DiffTag, TextDiff};
use std::ops::Range;

/// Shorter text than this says too little to a reader.
const READABLE: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    /// In the solved text.
    pub range: Range<usize>,
    pub broken: String,
}

/// Each changed line, or each run of lines that were added, removed or rearranged, as a range in both texts.
fn changes(solved: &str, broken: &str) -> Vec<[Range<usize>; 2]> {
    let diff = TextDiff::from_lines(solved, broken);
    let starts = |text: &str| -> Vec<usize> {
        [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).chain([text.len()]).collect()
    };
    let (old_at, new_at, mut changes) = (starts(solved), starts(broken), Vec::new());
    for (_, old, new) in diff.ops().iter().map(|op| op.as_tag_tuple()).filter(|op| op.0 != DiffTag::Equal) {
        let pairs: Vec<_> = match old.len() == new.len() {
            true => old.zip(new).map(|(old, new)| (old..old + 1, new..new + 1)).collect(),
            false => vec![(old, new)],
        };
        changes.extend(
            pairs.iter().map(|(old, new)| [old_at[old.start]..old_at[old.end], new_at[new.start]..new_at[new.end]]),
        );
    }
    // A line that has moved is one change.
    changes.dedup_by(|[old, new], [old_before, new_before]| {
        let same = |removed: &Range<usize>, added: &Range<usize>| {
            !removed.is_empty() && solved[removed.clone()].trim() == broken[added.clone()].trim()
        };
        let moved = same(old, new_before) || same(old_before, new);
        if moved {
            (old_before.end, new_before.end) = (old.end, new.end);
        }
        moved
    });
    changes
}

/// Drops what the two ranges begin and end with alike.
fn trim(solved: &str, broken: &str, [mut old, mut new]: [Range<usize>; 2]) -> [Range<usize>; 2] {
    fn alike(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let head = alike(solved[old.clone()].chars(), broken[new.clone()].chars());
    (old.start, new.start) = (old.start + head, new.start + head);
    let tail = alike(solved[old.clone()].chars().rev(), broken[new.clone()].chars().rev());
    [old.start..old.end - tail, new.start..new.end - tail]
}

/// The least text around `core`, inside `room`, that stands once. Whole words of its own line if it can.
fn widen(solved: &str, core: &Range<usize>, room: Range<usize>) -> Option<Range<usize>> {
    let bytes = solved.as_bytes();
    let is_blank = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    let starts = (room.start..=core.start).rev().filter(|&at| at == room.start || is_blank(at - 1) && !is_blank(at));
    let ends = (core.end..=room.end).filter(|&at| at == room.end || at > 0 && is_blank(at) && !is_blank(at - 1));
    let ranges = starts.take(40).flat_map(|start| ends.clone().take(40).map(move |end| start..end));
    let unique = ranges
        .chain([room.clone()])
        .filter(|range| !range.is_empty() && locate(solved, &solved[range.clone()], "").is_ok());
    unique.min_by_key(|range| (solved[range.clone()].matches('\n').count(), range.len() < READABLE, range.len()))
}

pub fn between(solved: &str, broken: &str) -> Vec<Hunk> {
    let mut cores: Vec<_> = changes(solved, broken).into_iter().map(|change| trim(solved, broken, change)).collect();
    let mut hunks: Vec<Hunk> = Vec::new();
    while let Some([old, new]) = cores.get(hunks.len()).cloned() {
        let index = hunks.len();
        let room = hunks.last().map_or(0, |hunk| hunk.range.end)
            ..cores.get(index + 1).map_or(solved.len(), |next| next[0].start);
        if let Some(range) = widen(solved, &old, room) {
            let broken = [&solved[range.start..old.start], &broken[new], &solved[old.end..range.end]].concat();
            hunks.push(Hunk { range, broken });
        } else if cores.len() > 1 {
            // There is too little text between two changes to tell where they are, so they become one.
            let first = index.min(cores.len() - 2);
            let [old, new] = cores.remove(first + 1);
            (cores[first][0].end, cores[first][1].end) = (old.end, new.end);
            hunks.truncate(first);
        } else {
            break;
        }
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    #[test]
    fn neighbouring_lines_are_two_bugs_and_a_moved_line_is_one() {
        let quotes = |solved: &'static str, broken| -> Vec<_> {
            between(solved, broken).into_iter().map(|hunk| (&solved[hunk.range], hunk.broken)).collect()
        };
        assert_eq!(
            quotes("  if (i >= n) return;\n  out[i] = in[i];\n", "  if (i > n) return;\n  out[i] += in[i];\n"),
            [(">= n) return;", "> n) return;".into()), ("out[i] = in[i];", "out[i] += in[i];".into())]
        );
        assert_eq!(quotes("a;\nb;\nsync;\nc;\nd;\n", "a;\nb;\nc;\nd;\nsync;\n").len(), 1);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_hunks_match_once_and_together_give_the_broken_text(solved in "[aé \n]{1,30}", broken in "[aé \n]{0,30}") {
            let mut text = solved.clone();
            for Hunk { range, broken } in between(&solved, &broken).into_iter().rev() {
                prop_assert_eq!(locate(&solved, &solved[range.clone()], ""), Ok(range.clone()));
                text.replace_range(range, &broken);
            }
            prop_assert_eq!(text, broken);
        }
    }
}
