//! What the scheduler shares with the running thread's hooks, and what those hooks can do.

use super::{
    Invocation, Location, Printing, Requests, Wait,
    fiber::{Fiber, StackBounds},
    windows::Windows,
};
use crate::{
    crew, debugger,
    frame::{Frame, Stack},
    launch::LaunchMemory,
    module::Locals,
    trace,
};
use grader_checkers::{
    Access, Checkers, Flow, Lifetime, Mode, Outcome, Position, Retry, Segment, Space, Step, Unseen, WARP, Window,
};
use grader_protocol::{Breach, Problem, RuntimeFeature};
use std::{
    cell::{Cell, RefCell},
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU8, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// A thread gives way after this many atomic or volatile accesses, so that spin-waits end.
const POLLS_PER_TURN: u32 = 128;

/// A worker's place in an attempt at a launch.
#[derive(Clone, Copy)]
pub struct Shift<'a> {
    /// Its number in the [`crew`].
    pub number: usize,
    /// When the attempt began.
    pub began: Instant,
    pub printing: &'a Mutex<Printing>,
    pub requests: &'a Requests,
}

/// One OS thread's part in a launch.
pub struct Worker<'a> {
    pub(super) invocation: &'a Invocation,
    pub location: Location,
    pub(super) shift: Shift<'a>,
    /// How long it has waited for other workers.
    pub waited: Cell<Duration>,
    pub(super) checkers: RefCell<Checkers<'a, LaunchMemory<'a>>>,
    follows_turns: bool,
    /// What each lane offered to the warp function that it has just left.
    pub(super) offers: [Cell<u64>; WARP],
    pub(super) windows: Box<Windows>,
    locals: Locals,
    pub(super) shared_memory: Vec<Range<usize>>,
    /// The byte that fills shared memory at the start of each block.
    pub(super) poison: u8,
    /// Each thread's `threadIdx`.
    indices: Vec<[u32; 3]>,
    /// The running fiber may go on to start the threads up to this one, without a switch to the scheduler.
    last_thread: Cell<usize>,
    /// The atomic and volatile accesses since the running thread last gave way.
    polls: Cell<u32>,
    /// Whether a thread has declared a local variable without a value, so that stacks are checked too.
    has_unset_locals: Cell<bool>,
    /// Whether a trace follows the running block.
    is_followed: Cell<bool>,
    /// Whether the running thread is the one that a debugger waits for.
    pub(super) is_in_focus: Cell<bool>,
    /// The addresses whose every access [`Requests`] must hear of.
    pub(super) watched: Cell<(usize, usize)>,
}

impl<'a> Worker<'a> {
    /// # Safety
    /// For as long as the worker lives:
    /// - `invocation.invoke` must be code of `invocation.module` that may be called with `invocation.arguments`;
    /// - each region of the checkers' map must be mapped, unless it is freed;
    /// - `locals` and the shared regions must be the calling OS thread's, and no other worker may use them.
    pub unsafe fn new(
        invocation: &'a Invocation,
        locals: Locals,
        checkers: Checkers<'a, LaunchMemory<'a>>,
        shift: Shift<'a>,
        poison: u8,
    ) -> Self {
        let grid = invocation.grid;
        let shared = checkers.map().regions().iter().filter(|region| region.space == Space::Shared);
        Self {
            invocation,
            location: Location::new(invocation),
            shared_memory: shared.map(|region| region.range()).collect(),
            shift,
            waited: Cell::default(),
            follows_turns: checkers.follows_turns(),
            checkers: RefCell::new(checkers),
            offers: Default::default(),
            windows: Windows::boxed(),
            locals,
            poison,
            indices: (0..grid.threads_per_block()).map(|thread| grid.thread_idx(thread)).collect(),
            last_thread: Cell::new(0),
            polls: Cell::new(0),
            has_unset_locals: Cell::new(false),
            is_followed: Cell::new(false),
            is_in_focus: Cell::new(false),
            watched: Cell::new((shift.requests.heap_addresses.start, shift.requests.heap_addresses.len())),
        }
    }

    pub fn finish(self) -> Result<Outcome, Box<Retry>> {
        self.checkers.into_inner().finish()
    }

    /// Sets the built-in variables, and poisons shared memory so that no block sees what the one before it left.
    pub(super) fn start_block(&self, block: u64) {
        let grid = self.invocation.grid;
        self.location.set_block(block);
        // SAFETY: by the contract of `new` these are this OS thread's variables, and a worker is not `Send`.
        unsafe {
            *self.locals.block_idx = grid.block_idx(block);
            *self.locals.block_dim = grid.block_dim;
            *self.locals.grid_dim = grid.grid_dim;
        }
        for range in &self.shared_memory {
            // SAFETY: shared memory is this OS thread's too, and the checkers keep no reference into it between calls.
            unsafe { std::ptr::write_bytes(range.start as *mut u8, self.poison, range.len()) };
        }
    }

    pub(super) fn save_shared_memory(&self) -> Vec<Vec<u8>> {
        // SAFETY: shared memory is this OS thread's, and no fiber runs now.
        let bytes = |range: &Range<usize>| unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) };
        self.shared_memory.iter().map(|range| bytes(range).to_vec()).collect()
    }

    pub(super) fn restore_shared_memory(&self, saved: &[Vec<u8>]) {
        for (range, bytes) in self.shared_memory.iter().zip(saved) {
            // SAFETY: as in `start_block`.
            unsafe { std::slice::from_raw_parts_mut(range.start as *mut u8, range.len()) }.copy_from_slice(bytes);
        }
    }

    /// Asks the checkers what a trace needs of the block that they have just heard of.
    pub(super) fn prepare_trace(&self) {
        let mut checkers = self.checkers.borrow_mut();
        self.is_followed.set(checkers.follows_block());
        if checkers.take_stale_windows() {
            self.windows.close_all();
        }
    }

    #[inline]
    pub(super) fn enter_thread(&self, thread: usize) {
        self.location.set_thread(thread);
        self.polls.set(0);
        // SAFETY: by the contract of `new` this is this OS thread's variable.
        unsafe { *self.locals.thread_idx = self.indices[thread] };
    }

    /// The running thread has returned, or waits.
    #[inline]
    pub(super) fn end_turn(&self, thread: usize) {
        self.windows.expire(Lifetime::Turn);
        let unseen = self.windows.take_counts();
        if self.follows_turns || unseen != Unseen::default() {
            self.checkers.borrow_mut().end_turn(thread, unseen);
        }
    }

    pub(super) fn new_fiber(number: usize) -> Fiber {
        /// This and the hooks hold no value that needs dropping while they wait. The kernel's own destructors are
        /// skipped, as a GPU skips them in a thread that it kills.
        unsafe extern "C" fn entry(worker: usize) -> ! {
            // SAFETY: a fiber runs only inside `resume`, which borrows the worker.
            let running = Running(unsafe { &*(worker as *const Worker) });
            loop {
                running.0.run_threads();
                running.wait(Wait::Returned);
            }
        }
        Fiber::new(number, entry)
    }

    /// Runs the entered thread until it waits. If it returns, the same fiber starts the next, up to `last_thread`.
    ///
    /// # Safety
    /// `fiber` must come from [`Self::new_fiber`], must have run for no other worker, and must not have faulted.
    /// There must be an answer just if its thread waits.
    #[inline(always)]
    pub(super) unsafe fn resume(&self, fiber: &mut Fiber, answer: Option<u32>, last_thread: usize) -> Wait {
        let StackBounds { limit, base } = fiber.stack;
        let quiet = if self.has_unset_locals.get() { 0 } else { base - limit };
        let (windows, is_followed) = (&raw const *self.windows as usize, self.is_followed.get().into());
        let running = [&raw const *self as usize, limit, base - limit, windows, quiet, is_followed];
        self.last_thread.set(last_thread);
        // SAFETY: this is this OS thread's variable. It is set only while one of this worker's fibers runs, which
        // is what makes the hooks' `Running` valid.
        unsafe { *self.locals.running = running };
        // SAFETY: the contract is this function's.
        let wait = unsafe { self.location.resume(fiber, answer.map_or(running[0], |answer| answer as usize)) };
        // SAFETY: this is the same variable.
        unsafe { *self.locals.running = [0; 6] };
        wait
    }

    #[inline]
    fn run_threads(&self) {
        loop {
            // SAFETY: the contract of `new` allows this call.
            unsafe { (self.invocation.invoke)(self.invocation.arguments.start as *const _) };
            let thread = self.location.id().thread;
            if thread == self.last_thread.get() {
                return;
            }
            self.end_turn(thread);
            self.enter_thread(thread + 1);
        }
    }

    /// The byte that a thread polls. A volatile read gives way before it is checked, so its address may be wild.
    pub(super) fn polled_byte(&self, address: usize, fiber: &Fiber) -> Option<u8> {
        let checkers = self.checkers.borrow();
        let is_in_region = checkers.map().find(address, 1).is_some_and(|(_, region)| region.space != Space::Freed);
        let is_mapped = is_in_region || fiber.stack.readable().contains(&address);
        // SAFETY: the byte is mapped. The load is atomic because other workers may be writing it.
        is_mapped.then(|| unsafe { AtomicU8::from_ptr(address as *mut u8) }.load(Relaxed))
    }
}

/// A worker, as seen from its running fiber. Only C++ makes one, by handing `__grader_running.worker` to a hook.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Running<'a>(pub(super) &'a Worker<'a>);

impl<'a> Running<'a> {
    #[inline]
    pub fn access(self, address: usize, size: usize, alignment: usize, mode: Mode, frame: Frame) {
        let Self(worker) = self;
        worker.location.set_last_frame(frame);
        let access = Access { by: self.position(frame), address, size, alignment, mode };
        let (first_watched, watched) = worker.watched.get();
        if address.wrapping_sub(first_watched) < watched {
            self.tell_requests(&access, frame);
            return self.access_without_window(&access);
        } else if worker.is_in_focus.get() {
            return self.access_without_window(&access);
        }
        // The guards' cells are the checkers', which the worker keeps for as long as its fibers run.
        let open = |window: Window| worker.windows.open(address, window, mode == Mode::Write);
        let flow = worker.checkers.borrow_mut().access(&access, open);
        self.obey(flow);
    }

    /// It opens no window, as the debugger or [`Requests`] must hear of later accesses too.
    #[cold]
    fn access_without_window(self, access: &Access<Stack>) {
        let mut checkers = self.0.checkers.borrow_mut();
        let offset = checkers.map().find(access.address, access.size).map(|(_, region)| access.address - region.start);
        let flow = checkers.access(access, |_| {});
        drop(checkers);
        self.obey(flow);
        if self.0.is_in_focus.get() {
            debugger::focus_accesses(offset.map(|offset| offset..offset + access.size), access.mode.action());
        }
    }

    #[inline]
    pub fn run_segment<'b>(self, address: usize, segment: impl FnOnce(u64, Range<usize>) -> Segment<'b>) {
        let location = &self.0.location;
        if let (Some(site), Some(stack)) = (location.module.site(address), location.stack()) {
            self.0.checkers.borrow_mut().run_segment(location.id().thread, &segment(site, stack.limit..stack.base));
        }
    }

    pub fn shuffle(self, lane: usize) {
        self.0.checkers.borrow_mut().shuffle(self.0.location.id().thread, lane);
    }

    pub fn access_local(self, address: usize, size: usize, mode: Mode, frame: Frame) {
        let access = Access { by: self.position(frame), address, size, alignment: 1, mode };
        let flow = self.0.checkers.borrow_mut().access_local(&access);
        self.obey(flow);
    }

    pub fn declare_local(self, range: Range<usize>, name: &'static str, is_array: bool, frame: Frame) {
        let Self(worker) = self;
        if worker.checkers.borrow_mut().declare_local(self.position(frame).stack, range, name, is_array) {
            worker.has_unset_locals.set(true);
            // SAFETY: this is this OS thread's variable.
            unsafe { (*worker.locals.running)[4] = 0 };
        }
    }

    pub fn read_absent_lane(self, lane: u32, frame: Frame) -> u64 {
        let (bits, flow) = self.0.checkers.borrow_mut().read_absent_lane(self.position(frame), lane);
        self.obey(flow);
        bits
    }

    #[inline]
    pub fn poll(self, address: usize) {
        let polls = &self.0.polls;
        polls.set(polls.get() + 1);
        if polls.get() == POLLS_PER_TURN {
            self.wait(Wait::Polling { address });
        }
    }

    /// Returns how many threads gave a true predicate.
    #[inline]
    pub fn barrier(self, predicate: bool, frame: Frame) -> u32 {
        self.wait(Wait::Barrier { frame: frame.address(), predicate })
    }

    /// Only the first thread of a block calls this, while the others wait at a barrier.
    pub fn wait_for_grid(self, frame: Frame) {
        if !self.0.invocation.is_cooperative {
            self.trap(Problem::Breach(Breach::GridBarrierInPlainLaunch), frame);
        }
        self.refuse_if_traced(frame);
        self.wait(Wait::Grid { frame: frame.address() });
    }

    pub fn is_cooperative(self) -> bool {
        self.0.invocation.is_cooperative
    }

    pub(super) fn refuse_if_traced(self, frame: Frame) {
        if *trace::IS_ON {
            self.trap(Problem::Unsupported(RuntimeFeature::Untraceable), frame);
        }
    }

    /// Returns the lanes that took part, and the value that each lane offered.
    #[inline]
    pub fn exchange(self, mask: u32, value: u64, frame: Frame) -> (u32, &'a [Cell<u64>; WARP]) {
        let lane = self.0.location.id().thread % WARP;
        if mask >> lane & 1 == 0 {
            self.trap(Problem::NotInMask { mask }, frame);
        }
        if self.0.is_followed.get() {
            self.0.checkers.borrow_mut().enter_warp_function(self.position(frame));
        }
        (self.wait(Wait::Warp { frame: frame.address(), mask, value }), &self.0.offers)
    }

    /// Returns the lanes that are at the same place.
    pub fn converge(self, frame: Frame) -> u32 {
        self.wait(Wait::Converged { frame: frame.address() })
    }

    pub fn reach_end(self) {
        self.0.checkers.borrow_mut().reach_end();
    }

    pub fn fence(self) {
        self.step(Step::Fence);
    }

    pub fn trap(self, problem: Problem, frame: Frame) {
        self.step(Step::Trap(self.position(frame), problem));
        if self.0.is_in_focus.get() {
            debugger::focus_traps(false);
        }
    }

    #[inline]
    pub fn enter_basic_block(self, frame: Frame) {
        self.0.checkers.borrow_mut().enter_basic_block(self.position(frame));
    }

    pub fn print(self, text: &[u8]) {
        self.obey(Flow::AwaitEarlierBlocks);
        self.0.shift.printing.lock().unwrap_or_else(PoisonError::into_inner).add(text);
    }

    #[inline]
    pub(super) fn position(self, frame: Frame<'_>) -> Position<Stack<'_>> {
        let location = &self.0.location;
        Position { id: location.id(), stack: Stack { module: location.module, frame } }
    }

    pub(super) fn step(self, step: Step<Stack>) {
        let flow = self.0.checkers.borrow_mut().step(step);
        self.obey(flow);
    }

    #[inline]
    pub(super) fn obey(self, flow: Flow) {
        if flow != Flow::Continue {
            self.hold(flow);
        }
    }

    /// A hook cannot cancel an access, so a thread that must not go on is suspended for good.
    #[cold]
    fn hold(self, flow: Flow) {
        let Self(worker) = self;
        if flow == Flow::AwaitEarlierBlocks {
            worker.waited.set(worker.waited.get() + crew::await_lead(worker.shift.number));
            if !crew::is_abandoned() {
                return;
            }
        }
        if worker.is_in_focus.get() {
            debugger::focus_traps(true);
        }
        debugger::thread_faults();
        self.wait(Wait::Faulted { ends_launch: flow != Flow::EndThread });
    }

    #[inline]
    fn wait(self, wait: Wait) -> u32 {
        // SAFETY: a `Running` exists only on the running fiber, and no method here waits while it has a borrow.
        unsafe { self.0.location.wait(wait) }
    }
}
