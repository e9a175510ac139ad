//! Footprints: exactly which bytes of global memory a launch or a copy uses.
//!
//! During a launch each buffer has one bit for each byte and each kind of access. Reads are recorded only in regions
//! that ask for it, as most are otherwise never shown to the checkers.

use crate::{Map, Memory, Mode, Space, map::Hit};
use grader_protocol::Action;
use std::ops::Range;

const WORD: usize = u64::BITS as usize;

/// Each list is of addresses, in order and without overlaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footprint {
    pub reads: Vec<Range<usize>>,
    pub writes: Vec<Range<usize>>,
    /// Atomics and volatile writes, which are meant to meet one another.
    pub atomics: Vec<Range<usize>>,
}

impl Footprint {
    /// The lists, with those that change memory first.
    pub fn by_action(&self) -> [(Action, &[Range<usize>]); 3] {
        [(Action::Write, &self.writes), (Action::Atomic, &self.atomics), (Action::Read, &self.reads)]
    }

    pub fn changed(&self) -> impl Iterator<Item = Range<usize>> {
        self.writes.iter().chain(&self.atomics).cloned()
    }
}

/// What the written bytes held before the launch, in the regions that keep them. Each is a region's address and bytes.
#[derive(Debug, Default)]
pub struct OldBytes(Vec<(usize, Vec<u8>)>);

impl OldBytes {
    /// The range must have been written.
    pub fn get(&self, range: Range<usize>) -> Option<&[u8]> {
        let (start, bytes) = self.0.iter().rfind(|&&(start, _)| start <= range.start)?;
        bytes.get(range.start - start..range.end - start)
    }
}

/// A set of a buffer's bytes.
#[derive(Clone, Default)]
struct Bits {
    words: Vec<u64>,
    /// No word outside these has a bit set.
    used: Range<usize>,
}

impl Bits {
    #[inline]
    fn insert(&mut self, offsets: Range<usize>, len: usize) {
        let words = offsets.start / WORD..offsets.end.div_ceil(WORD);
        if self.words.is_empty() {
            (self.words, self.used) = (vec![0; len.div_ceil(WORD)], words.clone());
        }
        self.used = self.used.start.min(words.start)..self.used.end.max(words.end);
        for word in words {
            let (from, to) = (offsets.start.max(word * WORD), offsets.end.min((word + 1) * WORD));
            self.words[word] |= u64::MAX >> (WORD - (to - from)) << (from % WORD);
        }
    }

    fn contains(&self, offset: usize) -> bool {
        self.words.get(offset / WORD).is_some_and(|word| word >> (offset % WORD) & 1 == 1)
    }

    /// Adds the runs of bytes to a list, as addresses in a buffer at `start`.
    fn append_to(&self, start: usize, ranges: &mut Vec<Range<usize>>) {
        for index in self.used.clone() {
            let mut word = self.words[index];
            while word != 0 {
                let first = word.trailing_zeros() as usize;
                let len = (word >> first).trailing_ones() as usize;
                word &= !(u64::MAX >> (WORD - len) << first);
                let address = start + index * WORD + first;
                match ranges.last_mut() {
                    Some(last) if last.end == address && address != start => last.end += len,
                    _ => ranges.push(address..address + len),
                }
            }
        }
    }
}

#[derive(Clone, Default)]
struct Usage {
    reads: Bits,
    writes: Bits,
    atomics: Bits,
    old_bytes: Vec<u8>,
}

/// The usage of each region, by its index.
pub struct Recorder(Vec<Option<Box<Usage>>>);

impl Recorder {
    pub fn new(map: &Map) -> Self {
        Self(vec![None; map.regions().len()])
    }

    #[inline]
    pub fn record<S>(&mut self, hit: &Hit<S>, memory: &impl Memory) {
        let Hit { region, access, .. } = hit;
        let is_read = hit.action() == Action::Read;
        if region.space != Space::Global || is_read && !(region.records_reads && access.mode == Mode::Read) {
            return;
        }
        let usage = self.0[hit.index].get_or_insert_default();
        if region.keeps_old_bytes && !is_read {
            if usage.old_bytes.is_empty() {
                usage.old_bytes = vec![0; region.len];
            }
            for (offset, &byte) in hit.offsets().zip(&*memory.bytes(hit.index, hit.offsets())) {
                if !usage.writes.contains(offset) && !usage.atomics.contains(offset) {
                    usage.old_bytes[offset] = byte;
                }
            }
        }
        let bits = match access.mode {
            Mode::Read => &mut usage.reads,
            Mode::Write => &mut usage.writes,
            _ => &mut usage.atomics,
        };
        bits.insert(hit.offsets(), region.len);
    }

    pub fn finish(self, map: &Map) -> (Footprint, OldBytes) {
        let (mut footprint, mut old) = (Footprint::default(), OldBytes::default());
        for (usage, region) in self.0.into_iter().zip(map.regions()) {
            let Some(usage) = usage else { continue };
            usage.reads.append_to(region.start, &mut footprint.reads);
            usage.writes.append_to(region.start, &mut footprint.writes);
            usage.atomics.append_to(region.start, &mut footprint.atomics);
            old.0.push((region.start, usage.old_bytes));
        }
        (footprint, old)
    }
}
