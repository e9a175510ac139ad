//! What kernels ask of the device: memory from the heap, and launches of their own.
//!
//! Each request first waits for the earlier blocks, so its result is the same on any number of cores. A hook that traps
//! may never return, so nothing here holds a lock, or a value that needs dropping, while it does.

use super::Running;
use crate::{
    driver::LaunchRequest,
    frame::{Frame, Stack},
    launch::family::{Child, Children},
    signals::PROGRAM,
};
use grader_checkers::{Access, CallStack, Flow, Heap, Mode, Space, Step};
use grader_protocol::{Breach, Problem, RuntimeFeature};
use std::{
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// What the attempt in progress has made of the requests.
#[derive(Default)]
pub struct Granted {
    pub heap: Option<Heap>,
    pub children: Children,
}

pub struct Requests {
    pub(super) heap_addresses: Range<usize>,
    heap_before: Option<Heap>,
    /// Whether the checkers that keep a history are wanted.
    is_checked: bool,
    granted: Mutex<Granted>,
}

impl Requests {
    pub fn new(heap: Option<Heap>, is_checked: bool) -> Self {
        let heap_addresses = heap.as_ref().map(|heap| heap.addresses.clone()).unwrap_or_default();
        Self { heap_addresses, heap_before: heap, is_checked, granted: Mutex::default() }
    }

    /// Forgets what an earlier attempt has asked for.
    pub fn restart(&self) {
        *self.granted() = Granted { heap: self.heap_before.clone(), children: Children::default() };
    }

    pub fn granted(&self) -> MutexGuard<'_, Granted> {
        self.granted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Running<'_> {
    /// Returns 0 if the heap is full.
    pub fn allocate(self, len: usize, frame: Frame) -> usize {
        let requests = self.0.shift.requests;
        if requests.heap_addresses.is_empty() {
            self.trap(Problem::Unsupported(RuntimeFeature::DeviceAllocation), frame);
        }
        self.refuse_if_traced(frame);
        self.obey(Flow::AwaitEarlierBlocks);
        let trace = self.position(frame).stack.trace();
        let allocate = |heap: &mut Heap| Some((heap.allocate(len, trace)?, heap.has_wrapped));
        let Some((start, is_reused)) = requests.granted().heap.as_mut().and_then(allocate) else { return 0 };
        if is_reused {
            self.step(Step::Reuses(start..start + len));
        }
        // SAFETY: the heap's addresses are mapped, and no other live block has these.
        unsafe { std::ptr::write_bytes(start as *mut u8, self.0.poison, len) };
        start
    }

    pub fn free(self, start: usize, frame: Frame) {
        let requests = self.0.shift.requests;
        self.obey(Flow::AwaitEarlierBlocks);
        let freeable = requests.granted().heap.as_ref().map_or(Err(Breach::InvalidFree), |heap| heap.freeable(start));
        match freeable {
            Err(breach) => return self.trap(Problem::Breach(breach), frame),
            Ok(0) => {}
            // It counts as a write, so that it races with any use that is not ordered before it.
            Ok(len) => self.access(start, len, 1, Mode::Write, frame),
        }
        let trace = self.position(frame).stack.trace();
        requests.granted().heap.as_mut().into_iter().for_each(|heap| heap.free(start, trace.clone()));
    }

    /// Queues a launch, which runs once this one has ended.
    ///
    /// # Safety
    /// The request's closure and values must be valid.
    pub unsafe fn launch(self, request: &LaunchRequest, frame: Frame) {
        let Self(worker) = self;
        if PROGRAM.get().is_none() {
            self.trap(Problem::Unsupported(RuntimeFeature::DynamicParallelism), frame);
        }
        self.refuse_if_traced(frame);
        let stack = worker.location.stack().map(|stack| stack.readable()).unwrap_or_default();
        let is_private = |pointer| worker.shared_memory.iter().chain([&stack]).any(|range| range.contains(&pointer));
        // SAFETY: the contract covers the values.
        if let Some(index) = unsafe { request.values() }.iter().position(|value| is_private(value.pointer)) {
            self.trap(Problem::Breach(Breach::PrivateArgument { position: index + 1 }), frame);
        }
        self.step(Step::Launches);
        self.obey(Flow::AwaitEarlierBlocks);
        let by = self.position(frame);
        // SAFETY: the contract is this function's.
        worker.shift.requests.granted().children.add(unsafe { Child::new(request, by.id, by.stack.trace()) });
        if worker.shift.requests.is_checked && worker.watched.replace((0, usize::MAX)) != (0, usize::MAX) {
            worker.windows.close_all();
        }
    }

    /// Checks an access to the heap, and notes one that follows a launch.
    #[cold]
    pub(super) fn tell_requests(self, access: &Access<Stack>, frame: Frame) {
        let (requests, &Access { address, size, mode, by, .. }) = (self.0.shift.requests, access);
        let space = self.0.checkers.borrow().map().find(address, size).map(|(_, region)| region.space);
        if space != Some(Space::Global) {
            return;
        }
        let mut granted = requests.granted();
        granted.children.note_access(address..address + size, mode.action(), by.stack);
        let heap = granted.heap.as_mut().filter(|heap| heap.addresses.contains(&address));
        let problem = heap.and_then(|heap| heap.check(mode.action(), address, size));
        drop(granted);
        if let Some(problem) = problem.filter(|it| requests.is_checked || matches!(it, Problem::OutOfBounds(_))) {
            self.trap(problem, frame);
        }
    }
}
