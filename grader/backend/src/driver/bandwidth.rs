//! How fast a device copies.

use super::{Driver, Question, median};
use anyhow::Result;
use cudarc::driver::{CudaContext, CudaStream, DriverError, sys::CUevent_flags::CU_EVENT_DEFAULT};
use serde::{Deserialize, Serialize};

const WARM_UPS: usize = 2;
pub const RUNS: usize = 9;
const SMALLEST: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Memory {
    Pageable,
    Pinned,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Transfer {
    pub direction: Direction,
    /// The host's side, if there is one.
    pub memory: Option<Memory>,
    pub bytes: usize,
}

#[derive(Serialize)]
pub struct Rate {
    pub direction: Direction,
    pub memory: Option<Memory>,
    pub bytes: usize,
    pub ms: f64,
    /// On the device this counts each byte twice, as it is read and written.
    pub gb_per_s: f64,
}

impl Driver {
    /// Far past any GPU's cache.
    fn largest(&self) -> usize {
        if self.emulated.is_some() { 64 << 20 } else { 256 << 20 }
    }

    fn rates(&self, transfers: Vec<Transfer>) -> Result<Vec<Rate>> {
        let times: Vec<f64> = self.ask(&Question::Copies(transfers.clone()))?;
        let rate = |(Transfer { direction, memory, bytes }, ms): (Transfer, f64)| {
            let moved = if memory.is_none() { 2 * bytes } else { bytes };
            Rate { direction, memory, bytes, ms, gb_per_s: moved as f64 / ms / 1e6 }
        };
        Ok(transfers.into_iter().zip(times).map(rate).collect())
    }

    /// Each kind of copy in turn, from the smallest size to the largest.
    pub fn bandwidth(&self, memories: &[Memory]) -> Result<Vec<Rate>> {
        let with_host = [Direction::HostToDevice, Direction::DeviceToHost]
            .map(|way| memories.iter().map(move |&memory| (way, Some(memory))));
        let kinds = with_host.into_iter().flatten().chain([(Direction::DeviceToDevice, None)]);
        let sizes = || {
            std::iter::successors(Some(SMALLEST), |bytes| Some(4 * bytes)).take_while(|&bytes| bytes <= self.largest())
        };
        self.rates(
            kinds
                .flat_map(|(direction, memory)| sizes().map(move |bytes| Transfer { direction, memory, bytes }))
                .collect(),
        )
    }

    /// In GB/s, read and written: the most that a kernel can hope for.
    pub fn copy_rate(&self) -> Result<f64> {
        Ok(self.rates(vec![Transfer { direction: Direction::DeviceToDevice, memory: None, bytes: self.largest() }])?[0]
            .gb_per_s)
    }
}

fn median_ms(stream: &CudaStream, mut copy: impl FnMut() -> Result<(), DriverError>) -> Result<f64, DriverError> {
    let event = || stream.context().new_event(Some(CU_EVENT_DEFAULT));
    let (start, stop, mut times) = (event()?, event()?, Vec::new());
    for _ in 0..WARM_UPS + RUNS {
        start.record(stream)?;
        copy()?;
        stop.record(stream)?;
        times.push(start.elapsed_ms(&stop)?.into());
    }
    Ok(median(times.split_off(WARM_UPS)))
}

pub(super) fn time(transfers: &[Transfer]) -> Result<Vec<f64>, DriverError> {
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let one = |&Transfer { direction, memory, bytes }: &Transfer| {
        let mut on_device = stream.alloc_zeros::<u8>(bytes)?;
        let (mut pageable, mut pinned);
        let on_host = match memory {
            None => {
                let source = stream.alloc_zeros::<u8>(bytes)?;
                return median_ms(&stream, || stream.memcpy_dtod(&source, &mut on_device));
            }
            Some(Memory::Pageable) => {
                pageable = vec![0; bytes];
                &mut pageable[..]
            }
            Some(Memory::Pinned) => {
                // SAFETY: it is filled below, before anything reads it. Without flags it is not write-combined.
                pinned = unsafe { context.alloc_pinned_with_flags::<u8>(bytes, 0) }?;
                pinned.as_mut_slice()?
            }
        };
        on_host.fill(1);
        match direction {
            Direction::HostToDevice => median_ms(&stream, || stream.memcpy_htod(on_host, &mut on_device)),
            _ => median_ms(&stream, || stream.memcpy_dtoh(&on_device, on_host)),
        }
    };
    transfers.iter().map(one).collect()
}
