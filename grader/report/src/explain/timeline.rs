//! The host's calls in words, for the page.

use crate::{text, words};
use grader_model::{
    Place,
    protocol::trace::{BufferKind, HostCall, Transfer},
};
use grader_trace::{Call, Recording};
use serde::Serialize;

/// Of a longer run, the page has this many calls from either end.
const FROM_EACH_END: usize = 500;

#[derive(Serialize)]
pub struct Entry {
    /// It is also a class of the page's style.
    kind: &'static str,
    text: String,
    /// The stream's number, counted from 0 for the default one. What only the host does has none.
    stream: Option<usize>,
    pub place: Option<Place>,
    launch: Option<usize>,
}

/// Numbers handles in the order of their first use.
fn number_of(handles: &mut Vec<usize>, handle: usize) -> usize {
    handles.iter().position(|&it| it == handle).unwrap_or_else(|| {
        handles.push(handle);
        handles.len() - 1
    })
}

fn copy(run: &Recording, it: &Transfer) -> String {
    let (bytes, to) = (it.width * it.height, run.name(it.to.buffer));
    let Some(from) = it.from else { return text!("timeline-fill", bytes, to) };
    match (&run.buffer(from.buffer).kind, &run.buffer(it.to.buffer).kind) {
        (BufferKind::Upload { .. }, _) => text!("timeline-upload", bytes, to),
        (_, BufferKind::Download) => text!("timeline-download", bytes, from = run.name(from.buffer)),
        _ => text!("timeline-copy", bytes, to, from = run.name(from.buffer)),
    }
}

pub fn entries(run: &Recording) -> Vec<Entry> {
    let made: Vec<_> =
        run.calls.iter().filter(|it| !matches!(it.call, HostCall::Copy(Transfer { is_implicit: true, .. }))).collect();
    let (mut streams, mut events) = (vec![0], Vec::new());
    let mut entry = |it: &&Call| {
        let (kind, text) = match &it.call {
            HostCall::Allocate(buffer) => {
                ("memory", text!("timeline-allocate", name = run.name(*buffer), bytes = run.buffer(*buffer).len))
            }
            HostCall::Free(buffer) => ("memory", text!("timeline-free", name = run.name(*buffer))),
            HostCall::Copy(transfer) => ("copy", copy(run, transfer)),
            HostCall::Launch(setup) => {
                let [grid, block] = [setup.grid_dim, setup.block_dim].map(|it| words::index(it, it));
                let named = setup.arguments.iter().flatten().map(|&(buffer, _)| run.name(buffer));
                let (buffers, launch) = (Vec::from_iter(named).join(", "), &run.launches[it.launches]);
                let state = if launch.has_faulted {
                    "faulted"
                } else if launch.has_ended {
                    "ended"
                } else {
                    "endless"
                };
                ("launch", text!("timeline-launch", kernel = launch.setup.kernel, grid, block, buffers, state))
            }
            HostCall::Wait => ("wait", text!("timeline-wait", is_all = it.stream.is_none())),
            HostCall::RecordEvent(event) => {
                ("event", text!("timeline-record", event = number_of(&mut events, *event) + 1))
            }
            HostCall::WaitForEvent(event) => {
                ("wait", text!("timeline-wait-event", event = number_of(&mut events, *event) + 1))
            }
            HostCall::Elapsed(start, stop) => {
                let [start, stop] = [*start, *stop].map(|event| number_of(&mut events, event) + 1);
                ("event", text!("timeline-elapsed", start, stop))
            }
            HostCall::Refused(error) => ("refused", text!("timeline-refused", error)),
        };
        let stream = it.stream.map(|handle| number_of(&mut streams, handle));
        Entry { kind, text, stream, place: it.place.clone(), launch: (kind == "launch").then_some(it.launches) }
    };
    let Some(left_out @ 1..) = made.len().checked_sub(2 * FROM_EACH_END) else {
        return made.iter().map(entry).collect();
    };
    let mut entries: Vec<_> =
        made[..FROM_EACH_END].iter().chain(&made[FROM_EACH_END + left_out..]).map(&mut entry).collect();
    let gap =
        Entry { kind: "gap", text: text!("timeline-gap", count = left_out), stream: None, place: None, launch: None };
    entries.insert(FROM_EACH_END, gap);
    entries
}
