//! Streams and events.

use super::{Error, Out, SUCCESS, Status, api, call};
use crate::{
    calls, history,
    signals::PROGRAM,
    state::{Device, device},
    trace,
};
use grader_checkers::Clock;
use grader_protocol::{Call, Problem, Reason, Slip, trace::HostCall};
use std::{
    collections::BTreeMap,
    ffi::c_void,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Instant,
};

const NON_BLOCKING: u32 = 1;
const DISABLE_TIMING: u32 = 2;

#[derive(Default)]
pub struct Event {
    pub ordinal: usize,
    has_timing: bool,
    recorded: Option<Instant>,
    /// The work that it marks the end of.
    clock: Clock,
}

pub type Events = BTreeMap<usize, Event>;

/// The handles below this name the default streams.
static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(16);

pub fn new_handle() -> usize {
    NEXT_HANDLE.fetch_add(1, Relaxed)
}

/// Refuses an event that belongs to another device than `other`.
fn check_owner(device: &Device, handle: usize, other: usize) -> Result<(), Error> {
    match event(device, handle)?.ordinal {
        owner if owner == other => Ok(()),
        owner => Err(device.refuse(Error::InvalidHandle, Reason::EventOfOtherDevice { owner, other })),
    }
}

fn event(device: &Device, handle: usize) -> Result<&Event, Error> {
    device.events.get(&handle).ok_or_else(|| device.refuse_handle(handle, Reason::NoSuchEvent))
}

fn recorded_time(device: &Device, handle: usize) -> Result<Instant, Error> {
    let reason = match *event(device, handle)? {
        Event { has_timing: true, recorded: Some(instant), .. } => return Ok(instant),
        Event { has_timing: true, .. } => Reason::EventNotRecorded,
        Event { has_timing: false, .. } => Reason::EventWithoutTiming,
    };
    Err(device.refuse(Error::InvalidHandle, reason))
}

fn create_stream(stream: Out<usize>, flags: u32) -> Status {
    call(|device| {
        let handle = new_handle();
        device.timeline.create_stream(handle, flags & NON_BLOCKING != 0);
        stream.put(handle)
    })
}

/// What the host waits for, or asks about.
#[derive(Clone, Copy)]
enum Awaited {
    Stream(usize),
    Event(usize),
}

impl Awaited {
    fn clock(self, device: &Device) -> Result<Clock, Error> {
        match self {
            Self::Stream(stream) => device.check_stream(stream).map(|()| device.timeline.end_of(stream)),
            Self::Event(handle) => Ok(event(device, handle)?.clock.clone()),
        }
    }

    /// What kernels printed shows even after a fault.
    fn wait(self) -> Status {
        let mut locked = device();
        let clock = match self.clock(&locked) {
            Ok(clock) => clock,
            Err(error) => return error as Status,
        };
        locked.last_wait = Some(calls::host_trace());
        match self {
            Self::Stream(stream) => {
                trace::call(HostCall::Wait, Some(stream));
                calls::record(|| Call::Wait(None))
            }
            Self::Event(handle) if locked.events[&handle].recorded.is_some() => {
                trace::call(HostCall::WaitForEvent(handle), None);
                calls::record(|| Call::Wait(Some(handle)))
            }
            Self::Event(_) => return SUCCESS,
        }
        locked.wait_for(&clock);
        drop(locked);
        call(|_| Ok(()))
    }

    /// Pending work is not ready at the first asking, so that a host which takes a query for a wait is found out.
    fn query(self) -> Status {
        let (Self::Stream(handle) | Self::Event(handle)) = self;
        let status = call(|device| {
            let is_pending = !device.timeline.host_has_awaited(&self.clock(device)?);
            if device.not_ready.remove(&handle) || !is_pending {
                return Ok(());
            }
            device.not_ready.insert(handle);
            Err(Error::NotReady)
        });
        if status == SUCCESS { self.wait() } else { status }
    }
}

fn elapsed_milliseconds(device: &mut Device, start: usize, stop: usize) -> Result<f32, Error> {
    let (began, ended) = (recorded_time(device, start)?, recorded_time(device, stop)?);
    check_owner(device, stop, device.events[&start].ordinal)?;
    if !device.timeline.host_has_awaited(&device.events[&stop].clock) {
        let history = history::of_early_timer(device);
        device.report_once(Problem::Slip(Slip::EarlyElapsedTime), calls::host_trace(), history);
        // A host would end with this error, and its exercise's rules for timers are to see all of it.
        if PROGRAM.get().is_some() {
            return Err(Error::NotReady);
        }
    }
    // The difference of two instants stops at zero, and this result may be negative.
    Ok(1000.0 * ((ended - began).as_secs_f32() - (began - ended).as_secs_f32()))
}

api! {
    fn cuStreamCreate(stream: Out<usize>, flags: u32) { create_stream(stream, flags) }
    fn cuStreamCreateWithPriority(stream: Out<usize>, flags: u32, _: i32) { create_stream(stream, flags) }
    fn cuStreamDestroy_v2(stream: usize) {
        call(|device| {
            if !device.timeline.destroy_stream(stream) {
                return Err(device.refuse_handle(stream, Reason::NoSuchStream));
            }
            device.note_destroyed(stream);
            Ok(())
        })
    }
    fn cuStreamSynchronize(stream: usize) { Awaited::Stream(stream).wait() }
    fn cuStreamQuery(stream: usize) { Awaited::Stream(stream).query() }
    fn cuStreamWaitEvent(stream: usize, handle: usize, _: u32) {
        call(|device| {
            let clock = event(device, handle)?.clock.clone();
            device.check_stream(stream)?;
            device.timeline.stream_waits_for(stream, &clock);
            trace::call(HostCall::WaitForEvent(handle), Some(stream));
            device.last_wait = Some(calls::host_trace());
            Ok(())
        })
    }
    fn cuStreamIsCapturing(_: usize, status: Out<u32>) { call(|_| status.put(0)) }
    fn cuLaunchHostFunc(stream: usize, function: extern "C" fn(*mut c_void), data: *mut c_void) {
        // The function may tell the rest of the host that the work has ended, so this counts as a wait.
        let status = match call(|device| device.enqueue(stream).map(drop)) {
            SUCCESS => Awaited::Stream(stream).wait(),
            failure => failure,
        };
        if status == SUCCESS {
            function(data);
        }
        status
    }

    fn cuEventCreate(event: Out<usize>, flags: u32) {
        call(|device| {
            let (handle, ordinal, has_timing) = (new_handle(), device.timeline.device, flags & DISABLE_TIMING == 0);
            device.events.insert(handle, Event { ordinal, has_timing, ..Event::default() });
            event.put(handle)
        })
    }
    fn cuEventDestroy_v2(handle: usize) {
        call(|device| {
            event(device, handle)?;
            device.events.remove(&handle);
            device.note_destroyed(handle);
            Ok(())
        })
    }
    fn cuEventRecord(handle: usize, stream: usize) {
        calls::record(|| Call::Record(handle));
        call(|device| {
            let &Event { ordinal, has_timing, .. } = event(device, handle)?;
            check_owner(device, handle, device.timeline.device_of(stream))?;
            device.enqueue(stream)?;
            trace::call(HostCall::RecordEvent(handle), Some(stream));
            let clock = device.timeline.end_of(stream);
            device.events.insert(handle, Event { ordinal, has_timing, recorded: Some(Instant::now()), clock });
            Ok(())
        })
    }
    fn cuEventSynchronize(event: usize) { Awaited::Event(event).wait() }
    fn cuEventQuery(event: usize) { Awaited::Event(event).query() }
    fn cuEventElapsedTime(milliseconds: Out<f32>, start: usize, stop: usize) {
        calls::record(|| Call::Elapsed { start, stop });
        trace::call(HostCall::Elapsed(start, stop), None);
        call(|device| milliseconds.put(elapsed_milliseconds(device, start, stop)?))
    }
}
