//! Sets of input bytes, as sorted ranges of *positions*: an input's number in the upper bits, and an offset below.

use serde::{Deserialize, Serialize};
use std::ops::Range;

const OFFSET_BITS: u32 = 40;

pub fn position(input: usize, offset: usize) -> u64 {
    (input as u64) << OFFSET_BITS | offset as u64
}

/// The input's number and the offset.
pub fn split(position: u64) -> (usize, usize) {
    ((position >> OFFSET_BITS) as usize, (position & ((1 << OFFSET_BITS) - 1)) as usize)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spans(Vec<Range<u64>>);

/// `count` ranges of `len` that start `step` apart. A column of a matrix is one of these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comb {
    pub start: u64,
    pub len: u64,
    pub step: u64,
    pub count: u64,
}

impl FromIterator<Range<u64>> for Spans {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }
}

impl Spans {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Range<u64>> + '_ {
        self.0.iter().cloned()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, position: u64) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= position)).is_some_and(|range| range.contains(&position))
    }

    pub fn union(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for Range { mut start, end } in self.iter() {
            let later = &other.0[other.0.partition_point(|range| range.end <= start)..];
            for cut in later.iter().take_while(|cut| cut.start < end) {
                left.extend((cut.start > start).then_some(start..cut.start));
                start = cut.end;
            }
            left.extend((start < end).then_some(start..end));
        }
        Self(left)
    }

    pub fn combs(&self) -> Vec<Comb> {
        let mut combs: Vec<Comb> = Vec::new();
        for Range { start, end } in self.iter() {
            let goes_on = |last: &&mut Comb| {
                let distance = start - last.start;
                last.len == end - start
                    && split(start).0 == split(last.start).0
                    && (last.count == 1 || distance == last.step * last.count)
            };
            match combs.last_mut().filter(goes_on) {
                Some(last) => (last.step, last.count) = ((start - last.start) / last.count, last.count + 1),
                None => combs.push(Comb { start, len: end - start, step: 0, count: 1 }),
            }
        }
        combs
    }

    pub fn of_combs(combs: &[Comb]) -> Self {
        let teeth = |&Comb { start, len, step, count }: &Comb| {
            let starts = (0..count).map(move |tooth| start.saturating_add(tooth.saturating_mul(step)));
            starts.map(move |start| start..start.saturating_add(len))
        };
        combs.iter().flat_map(teeth).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grader_model::data::random;
    use std::collections::BTreeSet;

    #[test]
    fn spans_behave_as_sets_of_positions() {
        let draw = |seed| {
            (0..120).filter(|&at| random(seed, at as usize / (1 + seed as usize % 3)) < 0.5).collect::<BTreeSet<u64>>()
        };
        let spans = |set: &BTreeSet<u64>| set.iter().map(|&at| at..at + 1).collect::<Spans>();
        for seed in 0..200 {
            let (one, other) = (draw(seed), draw(seed + 1000));
            assert_eq!(spans(&one).without(&spans(&other)), spans(&(&one - &other)));
            assert_eq!(spans(&one).union(&spans(&other)), spans(&(&one | &other)));
            assert_eq!(Spans::of_combs(&spans(&one).combs()), spans(&one));
            assert!((0..121).all(|at| spans(&one).contains(at) == one.contains(&at)));
        }
    }

    #[test]
    fn a_column_is_one_comb() {
        let column: Spans = (0..50).map(|row| 8 + 400 * row..12 + 400 * row).collect();
        assert_eq!(column.combs(), [Comb { start: 8, len: 4, step: 400, count: 50 }]);
    }
}
