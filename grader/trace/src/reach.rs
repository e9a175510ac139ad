//! Walks the graph of data flow back from a value, to the input bytes that reach it.

use crate::{
    Inputs, Recording,
    history::{END, History, Origin},
    spans::{Spans, position},
};
use grader_model::protocol::trace::{Label, Node};
use std::{collections::HashMap, ops::Range, rc::Rc};

/// The steps that may go into all the values of one run.
const MOST_STEPS: usize = 200_000_000;

#[derive(Default)]
pub struct Reach {
    /// The bytes that it is computed from.
    pub data: Spans,
    /// Those that decided a branch on the way.
    pub tested: Spans,
}

/// One input byte that a kernel has loaded, or that was only copied.
pub struct Leaf {
    pub position: u64,
    pub site: Option<u32>,
    pub is_tested: bool,
}

#[derive(Default)]
struct Walk {
    /// Each with whether it was only tested.
    pending: Vec<(Label, bool)>,
    leaves: Vec<Leaf>,
    stores: Vec<u32>,
    known: Vec<(Rc<Reach>, bool)>,
    /// The values in memory that it has stopped at, as their reach is not known yet.
    unknown: Vec<u32>,
}

pub struct Walker<'a> {
    run: &'a Recording,
    inputs: &'a Inputs,
    history: History<'a>,
    /// The stores before this node have made the inputs.
    made_before: u32,
    /// For each node, twice the number of the last walk that came by, plus one if that was not through a test.
    visits: Vec<u32>,
    walks: u32,
    known: HashMap<u32, Rc<Reach>>,
    is_known: Vec<bool>,
    steps: usize,
}

impl<'a> Walker<'a> {
    pub fn new(run: &'a Recording, inputs: &'a Inputs) -> Self {
        let (visits, is_known) = (vec![0; run.nodes.len()], vec![false; run.nodes.len()]);
        Self {
            run,
            inputs,
            history: History::of_nodes(run),
            made_before: inputs.made_before.and_then(|call| run.calls.get(call)).map_or(0, |call| call.nodes),
            visits,
            walks: 0,
            known: HashMap::new(),
            is_known,
            steps: 0,
        }
    }

    /// For one value: its leaves, and the stores on the way.
    pub fn leaves(&mut self, buffer: u32, bytes: Range<usize>) -> (Vec<Leaf>, Vec<u32>) {
        let walk = self.start(buffer, bytes);
        let Walk { leaves, stores, .. } = self.finish(walk, None);
        (leaves, stores)
    }

    /// For one of many values, which share their work. There is nothing once that has grown too large.
    pub fn reach(&mut self, buffer: u32, bytes: Range<usize>) -> Option<Reach> {
        let mut wanted: Vec<u32> = Vec::new();
        while self.steps < MOST_STEPS {
            let walk = match wanted.last() {
                Some(&node) => Walk { pending: vec![(Label { node, bytes: 1 }, false)], ..Walk::default() },
                None => self.start(buffer, bytes.clone()),
            };
            let walk = self.finish(walk, Some(wanted.last().copied().unwrap_or(END)));
            if !walk.unknown.is_empty() {
                wanted.extend(walk.unknown);
                continue;
            }
            let reach = self.sum_up(&walk);
            let Some(node) = wanted.pop() else { return Some(reach) };
            self.remember(node, reach.into());
        }
        None
    }

    fn remember(&mut self, node: u32, reach: Rc<Reach>) {
        // A running sum is stored, and then goes on from the same value.
        let inner = match self.run.nodes[node as usize] {
            Node::Store { value, .. } | Node::Shared(value) => Some(value).filter(|value| !value.is_clean()),
            _ => None,
        };
        let sum = inner.map(|value| value.node).filter(|&it| matches!(self.run.nodes[it as usize], Node::Join(..)));
        for node in sum.into_iter().chain([node]) {
            self.known.insert(node, reach.clone());
            self.is_known[node as usize] = true;
        }
    }

    fn sum_up(&mut self, walk: &Walk) -> Reach {
        let [mut data, mut tested] = [false, true].map(|is_tested| {
            let leaves = walk.leaves.iter().filter(|leaf| leaf.is_tested == is_tested);
            Vec::from_iter(leaves.map(|leaf| leaf.position..leaf.position + 1))
        });
        for (reach, is_tested) in &walk.known {
            if *is_tested { &mut tested } else { &mut data }.extend(reach.data.iter());
            tested.extend(reach.tested.iter());
        }
        // Ranges that are kept cost memory as well as time.
        self.steps += 4 * (data.len() + tested.len());
        Reach { data: data.into_iter().collect(), tested: tested.into_iter().collect() }
    }

    fn start(&self, buffer: u32, bytes: Range<usize>) -> Walk {
        let mut walk = Walk::default();
        bytes.for_each(|offset| self.add(&mut walk, self.history.origin(buffer, offset, END), None, false));
        walk
    }

    fn add(&self, walk: &mut Walk, origin: Origin, site: Option<u32>, is_tested: bool) {
        let position = match origin {
            Origin::Write { number, .. } => return walk.pending.push((Label { node: number, bytes: 1 }, is_tested)),
            Origin::Upload { buffer, offset, .. } => self.inputs.position(buffer, offset),
            Origin::Untraced { buffer, offset } => Some(position(buffer as usize, offset)),
            Origin::Fill { buffer, offset, .. } => {
                (!self.inputs.all[buffer as usize].is_computed).then(|| position(buffer as usize, offset))
            }
            Origin::Fresh => None,
        };
        walk.leaves.extend(position.map(|position| Leaf { position, site, is_tested }));
    }

    /// With a `root`, it stops at every other value in memory.
    fn finish(&mut self, mut walk: Walk, root: Option<u32>) -> Walk {
        self.walks += 1;
        while let Some((label, is_tested)) = walk.pending.pop() {
            self.steps += 1;
            let Some(&node) = self.run.nodes.get(label.node as usize).filter(|_| !label.is_clean()) else { continue };
            let (index, visit) = (label.node as usize, 2 * self.walks + u32::from(!is_tested));
            if !matches!(node, Node::Load { .. }) {
                if self.visits[index] >= visit {
                    continue;
                }
                self.visits[index] = visit;
            }
            match node {
                _ if root.is_some() && self.is_known[index] => {
                    walk.known.push((self.known[&label.node].clone(), is_tested))
                }
                Node::Store { .. } | Node::Shared(_) if root.is_some_and(|root| root != label.node) => {
                    walk.unknown.push(label.node)
                }
                Node::Load { buffer, offset, site } => {
                    for byte in (0..16).filter(|byte| label.bytes >> byte & 1 == 1) {
                        let offset = offset as usize + byte;
                        let origin = match self.history.origin(buffer, offset, label.node) {
                            Origin::Write { number, buffer, offset } if number < self.made_before => {
                                Origin::Untraced { buffer, offset }
                            }
                            origin => origin,
                        };
                        self.add(&mut walk, origin, Some(site), is_tested);
                    }
                }
                Node::Store { value, .. } => {
                    walk.stores.push(label.node);
                    walk.pending.push((value, is_tested));
                }
                Node::Shared(value) => walk.pending.push((value, is_tested)),
                Node::Tested(value) => walk.pending.push((value, true)),
                Node::Join(one, other) => walk.pending.extend([(one, is_tested), (other, is_tested)]),
            }
        }
        walk
    }
}
