//! What each device says of itself.

use super::{Driver, Question};
use anyhow::Result;
use cudarc::driver::{DriverError, result, sys::CUdevice_attribute::*};
use grader_model::protocol::CPU_DEVICE_NAME;
use serde::{Deserialize, Serialize};

/// Sizes are in bytes. The CPU device has no cores, clocks or bus worth stating.
#[derive(Serialize, Deserialize)]
pub struct Properties {
    pub index: i32,
    pub name: String,
    pub compute_capability: String,
    pub multiprocessors: i32,
    pub cores: Option<i32>,
    pub clock_mhz: Option<f64>,
    pub memory_clock_mhz: Option<f64>,
    pub memory: usize,
    pub memory_bus_bits: Option<i32>,
    pub peak_gb_per_s: Option<f64>,
    pub l2_cache: Option<i32>,
    pub shared_per_block: i32,
    pub shared_per_block_opt_in: i32,
    pub shared_per_multiprocessor: i32,
    pub registers_per_block: i32,
    pub warp_size: i32,
    pub threads_per_block: i32,
    pub threads_per_multiprocessor: i32,
    pub blocks_per_multiprocessor: i32,
    pub block_limits: [i32; 3],
    pub grid_limits: [i32; 3],
}

impl Driver {
    pub fn properties(&self) -> Result<Vec<Properties>> {
        self.ask(&Question::Properties)
    }
}

/// A multiprocessor's 32-bit float lanes, which no driver call gives.
fn cores_each(major: i32, minor: i32) -> Option<i32> {
    match (major, minor) {
        (3, _) => Some(192),
        (6, 0) | (7, _) | (8, 0) => Some(64),
        (5..=12, _) => Some(128),
        _ => None,
    }
}

/// Opens no context, so that it also works on a GPU that another job holds.
pub(super) fn read() -> Result<Vec<Properties>, DriverError> {
    result::init()?;
    (0..result::device::get_count()?).map(of).collect()
}

fn of(index: i32) -> Result<Properties, DriverError> {
    let device = result::device::get(index)?;
    // SAFETY: the driver has just given this handle.
    let get = |attribute| unsafe { result::device::get_attribute(device, attribute) };
    let name = result::device::get_name(device)?;
    let real = |attribute| get(attribute).ok().filter(|&value| value > 0 && name != CPU_DEVICE_NAME);
    let megahertz = |attribute| real(attribute).map(|kilohertz| f64::from(kilohertz) / 1e3);
    let (major, minor) =
        (get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?, get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?);
    let (memory_clock_mhz, memory_bus_bits) =
        (megahertz(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE), real(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH));
    Ok(Properties {
        index,
        compute_capability: format!("{major}.{minor}"),
        multiprocessors: get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        cores: real(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
            .zip(cores_each(major, minor))
            .map(|(count, each)| count * each),
        clock_mhz: megahertz(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
        memory_clock_mhz,
        // SAFETY: as above.
        memory: unsafe { result::device::total_mem(device) }?,
        memory_bus_bits,
        // The bus moves data twice a cycle.
        peak_gb_per_s: memory_clock_mhz.zip(memory_bus_bits).map(|(clock, bits)| 2.0 * clock * f64::from(bits) / 8e3),
        l2_cache: real(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        shared_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
        shared_per_block_opt_in: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
        shared_per_multiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?,
        registers_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)?,
        warp_size: get(CU_DEVICE_ATTRIBUTE_WARP_SIZE)?,
        threads_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        threads_per_multiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
        blocks_per_multiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)?,
        block_limits: [
            get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?,
            get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?,
            get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?,
        ],
        grid_limits: [
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)?,
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y)?,
            get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)?,
        ],
        name,
    })
}
