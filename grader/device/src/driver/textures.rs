//! The table of texture objects, which `cuda/libraries/textures.cpp` samples, and the driver's calls for textures,
//! arrays and 2D copies. An array is an allocation with its rows packed tightly, and its handle is its address.

use super::{
    Error, Out, SUCCESS, Status, api, copies, memory,
    operands::{Side, Stated},
};
use crate::state::device;
use grader_protocol::{MemoryKind, Operand, Reason};
use std::{
    collections::BTreeMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// A handle is used again once so many more have been made.
const MOST: usize = 1 << 16;

/// `Texture` in `cuda/libraries/textures.cpp`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Texture {
    data: usize,
    /// The bits of each of four channels, and then a `cudaChannelFormatKind`.
    format: [u32; 5],
    extent: [usize; 3],
    pitch: usize,
    address_modes: [u32; 3],
    filter_mode: u32,
    normalises_values: u32,
    _srgb: u32,
    border: [f32; 4],
    normalises_places: u32,
    _mipmaps: [u32; 7],
}

// SAFETY: zeros are a valid value of each field.
const NO_TEXTURE: Texture = unsafe { std::mem::zeroed() };

/// A handle is one more than an index. It is written only while the device is locked, so while no kernel reads it.
#[unsafe(export_name = "graderTextures")]
static mut TEXTURES: [Texture; MOST] = [NO_TEXTURE; MOST];

fn store(index: usize, texture: Texture) {
    let _locked = device();
    // SAFETY: the lock keeps every other writer and every kernel away, and the index is checked.
    unsafe { TEXTURES[index] = texture };
}

fn add(texture: Texture) -> u64 {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let index = MADE.fetch_add(1, Relaxed) % MOST;
    store(index, texture);
    index as u64 + 1
}

/// A `CUarray_format`, and a number of channels.
#[repr(C)]
#[derive(Clone, Copy)]
struct Format(u32, u32);

/// `CUDA_ARRAY_DESCRIPTOR`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Array {
    width: usize,
    height: usize,
    format: Format,
}

/// `CUDA_RESOURCE_DESC`, with the fields of its largest kind. Linear memory has its size in `width`.
#[repr(C)]
struct Resource {
    kind: u32,
    start: usize,
    format: Format,
    width: usize,
    height: usize,
    pitch: usize,
}

/// `CUDA_TEXTURE_DESC`.
#[repr(C)]
struct Reading {
    address_modes: [u32; 3],
    filter_mode: u32,
    flags: u32,
    _mipmaps: [u32; 5],
    border: [f32; 4],
}

/// One half of `CUDA_MEMCPY2D`.
#[repr(C)]
struct Corner {
    x: usize,
    y: usize,
    memory_type: u32,
    host: usize,
    device: usize,
    array: usize,
    pitch: usize,
}

#[repr(C)]
struct Copy2D {
    from: Corner,
    to: Corner,
    width: usize,
    height: usize,
}

fn arrays() -> MutexGuard<'static, BTreeMap<usize, Array>> {
    static ARRAYS: Mutex<BTreeMap<usize, Array>> = Mutex::new(BTreeMap::new());
    ARRAYS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refuse(rule: &str, name: &str, given: usize) -> Error {
    let reason = Reason::Library { rule: rule.into(), name: name.into(), given: given as i64, limit: 0 };
    device().refuse(Error::InvalidValue, reason)
}

fn array(handle: usize) -> Result<Array, Error> {
    let known = arrays().get(&handle).copied();
    known.ok_or_else(|| refuse("no-handle", "cuArrayCreate", 0))
}

impl Format {
    const FLOAT: u32 = 2;

    /// As in [`Texture`].
    fn channels(self) -> Result<[u32; 5], Error> {
        let (bits, kind) = match self {
            Self(code @ 1..=3, 1 | 2 | 4) => (8 << (code - 1), 1),
            Self(code @ 8..=10, 1 | 2 | 4) => (8 << (code - 8), 0),
            Self(bits @ (16 | 32), 1 | 2 | 4) => (bits, Self::FLOAT),
            _ => return Err(refuse("channels", "", 0)),
        };
        Ok(std::array::from_fn(|at| if at == 4 { kind } else { bits * u32::from((at as u32) < self.1) }))
    }

    fn bytes(self) -> Result<usize, Error> {
        Ok((self.channels()?[0] / 8 * self.1) as usize)
    }
}

fn create_array(handle: Out<usize>, array: Array) -> Result<Status, Error> {
    let array = Array { height: array.height.max(1), ..array };
    let (len, mut start) = (array.format.bytes()?.saturating_mul(array.width).saturating_mul(array.height), 0);
    // SAFETY: the variable outlives the call.
    let status = memory::allocate(unsafe { Out::to(&mut start) }, len, MemoryKind::Device, None);
    if status == SUCCESS {
        arrays().insert(start, array);
        handle.put(start)?;
    }
    Ok(status)
}

fn describe(resource: &Resource, reading: &Reading) -> Result<Texture, Error> {
    const ARRAY: u32 = 0;
    const LINEAR: u32 = 2;
    const READS_INTEGERS: u32 = 1;
    const NORMALISES_PLACES: u32 = 2;
    let &Resource { kind, start, format, width, height, pitch } = resource;
    let (format, width, height, pitch) = match kind {
        ARRAY => array(start).and_then(|it| Ok((it.format, it.width, it.height, it.width * it.format.bytes()?)))?,
        _ if start == 0 || !start.is_multiple_of(512) => return Err(refuse("texture-start", "", 0)),
        LINEAR => (format, width / format.bytes()?, 1, width),
        _ if !pitch.is_multiple_of(32) => return Err(refuse("texture-pitch", "", pitch)),
        _ => (format, width, height, pitch),
    };
    let format = format.channels()?;
    let normalises_values = format[4] != Format::FLOAT && format[0] < 32 && reading.flags & READS_INTEGERS == 0;
    if width == 0 || height == 0 {
        return Err(refuse("negative-size", "", 0));
    }
    let &Reading { address_modes, filter_mode, border, .. } = reading;
    Ok(Texture {
        data: start,
        format,
        extent: [width, height, 1],
        pitch,
        address_modes,
        // The driver accepts a filter on integers, which then has no effect.
        filter_mode: if format[4] == Format::FLOAT || normalises_values { filter_mode } else { 0 },
        normalises_values: normalises_values.into(),
        border,
        normalises_places: (reading.flags & NORMALISES_PLACES != 0).into(),
        ..NO_TEXTURE
    })
}

impl Corner {
    fn side(&self, operand: Operand, width: usize, height: usize) -> Result<Side, Error> {
        let (stated, start, pitch) = match self.memory_type {
            1 => (Stated::Anywhere, self.host, self.pitch),
            2 => (Stated::OnDevice, self.device, self.pitch),
            3 => array(self.array).and_then(|it| Ok((Stated::OnDevice, self.array, it.width * it.format.bytes()?)))?,
            4 => (Stated::Anywhere, self.device, self.pitch),
            _ => return Err(device().refuse(Error::InvalidValue, Reason::NoSuchDirection)),
        };
        let start = start.wrapping_add(self.y.wrapping_mul(pitch)).wrapping_add(self.x);
        // The pitch of a single row means nothing, and is often left at 0.
        Ok(Side { operand, stated, start, pitch: if height == 1 { pitch.max(width) } else { pitch }, width, height })
    }
}

/// # Safety
/// A side on the host must be valid for its rows.
unsafe fn copy(&Copy2D { ref from, ref to, width, height }: &Copy2D, stream: Option<usize>) -> Status {
    let sides = || Ok([to.side(Operand::Destination, width, height)?, from.side(Operand::Source, width, height)?]);
    // SAFETY: the contract is this function's.
    let copied = sides().map(|[to, from]| unsafe { copies::copy(to, from, stream) });
    // This call gives one error for any wrong argument.
    match copied.unwrap_or_else(|error: Error| error as Status) {
        status if status == Error::InvalidPitch as Status => Error::InvalidValue as Status,
        status => status,
    }
}

api! {
    fn cuArrayCreate_v2(handle: Out<usize>, array: &Array) {
        create_array(handle, *array).unwrap_or_else(|error| error as Status)
    }
    fn cuArrayDestroy(handle: usize) { memory::free(handle, &[MemoryKind::Device]) }

    fn cuMemcpy2D_v2(request: &Copy2D) {
        // SAFETY: the API asks the caller for valid host memory.
        unsafe { copy(request, None) }
    }
    fn cuMemcpy2DUnaligned_v2(request: &Copy2D) {
        // SAFETY: as above.
        unsafe { copy(request, None) }
    }
    fn cuMemcpy2DAsync_v2(request: &Copy2D, stream: usize) {
        // SAFETY: as above.
        unsafe { copy(request, Some(stream)) }
    }

    fn graderAddTexture(handle: Out<u64>, texture: &Texture) { handle.answer(add(*texture)) }
    fn cuTexObjectCreate(handle: Out<u64>, resource: &Resource, reading: &Reading, _: usize) {
        describe(resource, reading).map_or_else(|error| error as Status, |texture| handle.answer(add(texture)))
    }
    fn cuTexObjectDestroy(handle: usize) {
        if (1..=MOST).contains(&handle) {
            store(handle - 1, NO_TEXTURE);
        }
        SUCCESS
    }
}
