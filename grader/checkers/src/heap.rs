//! The heap that `malloc` and `new` use in kernels: which blocks are live, and which of their bytes are written.
//!
//! To the other checkers the heap is one region. Blocks are set apart by gaps, and addresses are used in a ring, so an
//! overrun or a use after free is seen until the ring comes round.

use grader_protocol::{Action, Breach, Buffer, Problem, Touch};
use std::{collections::BTreeMap, ops::Range};

const ALIGNMENT: usize = 16;
const SMALLEST_GAP: usize = 64;

#[derive(Clone)]
pub struct Block {
    pub len: usize,
    /// The kernel's calls that allocated it, and those that freed it.
    pub allocated: Vec<u64>,
    pub freed: Option<Vec<u64>>,
    is_written: Vec<bool>,
}

#[derive(Clone)]
pub struct Heap {
    pub addresses: Range<usize>,
    /// Whether addresses are being used for the second time.
    pub has_wrapped: bool,
    /// How many more bytes may be live.
    room: usize,
    next: usize,
    blocks: BTreeMap<usize, Block>,
}

/// The addresses that a block takes up, with the gap after it.
fn extent(len: usize) -> usize {
    2 * len.next_multiple_of(ALIGNMENT) + SMALLEST_GAP
}

impl Heap {
    /// A heap has this many addresses for each byte of its limit, which is enough for the smallest blocks.
    pub const SPREAD: usize = 8;

    pub fn new(addresses: Range<usize>) -> Self {
        let (room, next) = (addresses.len() / Self::SPREAD, addresses.start + SMALLEST_GAP);
        Self { addresses, has_wrapped: false, room, next, blocks: BTreeMap::new() }
    }

    /// Returns nothing if the heap is full, as on a GPU.
    pub fn allocate(&mut self, len: usize, allocated: Vec<u64>) -> Option<usize> {
        let cost = len.max(1).checked_next_multiple_of(ALIGNMENT).filter(|&cost| cost <= self.room)?;
        let start = self.find_room(self.next, len).or_else(|| {
            self.has_wrapped = true;
            self.find_room(self.addresses.start + SMALLEST_GAP, len)
        })?;
        (self.room, self.next) = (self.room - cost, start + extent(len));
        self.blocks.extract_if(start..self.next, |_, _| true).for_each(drop);
        self.blocks.insert(start, Block { len, allocated, freed: None, is_written: vec![false; len] });
        Some(start)
    }

    fn find_room(&self, mut start: usize, len: usize) -> Option<usize> {
        for (&taken, block) in self.blocks.range(start..) {
            if start + extent(len) <= taken {
                break;
            } else if block.freed.is_none() {
                start = taken + extent(block.len);
            }
        }
        (start + extent(len) <= self.addresses.end).then_some(start)
    }

    /// The length of the block that `free` may be given at this address.
    pub fn freeable(&self, start: usize) -> Result<usize, Breach> {
        match self.blocks.get(&start) {
            Some(Block { freed: None, len, .. }) => Ok(*len),
            Some(_) => Err(Breach::DoubleFree),
            None => Err(Breach::InvalidFree),
        }
    }

    pub fn free(&mut self, start: usize, trace: Vec<u64>) {
        if let Some(block) = self.blocks.get_mut(&start).filter(|block| block.freed.is_none()) {
            (block.freed, block.is_written) = (Some(trace), Vec::new());
            self.room += block.len.max(1).next_multiple_of(ALIGNMENT);
        }
    }

    /// The block that an address is in or belongs to, after its start. The end of a gap belongs to the next block.
    pub fn block_near(&self, address: usize) -> Option<(usize, &Block)> {
        let nearest = self.blocks.range(..address + SMALLEST_GAP / 2).next_back();
        nearest.map(|(&start, block)| (start, block)).filter(|_| self.addresses.contains(&address))
    }

    /// An access to the heap, measured from its block.
    pub fn touch(&self, action: Action, address: usize, size: usize) -> Touch {
        let (start, buffer, buffer_size) = match self.block_near(address) {
            Some((start, Block { freed: None, len, .. })) => (start, Buffer::Heap, *len),
            Some((start, block)) => (start, Buffer::Freed, block.len),
            None => (address, Buffer::Foreign { parameter: None }, 0),
        };
        Touch { action, buffer, offset: address.wrapping_sub(start) as i64, size, buffer_size, start }
    }

    /// Checks an access before it happens.
    pub fn check(&mut self, action: Action, address: usize, size: usize) -> Option<Problem> {
        let touch = self.touch(action, address, size);
        let block = self.blocks.get_mut(&touch.start);
        let offsets = usize::try_from(touch.offset).ok().map(|offset| offset..offset.saturating_add(size));
        let Some(flags) = block.zip(offsets).and_then(|(block, offsets)| block.is_written.get_mut(offsets)) else {
            return Some(Problem::OutOfBounds(touch));
        };
        let is_unwritten = action != Action::Write && !flags.contains(&true);
        if action != Action::Read {
            flags.fill(true);
        }
        is_unwritten.then_some(Problem::Uninitialized { touch, inherited: false, partly: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_reached_with_the_smallest_blocks_and_freeing_makes_room() {
        let mut heap = Heap::new(4096..4096 + 1024 * Heap::SPREAD);
        let starts = Vec::from_iter(std::iter::from_fn(|| heap.allocate(1, Vec::new())));
        assert_eq!(starts.len(), 1024 / ALIGNMENT);
        heap.free(starts[3], Vec::new());
        assert_eq!(heap.freeable(starts[3]), Err(Breach::DoubleFree));
        assert!(heap.allocate(16, Vec::new()).is_some());
    }

    #[test]
    fn a_live_block_keeps_its_addresses_when_the_ring_comes_round() {
        let mut heap = Heap::new(4096..4096 + 1024 * Heap::SPREAD);
        let kept = heap.allocate(100, Vec::new()).unwrap();
        for len in (1..400).cycle().take(2000) {
            let start = heap.allocate(len, Vec::new()).unwrap();
            assert!(start >= kept + 100 && start + len <= heap.addresses.end);
            assert!(matches!(heap.check(Action::Read, start, 1), Some(Problem::Uninitialized { .. })));
            assert_eq!(heap.check(Action::Write, start, len), None);
            assert!(matches!(heap.check(Action::Write, start + len, 1), Some(Problem::OutOfBounds(_))));
            heap.free(start, Vec::new());
        }
        assert!(heap.has_wrapped);
        assert_eq!(heap.freeable(kept), Ok(100));
    }
}
