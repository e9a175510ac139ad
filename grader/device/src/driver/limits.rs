//! The GPU that the CPU device describes itself as: compute capability 8.0, with one multiprocessor for each core.

use grader_checkers::WARP;

pub const THREADS: usize = 1024;
pub const BLOCK: [u32; 3] = [1024, 1024, 64];
pub const GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const SHARED: usize = 48 << 10;
pub const SHARED_OPT_IN: usize = 163 << 10;
const SHARED_PER_MULTIPROCESSOR: usize = 164 << 10;
pub const THREADS_PER_MULTIPROCESSOR: usize = 2048;
const BLOCKS_PER_MULTIPROCESSOR: usize = 32;
/// The driver keeps this much shared memory of each block for itself.
const SHARED_RESERVED: usize = 1 << 10;
const LAST_ATTRIBUTE: u32 = 150;

/// A cooperative launch is refused only if it would not fit on so many, as it may be written for a large GPU.
pub const MULTIPROCESSORS_OF_ANY_GPU: usize = 192;

/// A measured run must give the same numbers on every machine.
const MULTIPROCESSORS_WHEN_MEASURED: usize = 8;

pub fn multiprocessors() -> usize {
    if *crate::calls::MEASURED {
        MULTIPROCESSORS_WHEN_MEASURED
    } else {
        std::thread::available_parallelism().map_or(1, usize::from)
    }
}

/// The value of a `CUdevice_attribute`; 0 for a feature that the device lacks.
pub fn attribute(attribute: u32) -> Option<usize> {
    Some(match attribute {
        1 => THREADS,
        2..=4 => BLOCK[attribute as usize - 2] as usize,
        5..=7 => GRID[attribute as usize - 5] as usize,
        8 => SHARED,
        9 => 64 << 10, // constant memory
        10 => WARP,
        11 => i32::MAX as usize, // pitch
        12 | 82 => 64 << 10,     // registers
        13 | 36 => 1_000_000,    // clocks, in kHz: `clock64` counts nanoseconds
        14 => 512,               // texture alignment
        16 => multiprocessors(),
        51 => 32,      // alignment of a texture's pitch
        37 => 64,      // memory bus width
        38 => 1 << 20, // L2 cache
        39 => THREADS_PER_MULTIPROCESSOR,
        75 => 8, // compute capability, major
        81 => SHARED_PER_MULTIPROCESSOR,
        97 => SHARED_OPT_IN,
        106 => BLOCKS_PER_MULTIPROCESSOR,
        111 => SHARED_RESERVED,
        // Overlap, mapped memory, concurrent kernels, copy engines, unified addressing, priorities, managed memory.
        15 | 19 | 31 | 40 | 41 | 78 | 83 | 89 => 1,
        95 => 1, // cooperative launches
        0 | LAST_ATTRIBUTE.. => return None,
        _ => 0,
    })
}

/// How many such blocks fit on a multiprocessor. Registers never limit them here.
pub fn resident_blocks(threads: usize, shared: usize) -> usize {
    if threads == 0 || threads > THREADS {
        return 0;
    }
    let by_threads = THREADS_PER_MULTIPROCESSOR / threads.next_multiple_of(WARP);
    by_threads.min(SHARED_PER_MULTIPROCESSOR / shared.saturating_add(SHARED_RESERVED)).min(BLOCKS_PER_MULTIPROCESSOR)
}
