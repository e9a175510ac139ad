//! Records a run for `grader explain`: the bytes that each block uses, and all that happens in the followed blocks.

mod flow;

pub use flow::Segment;

use crate::{CallStack, Grid, Map, Mode, Position, Space, Step, WARP, map::Hit, traffic};
use flow::{Graph, Machine, Thread};
use grader_protocol::{
    Action,
    trace::{Access, Act, Activity, Block, Label, MOST_ACCESSES, MOST_NODES},
};
use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

/// What lasts from one launch to the next.
#[derive(Default)]
pub struct Tracer {
    /// A launch's number and a block's flat index.
    pub followed: BTreeSet<(u32, u64)>,
    /// The buffers that hold something that a kernel has written.
    pub computed: BTreeSet<u32>,
    sites: HashMap<traffic::Place, u32>,
    accesses: usize,
    nodes: usize,
    /// That of the launch that has just ended.
    pub activity: Activity,
}

/// The ranges of one block's reads or writes in one buffer.
#[derive(Clone, Default)]
struct Ranges {
    ranges: Vec<Range<usize>>,
    /// How many there were when they were last merged.
    merged: usize,
    /// The offset of the latest access.
    latest: Option<usize>,
}

impl Ranges {
    /// Returns whether the access before was to the same place.
    #[inline]
    fn add(&mut self, range: Range<usize>) -> bool {
        let is_repeated = self.latest.replace(range.start) == Some(range.start);
        match self.ranges.last_mut() {
            Some(last) if (last.start..=last.end).contains(&range.start) => last.end = last.end.max(range.end),
            _ => self.ranges.push(range),
        }
        if self.ranges.len() > 2 * self.merged + 4096 {
            self.merge();
        }
        is_repeated
    }

    fn merge(&mut self) {
        self.ranges.sort_by_key(|range| range.start);
        self.ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        self.merged = self.ranges.len();
    }
}

/// The tracer's part in one launch, which has one worker.
pub struct Recorder<'a> {
    tracer: &'a mut Tracer,
    grid: Grid,
    activity: Activity,
    graph: Graph,
    counter: traffic::Counter,
    block: Option<Block>,
    /// These three are by the region's index: its buffer, the running block's reads and writes, and its labels.
    buffers: Vec<Option<u32>>,
    used: Vec<[Ranges; 2]>,
    shared: Vec<Vec<Label>>,
    /// There are none unless the running block is followed.
    threads: Vec<Thread>,
    /// What each lane brought to the latest meeting that it took part in.
    offers: [Label; WARP],
    /// The running thread's stack, as of its latest segment.
    stack: Range<usize>,
    has_stale_windows: bool,
}

impl<'a> Recorder<'a> {
    /// `buffers` has the number of each region's buffer. With `is_exact`, the code reports its segments.
    pub fn new(tracer: &'a mut Tracer, grid: Grid, buffers: Vec<Option<u32>>, is_exact: bool) -> Self {
        Self {
            graph: Graph { earlier: tracer.nodes, ..Graph::default() },
            tracer,
            grid,
            activity: Activity { is_exact, ..Activity::default() },
            counter: traffic::Counter::listing_requests(),
            block: None,
            used: vec![Default::default(); buffers.len()],
            shared: vec![Vec::new(); buffers.len()],
            buffers,
            threads: Vec::new(),
            offers: [Label::CLEAN; WARP],
            stack: 0..0,
            has_stale_windows: false,
        }
    }

    pub(crate) fn is_following(&self) -> bool {
        !self.threads.is_empty() && !self.activity.is_cut
    }

    /// Whether windows that are open must not be used in the block that starts.
    pub(crate) fn take_stale_windows(&mut self) -> bool {
        std::mem::take(&mut self.has_stale_windows) || self.is_following()
    }

    fn next_access(&self) -> u32 {
        (self.tracer.accesses + self.activity.accesses.len()) as u32
    }

    fn machine<'b>(&'b mut self, map: &'b Map, thread: usize) -> Machine<'b> {
        let Self { graph, threads, buffers, shared, stack, .. } = self;
        Machine { graph, thread: &mut threads[thread], map, buffers, shared, stack: stack.clone() }
    }

    fn site(&mut self, key: traffic::Place, trace: impl FnOnce() -> Vec<u64>) -> u32 {
        let next = self.tracer.sites.len() as u32;
        *self.tracer.sites.entry(key).or_insert_with(|| {
            self.activity.sites.push(trace());
            next
        })
    }

    fn add(&mut self, at: Position<impl CallStack>, act: Act, buffer: u32, offsets: Range<usize>) -> u32 {
        let site = self.site(traffic::place(at.stack), || at.stack.trace());
        let (offset, size) = (offsets.start as u32, offsets.len() as u32);
        self.activity.accesses.push(Access { act, thread: at.id.thread as u16, site, buffer, offset, size });
        self.activity.is_cut |= self.next_access() as usize >= MOST_ACCESSES;
        site
    }

    /// Returns the addresses at which later accesses like this one need only be counted.
    #[inline]
    pub(crate) fn access(&mut self, hit: &Hit<impl CallStack>, map: &Map) -> Option<Range<usize>> {
        let (Some(buffer), Some(block)) = (self.buffers[hit.index], &mut self.block) else {
            return Some(hit.region.range());
        };
        block.accesses += 1;
        let (action, mut is_needed, mut is_repeated) = (hit.action(), false, false);
        if hit.region.space == Space::Global {
            let [reads, writes] = &mut self.used[hit.index];
            if action != Action::Read {
                self.has_stale_windows |= writes.ranges.is_empty() && self.tracer.computed.insert(buffer);
                is_repeated = writes.add(hit.offsets());
            }
            is_needed = action != Action::Read || self.tracer.computed.contains(&buffer);
            if is_needed && action != Action::Write {
                is_repeated = reads.add(hit.offsets());
            }
        }
        if self.is_following() {
            self.follow(hit, buffer, map);
            return None;
        } else if is_repeated {
            // A sum that is kept in global memory adds nothing more to this block's ranges.
            self.has_stale_windows = true;
            return Some(hit.access.address..hit.access.address + hit.access.size);
        }
        (!is_needed).then(|| hit.region.range())
    }

    pub(crate) fn refuse(&mut self, at: Position<impl CallStack>) {
        if self.is_following() {
            self.activity.refused = Some(self.site(traffic::place(at.stack), || at.stack.trace()));
        }
    }

    fn follow(&mut self, hit: &Hit<impl CallStack>, buffer: u32, map: &Map) {
        let (access, action) = (hit.access, hit.action());
        let act = match action {
            Action::Read => Act::Read,
            Action::Write => Act::Write,
            Action::Atomic => Act::Atomic,
        };
        self.counter.access(hit, self.next_access());
        let (site, thread) = (self.add(access.by, act, buffer, hit.offsets()), access.by.id.thread);
        if action != Action::Write {
            self.threads[thread].read_site = site;
        }
        // The flow does not see into an atomic, whose address is among its arguments.
        self.graph.scatters |= action == Action::Atomic;
        let (reads, writes) = (action != Action::Write, action != Action::Read);
        self.machine(map, thread).access_in_call(access.address, access.size, reads, writes);
    }

    pub(crate) fn access_local(&mut self, access: &crate::Access<impl CallStack>, map: &Map) {
        if self.is_following() && access.mode == Mode::Write {
            self.machine(map, access.by.id.thread).access_in_call(access.address, access.size, false, true);
        }
    }

    pub(crate) fn count_unseen(&mut self, accesses: u64) {
        self.block.iter_mut().for_each(|block| block.accesses += accesses);
    }

    #[inline]
    pub(crate) fn enter_basic_block(&mut self, at: Position<impl CallStack>) {
        if self.is_following() {
            self.counter.enter_basic_block(at);
        }
    }

    #[inline]
    pub(crate) fn run_segment(&mut self, thread: usize, segment: &Segment, map: &Map) {
        if self.is_following() {
            self.stack = segment.stack.clone();
            self.machine(map, thread).run(segment);
            self.activity.is_cut |= self.graph.earlier + self.graph.nodes.len() >= MOST_NODES;
        }
    }

    pub(crate) fn enter_warp_function(&mut self, at: Position<impl CallStack>) {
        if self.is_following() {
            self.add(at, Act::WarpFunction, 0, 0..0);
        }
    }

    /// The thread's shuffle returns what this lane brought.
    pub(crate) fn shuffle(&mut self, thread: usize, lane: usize) {
        if self.is_following() && self.activity.is_exact {
            self.threads[thread].call = Some(self.offers[lane % WARP]);
        }
    }

    /// A vote or a count depends on what each of these threads has brought.
    fn meet(&mut self, threads: impl Iterator<Item = usize> + Clone) {
        let mut all = Label::CLEAN;
        for thread in threads.clone() {
            self.offers[thread % WARP] = self.threads[thread].call.unwrap_or(Label::CLEAN);
            all = self.graph.join(all, self.offers[thread % WARP]);
        }
        threads.for_each(|thread| self.threads[thread].call = Some(all));
    }

    pub(crate) fn step(&mut self, step: &Step<impl CallStack>, map: &Map) {
        if let Step::Barrier(waiters) = step {
            self.count_unseen(waiters.len() as u64);
        }
        match *step {
            Step::BlockStarts(index) => self.start_block(index, map),
            _ if !self.is_following() => {}
            Step::Barrier(waiters) => {
                self.counter.replay();
                waiters.iter().for_each(|&waiter| _ = self.add(waiter, Act::Barrier, 0, 0..0));
                if self.activity.is_exact {
                    self.meet(waiters.iter().map(|waiter| waiter.id.thread));
                }
            }
            Step::WarpMeets { warp, lanes } => {
                self.meet((0..WARP).filter(|lane| lanes >> lane & 1 == 1).map(|lane| warp * WARP + lane));
            }
            _ => {}
        }
    }

    fn start_block(&mut self, index: u64, map: &Map) {
        self.end_block();
        let is_followed = self.tracer.followed.contains(&(self.grid.launch, index)) && !self.activity.is_cut;
        let followed = is_followed.then(|| self.next_access()..self.next_access());
        self.block = Some(Block { index, followed, ..Block::default() });
        if is_followed {
            self.threads.resize_with(self.grid.threads_per_block(), Thread::new);
            // Code that reports no segments is like one long call.
            self.threads.iter_mut().for_each(|thread| thread.call = (!self.activity.is_exact).then_some(Label::CLEAN));
            for (labels, region) in self.shared.iter_mut().zip(map.regions()) {
                *labels = vec![Label::CLEAN; if region.space == Space::Shared { region.len } else { 0 }];
            }
        }
    }

    fn end_block(&mut self) {
        let Some(mut block) = self.block.take() else { return };
        self.counter.replay();
        for (thread, state) in std::mem::take(&mut self.threads).into_iter().enumerate() {
            let trace = Vec::from_iter(state.last_branch);
            let site = self.site([0, 0, 0, 0, 0, state.last_branch.unwrap_or(0) as u32], || trace);
            let end = Access { act: Act::End, thread: thread as u16, site, buffer: 0, offset: 0, size: 0 };
            self.activity.accesses.push(end);
        }
        block.followed.iter_mut().for_each(|accesses| accesses.end = self.next_access());
        for (used, buffer) in self.used.iter_mut().zip(&self.buffers) {
            for (ranges, list) in used.iter_mut().zip([&mut block.reads, &mut block.writes]) {
                ranges.merge();
                list.extend(std::mem::take(ranges).ranges.into_iter().filter_map(|range| Some(((*buffer)?, range))));
            }
        }
        self.activity.blocks.push(block);
    }

    /// Leaves the launch's activity in the tracer.
    pub(crate) fn finish(mut self) {
        self.end_block();
        let Self { tracer, activity, graph, counter, .. } = self;
        tracer.accesses += activity.accesses.len();
        tracer.nodes += graph.nodes.len();
        let requests = counter.into_requests();
        tracer.activity = Activity { nodes: graph.nodes, scatters: graph.scatters, requests, ..activity };
    }
}
