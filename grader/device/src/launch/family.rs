//! Dynamic parallelism. A kernel's children run after it has ended, depth first, which is an order that CUDA allows.
//!
//! Each stream of the parent's becomes a stream on the timeline, which so finds the races between children. A parent
//! cannot wait for a child, so whatever its grid has done after a launch is unordered with that child.

use crate::{
    driver::{LaunchRequest, Value, new_handle},
    history,
    state::Device,
};
use grader_checkers::{CallStack, Clock, Footprint, ThreadId};
use grader_protocol::{Action, Problem, Relation, Work};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

/// The streams that have a meaning of their own in a kernel, with the numbers of `cuda/include/grader/runtime.h`.
const PER_THREAD: usize = 2;
const TAIL: usize = 3;
const FIRE_AND_FORGET: usize = 4;
/// Only so many of a parent's accesses are kept, so a race can be missed.
const MOST_ACCESSES: usize = 1 << 20;

/// The children that have one of these in common run in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Queue {
    OfBlock(u64),
    OfThread(u64, usize),
    Created(usize),
    Alone(usize),
    Tail,
}

pub struct Child {
    /// It points into the two vectors.
    request: LaunchRequest,
    _closure: Vec<u128>,
    _values: Vec<Value>,
    by: ThreadId,
    trace: Vec<u64>,
}

impl Child {
    /// # Safety
    /// The request's closure and values must be valid.
    pub unsafe fn new(request: &LaunchRequest, by: ThreadId, trace: Vec<u64>) -> Self {
        let mut closure = vec![0_u128; request.closure_size.div_ceil(size_of::<u128>())];
        // SAFETY: the contract covers the sources, and the vector has room.
        let values = unsafe {
            std::ptr::copy(request.closure as *const u8, closure.as_mut_ptr().cast(), request.closure_size);
            request.values().to_vec()
        };
        let request =
            LaunchRequest { closure: closure.as_ptr() as usize, values: values.as_ptr() as usize, ..*request };
        Self { request, _closure: closure, _values: values, by, trace }
    }

    fn queue(&self, number: usize) -> Queue {
        match self.request.stream {
            0..PER_THREAD => Queue::OfBlock(self.by.block),
            PER_THREAD => Queue::OfThread(self.by.block, self.by.thread),
            TAIL => Queue::Tail,
            FIRE_AND_FORGET => Queue::Alone(number),
            created => Queue::Created(created),
        }
    }
}

struct LateAccess {
    end: usize,
    action: Action,
    /// How many children were launched before it.
    children: usize,
    site: u64,
}

/// What one launch has launched.
#[derive(Default)]
pub struct Children {
    launches: Vec<Child>,
    /// The parent's last read and last change of each address, since its first launch.
    accesses: BTreeMap<(usize, bool), LateAccess>,
    widest_access: usize,
    traces: BTreeMap<u64, Vec<u64>>,
}

impl Children {
    pub fn add(&mut self, child: Child) {
        self.launches.push(child);
    }

    pub fn note_access(&mut self, addresses: Range<usize>, action: Action, stack: impl CallStack) {
        let (children, site) = (self.launches.len(), stack.origin());
        if children > 0 && self.accesses.len() < MOST_ACCESSES {
            self.traces.entry(site).or_insert_with(|| stack.trace());
            self.widest_access = self.widest_access.max(addresses.len());
            let access = LateAccess { end: addresses.end, action, children, site };
            self.accesses.insert((addresses.start, action == Action::Read), access);
        }
    }

    /// The parent's accesses to these bytes that are unordered with the child of this number, each with the bytes.
    fn beside(&self, child: usize, bytes: &Range<usize>) -> impl Iterator<Item = (Range<usize>, &LateAccess)> {
        let near = self.accesses.range((bytes.start.saturating_sub(self.widest_access), false)..(bytes.end, false));
        let shared = near.map(|(&(start, _), access)| (start.max(bytes.start)..access.end.min(bytes.end), access));
        shared.filter(move |(bytes, access)| !bytes.is_empty() && access.children > child)
    }
}

struct Family {
    children: Children,
    /// The children that have yet to run, by their numbers, the next one last.
    waiting: Vec<(Queue, usize)>,
    running: Option<(Queue, usize)>,
    parents_stream: usize,
    after_parent: Clock,
    streams: BTreeMap<Queue, usize>,
}

thread_local! {
    /// The families of the running launch's ancestors, the eldest first.
    static FAMILIES: RefCell<Vec<Family>> = const { RefCell::new(Vec::new()) };
}

/// A launch in this stream has ended, and has left these children.
pub fn adopt(device: &Device, parents_stream: usize, children: Children) {
    if children.launches.is_empty() {
        return;
    }
    let mut waiting = Vec::from_iter(children.launches.iter().enumerate().map(|(at, child)| (child.queue(at), at)));
    waiting.sort_by_key(|&(queue, number)| std::cmp::Reverse((queue == Queue::Tail, number)));
    let (after_parent, streams) = (device.timeline.end_of(parents_stream), BTreeMap::new());
    let family = Family { children, waiting, running: None, parents_stream, after_parent, streams };
    FAMILIES.with_borrow_mut(|families| families.push(family));
}

/// The launch that this thread of the host is to make next. It stays valid until the next call.
pub fn next_child(device: &mut Device) -> Option<*const LaunchRequest> {
    FAMILIES.with_borrow_mut(|families| {
        loop {
            let family = families.last_mut()?;
            family.running = family.waiting.pop().filter(|_| device.sticky_error.is_none());
            let Some((queue, number)) = family.running else {
                family.end_streams(device);
                families.pop();
                continue;
            };
            let stream = family.stream_for(queue, device);
            let request = &mut family.children.launches[number].request;
            request.stream = stream;
            return Some(&raw const *request);
        }
    })
}

impl Family {
    fn stream_for(&mut self, queue: Queue, device: &mut Device) -> usize {
        if queue == Queue::Tail {
            self.end_streams(device);
            return self.parents_stream;
        }
        *self.streams.entry(queue).or_insert_with(|| {
            let stream = new_handle();
            device.timeline.create_stream(stream, true);
            device.timeline.stream_waits_for(stream, &self.after_parent);
            stream
        })
    }

    /// Later work in the parent's stream follows all children so far.
    fn end_streams(&mut self, device: &mut Device) {
        let streams = BTreeSet::from_iter(std::mem::take(&mut self.streams).into_values());
        let moment = device.timeline.absorb(self.parents_stream, &streams);
        device.printed.iter_mut().filter(|held| held.moment.is_in(&streams)).for_each(|held| held.moment = moment);
    }
}

/// The calls in a kernel that made the launch in progress, if it is a child.
pub fn launch_site() -> Option<Vec<u64>> {
    // A program's last destructors may call the device after this variable has gone.
    let site = |families: &RefCell<Vec<Family>>| {
        let families = families.try_borrow().ok()?;
        let family = families.last()?;
        Some(family.children.launches[family.running?.1].trace.clone())
    };
    FAMILIES.try_with(site).ok().flatten()
}

/// Reports a race of the child that has just run with one of its ancestors. `changes` says whether it changed bytes.
pub fn check_against_ancestors(device: &mut Device, footprint: &Footprint, changes: impl Fn(Range<usize>) -> bool) {
    let Some(site) = launch_site() else { return };
    let race_with = |family: &Family| {
        let (_, child) = family.running.filter(|&(queue, _)| queue != Queue::Tail)?;
        footprint.by_action().into_iter().find_map(|(action, list)| {
            let mut shared = list.iter().flat_map(|bytes| family.children.beside(child, bytes));
            let (bytes, access) = shared
                .find(|(bytes, access)| access.action != action || action == Action::Write && changes(bytes.clone()))?;
            Some((action, access.action, bytes.start, family.children.traces[&access.site].clone()))
        })
    };
    if let Some((action, earlier_action, address, used)) =
        FAMILIES.with_borrow(|families| families.iter().rev().find_map(race_with))
    {
        let mut history = history::of_buffer(device, address);
        history.related.insert(0, (Relation::Used, used));
        let problem = Problem::Unordered { work: Work::Launch, action, earlier: Work::Parent, earlier_action };
        device.report_once(problem, site, history);
    }
}
