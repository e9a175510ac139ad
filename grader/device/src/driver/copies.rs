//! Copying and filling.

use super::{
    Error, Status, api, call,
    operands::{self, Side, Stated},
};
use crate::{
    calls,
    module::VariableKind,
    remarks,
    state::{Device, device},
    trace,
};
use grader_checkers::{BY_HOST, DEFAULT_STREAM, Footprint, UNWRITTEN};
use grader_protocol::{Call, Direction, Operand, Reason, Work};
use std::{ops::Range, time::Instant};

/// Where an address really is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Residence {
    DeviceOnly,
    /// In pinned or managed memory.
    Pinned,
    /// In the host's ordinary memory.
    Pageable,
}

fn residence(device: &Device, address: usize) -> Residence {
    match (device.memory.get(address), device.variable_at(address)) {
        (Some((_, allocation)), _) if allocation.is_host_visible() => Residence::Pinned,
        (_, Some(variable)) if variable.kind == VariableKind::Managed => Residence::Pinned,
        (None, None) => Residence::Pageable,
        _ => Residence::DeviceOnly,
    }
}

/// # Safety
/// The range must be readable, and nothing may write to it while the slice is alive.
unsafe fn bytes<'a>(range: Range<usize>) -> &'a [u8] {
    // SAFETY: the contract allows this slice.
    unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) }
}

/// Notes who has written the destination. Within device memory, the copy of an unwritten byte is unwritten too.
fn mark_written(device: &mut Device, to: &Side, from: Option<&Side>) {
    let source = from.and_then(|from| {
        let (start, source) = device.memory.get(from.start).filter(|(_, source)| !source.is_host_visible())?;
        let unwritten = |row: Range<usize>| -> Vec<_> {
            let (first, runs) = (row.start - start, source.written.runs(row.start - start..row.end - start));
            runs.into_iter()
                .filter(|&(_, flag)| flag == UNWRITTEN)
                .map(|(run, _)| run.start - first..run.end - first)
                .collect()
        };
        Some((
            Vec::from_iter(from.rows().into_iter().map(unwritten)),
            source.launched.clone(),
            source.non_finite.clone(),
        ))
    });
    let Some((destination, offset)) = device.memory.find(to.start) else { return };
    destination.filled = Some((calls::host_trace(), to.width * to.height));
    if destination.is_host_visible() {
        return;
    }
    for row in 0..to.height {
        let first = offset + row * to.pitch;
        destination.written.set(first..first + to.width, BY_HOST);
        for run in source.iter().flat_map(|(unwritten, ..)| &unwritten[row]) {
            destination.written.set(first + run.start..first + run.end, UNWRITTEN);
        }
    }
    if let Some((_, launched, non_finite)) = source {
        destination.launched = destination.launched.take().or(launched);
        destination.non_finite = destination.non_finite.take().or(non_finite);
    }
}

/// A synchronous call on another device's memory is ordered with that device's work. Returns whether it is one.
fn wait_for_owner(device: &mut Device, side: &Side) -> bool {
    let allocation = device.memory.get(side.start).filter(|(_, allocation)| !allocation.is_host_visible());
    let owner = allocation.map(|(_, allocation)| allocation.ordinal).filter(|&owner| owner != device.timeline.device);
    owner.map(|owner| device.wait_for(&device.timeline.end_of_default(owner))).is_some()
}

/// A copy without a stream is a synchronous one.
///
/// # Safety
/// A side that is in no allocation and no variable of the device must be valid for its rows.
pub unsafe fn copy(to: Side, from: Side, stream: Option<usize>) -> Status {
    let mut locked = device();
    let is_foreign = stream.is_none() && [to, from].map(|side| wait_for_owner(&mut locked, &side)).contains(&true);
    let (destination, source) = (residence(&locked, to.start), residence(&locked, from.start));
    let stays_on_device = destination == Residence::DeviceOnly && source == Residence::DeviceOnly;
    let stays_on_host = [(destination, to), (source, from)]
        .iter()
        .all(|(it, side)| *it != Residence::DeviceOnly && side.stated == Stated::Anywhere);
    // Even an asynchronous copy to ordinary host memory, or within the host, has ended when the call returns.
    let waits =
        stream.is_none() && !stays_on_device || destination == Residence::Pageable || stays_on_host || is_foreign;
    let stream = stream.unwrap_or(DEFAULT_STREAM);
    if waits {
        // What kernels printed shows even after a fault.
        let earlier_work = locked.timeline.end_of(stream);
        locked.wait_for(&earlier_work);
    }
    locked.finish_download();
    drop(locked);
    let is_upload = to.stated != Stated::Anywhere && from.stated == Stated::Anywhere;
    calls::record(|| match (is_upload, to.stated) {
        (true, _) => Call::Copy { direction: Direction::Upload, pinned: source != Residence::Pageable, waits },
        (_, Stated::Anywhere) => {
            Call::Copy { direction: Direction::Download, pinned: destination != Residence::Pageable, waits }
        }
        _ => Call::Copy { direction: Direction::OnDevice, pinned: false, waits: false },
    });
    call(|device| {
        if to.width == 0 || to.height == 0 {
            return Ok(());
        }
        // The side on the device goes first, as a slip there explains one on the other side.
        let (first, second) = if to.stated == Stated::Anywhere { (&from, &to) } else { (&to, &from) };
        first.check(device, Some(second))?;
        second.check(device, Some(first))?;
        let moment = device.enqueue(stream)?;
        let shared_rows = |side: &Side| if side.is_cudas(device) { side.rows() } else { Vec::new() };
        let footprint = Footprint { reads: shared_rows(&from), writes: shared_rows(&to), atomics: Vec::new() };
        device.add_work(moment, Work::Copy, footprint, |range| {
            let offset = range.start - to.start;
            let start = from.start + offset / to.pitch * from.pitch + offset % to.pitch;
            // SAFETY: the range lies in one row of the destination, and both sides were just checked.
            unsafe { bytes(start..start + range.len()) != bytes(range) }
        });

        let started = Instant::now();
        for (to, from) in to.rows().into_iter().zip(from.rows()) {
            // SAFETY: the device's ranges were just checked, and the contract covers the host's.
            unsafe { std::ptr::copy(from.start as *const u8, to.start as *mut u8, to.len()) };
        }
        device.summary.copy_seconds += started.elapsed().as_secs_f64();
        if is_upload {
            // SAFETY: these bytes were just written, and no kernel runs while the device is locked.
            note_upload(device, unsafe { bytes(to.start..to.start + to.width) });
        }
        mark_written(device, &to, Some(&from));
        if destination != Residence::DeviceOnly && device.checked {
            remarks::download(device, &from.rows());
        }
        let [to_device, from_device] = [destination, source].map(|it| it == Residence::DeviceOnly);
        // SAFETY: both sides were just checked, and the copy has been made.
        trace::note(|journal| unsafe { journal.copy(device, (&to, to_device), (&from, from_device), stream) });
        if waits {
            device.wait_for(&device.timeline.end_of(stream));
        } else if *calls::MEASURED && destination == Residence::Pinned && device.memory.get(to.start).is_some() {
            // SAFETY: the destination is in an allocation, and its check found room there.
            unsafe { device.delay_download(to.start, to.width) };
        }
        Ok(())
    })
}

fn note_upload(device: &mut Device, bytes: &[u8]) {
    if *calls::IDLE {
        calls::record(|| Call::Uploaded(grader_protocol::digest(bytes)));
    }
    device.summary.zeroed |= bytes.iter().all(|&byte| byte == 0);
}

/// A fill without a stream is in the default one, and the host waits for it only if it could see the bytes.
fn fill(to: Side, byte: u8, stream: Option<usize>) -> Status {
    call(|device| {
        if to.width == 0 || to.height == 0 {
            return Ok(());
        }
        to.check(device, None)?;
        let is_foreign = stream.is_none() && wait_for_owner(device, &to);
        let moment = device.enqueue(stream.unwrap_or(DEFAULT_STREAM))?;
        // SAFETY: the rows were just checked.
        let changes = |range| unsafe { bytes(range) }.iter().any(|&old| old != byte);
        device.add_work(moment, Work::Fill, Footprint { writes: to.rows(), ..Footprint::default() }, changes);
        for row in to.rows() {
            // SAFETY: `check` found the rows inside an allocation or a variable.
            unsafe { std::ptr::write_bytes(row.start as *mut u8, byte, row.len()) };
        }
        mark_written(device, &to, None);
        trace::note(|journal| journal.fill(device, &to, stream.unwrap_or(DEFAULT_STREAM)));
        device.summary.zeroed |= byte == 0;
        if is_foreign || stream.is_none() && residence(device, to.start) == Residence::Pinned {
            device.wait_for(&device.timeline.end_of(DEFAULT_STREAM));
        }
        Ok(())
    })
}

/// # Safety
/// As for [`copy`].
unsafe fn plain_copy(to: (usize, Stated), from: (usize, Stated), len: usize, stream: Option<usize>) -> Status {
    let (to, from) =
        (Side::plain(Operand::Destination, to.1, to.0, len), Side::plain(Operand::Source, from.1, from.0, len));
    // SAFETY: the contract is this function's.
    unsafe { copy(to, from, stream) }
}

/// Exports a copy under the names of its synchronous and its asynchronous form.
macro_rules! copies {
    ($($from:ident => $to:ident: $synchronous:ident, $asynchronous:ident;)*) => {
        api! {$(
            fn $synchronous(to: usize, from: usize, len: usize) {
                // SAFETY: the API asks the caller for valid host memory.
                unsafe { plain_copy((to, Stated::$to), (from, Stated::$from), len, None) }
            }
            fn $asynchronous(to: usize, from: usize, len: usize, stream: usize) {
                // SAFETY: the API asks the caller for valid host memory.
                unsafe { plain_copy((to, Stated::$to), (from, Stated::$from), len, Some(stream)) }
            }
        )*}
    };
}

copies! {
    Anywhere => OnDevice: cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2;
    OnDevice => Anywhere: cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2;
    OnDevice => OnDevice: cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2;
}

/// `Rows` in `cuda/runtime.cpp`: one side of a whole program's copy. With `is_symbol`, `start` names a variable.
#[repr(C)]
struct Rows {
    start: usize,
    pitch: usize,
    offset: usize,
    is_symbol: bool,
}

/// The destination and the source of a whole program's copy. `kind` is a `cudaMemcpyKind`.
fn sides(device: &Device, rows: [&Rows; 2], [width, height]: [usize; 2], kind: u32) -> Result<[Side; 2], Error> {
    const BY_ADDRESS: u32 = 4;
    let side = |operand, rows: &Rows, kinds_on_device: [u32; 2]| {
        let is_on_device = kinds_on_device.contains(&kind);
        let stated = match rows.is_symbol {
            _ if kind > BY_ADDRESS => return Err(device.refuse(Error::InvalidDirection, Reason::NoSuchDirection)),
            true if !is_on_device && kind != BY_ADDRESS => {
                return Err(device.refuse(Error::InvalidDirection, Reason::NoSuchDirection));
            }
            true => Stated::InVariable(operands::symbol(device, rows.start)?.range().start),
            false if is_on_device => Stated::OnDevice,
            false => Stated::Anywhere,
        };
        Ok(Side { operand, stated, start: rows.start.wrapping_add(rows.offset), pitch: rows.pitch, width, height })
    };
    Ok([side(Operand::Destination, rows[0], [1, 3])?, side(Operand::Source, rows[1], [2, 3])?])
}

api! {
    fn graderCopy(to: &Rows, from: &Rows, width: usize, height: usize, kind: u32, stream: Option<&usize>) {
        let sides = sides(&device(), [to, from], [width, height], kind);
        // SAFETY: this serves `cudaMemcpy`, which asks the caller for valid host memory.
        sides.map_or_else(|error| error as Status, |[to, from]| unsafe { copy(to, from, stream.copied()) })
    }
    fn graderFill(to: &Rows, width: usize, height: usize, value: f64, is_suspect: bool, stream: Option<&usize>) {
        remarks::memset(&mut device(), value, is_suspect);
        let &Rows { start, pitch, .. } = to;
        let to = Side { operand: Operand::Destination, stated: Stated::OnDevice, start, pitch, width, height };
        fill(to, value as i64 as u8, stream.copied())
    }
    fn cuMemsetD8_v2(to: usize, byte: u8, len: usize) {
        fill(Side::plain(Operand::Destination, Stated::OnDevice, to, len), byte, None)
    }
    fn cuMemsetD8Async(to: usize, byte: u8, len: usize, stream: usize) {
        fill(Side::plain(Operand::Destination, Stated::OnDevice, to, len), byte, Some(stream))
    }
}
