//! Plays a list of events to the checkers, as the CPU device would: with stores, windows, turns and further attempts.

use grader_checkers::{
    Access, BY_HOST, BY_KERNEL, CallStack, Checkers, Flow, Grid, Lifetime, Map, Memory, Mode, Options, Outcome, Plan,
    Position, Region, Screen, Space, Step, ThreadId, Tracking, Unseen, Window, Written,
};
use grader_protocol::{Buffer, Problem};
use std::{
    cell::{Ref, RefCell},
    ops::{Deref, Range},
    sync::atomic::Ordering::Relaxed,
};

pub const THREADS: usize = 64;
/// The size of every region but [`LARGE`].
pub const LEN: usize = 1024;

const APART: usize = 1 << 40;
/// Two allocations that are wholly written, with zeros.
pub const GLOBAL: usize = APART;
pub const OTHER: usize = 2 * APART;
/// An allocation that nothing has written, though an earlier launch was given it.
pub const FRESH: usize = 3 * APART;
pub const INPUT: usize = 4 * APART;
pub const PINNED: usize = 5 * APART;
/// An allocation that has several pages.
pub const LARGE: usize = 6 * APART;
pub const FREED: usize = 7 * APART;
pub const VARIABLE: usize = 8 * APART;
pub const SHARED: usize = 9 * APART;
pub const ARGUMENTS: usize = 10 * APART;
/// The value of argument 1, which no region holds.
pub const HOST_POINTER: usize = 11 * APART;

fn region_of(address: usize) -> usize {
    address / APART - 1
}

fn regions() -> Vec<Region> {
    let region = |start: usize, space, buffer| Region::new(start..start + LEN, space, buffer);
    let allocation = |start| region(start, Space::Global, Buffer::Allocation { parameter: None });
    vec![
        region(GLOBAL, Space::Global, Buffer::Allocation { parameter: Some((0, 0)) }),
        Region { records_reads: true, ..allocation(OTHER) },
        Region { launched: true, ..allocation(FRESH) },
        Region { is_input: true, ..allocation(INPUT) },
        Region { host_visible: true, records_reads: true, ..allocation(PINNED) },
        Region { len: 10_000, ..allocation(LARGE) },
        region(FREED, Space::Freed, Buffer::Freed),
        region(VARIABLE, Space::Global, Buffer::Variable { symbol: "table".into(), shared: false }),
        region(SHARED, Space::Shared, Buffer::DynamicShared),
        region(ARGUMENTS, Space::Unchecked, Buffer::Null),
    ]
}

#[derive(Clone, Debug)]
pub enum Kind {
    Access(Mode),
    /// The copy of a struct from this address, which announces its write, then its read, and then stores.
    CopyFrom(usize),
    Block(u64),
    /// Threads 0, 1 and so on wait at these lines.
    Barrier(Vec<u64>),
    Meet {
        warp: usize,
        lanes: u32,
    },
    Fence,
    Trap(Problem),
    /// The thread waits for this other one, which waits on the next line.
    Deadlock(usize),
    BasicBlock,
}

/// By default an access has four aligned bytes, and its line and the byte that it stores are its place in the list.
#[derive(Clone, Debug)]
pub struct Event {
    kind: Kind,
    thread: usize,
    address: usize,
    size: usize,
    line: Option<u64>,
    value: Option<u8>,
}

impl Event {
    pub fn size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    pub fn line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn value(self, value: u8) -> Self {
        Self { value: Some(value), ..self }
    }
}

pub fn event(kind: Kind, thread: usize, address: usize) -> Event {
    Event { kind, thread, address, size: 4, line: None, value: None }
}

pub fn access(mode: Mode, thread: usize, address: usize) -> Event {
    event(Kind::Access(mode), thread, address)
}

pub fn read(thread: usize, address: usize) -> Event {
    access(Mode::Read, thread, address)
}

pub fn write(thread: usize, address: usize) -> Event {
    access(Mode::Write, thread, address)
}

pub fn atomic(thread: usize, address: usize) -> Event {
    access(Mode::Atomic, thread, address)
}

pub fn block(index: u64) -> Event {
    event(Kind::Block(index), 0, 0)
}

pub fn barrier_at(lines: &[u64]) -> Event {
    event(Kind::Barrier(lines.to_vec()), 0, 0)
}

pub fn barrier() -> Event {
    barrier_at(&[1; THREADS])
}

pub fn meet(warp: usize, lanes: u32) -> Event {
    event(Kind::Meet { warp, lanes }, 0, 0)
}

pub fn fence(thread: usize) -> Event {
    event(Kind::Fence, thread, 0)
}

pub fn trap(thread: usize, problem: Problem) -> Event {
    event(Kind::Trap(problem), thread, 0)
}

/// A stack of one call.
#[derive(Clone, Copy)]
struct Line(u64);

impl CallStack for Line {
    fn calls(self) -> impl Iterator<Item = u64> {
        std::iter::once(self.0)
    }

    fn origin(self) -> u64 {
        self.0
    }

    fn return_address(self) -> usize {
        self.0 as usize
    }
}

struct FakeMemory<'a> {
    bytes: &'a RefCell<Vec<Vec<u8>>>,
    written: &'a [Written],
}

impl Memory for FakeMemory<'_> {
    fn bytes(&self, region: usize, offsets: Range<usize>) -> impl Deref<Target = [u8]> {
        Ref::map(self.bytes.borrow(), |bytes| &bytes[region][offsets])
    }

    fn written(&self, region: usize) -> &Written {
        &self.written[region]
    }
}

#[derive(Clone, Copy)]
pub struct Setup {
    /// Whether the checkers that keep a history run too.
    pub checked: bool,
    pub options: Options,
}

pub const CHECKED: Setup = Setup { checked: true, options: Options { shortcuts: true, ..Options::PLAIN } };
pub const UNCHECKED: Setup = Setup { checked: false, ..CHECKED };

pub struct Run {
    pub outcome: Outcome,
    /// The contents and the flags of each region afterwards.
    pub bytes: Vec<Vec<u8>>,
    pub written: Vec<Written>,
    pub attempts: usize,
    /// Whether the attempt that counted was a screen.
    pub was_screened: bool,
    /// How many accesses of the last attempt went through a window.
    pub skipped: usize,
}

impl Run {
    /// Each fault's name and line, with the other line if it has one.
    pub fn findings(&self) -> Vec<String> {
        let describe = |entry: &grader_checkers::Entry| {
            let (problem, line) = (&entry.fault.problem, entry.fault.by.trace[0]);
            let name: String = format!("{problem:?}").chars().take_while(char::is_ascii_alphabetic).collect();
            match problem {
                Problem::Race { earlier: other, .. } | Problem::Divergence { other, .. } => {
                    format!("{name} at {line} with {}", other.trace[0])
                }
                _ => format!("{name} at {line}"),
            }
        };
        self.outcome.faults.iter().map(describe).collect()
    }

    pub fn byte(&self, address: usize) -> u8 {
        self.bytes[region_of(address)][address % APART]
    }
}

fn flags_of(region: &Region) -> Written {
    let mut written = Written::new(region.len);
    match region.start {
        GLOBAL | OTHER | INPUT | LARGE => written.set(0..region.len, BY_HOST),
        FRESH => {}
        _ => written = Written::UNTRACKED,
    }
    written
}

/// Runs the events as one launch, which starts in block 0.
pub fn run(setup: Setup, events: &[Event]) -> Run {
    let bytes = RefCell::new(regions().iter().map(|region| vec![0; region.len]).collect::<Vec<_>>());
    let (mut written, mut plan) = (Vec::from_iter(regions().iter().map(flags_of)), Plan::new(&setup.options));
    for attempts in 1..100 {
        let memory = FakeMemory { bytes: &bytes, written: &written };
        let play = |tracking| {
            let grid = Grid { grid_dim: [3, 1, 1], block_dim: [THREADS as u32, 1, 1], launch: 0 };
            let map = Map::new(regions(), vec![GLOBAL, HOST_POINTER]);
            let mut attempt = Attempt::new(Checkers::new(grid, map, tracking, setup.options), &bytes);
            attempt.play_all(events);
            (attempt.checkers.finish(), attempt.skipped)
        };
        let (was_screened, screen) = (setup.checked && plan.is_screened(), Screen::new(&regions(), &plan, 1));
        let (result, skipped) = if was_screened {
            let (outcome, skipped) = play(Tracking::Screened(memory, &screen, 0));
            (screen.finish(plan, Vec::from_iter(outcome)), skipped)
        } else {
            play(if setup.checked { Tracking::Full(memory, plan) } else { Tracking::Stateless })
        };
        match result {
            Ok(outcome) => {
                for range in outcome.footprint.changed() {
                    written[region_of(range.start)].set(range.start % APART..range.end % APART, BY_KERNEL);
                }
                return Run { outcome, bytes: bytes.into_inner(), written, attempts, was_screened, skipped };
            }
            Err(retry) => {
                for range in retry.footprint.changed() {
                    let region = &mut bytes.borrow_mut()[region_of(range.start)];
                    retry.old_bytes.copy_to(range.start, &mut region[range.start % APART..range.end % APART]);
                }
                plan = retry.next;
            }
        }
    }
    panic!("no attempt counts")
}

/// The findings of a checked launch, which must be the same without the shortcuts.
#[track_caller]
pub fn findings(events: &[Event]) -> Vec<String> {
    let without_shortcuts = Setup { options: Options { shortcuts: false, ..CHECKED.options }, ..CHECKED };
    let found = run(CHECKED, events).findings();
    assert_eq!(found, run(without_shortcuts, events).findings());
    found
}

#[track_caller]
pub fn assert_silent(events: &[Event]) {
    assert_eq!(findings(events), [""; 0]);
}

/// The one problem that a checked launch has.
#[track_caller]
pub fn problem(events: &[Event]) -> Problem {
    let faults = run(CHECKED, events).outcome.faults;
    assert_eq!(faults.len(), 1, "{faults:#?}");
    faults[0].fault.problem.clone()
}

/// A window. In place of a guard it has the bytes whose cells had the expected value when it opened.
struct Opened {
    mode: Mode,
    range: Range<usize>,
    space: Space,
    lifetime: Option<Lifetime>,
}

struct Attempt<'a> {
    checkers: Checkers<'a, FakeMemory<'a>>,
    bytes: &'a RefCell<Vec<Vec<u8>>>,
    windows: Vec<Opened>,
    unseen: Unseen,
    skipped: usize,
    block: u64,
}

impl<'a> Attempt<'a> {
    fn new(checkers: Checkers<'a, FakeMemory<'a>>, bytes: &'a RefCell<Vec<Vec<u8>>>) -> Self {
        Self { checkers, bytes, windows: Vec::new(), unseen: Unseen::default(), skipped: 0, block: 0 }
    }

    fn play_all(&mut self, events: &[Event]) {
        self.start_block(0);
        let mut running = 0;
        for (event, number) in events.iter().zip(1..) {
            let ends_epoch = matches!(event.kind, Kind::Barrier(_) | Kind::Block(_));
            if running != event.thread || ends_epoch {
                self.end_turn(running);
                running = event.thread;
            }
            self.windows.retain(|window| !ends_epoch || window.lifetime != Some(Lifetime::Epoch));
            if self.play(event, number) == Flow::EndLaunch {
                break;
            }
        }
        self.end_turn(running);
    }

    fn end_turn(&mut self, thread: usize) {
        self.windows.retain(|window| window.lifetime != Some(Lifetime::Turn));
        self.checkers.end_turn(thread, std::mem::take(&mut self.unseen));
    }

    fn start_block(&mut self, block: u64) -> Flow {
        self.block = block;
        self.bytes.borrow_mut()[region_of(SHARED)].fill(0);
        self.checkers.step(Step::<Line>::BlockStarts(block))
    }

    fn play(&mut self, event: &Event, number: u64) -> Flow {
        let (block, line) = (self.block, event.line.unwrap_or(number));
        let position = |thread, line| Position { id: ThreadId { block, thread }, stack: Line(line) };
        let at = position(event.thread, line);
        let value = event.value.unwrap_or(number as u8);
        match &event.kind {
            Kind::Access(mode) => self.access(at, event, &[(*mode, event.address)], value),
            Kind::CopyFrom(from) => self.access(at, event, &[(Mode::Write, event.address), (Mode::Read, *from)], value),
            Kind::Block(index) => self.start_block(*index),
            Kind::Barrier(lines) => {
                let waiters: Vec<_> = lines.iter().enumerate().map(|(thread, &line)| position(thread, line)).collect();
                self.checkers.step(Step::Barrier(&waiters))
            }
            &Kind::Meet { warp, lanes } => self.checkers.step(Step::WarpMeets::<Line> { warp, lanes }),
            Kind::Fence => self.checkers.step(Step::<Line>::Fence),
            Kind::Trap(problem) => self.checkers.step(Step::Trap(at, problem.clone())),
            Kind::Deadlock(other) => {
                self.checkers.step(Step::Deadlock { waiting: at, awaited: position(*other, line + 1) })
            }
            Kind::BasicBlock => {
                self.checkers.enter_basic_block(at);
                Flow::Continue
            }
        }
    }

    /// Announces the parts of one access, and then does what the first of them says. An atomic adds its value.
    fn access(&mut self, by: Position<Line>, event: &Event, parts: &[(Mode, usize)], value: u8) -> Flow {
        let size = event.size;
        // A value of any other size is a struct of bytes.
        let alignment = if size.is_power_of_two() { size.min(16) } else { 1 };
        for &(mode, address) in parts {
            let lets_through = |window: &&Opened| {
                let is_inside = window.range.start <= address && address + size <= window.range.end;
                window.mode == mode && is_inside && address.is_multiple_of(alignment)
            };
            if let Some(window) = self.windows.iter().find(lets_through) {
                self.skipped += 1;
                match (window.space, mode) {
                    (Space::Global, Mode::Read) => self.unseen.global_loads += 1,
                    (Space::Global, _) => self.unseen.global_stores += 1,
                    (Space::Shared, Mode::Read) => self.unseen.shared_loads += 1,
                    _ => {}
                }
                continue;
            }
            let open = |Window { range, space, guard }: Window| match guard {
                None => self.windows.push(Opened { mode, range, space, lifetime: None }),
                Some(guard) => {
                    let starts = range.step_by(1 << guard.shift).zip(guard.cells);
                    for (start, _) in starts.filter(|(_, cell)| cell.load(Relaxed) == guard.expected) {
                        let range = start..start + (1 << guard.shift);
                        self.windows.push(Opened { mode, range, space, lifetime: Some(guard.lifetime) });
                    }
                }
            };
            if self.checkers.access(&Access { by, address, size, alignment, mode }, open) == Flow::EndLaunch {
                return Flow::EndLaunch;
            }
        }
        let (mode, address) = parts[0];
        // A kernel has its arguments by value, so a write to one changes only the thread's own copy.
        if address < ARGUMENTS {
            let bytes = &mut self.bytes.borrow_mut()[region_of(address)][address % APART..][..size];
            match mode {
                Mode::Read | Mode::VolatileRead => {}
                Mode::Write | Mode::VolatileWrite => bytes.fill(value),
                Mode::Atomic | Mode::ConditionalAtomic | Mode::CompareAndSwap => {
                    bytes[0] = bytes[0].wrapping_add(value)
                }
            }
        }
        Flow::Continue
    }
}
