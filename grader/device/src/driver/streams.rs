//! Streams and events.

use super::{Error, Out, SUCCESS, Status, api, call, wait};
use crate::{
    calls,
    state::{Device, device},
};
use grader_protocol::{Call, Reason};
use std::{
    collections::BTreeMap,
    ffi::c_void,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

const DISABLE_TIMING: u32 = 2;

struct Event {
    has_timing: bool,
    recorded: Option<Instant>,
}

static EVENTS: Mutex<BTreeMap<usize, Event>> = Mutex::new(BTreeMap::new());
/// The handles below this name the default streams.
static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(16);

fn with_events<T>(body: impl FnOnce(&mut BTreeMap<usize, Event>) -> T) -> T {
    body(&mut EVENTS.lock().unwrap_or_else(PoisonError::into_inner))
}

fn recorded_time(device: &Device, handle: usize) -> Result<Instant, Error> {
    let reason = match with_events(|events| events.get(&handle).map(|event| (event.has_timing, event.recorded))) {
        Some((true, Some(instant))) => return Ok(instant),
        Some((false, _)) => Reason::EventWithoutTiming,
        Some(_) => Reason::EventNotRecorded,
        None => Reason::NoSuchEvent,
    };
    Err(device.refuse(Error::InvalidHandle, reason))
}

fn create_stream(stream: Out<usize>) -> Status {
    call(|_| stream.put(NEXT_HANDLE.fetch_add(1, Relaxed)))
}

fn wait_for_event(handle: usize) -> Status {
    // There is nothing to wait for in an event that was never recorded.
    if with_events(|events| events.get(&handle).is_some_and(|event| event.recorded.is_some())) {
        calls::record(|| Call::Wait(Some(handle)));
        device().synchronize();
    }
    call(|_| Ok(()))
}

api! {
    fn cuStreamCreate(stream: Out<usize>, _: u32) { create_stream(stream) }
    fn cuStreamCreateWithPriority(stream: Out<usize>, _: u32, _: i32) { create_stream(stream) }
    fn cuStreamDestroy_v2(_: usize) { call(|_| Ok(())) }
    fn cuStreamSynchronize(_: usize) { wait() }
    fn cuStreamQuery(_: usize) { wait() }
    fn cuStreamWaitEvent(_: usize, _: usize, _: u32) { call(|_| Ok(())) }
    fn cuStreamIsCapturing(_: usize, status: Out<u32>) { call(|_| status.put(0)) }
    fn cuLaunchHostFunc(_: usize, function: extern "C" fn(*mut c_void), data: *mut c_void) {
        let status = wait();
        if status == SUCCESS {
            function(data);
        }
        status
    }

    fn cuEventCreate(event: Out<usize>, flags: u32) {
        call(|_| {
            let handle = NEXT_HANDLE.fetch_add(1, Relaxed);
            let created = Event { has_timing: flags & DISABLE_TIMING == 0, recorded: None };
            with_events(|events| events.insert(handle, created));
            event.put(handle)
        })
    }
    fn cuEventDestroy_v2(event: usize) {
        call(|_| with_events(|events| events.remove(&event)).map(drop).ok_or(Error::InvalidHandle))
    }
    fn cuEventRecord(event: usize, _: usize) {
        calls::record(|| Call::Record(event));
        call(|device| {
            let known = with_events(|events| events.get_mut(&event).map(|event| event.recorded = Some(Instant::now())));
            known.ok_or_else(|| device.refuse(Error::InvalidHandle, Reason::NoSuchEvent))
        })
    }
    fn cuEventSynchronize(event: usize) { wait_for_event(event) }
    fn cuEventQuery(event: usize) { wait_for_event(event) }
    fn cuEventElapsedTime(milliseconds: Out<f32>, start: usize, end: usize) {
        calls::record(|| Call::Elapsed { start, stop: end });
        call(|device| {
            let (start, end) = (recorded_time(device, start)?, recorded_time(device, end)?);
            // The difference of two instants stops at zero, and this result may be negative.
            milliseconds.put(1000.0 * ((end - start).as_secs_f32() - (start - end).as_secs_f32()))
        })
    }
}
