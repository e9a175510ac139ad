//! Finds what last wrote a byte of global memory before some moment, through any copies.

use crate::recording::{Recording, moved};
use grader_model::protocol::trace::{Act, BufferKind, Node, Transfer};
use rangemap::RangeSet;

/// The number of an access or of a node, and then the index of a call, which orders the calls between two launches.
type Time = (u32, usize);

pub const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The access or the store of this number, which wrote it at this place.
    Write {
        number: u32,
        buffer: u32,
        offset: usize,
    },
    /// The index of the call, with the upload's buffer and the offset there.
    Upload {
        call: usize,
        buffer: u32,
        offset: usize,
    },
    /// The index of the call, which filled this place.
    Fill {
        call: usize,
        buffer: u32,
        offset: usize,
    },
    /// A block that was not followed wrote it here.
    Untraced {
        buffer: u32,
        offset: usize,
    },
    Fresh,
}

enum Change<'a> {
    Transfer(&'a Transfer),
    /// What the blocks that were not followed wrote in one launch.
    Untraced(RangeSet<usize>),
}

pub struct History<'a> {
    run: &'a Recording,
    /// These two are by buffer. The second has the offset and the number of each write, for each of its bytes.
    changes: Vec<Vec<(Time, Change<'a>)>>,
    writes: Vec<Vec<(u32, u32)>>,
}

impl<'a> History<'a> {
    /// Its writes are the accesses.
    pub fn of_accesses(run: &'a Recording) -> Self {
        let writes = (0..).zip(&run.accesses).filter(|(_, it)| matches!(it.act, Act::Write | Act::Atomic));
        let global = writes.filter(|(_, it)| it.size > 0 && !run.buffer(it.buffer).is_shared());
        Self::new(run, |call| call.accesses, global.map(|(number, it)| (number, it.buffer, it.offset, it.size)))
    }

    /// Its writes are the stores among the nodes.
    pub fn of_nodes(run: &'a Recording) -> Self {
        let stores = (0..).zip(&run.nodes).filter_map(|(number, node)| match *node {
            Node::Store { buffer, offset, size, .. } => Some((number, buffer, offset, size)),
            _ => None,
        });
        Self::new(run, |call| call.nodes, stores)
    }

    fn new(
        run: &'a Recording,
        clock: fn(&crate::Call) -> u32,
        all: impl Iterator<Item = (u32, u32, u32, u32)>,
    ) -> Self {
        let mut writes = vec![Vec::new(); run.buffers.len()];
        for (number, buffer, offset, size) in all {
            writes[buffer as usize].extend((offset..offset.saturating_add(size)).map(|offset| (offset, number)));
        }
        writes.iter_mut().for_each(|writes| writes.sort_unstable());
        let mut changes: Vec<Vec<_>> = run.buffers.iter().map(|_| Vec::new()).collect();
        let time = |call: usize| (clock(&run.calls[call]), call);
        for launch in &run.launches {
            let others = launch.blocks.iter().filter(|block| block.followed.is_none());
            for (buffer, range) in others.flat_map(|block| &block.writes) {
                match changes[*buffer as usize].last_mut() {
                    Some((last, Change::Untraced(ranges))) if *last == time(launch.call) => {
                        ranges.insert(range.clone())
                    }
                    _ => changes[*buffer as usize].push((time(launch.call), Change::Untraced([range.clone()].into()))),
                }
            }
        }
        for (call, transfer) in run.transfers() {
            changes[transfer.to.buffer as usize].push((time(call), Change::Transfer(transfer)));
        }
        changes.iter_mut().for_each(|changes| changes.sort_by_key(|(time, _)| *time));
        Self { run, changes, writes }
    }

    /// The numbers of the writes to a byte that come before `before`, in order.
    pub fn writes(&self, buffer: u32, offset: usize, before: u32) -> impl DoubleEndedIterator<Item = u32> {
        let writes = &self.writes[buffer as usize];
        let [first, end] = [0, before].map(|number| writes.partition_point(|&it| it < (offset as u32, number)));
        writes[first..end].iter().map(|&(_, number)| number)
    }

    pub fn origin(&self, mut buffer: u32, mut offset: usize, before: u32) -> Origin {
        let mut now: Time = (before, usize::MAX);
        loop {
            let write = self.writes(buffer, offset, now.0).next_back();
            let changes = &self.changes[buffer as usize];
            let earlier = changes[..changes.partition_point(|(time, _)| *time < now)].iter().rev();
            let mut since = earlier.take_while(|((clock, _), _)| write.is_none_or(|number| number < *clock));
            let found = since.find_map(|(time, change)| match change {
                Change::Untraced(ranges) => ranges.contains(&offset).then_some((*time, None)),
                Change::Transfer(it) => {
                    let from = self.run.source(it);
                    let (_, there) = moved(it, it.to, from.unwrap_or(it.to), offset..offset + 1).next()?;
                    Some((*time, Some((from, there))))
                }
            });
            match found {
                None => return write.map_or(Origin::Fresh, |number| Origin::Write { number, buffer, offset }),
                Some((_, None)) => return Origin::Untraced { buffer, offset },
                Some(((_, call), Some((None, _)))) => return Origin::Fill { call, buffer, offset },
                Some((time, Some((Some(from), there)))) => (buffer, offset, now) = (from.buffer, there, time),
            }
            if matches!(self.run.buffer(buffer).kind, BufferKind::Upload { .. }) {
                return Origin::Upload { call: now.1, buffer, offset };
            }
        }
    }
}
