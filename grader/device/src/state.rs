//! Everything that the device remembers between calls, behind one lock.

use crate::{
    calls,
    driver::{Error, Events},
    history,
    memory::Memory,
    module::{GlobalVariable, Kernel, Module},
    ordinals::{self, Ordinals},
};
use grader_checkers::{Clock, Footprint, Moment, Pending, Timeline};
use grader_protocol::{
    Actor, Breakage, Call, Event, Fault, History, Problem, Reason, Relation, Summary, Work, seal, trace::HostCall,
};
use std::{
    collections::{BTreeSet, VecDeque},
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

const DESTROYED_REMEMBERED: usize = 256;

/// What one launch printed. It is held until the host waits for the launch, as it is on a GPU.
pub struct HeldOutput {
    pub moment: Moment,
    pub trace: Vec<u64>,
    pub text: Vec<u8>,
}

pub struct Device {
    pub memory: Memory,
    pub modules: Vec<&'static Module>,
    /// The kernels of a whole program, which become known as it uses them.
    pub program_kernels: Vec<&'static Kernel>,
    pub ordinals: Ordinals,
    pub timeline: Timeline,
    pub events: Events,
    /// The byte that fills fresh memory.
    pub poison: u8,
    /// Whether launches run under every checker, or only under those that keep no history.
    pub checked: bool,
    /// Whether even an unchecked launch has only one worker.
    pub in_order: bool,
    pub summary: Summary,
    /// Since the last seal.
    pub has_unchecked_launch: bool,
    /// After a kernel faults, a real driver fails every later call in the same way.
    pub sticky_error: Option<Error>,
    pub printed: Vec<HeldOutput>,
    /// The accesses to global memory of this run's busiest launch.
    pub most_accesses: u64,
    /// Where the host's signed arithmetic last overflowed, since the last allocation or launch.
    pub overflow: Option<Vec<u64>>,
    /// Where the host or a stream last waited for a stream or an event, since the last piece of work.
    pub last_wait: Option<Vec<u64>>,
    /// The streams and events whose last query found them not ready.
    pub not_ready: BTreeSet<usize>,
    /// The latest streams and events that were destroyed, each with where.
    destroyed: VecDeque<(usize, Vec<u64>)>,
    /// The problems of the host that have been reported, each with its calls.
    reported: BTreeSet<(Vec<u64>, String)>,
    /// In a measured run, the address and the right bytes of a download that the host has not waited for.
    delayed_download: Option<(usize, Vec<u8>)>,
}

static DEVICE: Mutex<Device> = Mutex::new(Device {
    memory: Memory::new(),
    modules: Vec::new(),
    program_kernels: Vec::new(),
    ordinals: Ordinals::new(),
    timeline: Timeline::new(),
    events: Events::new(),
    poison: 0,
    checked: true,
    in_order: false,
    summary: Summary { launches: 0, zeroed: false, launch_refused: false, kernel_seconds: 0.0, copy_seconds: 0.0 },
    has_unchecked_launch: false,
    sticky_error: None,
    printed: Vec::new(),
    most_accesses: 0,
    overflow: None,
    last_wait: None,
    not_ready: BTreeSet::new(),
    destroyed: VecDeque::new(),
    reported: BTreeSet::new(),
    delayed_download: None,
});

/// A launch holds this lock until it ends, so no kernel runs while anyone else has it.
pub fn device() -> MutexGuard<'static, Device> {
    let mut device = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
    ordinals::follow_caller(&mut device);
    device
}

impl Device {
    pub fn begin_run(&mut self) {
        (self.summary, self.most_accesses) = (Summary::default(), 0);
        self.reported.clear();
        crate::launch::repeats::forget();
    }

    /// Vouches for the run that ends, if the grader has asked for that.
    pub fn seal(&mut self) {
        let (launches, has_unchecked_launch) = (self.summary.launches, std::mem::take(&mut self.has_unchecked_launch));
        if let Some(events) = seal::signed_so_far() {
            Event::Sealed(seal::Seal { events, launches, has_unchecked_launch }).emit();
        }
    }

    /// The host waits for the current device.
    pub fn synchronize_current(&mut self) {
        self.wait_for(&self.timeline.end_of_device());
    }

    /// The host waits for all work.
    pub fn synchronize(&mut self) {
        self.wait_for(&self.timeline.end_of_all());
    }

    /// Does what must have happened once the host has waited for some work.
    pub fn wait_for(&mut self, clock: &Clock) {
        self.timeline.host_waits_for(clock);
        self.finish_download();
        self.printed.extract_if(.., |held| self.timeline.has_ended(held.moment)).for_each(|held| print(&held.text));
    }

    /// Takes the next place in a stream, unless there is no such stream.
    pub fn enqueue(&mut self, stream: usize) -> Result<Moment, Error> {
        self.check_stream(stream)?;
        Ok(self.timeline.enqueue(stream))
    }

    pub fn check_stream(&self, stream: usize) -> Result<(), Error> {
        if self.timeline.has_stream(stream) { Ok(()) } else { Err(self.refuse_handle(stream, Reason::NoSuchStream)) }
    }

    pub fn note_destroyed(&mut self, handle: usize) {
        self.destroyed.truncate(DESTROYED_REMEMBERED - 1);
        self.destroyed.push_front((handle, calls::host_trace()));
    }

    pub fn refuse_handle(&self, handle: usize, reason: Reason) -> Error {
        let destroyed = self.destroyed.iter().find(|&&(destroyed, _)| destroyed == handle);
        let history = destroyed.map(|(_, trace)| history::of_line(Relation::Freed, trace));
        self.refuse_with(Error::InvalidHandle, reason, history.unwrap_or_default())
    }

    /// Reports a race of new work with pending work, and makes it pending. `changes` says whether it changes bytes.
    pub fn add_work(
        &mut self,
        moment: Moment,
        work: Work,
        footprint: Footprint,
        changes: impl Fn(Range<usize>) -> bool,
    ) {
        let trace = calls::host_trace();
        if let Some(conflict) = self.timeline.conflict(moment, &footprint, changes) {
            let (problem, history) = history::of_conflict(self, work, &conflict);
            self.report_once(problem, trace.clone(), history);
        }
        if matches!(work, Work::Launch | Work::Copy) {
            calls::record(|| {
                let other_kind = if work == Work::Launch { Work::Copy } else { Work::Launch };
                let beside = self.timeline.unordered(moment).filter(|other| other.work == other_kind);
                let bytes =
                    [&footprint.reads, &footprint.writes].map(|rows| rows.iter().map(Range::len).sum::<usize>());
                let beside = beside.map(|other| other.moment.time()).collect();
                Call::Queued { place: moment.time(), bytes: bytes[0].max(bytes[1]), beside }
            });
        }
        self.timeline.add(Pending { moment, work, trace, footprint });
        self.last_wait = None;
        crate::host::close_windows();
    }

    /// Inverts the bytes of a download until [`Self::finish_download`], so that a host that reads too early gets wrong
    /// bytes every time, and not only by chance.
    ///
    /// # Safety
    /// The range must lie in one live allocation, and no reference into it may be alive.
    pub unsafe fn delay_download(&mut self, address: usize, len: usize) {
        // SAFETY: the contract allows this slice.
        let bytes = unsafe { std::slice::from_raw_parts_mut(address as *mut u8, len) };
        self.delayed_download = Some((address, bytes.to_vec()));
        bytes.iter_mut().for_each(|byte| *byte = !*byte);
    }

    pub fn finish_download(&mut self) {
        let Some((address, bytes)) = self.delayed_download.take() else { return };
        if self.memory.room_at(address).is_some_and(|room| room >= bytes.len()) {
            // SAFETY: the range lies in a live allocation.
            unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        }
    }

    /// The `__device__`, `__constant__` or `__managed__` variable that holds this address.
    pub fn variable_at(&self, address: usize) -> Option<&'static GlobalVariable> {
        self.modules.iter().flat_map(|module| module.variables()).find(|variable| variable.range().contains(&address))
    }

    /// Reports something that the host did, in the calls of `trace`.
    pub fn report(&self, problem: Problem, trace: Vec<u64>, history: History) {
        let by = Actor { thread: None, trace };
        Event::Fault(Fault { launch: self.summary.launches, problem, by, history }).emit();
    }

    /// The same, unless these calls have had a problem of this kind already.
    pub fn report_once(&mut self, problem: Problem, trace: Vec<u64>, history: History) {
        let description = format!("{problem:?}");
        let kind = description.split(' ').next().unwrap_or_default().into();
        if self.reported.insert((trace.clone(), kind)) {
            self.report(problem, trace, history);
        }
    }

    /// Refuses a call as a real driver does, and reports the reason, which a real driver does not give.
    pub fn refuse(&self, error: Error, reason: Reason) -> Error {
        self.refuse_with(error, reason, History::default())
    }

    pub fn refuse_with(&self, error: Error, reason: Reason, history: History) -> Error {
        crate::trace::call(HostCall::Refused(error.name().into()), None);
        self.report(Problem::Refused { error: error.name().into(), reason }, calls::host_trace(), history);
        error
    }
}

/// Writes through C's buffer, to keep the order with a whole program's own `printf`.
pub fn print(text: &[u8]) {
    unsafe extern "C" {
        static mut stdout: *mut libc::FILE;
    }
    if !text.is_empty() {
        // SAFETY: the pointer and the length are a slice's, and `stdout` is the C library's.
        unsafe {
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
            libc::fflush(stdout);
        }
    }
}

/// Ends the process for a fault of the machine, which the grader reports as such.
pub fn broken(cause: Breakage) -> ! {
    Event::Broken(cause).emit();
    give_up()
}

pub fn give_up() -> ! {
    // SAFETY: `_exit` has no preconditions. Exit handlers are skipped as they may take the lock.
    unsafe { libc::_exit(2) }
}
