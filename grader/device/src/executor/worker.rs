//! What the scheduler shares with the running thread's hooks, and what those hooks can do.

use super::{
    Invocation, Location, Printing, Wait,
    fiber::{Fiber, StackBounds, Yielder},
    windows::Windows,
};
use crate::{
    debugger,
    frame::{Frame, Stack},
    launch::LaunchMemory,
    module::Locals,
};
use grader_checkers::{Access, Checkers, Flow, Mode, Outcome, Position, Region, Space, Step, WARP};
use grader_protocol::Problem;
use std::{
    cell::{Cell, RefCell},
    ops::Range,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

/// A thread gives way after this many atomic or volatile accesses, so that spin-waits end.
const POLLS_PER_TURN: u32 = 128;

/// One OS thread's part in a launch.
pub struct Worker<'a> {
    pub(super) invocation: &'a Invocation,
    pub location: Location,
    pub(super) checkers: RefCell<Checkers<LaunchMemory<'a>>>,
    /// What each lane offered to the warp function that it has just left.
    pub(super) offers: [Cell<u64>; WARP],
    pub(super) windows: Box<Windows>,
    locals: Locals,
    shared_memory: Vec<Range<usize>>,
    /// The byte that fills shared memory at the start of each block.
    poison: u8,
    /// Each thread's `threadIdx`.
    indices: Vec<[u32; 3]>,
    /// The running fiber may go on to start the threads up to this one, without a switch to the scheduler.
    last_thread: Cell<usize>,
    /// The atomic and volatile accesses since the running thread last gave way.
    polls: Cell<u32>,
    /// Whether a thread has declared a local variable without a value, so that stacks are checked too.
    has_unset_locals: Cell<bool>,
    printing: RefCell<&'a mut Printing>,
    /// The running fiber's yielder.
    yielder: Cell<*const Yielder>,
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
        checkers: Checkers<LaunchMemory<'a>>,
        printing: &'a mut Printing,
        poison: u8,
    ) -> Self {
        let grid = invocation.grid;
        let shared = checkers.map().regions().iter().filter(|region| region.space == Space::Shared);
        Self {
            invocation,
            location: Location::new(invocation),
            shared_memory: shared.map(|region| region.range()).collect(),
            checkers: RefCell::new(checkers),
            offers: Default::default(),
            windows: Box::new(Windows::new()),
            locals,
            poison,
            indices: (0..grid.threads_per_block()).map(|thread| grid.thread_idx(thread)).collect(),
            last_thread: Cell::new(0),
            polls: Cell::new(0),
            has_unset_locals: Cell::new(false),
            printing: RefCell::new(printing),
            yielder: Cell::new(std::ptr::null()),
        }
    }

    /// Returns what the checkers found, or nothing if the launch was rolled back.
    pub fn finish(self) -> Option<Outcome> {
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

    #[inline]
    pub(super) fn enter_thread(&self, thread: usize) {
        self.location.set_thread(thread);
        self.polls.set(0);
        // SAFETY: by the contract of `new` this is this OS thread's variable.
        unsafe { *self.locals.thread_idx = self.indices[thread] };
    }

    pub(super) fn new_fiber(&self, number: usize) -> Box<Fiber<'_>> {
        // SAFETY: `run_threads` and the hooks hold no value that needs dropping while they wait. The kernel's own
        // destructors are skipped, as a GPU skips them in a thread that it kills.
        Box::new(unsafe { Fiber::new(number, |yielder| self.run_threads(yielder)) })
    }

    /// Runs the entered thread until it waits. If it returns, the same fiber starts the next, up to `last_thread`.
    ///
    /// # Safety
    /// `fiber` must come from this worker's [`Self::new_fiber`], and must not have faulted.
    #[inline]
    pub(super) unsafe fn resume(&self, fiber: &mut Fiber, answer: u32, last_thread: usize) -> Wait {
        let StackBounds { limit, base } = fiber.stack;
        let quiet = if self.has_unset_locals.get() { 0 } else { base - limit };
        let running = [&raw const *self as usize, limit, base - limit, &raw const *self.windows as usize, quiet];
        self.last_thread.set(last_thread);
        self.location.enter_stack(fiber.stack);
        // SAFETY: this is this OS thread's variable. It is set only while one of this worker's fibers runs, which
        // is what makes the hooks' `Running` valid.
        unsafe { *self.locals.running = running };
        let wait = fiber.resume(answer);
        // SAFETY: this is the same variable.
        unsafe { *self.locals.running = [0; 5] };
        self.location.leave_stack();
        wait
    }

    /// The body of a fiber.
    #[inline]
    fn run_threads(&self, yielder: &Yielder) {
        self.yielder.set(yielder);
        loop {
            // SAFETY: the contract of `new` allows this call.
            unsafe { (self.invocation.invoke)(self.invocation.arguments.start as *const _) };
            let thread = self.location.id().thread;
            if thread == self.last_thread.get() {
                return;
            }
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
pub struct Running<'a>(&'a Worker<'a>);

impl<'a> Running<'a> {
    #[inline]
    pub fn access(self, address: usize, size: usize, alignment: usize, mode: Mode, frame: Frame) {
        let Self(worker) = self;
        worker.location.set_last_frame(frame);
        let access = Access { by: self.position(frame), address, size, alignment, mode };
        let open_window = |region: &Region| {
            worker.windows.open(address, region.range(), mode == Mode::Write, region.space == Space::Global);
        };
        let flow = worker.checkers.borrow_mut().access(&access, open_window);
        self.obey(flow);
    }

    pub fn access_local(self, address: usize, size: usize, mode: Mode, frame: Frame) {
        let access = Access { by: self.position(frame), address, size, alignment: 1, mode };
        self.0.checkers.borrow_mut().access_local(&access);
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
        self.0.checkers.borrow_mut().read_absent_lane(self.position(frame), lane)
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

    /// Returns the lanes that took part, and the value that each lane offered.
    #[inline]
    pub fn exchange(self, mask: u32, value: u64, frame: Frame) -> (u32, &'a [Cell<u64>; WARP]) {
        let lane = self.0.location.id().thread % WARP;
        if mask >> lane & 1 == 0 {
            self.trap(Problem::NotInMask { mask }, frame);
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
    }

    #[inline]
    pub fn enter_basic_block(self, frame: Frame) {
        self.0.checkers.borrow_mut().enter_basic_block(self.position(frame));
    }

    pub fn print(self, text: &[u8]) {
        self.0.printing.borrow_mut().add(text);
    }

    #[inline]
    fn position(self, frame: Frame<'_>) -> Position<Stack<'_>> {
        let location = &self.0.location;
        Position { id: location.id(), stack: Stack { module: location.module, frame } }
    }

    fn step(self, step: Step<Stack>) {
        let flow = self.0.checkers.borrow_mut().step(step);
        self.obey(flow);
    }

    /// A hook cannot cancel an access, so a thread that must not go on is suspended for good.
    #[inline]
    fn obey(self, flow: Flow) {
        if flow != Flow::Continue {
            debugger::thread_faults();
            self.wait(Wait::Faulted { ends_launch: flow == Flow::EndLaunch });
        }
    }

    /// Gives way to other threads, and returns the scheduler's answer when the wait is over.
    #[inline]
    fn wait(self, wait: Wait) -> u32 {
        let yielder = self.0.yielder.get();
        // SAFETY: a `Running` exists only on the running fiber, whose yielder lives on that fiber's stack. Each fiber
        // stores its own yielder when it starts threads, and again below once others have run.
        let answer = unsafe { &*yielder }.suspend(wait);
        self.0.yielder.set(yielder);
        answer
    }
}
