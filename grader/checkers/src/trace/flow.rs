//! Follows values through a thread's registers and memory. This is dynamic taint analysis, byte by byte.
//!
//! Each byte has a label, which is a node of a graph that leads back to loads from global memory. Global memory itself
//! has no labels here: its loads and stores are nodes, and the reader of the trace matches them up.
//!
//! An address counts as part of the value that goes through it. What decides a branch counts, as merely *tested*, for
//! the thread's later stores, until it branches anew after a store. A function outside the traced build is taken to
//! compute its results from all of its arguments.

use crate::{Map, Space};
use grader_protocol::{
    flow::{FILE_BYTES, FIRST_VECTOR, Op, Operand, RAX, RDX, REGISTER_BYTES, Verb},
    trace::{Label, Node},
};
use std::ops::Range;

const CLEAN: Label = Label::CLEAN;
const WIDEST: usize = REGISTER_BYTES;

/// A segment of code that is about to run, and the registers that its table needs.
pub struct Segment<'a> {
    pub table: &'a [[i32; 3]],
    pub site: u64,
    pub address: usize,
    pub rbp: usize,
    pub rsp: usize,
    pub rdi: usize,
    pub rsi: usize,
    pub rdx: usize,
    pub rcx: usize,
    /// The addresses of the running thread's stack.
    pub stack: Range<usize>,
}

#[derive(Default)]
pub struct Graph {
    /// How many nodes earlier launches have made.
    pub earlier: usize,
    pub nodes: Vec<Node>,
    pub scatters: bool,
}

impl Graph {
    fn add(&mut self, node: Node) -> Label {
        self.nodes.push(node);
        Label { node: (self.earlier + self.nodes.len() - 1) as u32, bytes: 1 }
    }

    #[inline]
    pub fn join(&mut self, one: Label, other: Label) -> Label {
        if one.is_clean() {
            other
        } else if other.is_clean() {
            one
        } else if one.node == other.node {
            Label { bytes: one.bytes | other.bytes, ..one }
        } else {
            self.add(Node::Join(one, other))
        }
    }

    #[inline(always)]
    fn join_all(&mut self, first: Label, labels: &[Label]) -> Label {
        let (mut all, mut previous) = (CLEAN, CLEAN);
        for &label in labels {
            if label != previous {
                (all, previous) = (self.join(all, label), label);
            }
        }
        self.join(first, all)
    }

    fn is_join(&self, label: Label) -> bool {
        !label.is_clean() && matches!(self.nodes[label.node as usize - self.earlier], Node::Join(..))
    }

    /// Joins one label to each of several, with one node for each run of equal ones.
    fn join_each(&mut self, labels: &mut [Label], added: Label) {
        if !added.is_clean() {
            self.map_runs(labels, |graph, label| graph.join(label, added));
        }
    }

    fn map_runs(&mut self, labels: &mut [Label], mut change: impl FnMut(&mut Self, Label) -> Label) {
        for run in labels.chunk_by_mut(Label::eq) {
            run.fill(change(self, run[0]));
        }
    }
}

pub struct Thread {
    registers: [Label; FILE_BYTES],
    /// By the distance below the stack's base.
    stack: Vec<Label>,
    tested: Label,
    has_stored: bool,
    /// During a call that has not entered traced code: what its results depend on.
    pub call: Option<Label>,
    pub last_branch: Option<u64>,
    /// The site of its latest read.
    pub read_site: u32,
}

impl Thread {
    pub fn new() -> Self {
        let (registers, stack) = ([CLEAN; FILE_BYTES], Vec::new());
        Self { registers, stack, tested: CLEAN, has_stored: false, call: None, last_branch: None, read_site: 0 }
    }
}

/// What one op of a segment leaves for the next.
struct Kept {
    accumulator: Label,
    /// What the segment's address depends on.
    index: Label,
}

/// The running thread, with all that it can reach.
pub struct Machine<'a> {
    pub graph: &'a mut Graph,
    pub thread: &'a mut Thread,
    pub map: &'a Map,
    /// These two are by the region's index: its buffer's number, and its labels if it is shared.
    pub buffers: &'a [Option<u32>],
    pub shared: &'a mut [Vec<Label>],
    pub stack: Range<usize>,
}

impl Machine<'_> {
    pub fn run(&mut self, segment: &Segment) {
        let mut kept = Kept { accumulator: CLEAN, index: CLEAN };
        for &words in segment.table {
            // With its size known, each of the usual moves is a few instructions.
            match Op::decode(words) {
                op @ Op { size: 1, .. } => self.apply(segment, op, &mut [CLEAN; 1], &mut kept),
                op @ Op { size: 4, .. } => self.apply(segment, op, &mut [CLEAN; 4], &mut kept),
                op @ Op { size: 8, .. } => self.apply(segment, op, &mut [CLEAN; 8], &mut kept),
                op => self.apply(segment, op, &mut [CLEAN; WIDEST][..op.size.into()], &mut kept),
            }
        }
    }

    /// `labels` is room for the bytes of one operand.
    #[inline(always)]
    fn apply(&mut self, segment: &Segment, Op { verb, size, to, from }: Op, labels: &mut [Label], kept: &mut Kept) {
        let Kept { accumulator, index } = kept;
        if matches!(verb, Verb::Copy | Verb::Merge | Verb::Take | Verb::Gather | Verb::Index) {
            self.get(segment, from, *index, labels);
        }
        match verb {
            Verb::Copy => {}
            Verb::Merge => {
                let others = &mut [CLEAN; WIDEST][..labels.len()];
                self.get(segment, to, *index, others);
                self.merge(labels, others);
            }
            Verb::Scatter => labels.fill(*accumulator),
            Verb::Take => *accumulator = self.graph.join_all(CLEAN, labels),
            Verb::Gather => *accumulator = self.graph.join_all(*accumulator, labels),
            Verb::Index => *index = self.graph.join_all(*index, labels),
            Verb::Branch => self.branch(segment.site, *accumulator),
            Verb::Call => self.thread.call = Some(*accumulator),
            Verb::Enter => self.thread.call = None,
            Verb::Return => self.end_call(),
            Verb::CopyBlock | Verb::FillBlock => {
                let len = if size == 0 { segment.rdx } else { segment.rcx.saturating_mul(size.into()) };
                self.move_block(segment.rdi, (verb == Verb::CopyBlock).then_some(segment.rsi), len, *accumulator);
            }
        }
        self.put(segment, to, *index, labels);
    }

    fn merge(&mut self, labels: &mut [Label], others: &[Label]) {
        let mut previous = ((CLEAN, CLEAN), CLEAN);
        for (label, &other) in labels.iter_mut().zip(others) {
            if (*label, other) != previous.0 {
                previous = ((*label, other), self.graph.join(*label, other));
            }
            *label = previous.1;
        }
    }

    fn branch(&mut self, site: u64, condition: Label) {
        self.thread.last_branch = Some(site);
        if !condition.is_clean() {
            let earlier = if std::mem::take(&mut self.thread.has_stored) { CLEAN } else { self.thread.tested };
            let tested = self.graph.add(Node::Tested(condition));
            self.thread.tested = self.graph.join(earlier, tested);
        }
    }

    fn end_call(&mut self) {
        let Some(result) = self.thread.call.take() else { return };
        let general = [RAX, RDX].map(|number| usize::from(number) * REGISTER_BYTES);
        for start in general.into_iter().chain([0, REGISTER_BYTES].map(|offset| usize::from(FIRST_VECTOR) + offset)) {
            self.thread.registers[start..][..REGISTER_BYTES].fill(result);
        }
    }

    /// A block that lies in no memory of the thread's is about to fault, and may have any length.
    fn move_block(&mut self, to: usize, from: Option<usize>, len: usize, filling: Label) {
        let is_on_stack = self.stack.contains(&to) && len <= self.stack.end - to;
        if !is_on_stack && self.map.find(to, len).is_none() {
            return;
        }
        for offset in (0..len).step_by(WIDEST) {
            let labels = &mut [filling; WIDEST][..WIDEST.min(len - offset)];
            if let Some(from) = from {
                self.load(from.wrapping_add(offset), labels);
            }
            self.store(to + offset, labels);
        }
    }

    /// A function outside the traced build reads or writes these bytes, which are few.
    pub fn access_in_call(&mut self, address: usize, size: usize, reads: bool, writes: bool) {
        let Some(arguments) = self.thread.call else { return };
        for offset in (0..size).step_by(WIDEST) {
            let labels = &mut [CLEAN; WIDEST][..WIDEST.min(size - offset)];
            if reads {
                self.load(address + offset, labels);
            }
            let value = self.graph.join_all(self.thread.call.unwrap_or(arguments), labels);
            self.thread.call = Some(value);
            if writes {
                labels.fill(value);
                self.store(address + offset, labels);
            }
        }
    }

    #[inline(always)]
    fn get(&mut self, segment: &Segment, operand: Operand, index: Label, labels: &mut [Label]) {
        match operand {
            Operand::Constant => labels.fill(CLEAN),
            Operand::Register(offset) => {
                labels.copy_from_slice(&self.thread.registers[offset.into()..][..labels.len()])
            }
            Operand::Frame(offset) => self.load(segment.rbp.wrapping_add_signed(offset as isize), labels),
            Operand::Stack(offset) => self.load(segment.rsp.wrapping_add_signed(offset as isize), labels),
            Operand::Memory(offset) => {
                self.load(segment.address.wrapping_add_signed(offset as isize), labels);
                self.graph.join_each(labels, index);
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, segment: &Segment, operand: Operand, index: Label, labels: &mut [Label]) {
        match operand {
            Operand::Constant => {}
            Operand::Register(offset) => self.thread.registers[offset.into()..][..labels.len()].copy_from_slice(labels),
            Operand::Frame(offset) => self.store(segment.rbp.wrapping_add_signed(offset as isize), labels),
            Operand::Stack(offset) => self.store(segment.rsp.wrapping_add_signed(offset as isize), labels),
            Operand::Memory(offset) => {
                self.graph.scatters |= !index.is_clean();
                self.graph.join_each(labels, index);
                self.store(segment.address.wrapping_add_signed(offset as isize), labels);
            }
        }
    }

    /// The labels of these bytes of the stack, in reverse.
    #[inline(always)]
    fn on_stack(&mut self, address: usize, len: usize) -> Option<&mut [Label]> {
        let depth = self.stack.contains(&address).then(|| self.stack.end - address).filter(|&depth| depth >= len)?;
        if self.thread.stack.len() < depth {
            self.thread.stack.resize(depth, CLEAN);
        }
        Some(&mut self.thread.stack[depth - len..depth])
    }

    /// The region's index, its space, its buffer and the offset into that.
    fn find(&self, address: usize, len: usize) -> Option<(usize, Space, u32, usize)> {
        let (index, region) = self.map.find(address, len)?;
        Some((index, region.space, self.buffers[index]?, address - region.start))
    }

    #[inline(always)]
    fn load(&mut self, address: usize, labels: &mut [Label]) {
        match self.on_stack(address, labels.len()) {
            Some(kept) => labels.iter_mut().zip(kept.iter().rev()).for_each(|(label, kept)| *label = *kept),
            None => self.load_from_region(address, labels),
        }
    }

    fn load_from_region(&mut self, address: usize, labels: &mut [Label]) {
        match self.find(address, labels.len()) {
            Some((index, Space::Shared, _, offset)) => {
                labels.copy_from_slice(&self.shared[index][offset..][..labels.len()]);
            }
            Some((_, _, buffer, offset)) => {
                let load = self.graph.add(Node::Load { buffer, offset: offset as u32, site: self.thread.read_site });
                labels.iter_mut().enumerate().for_each(|(byte, label)| *label = Label { bytes: 1 << byte, ..load });
            }
            None => labels.fill(CLEAN),
        }
    }

    #[inline(always)]
    fn store(&mut self, address: usize, labels: &mut [Label]) {
        match self.on_stack(address, labels.len()) {
            Some(kept) => kept.iter_mut().rev().zip(labels).for_each(|(kept, label)| *kept = *label),
            None => self.store_in_region(address, labels),
        }
    }

    fn store_in_region(&mut self, address: usize, labels: &mut [Label]) {
        let Some((index, space, buffer, mut offset)) = self.find(address, labels.len()) else { return };
        self.graph.join_each(labels, self.thread.tested);
        self.thread.has_stored = true;
        if space == Space::Shared {
            // The bytes of a plain copy of a load stay as they are, so that they can be put together again.
            self.graph.map_runs(
                labels,
                |graph, label| if graph.is_join(label) { graph.add(Node::Shared(label)) } else { label },
            );
            return self.shared[index][offset..][..labels.len()].copy_from_slice(labels);
        }
        for run in labels.chunk_by(Label::eq) {
            self.graph.add(Node::Store { buffer, offset: offset as u32, size: run.len() as u32, value: run[0] });
            offset += run.len();
        }
    }
}
