//! Footprints: exactly which bytes of global memory a launch or a copy uses.
//!
//! During a launch each buffer has one bit for each byte and each kind of access. Reads are recorded only in regions
//! that ask for it, as most are otherwise never shown to the checkers.

use crate::{
    Map, Memory, Mode, Space,
    map::Hit,
    pages::{PAGE, Page, extent, pieces},
};
use grader_protocol::Action;
use std::{collections::BTreeMap, ops::Range};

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

/// Adds a run of the buffer at `start` to the end of a list. Runs of different buffers are never joined.
pub(crate) fn add_run(list: &mut Vec<Range<usize>>, run: Range<usize>, start: usize) {
    match list.last_mut() {
        Some(last) if last.end == run.start && run.start != start => last.end = run.end,
        _ => list.push(run),
    }
}

/// What each page that a launch has changed held before, by its address.
#[derive(Debug, Default)]
pub struct OldBytes(BTreeMap<usize, Page>);

impl OldBytes {
    pub(crate) fn add(&mut self, address: usize, page: Page) {
        self.0.insert(address, page);
    }

    /// Fills `target` with what was at this address. The launch must have changed all of those bytes.
    pub fn copy_to(&self, mut address: usize, mut target: &mut [u8]) {
        while !target.is_empty() {
            let (start, page) = self.0.range(..=address).next_back().expect("a changed page is saved");
            let (offset, part) = (address - start, std::mem::take(&mut target));
            let (part, rest) = part.split_at_mut(part.len().min(PAGE - offset));
            match page {
                Page::Uniform(byte) => part.fill(*byte),
                Page::Mixed(bytes) => part.copy_from_slice(&bytes[offset..offset + part.len()]),
            }
            (address, target) = (address + part.len(), rest);
        }
    }

    /// The same for a range of addresses.
    pub fn get(&self, range: Range<usize>) -> Vec<u8> {
        let mut bytes = vec![0; range.len()];
        self.copy_to(range.start, &mut bytes);
        bytes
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
                add_run(ranges, address..address + len, start);
            }
        }
    }
}

#[derive(Clone, Default)]
struct Usage {
    reads: Bits,
    writes: Bits,
    atomics: Bits,
    /// Which pages are among the old bytes.
    is_saved: Vec<bool>,
}

pub struct Recorder {
    /// By the region's index.
    usages: Vec<Option<Box<Usage>>>,
    old_bytes: OldBytes,
}

impl Recorder {
    pub fn new(map: &Map) -> Self {
        Self { usages: vec![None; map.regions().len()], old_bytes: OldBytes::default() }
    }

    /// Whether the launch has written this byte of a region so far.
    #[inline]
    pub fn has_changed(&self, region: usize, offset: usize) -> bool {
        self.usages[region].as_ref().is_some_and(|it| it.writes.contains(offset) || it.atomics.contains(offset))
    }

    #[inline]
    pub fn record<S>(&mut self, hit: &Hit<S>, memory: &impl Memory) {
        let Hit { region, access, .. } = hit;
        let is_read = hit.action() == Action::Read;
        if region.space != Space::Global || is_read && !(region.records_reads && access.mode == Mode::Read) {
            return;
        }
        let usage = self.usages[hit.index].get_or_insert_with(|| {
            Usage { is_saved: vec![false; region.len.div_ceil(PAGE)], ..Usage::default() }.into()
        });
        for (page, _) in pieces(hit.offsets(), PAGE).filter(|_| !is_read) {
            if !std::mem::replace(&mut usage.is_saved[page], true) {
                let old = Page::of(&memory.bytes(hit.index, extent(page, region.len)));
                self.old_bytes.add(region.start + page * PAGE, old);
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
        let mut footprint = Footprint::default();
        for (usage, region) in self.usages.into_iter().zip(map.regions()) {
            let Some(usage) = usage else { continue };
            usage.reads.append_to(region.start, &mut footprint.reads);
            usage.writes.append_to(region.start, &mut footprint.writes);
            usage.atomics.append_to(region.start, &mut footprint.atomics);
        }
        (footprint, self.old_bytes)
    }
}
