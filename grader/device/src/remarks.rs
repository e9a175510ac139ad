//! What the host does with its buffers that is legal but probably unmeant.

use crate::{
    calls, history,
    memory::Allocation,
    signals::PROGRAM,
    state::{self, Device},
};
use grader_checkers::{BY_HOST, BY_KERNEL, UNWRITTEN};
use grader_protocol::{Event, History, MemoryKind, Problem, Relation, Remark, Slip};
use std::{collections::BTreeMap, ops::Range};

/// The upper halves of the infinities and of the NaNs that arithmetic makes, as `float` and as `double`.
const NOT_FINITE: [u32; 4] = [0x7f80_0000, 0x7fc0_0000, 0x7ff0_0000, 0x7ff8_0000];

/// Whether these bytes hold an infinity or a NaN.
///
/// # Safety
/// The range must be readable, and nothing may be writing to it.
pub unsafe fn has_non_finite(range: Range<usize>) -> bool {
    let start = range.start.next_multiple_of(size_of::<u32>());
    // SAFETY: the contract covers these words, and they are aligned.
    let words = unsafe { std::slice::from_raw_parts(start as *const u32, range.end.saturating_sub(start) / 4) };
    words.iter().any(|word| NOT_FINITE.contains(&(word & i32::MAX as u32)))
}

/// Looks at the rows that the host has just downloaded from one allocation.
pub fn download(device: &mut Device, rows: &[Range<usize>]) {
    let Some((allocation, offset)) = rows.first().and_then(|row| device.memory.find(row.start)) else { return };
    if allocation.kind != MemoryKind::Device {
        return;
    }
    // SAFETY: the copy has just read these rows, and no kernel runs while the device is locked.
    let origin = allocation.non_finite.take_if(|_| rows.iter().any(|row| unsafe { has_non_finite(row.clone()) }));
    origin.into_iter().for_each(|fault| Event::Fault(fault).emit());

    let start = rows[0].start - offset;
    let (mut bytes, mut unwritten, mut first, mut longest) = (0, 0, None, 0);
    for row in rows {
        for (run, flag) in allocation.written.runs(row.start - start..row.end - start) {
            if flag == UNWRITTEN {
                (unwritten, first, longest) =
                    (unwritten + run.len(), first.or(Some(run.start)), longest.max(run.len()));
            } else if flag == BY_KERNEL {
                allocation.written.set(run, BY_HOST);
            }
        }
        bytes += row.len();
    }
    let trace = calls::host_trace();
    if offset == 0 && rows.len() == 1 {
        allocation.download = Some((trace.clone(), bytes));
    }
    // The padding of a pitched buffer is never written.
    let has_padding = allocation.pitch.is_some() && rows.len() == 1;
    // An exercise's output is compared with a reference, which shows just those unwritten bytes that matter.
    if let Some(first) = first.filter(|_| !has_padding && PROGRAM.get().is_some()) {
        let history = history::of_contents(allocation);
        device.report_once(
            Problem::Remark(Remark::UnwrittenDownload { bytes, unwritten, first, longest }),
            trace,
            history,
        );
    }
}

/// Looks at an allocation whose life ends.
pub fn last_look(device: &mut Device, start: usize) {
    let Some((_, allocation)) = device.memory.get(start).filter(|_| device.checked) else { return };
    let Some((trace, bytes)) = allocation.download.clone() else { return };
    if let Some((last, _)) = allocation.written.runs(0..allocation.len()).into_iter().rfind(|it| it.1 == BY_KERNEL) {
        let history = history::of_contents(allocation);
        device.report_once(Problem::Remark(Remark::ShortDownload { bytes, written: last.end }), trace, history);
    }
}

/// `is_suspect`: the value's type, or that of the pointer, shows that the caller thinks of more than a byte.
pub fn memset(device: &mut Device, value: f64, is_suspect: bool) {
    let bytes = (value as i64 as i32).to_le_bytes();
    let is_one_byte = (-128.0..256.0).contains(&value) || bytes == [bytes[0]; 4];
    if is_suspect || !is_one_byte {
        let remark = Remark::MemsetValue { value, byte: bytes[0] };
        device.report_once(Problem::Remark(remark), calls::host_trace(), History::default());
    }
}

/// Looks at what a whole program leaves behind.
pub fn end_of_program(device: &mut Device) {
    let printed = std::mem::take(&mut device.printed);
    if device.sticky_error.is_some() {
        return printed.iter().for_each(|held| state::print(&held.text));
    }
    if let Some(held) = printed.first() {
        device.report(Problem::Slip(Slip::LostOutput), held.trace.clone(), History::default());
    } else if let Some(launch) = device.timeline.unawaited_launch() {
        device.report(Problem::Remark(Remark::UnawaitedLaunch), launch.trace.clone(), History::default());
    }
    let starts: Vec<_> = device.memory.allocations().map(|(start, _)| start).collect();
    starts.into_iter().for_each(|start| last_look(device, start));
    leaks(device);
}

pub fn leaks(device: &Device) {
    let mut leaks: BTreeMap<&[u64], Vec<&Allocation>> = BTreeMap::new();
    for (_, allocation) in device.memory.allocations().filter(|(_, it)| it.kind != MemoryKind::Registered) {
        leaks.entry(&allocation.allocated).or_default().push(allocation);
    }
    for (trace, leaked) in leaks {
        let remark = Remark::Leak { count: leaked.len(), bytes: leaked.iter().map(|it| it.len()).sum() };
        device.report(Problem::Remark(remark), trace.to_vec(), history::of_line(Relation::Allocated, trace));
    }
}
