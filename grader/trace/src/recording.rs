//! One traced run, as it is read from the device's file.

use grader_model::{
    Declared, Element, Place, Shape,
    protocol::{
        self,
        trace::{self, Access, Activity, Block, BufferKind, HostCall, Label, Node, Record, Rows, Transfer},
    },
};
use serde::Serialize;
use std::ops::Range;

#[derive(Default)]
pub struct Recording {
    pub buffers: Vec<Buffer>,
    pub calls: Vec<Call>,
    pub launches: Vec<Launch>,
    /// The code addresses of each site, and its line once that has been looked up.
    pub sites: Vec<(Vec<u64>, Option<Place>)>,
    pub accesses: Vec<Access>,
    pub nodes: Vec<Node>,
    pub requests: Vec<(protocol::Traffic, Vec<u32>)>,
    /// These three are as in [`Activity`], for any of the launches.
    pub is_exact: bool,
    pub scatters: bool,
    pub is_cut: bool,
    /// The site of the first illegal access.
    refused: Option<u32>,
}

pub struct Buffer {
    pub kind: BufferKind,
    pub len: usize,
    /// Only an upload and a download have any.
    pub contents: Vec<u8>,
    /// The variable, or the first parameter that was given it, and the type of the numbers in it.
    pub declared: Option<(Declared, Option<Element>)>,
}

pub struct Call {
    pub call: HostCall,
    pub stream: Option<usize>,
    pub trace: Vec<u64>,
    pub place: Option<Place>,
    /// How many accesses, nodes and launches came before.
    pub accesses: u32,
    pub nodes: u32,
    pub launches: usize,
}

pub struct Launch {
    pub setup: trace::Launch,
    /// Its index among the calls.
    pub call: usize,
    /// Those that ran, in order.
    pub blocks: Vec<Block>,
    pub has_faulted: bool,
    pub has_ended: bool,
}

/// One thread of one launch, by flat indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Who {
    pub launch: usize,
    pub block: u64,
    pub thread: u16,
}

pub(crate) fn flatten([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> u64 {
    (u64::from(z) * u64::from(height) + u64::from(y)) * u64::from(width) + u64::from(x)
}

fn unflatten(index: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let (width, height) = (u64::from(width), u64::from(height));
    [index % width, index / width % height, index / (width * height)].map(|part| part as u32)
}

impl Who {
    pub fn of(launch: usize, at: protocol::Thread) -> Self {
        Self { launch, block: flatten(at.block, at.grid_dim), thread: flatten(at.thread, at.block_dim) as u16 }
    }
}

impl Launch {
    pub fn threads_per_block(&self) -> u64 {
        self.setup.block_dim.iter().map(|&size| u64::from(size)).product()
    }

    pub fn block_count(&self) -> u64 {
        self.setup.grid_dim.iter().map(|&size| u64::from(size)).product()
    }
}

impl Buffer {
    pub fn is_shared(&self) -> bool {
        matches!(self.kind, BufferKind::Shared(_))
    }

    /// The bytes that one index steps over.
    pub fn element(&self) -> usize {
        self.declared.as_ref().map_or(1, |(declared, _)| declared.element)
    }

    /// This many bytes of it as one row. The members of a struct are channels.
    pub fn shape(&self, len: usize) -> Shape {
        let number = self.declared.as_ref().and_then(|(_, number)| *number);
        let element = number.filter(|it| self.element().is_multiple_of(it.size())).unwrap_or(Element::U8);
        let shape =
            Shape { element, width: len / self.element(), height: 1, channels: self.element() / element.size() };
        if shape.width > 0 { shape } else { Shape { element: Element::U8, width: len, height: 1, channels: 1 } }
    }
}

impl Recording {
    /// A record that is cut short ends the run. There is nothing if the program has damaged the device's memory.
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut run = Self { is_exact: true, ..Self::default() };
        while let Ok((record, rest)) = postcard::take_from_bytes(bytes) {
            bytes = rest;
            match record {
                Record::Buffer { kind, len } => {
                    let has_contents = matches!(kind, BufferKind::Upload { .. } | BufferKind::Download);
                    let Some(contents) = bytes.split_off(..if has_contents { len } else { 0 }) else { break };
                    run.buffers.push(Buffer { kind, len, contents: contents.to_vec(), declared: None });
                }
                Record::Call { call, stream, trace } => run.add_call(call, stream, trace),
                Record::Ran(activity) => run.add_activity(*activity)?,
            }
        }
        run.is_consistent().then_some(run)
    }

    fn add_call(&mut self, call: HostCall, stream: Option<usize>, trace: Vec<u64>) {
        let (accesses, nodes, launches) = (self.accesses.len() as u32, self.nodes.len() as u32, self.launches.len());
        if let HostCall::Launch(setup) = call.clone() {
            let call = self.calls.len();
            self.launches.push(Launch { setup, call, blocks: Vec::new(), has_faulted: false, has_ended: false });
        }
        self.calls.push(Call { call, stream, trace, place: None, accesses, nodes, launches });
    }

    fn add_activity(&mut self, activity: Activity) -> Option<()> {
        let launch = self.launches.last_mut()?;
        (launch.blocks, launch.has_faulted, launch.has_ended) = (activity.blocks, activity.has_faulted, true);
        self.sites.extend(activity.sites.into_iter().map(|trace| (trace, None)));
        self.accesses.extend(activity.accesses);
        self.nodes.extend(activity.nodes);
        self.requests.extend(activity.requests);
        self.is_exact &= activity.is_exact;
        self.scatters |= activity.scatters;
        self.is_cut |= activity.is_cut;
        self.refused = self.refused.or(activity.refused);
        Some(())
    }

    /// Whether every number refers to something, so that no other code need ask.
    fn is_consistent(&self) -> bool {
        let is_buffer = |buffer: u32| (buffer as usize) < self.buffers.len();
        let is_site = |site: u32| (site as usize) < self.sites.len();
        let fits = |rows: &Rows, it: &Transfer| {
            let end = (it.height.wrapping_sub(1).saturating_mul(rows.pitch))
                .saturating_add(rows.offset.saturating_add(it.width));
            is_buffer(rows.buffer)
                && (1..=rows.pitch).contains(&it.width)
                && end <= self.buffers[rows.buffer as usize].len
        };
        let is_sound_call = |call: &Call| match &call.call {
            HostCall::Allocate(buffer) | HostCall::Free(buffer) => is_buffer(*buffer),
            HostCall::Copy(it) => it.from.iter().chain([&it.to]).all(|rows| fits(rows, it)),
            HostCall::Launch(it) => {
                let mut buffers = it.arguments.iter().flatten().map(|&(buffer, _)| buffer).chain(it.shared.clone());
                buffers.all(is_buffer) && !it.grid_dim.contains(&0) && !it.block_dim.contains(&0)
            }
            _ => true,
        };
        let is_sound_block = |block: &Block| {
            block.reads.iter().chain(&block.writes).all(|(buffer, range)| is_buffer(*buffer) && !range.is_empty())
                && block.followed.as_ref().is_none_or(|it| it.start <= it.end && it.end as usize <= self.accesses.len())
        };
        let is_sound_node = |(index, node): (usize, &Node)| {
            let is_earlier = |label: Label| label.is_clean() || (label.node as usize) < index;
            match *node {
                Node::Load { buffer, .. } => is_buffer(buffer),
                Node::Store { buffer, value, size, .. } => is_buffer(buffer) && is_earlier(value) && size <= 16,
                Node::Shared(label) | Node::Tested(label) => is_earlier(label),
                Node::Join(one, other) => is_earlier(one) && is_earlier(other),
            }
        };
        let is_sound_buffer = |(index, buffer): (usize, &Buffer)| match buffer.kind {
            BufferKind::Upload { same_as: Some(download) } => (download as usize) < index,
            _ => true,
        };
        self.buffers.iter().enumerate().all(is_sound_buffer)
            && self.calls.iter().all(is_sound_call)
            && self.launches.iter().flat_map(|launch| &launch.blocks).all(is_sound_block)
            && self.accesses.iter().all(|it| is_site(it.site) && (it.size == 0 || is_buffer(it.buffer)))
            && self.nodes.iter().enumerate().all(is_sound_node)
    }

    pub fn buffer(&self, number: u32) -> &Buffer {
        &self.buffers[number as usize]
    }

    /// As the source names it, or else by its place among the allocations.
    pub fn name(&self, number: u32) -> String {
        let earlier = || self.buffers[..number as usize].iter().filter(|it| it.kind == BufferKind::Allocation).count();
        let declared = self.buffer(number).declared.as_ref().map(|(declared, _)| declared.name.clone());
        declared.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("#{}", earlier() + 1))
    }

    /// The copies and the fills, each with its index among the calls.
    pub fn transfers(&self) -> impl DoubleEndedIterator<Item = (usize, &Transfer)> {
        self.calls.iter().enumerate().filter_map(|(index, call)| match &call.call {
            HostCall::Copy(transfer) => Some((index, transfer)),
            _ => None,
        })
    }

    /// Where a transfer's bytes come from. An upload of an earlier download comes from that.
    pub(crate) fn source(&self, transfer: &Transfer) -> Option<Rows> {
        let from = transfer.from?;
        Some(match self.buffer(from.buffer).kind {
            BufferKind::Upload { same_as: Some(buffer) } => Rows { buffer, ..from },
            _ => from,
        })
    }

    pub fn place(&self, site: u32) -> Option<Place> {
        self.sites.get(site as usize)?.1.clone()
    }

    pub fn thread(&self, who: Who) -> protocol::Thread {
        let trace::Launch { grid_dim, block_dim, .. } = self.launches[who.launch].setup;
        let (block, thread) = (unflatten(who.block, grid_dim), unflatten(who.thread.into(), block_dim));
        protocol::Thread { block, thread, grid_dim, block_dim }
    }

    /// The followed blocks in order, each as its launch, its index and the numbers of its accesses.
    pub fn followed(&self) -> impl Iterator<Item = (usize, u64, Range<usize>)> {
        let blocks =
            self.launches.iter().enumerate().flat_map(|(at, it)| it.blocks.iter().map(move |block| (at, block)));
        blocks.filter_map(|(launch, block)| {
            block.followed.as_ref().map(|it| (launch, block.index, it.start as usize..it.end as usize))
        })
    }

    pub fn maker(&self, access: usize) -> Option<Who> {
        let (launch, block, _) = self.followed().find(|(.., accesses)| accesses.contains(&access))?;
        Some(Who { launch, block, thread: self.accesses[access].thread })
    }

    /// There are none unless its block was followed.
    pub fn accesses_of(&self, who: Who) -> Vec<Access> {
        let block = self.followed().find(|&(launch, block, _)| (launch, block) == (who.launch, who.block));
        let accesses = &self.accesses[block.map_or(0..0, |(.., accesses)| accesses)];
        accesses.iter().filter(|access| access.thread == who.thread).copied().collect()
    }

    /// How often a thread has made an access on this line before it comes to one byte, given by its offset and by
    /// whether it is read. With no byte, it is the illegal access that counts.
    pub fn repeats_before(&self, who: Who, place: &Place, byte: Option<(usize, bool)>) -> Option<usize> {
        let mut accesses = self.accesses_of(who);
        accesses.retain(|it| it.size > 0 && self.place(it.site).as_ref() == Some(place));
        let (site, earlier) = match byte {
            Some((offset, is_read)) => {
                let covers = |it: &Access| (it.offset as usize..(it.offset + it.size) as usize).contains(&offset);
                let at = accesses.iter().position(|it| covers(it) && (it.act == trace::Act::Read) == is_read)?;
                (accesses[at].site, &accesses[..at])
            }
            None => (self.refused?, &accesses[..]),
        };
        // A function has a site for each of its callers.
        let instruction = |site: u32| self.sites.get(site as usize).and_then(|(trace, _)| trace.first());
        Some(earlier.iter().filter(|it| instruction(it.site) == instruction(site)).count())
    }
}

/// The parts of a range of `one` side of a transfer that it moves: each as its range there, and its start on the `other`.
pub(crate) fn moved(
    it: &Transfer,
    one: Rows,
    other: Rows,
    range: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, usize)> {
    let row_of = |offset: usize| offset.saturating_sub(one.offset) / one.pitch;
    let width = it.width;
    (row_of(range.start)..it.height.min(row_of(range.end) + 1)).filter_map(move |row| {
        let start = one.offset + row * one.pitch;
        let part = range.start.max(start)..range.end.min(start + width);
        (!part.is_empty()).then(|| (part.clone(), other.offset + row * other.pitch + part.start - start))
    })
}
