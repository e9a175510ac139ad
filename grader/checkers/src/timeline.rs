//! Happens-before between streams and the host, and the races between launches, copies and host code.
//!
//! The device does each piece of work at once, in the order of the calls. This module says which of that work a GPU
//! could still be doing. Each stream, each event and the host have a vector clock over the streams:
//!
//! - work follows the earlier work of its own stream, and all that the host has waited for;
//! - work in a device's default stream follows the earlier work of its blocking streams, and the other way round;
//! - an event holds the clock of its stream, and whoever waits for the event takes that over.
//!
//! Work stays *pending*, with its [`Footprint`], until the host has waited for it. New work races with pending work
//! that it does not follow, if they share a byte and one changes it. Two atomics do not race, nor do two writes of one
//! value. All threads of the host count as one, and only so much work is kept, so races can be missed but not invented.

use crate::Footprint;
use grader_protocol::{Action, Work};
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
};

pub const DEFAULT_STREAM: usize = 0;
/// `cudaStreamLegacy` is another name for the default stream.
const LEGACY_STREAM: usize = 1;
/// `cudaStreamPerThread` is a blocking stream that needs no creating.
const PER_THREAD_STREAM: usize = 2;
const MOST_PENDING: usize = 256;

/// One place in one stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    stream: usize,
    time: u64,
}

impl Moment {
    /// No two moments have the same, whatever their streams.
    pub fn time(self) -> u64 {
        self.time
    }

    pub fn is_in(self, streams: &BTreeSet<usize>) -> bool {
        streams.contains(&self.stream)
    }
}

/// For each stream, the time of its latest work that is known to have ended.
#[derive(Clone, Default)]
pub struct Clock(BTreeMap<usize, u64>);

impl Clock {
    fn follows(&self, moment: Moment) -> bool {
        self.0.get(&moment.stream).is_some_and(|&time| time >= moment.time)
    }

    fn join(&mut self, other: &Self) {
        for (&stream, &time) in &other.0 {
            let known = self.0.entry(stream).or_default();
            *known = time.max(*known);
        }
    }

    fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|(&stream, &time)| self.follows(Moment { stream, time }))
    }
}

#[derive(Default)]
struct Stream {
    clock: Clock,
    device: usize,
    is_non_blocking: bool,
    /// Its work goes on, but it takes no more.
    is_destroyed: bool,
}

pub struct Pending {
    pub moment: Moment,
    pub work: Work,
    /// The host's calls that asked for it.
    pub trace: Vec<u64>,
    pub footprint: Footprint,
}

pub struct Conflict<'a> {
    pub action: Action,
    pub earlier: &'a Pending,
    pub earlier_action: Action,
    /// One of the bytes that both use.
    pub address: usize,
}

pub struct Timeline {
    /// The device that new streams belong to, and whose default stream is meant.
    pub device: usize,
    streams: BTreeMap<usize, Stream>,
    host: Clock,
    now: u64,
    pending: VecDeque<Pending>,
}

/// The handle under which a device's default stream is kept.
fn default_of(device: usize) -> usize {
    device.wrapping_neg()
}

/// The parts of a sorted list that lie in `range`.
fn overlaps(list: &[Range<usize>], range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let from_first = &list[list.partition_point(|other| other.end <= range.start)..];
    let touching = from_first.iter().take_while(move |other| other.start < range.end);
    touching.map(move |other| other.start.max(range.start)..other.end.min(range.end))
}

fn may_race(one: Action, other: Action) -> bool {
    one != other || one == Action::Write
}

impl Timeline {
    pub const fn new() -> Self {
        Self { device: 0, streams: BTreeMap::new(), host: Clock(BTreeMap::new()), now: 0, pending: VecDeque::new() }
    }

    fn canonical(&self, stream: usize) -> usize {
        if matches!(stream, DEFAULT_STREAM | LEGACY_STREAM) { default_of(self.device) } else { stream }
    }

    pub fn create_stream(&mut self, handle: usize, is_non_blocking: bool) {
        self.streams.insert(handle, Stream { device: self.device, is_non_blocking, ..Stream::default() });
    }

    pub fn device_of(&self, stream: usize) -> usize {
        self.streams.get(&stream).filter(|_| stream > PER_THREAD_STREAM).map_or(self.device, |stream| stream.device)
    }

    /// Ends the streams of a kernel's children. Nobody can wait for a child alone, so their work becomes the parent's.
    ///
    /// Returns where that work is now.
    pub fn absorb(&mut self, parent: usize, children: &BTreeSet<usize>) -> Moment {
        let moment = self.enqueue(parent);
        children.iter().for_each(|child| _ = self.streams.remove(child));
        self.pending.iter_mut().filter(|work| work.moment.is_in(children)).for_each(|work| work.moment = moment);
        moment
    }

    /// Destroys the current device's streams.
    pub fn reset_device(&mut self) {
        self.streams.retain(|_, stream| stream.device != self.device);
    }

    pub fn is_non_blocking(&self, handle: usize) -> bool {
        self.streams.get(&handle).is_some_and(|stream| stream.is_non_blocking)
    }

    /// The buffer is freed, and the next one at its addresses has nothing to do with the work on it.
    pub fn forget(&mut self, buffer: Range<usize>) {
        for Footprint { reads, writes, atomics } in self.pending.iter_mut().map(|work| &mut work.footprint) {
            [reads, writes, atomics].into_iter().for_each(|list| list.retain(|range| !buffer.contains(&range.start)));
        }
    }

    /// Returns whether it was a stream that the host had created.
    pub fn destroy_stream(&mut self, handle: usize) -> bool {
        let created = self.streams.get_mut(&handle).filter(|stream| handle > PER_THREAD_STREAM && !stream.is_destroyed);
        created.map(|stream| stream.is_destroyed = true).is_some()
    }

    pub fn has_stream(&self, handle: usize) -> bool {
        handle <= PER_THREAD_STREAM || self.streams.get(&handle).is_some_and(|stream| !stream.is_destroyed)
    }

    /// Whether there is any stream but the default one, so that work may overlap.
    pub fn has_several_streams(&self) -> bool {
        self.streams.keys().any(|&handle| handle != DEFAULT_STREAM)
    }

    /// Takes the next place in a stream.
    pub fn enqueue(&mut self, stream: usize) -> Moment {
        let (handle, device) = (self.canonical(stream), self.device_of(stream));
        let mut stream = Stream { device, ..self.streams.remove(&handle).unwrap_or_default() };
        if handle == default_of(device) {
            let blocking = self.streams.values().filter(|other| !other.is_non_blocking && other.device == device);
            blocking.for_each(|other| stream.clock.join(&other.clock));
        } else if let Some(default) = self.streams.get(&default_of(device)).filter(|_| !stream.is_non_blocking) {
            stream.clock.join(&default.clock);
        }
        // What the host has waited for concerns nobody any more.
        stream.clock.0.retain(|&stream, &mut time| !self.host.follows(Moment { stream, time }));
        self.now += 1;
        stream.clock.0.insert(handle, self.now);
        self.streams.insert(handle, stream);
        Moment { stream: handle, time: self.now }
    }

    /// What must have ended for the stream to be idle.
    pub fn end_of(&self, stream: usize) -> Clock {
        match self.canonical(stream) {
            handle if handle == default_of(self.device) => self.end_of_default(self.device),
            handle => self.streams.get(&handle).map(|stream| stream.clock.clone()).unwrap_or_default(),
        }
    }

    /// The same for the default stream of any device.
    pub fn end_of_default(&self, device: usize) -> Clock {
        self.join_of(|_, stream| stream.device == device && !stream.is_non_blocking)
    }

    /// What must have ended for the current device to be idle.
    pub fn end_of_device(&self) -> Clock {
        self.join_of(|handle, stream| stream.device == self.device || handle == PER_THREAD_STREAM)
    }

    /// What must have ended for every device to be idle.
    pub fn end_of_all(&self) -> Clock {
        self.join_of(|_, _| true)
    }

    fn join_of(&self, is_wanted: impl Fn(usize, &Stream) -> bool) -> Clock {
        let mut clock = Clock::default();
        let wanted = self.streams.iter().filter(|&(&handle, stream)| is_wanted(handle, stream));
        wanted.for_each(|(_, stream)| clock.join(&stream.clock));
        clock
    }

    pub fn stream_waits_for(&mut self, stream: usize, clock: &Clock) {
        let moment = self.enqueue(stream);
        self.streams.entry(moment.stream).or_default().clock.join(clock);
    }

    pub fn host_waits_for(&mut self, clock: &Clock) {
        self.host.join(clock);
        self.pending.retain(|pending| !self.host.follows(pending.moment));
        self.streams.retain(|_, stream| !stream.is_destroyed || !self.host.covers(&stream.clock));
    }

    pub fn host_has_awaited(&self, clock: &Clock) -> bool {
        self.host.covers(clock)
    }

    pub fn has_ended(&self, moment: Moment) -> bool {
        self.host.follows(moment)
    }

    /// The pending work that the latest work of this moment's stream does not follow.
    pub fn unordered(&self, moment: Moment) -> impl DoubleEndedIterator<Item = &Pending> {
        let clock = self.streams.get(&moment.stream).map(|stream| &stream.clock);
        self.pending.iter().filter(move |pending| clock.is_none_or(|clock| !clock.follows(pending.moment)))
    }

    /// The latest race of the work at `moment`, which is its stream's latest. `changes` says whether it changes bytes.
    pub fn conflict(
        &self,
        moment: Moment,
        footprint: &Footprint,
        changes: impl Fn(Range<usize>) -> bool,
    ) -> Option<Conflict<'_>> {
        self.unordered(moment).rev().find_map(|earlier| conflict_with(earlier, footprint, &changes))
    }

    /// The latest pending work that the host's own access races with.
    pub fn host_conflict(&self, action: Action, range: Range<usize>) -> Option<Conflict<'_>> {
        let mut footprint = Footprint::default();
        if action == Action::Read { &mut footprint.reads } else { &mut footprint.writes }.push(range);
        self.pending.iter().rev().find_map(|earlier| conflict_with(earlier, &footprint, &|_| true))
    }

    /// Narrows `range` to the stretch around `address` in which the host may do this without a race.
    pub fn safe_for_host(&self, action: Action, address: usize, mut range: Range<usize>) -> Range<usize> {
        let lists = self.pending.iter().flat_map(|pending| pending.footprint.by_action());
        for (_, list) in lists.filter(|&(other, _)| may_race(action, other)) {
            let (before, after) = list.split_at(list.partition_point(|other| other.end <= address));
            range.start = before.last().map_or(range.start, |other| other.end.max(range.start));
            range.end = after.first().map_or(range.end, |other| other.start.min(range.end));
        }
        range
    }

    /// The host goes on as if it had waited for this work.
    pub fn host_passes(&mut self, moment: Moment) {
        self.host_waits_for(&Clock(BTreeMap::from([(moment.stream, moment.time)])));
    }

    pub fn add(&mut self, work: Pending) {
        // Whatever would race with an earlier turn of a loop races with this turn too.
        self.pending.retain(|other| other.moment.stream != work.moment.stream || other.footprint != work.footprint);
        if self.pending.len() == MOST_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(work);
    }

    /// The launch that is latest among those that the host has not waited for.
    pub fn unawaited_launch(&self) -> Option<&Pending> {
        self.pending.iter().rfind(|pending| pending.work == Work::Launch)
    }
}

impl Default for Timeline {
    fn default() -> Self {
        Self::new()
    }
}

fn conflict_with<'a>(
    earlier: &'a Pending,
    footprint: &Footprint,
    changes: &impl Fn(Range<usize>) -> bool,
) -> Option<Conflict<'a>> {
    for (earlier_action, earlier_list) in earlier.footprint.by_action() {
        for (action, list) in footprint.by_action().into_iter().filter(|&(it, _)| may_race(it, earlier_action)) {
            let (short, long) =
                if list.len() < earlier_list.len() { (list, earlier_list) } else { (earlier_list, list) };
            let mut shared = short.iter().flat_map(|range| overlaps(long, range.clone()));
            if let Some(range) = shared.find(|range| action != earlier_action || changes(range.clone())) {
                return Some(Conflict { action, earlier, earlier_action, address: range.start });
            }
        }
    }
    None
}
