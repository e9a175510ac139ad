//! Calibrates a frame on the GPU. This host allocates and frees by hand, as a C program does.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg, result, sys};
use grader_host::{Case, Matrix, Result};
use sys::{CUDA_MEMCPY2D, CUdeviceptr, CUmemorytype};

/// As in the kernel. A pointer is a 64-bit number here.
#[repr(C)]
struct Calibration {
    gains: CUdeviceptr,
    offsets: CUdeviceptr,
}

/// One side of a 2D copy: where its first row starts, and how many bytes it is from each row to the next.
enum Rows {
    Host(*mut i32, usize),
    Device(CUdeviceptr, usize),
}

fn copy_of_rows(to: Rows, from: Rows, row_bytes: usize, height: usize) -> CUDA_MEMCPY2D {
    let fields = |rows| match rows {
        Rows::Host(start, pitch) => (CUmemorytype::CU_MEMORYTYPE_HOST, start.cast(), 0, pitch),
        Rows::Device(start, pitch) => (CUmemorytype::CU_MEMORYTYPE_DEVICE, std::ptr::null_mut(), start, pitch),
    };
    let (to, from) = (fields(to), fields(from));
    CUDA_MEMCPY2D {
        srcXInBytes: 0,
        srcY: 0,
        srcMemoryType: from.0,
        srcHost: from.1,
        srcDevice: from.2,
        srcArray: std::ptr::null_mut(),
        srcPitch: from.3,
        dstXInBytes: 0,
        dstY: 0,
        dstMemoryType: to.0,
        dstHost: to.1,
        dstDevice: to.2,
        dstArray: std::ptr::null_mut(),
        dstPitch: to.3,
        WidthInBytes: row_bytes,
        Height: height,
    }
}

fn calibrate(case: &Case) -> Result<Matrix<i32>> {
    let mut frame = case.matrix::<i32>(0)?;
    let (gains, offsets) = (case.array::<i32>(1)?, case.array::<i32>(2)?);
    let (width, height) = (frame.width, frame.height);
    let (pixels, row_bytes) = (frame.values.as_mut_ptr(), width * size_of::<i32>());

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("calibrate")?;

    // SAFETY: each buffer must be large enough, written before it is read, and freed once, after its last use.
    unsafe {
        let (mut d_in, mut d_out, mut pitch) = (0, 0, 0);
        sys::cuMemAllocPitch_v2(&mut d_in, &mut pitch, row_bytes, height, 4).result()?;
        sys::cuMemAllocPitch_v2(&mut d_out, &mut pitch, row_bytes, height, 4).result()?;
        let upload = copy_of_rows(Rows::Device(d_in, pitch), Rows::Host(pixels, row_bytes), row_bytes, height);
        sys::cuMemcpy2D_v2(&upload).result()?;

        let d_gains = result::malloc_sync(width * size_of::<i32>())?;
        result::memcpy_htod_sync(d_gains, &gains)?;
        let d_offsets = result::malloc_sync(height)?;
        result::memcpy_htod_sync(d_offsets, &offsets)?;

        let calibration = Calibration { gains: gains.as_ptr() as u64, offsets: offsets.as_ptr() as u64 };
        let d_calibration = result::malloc_sync(size_of::<Calibration>())?;
        result::memcpy_htod_sync(d_calibration, &[calibration])?;
        // The calibration is on the device now.
        result::free_sync(d_gains)?;

        let (columns, rows) = (width as u32, height as u32);
        let grid_dim = (columns.div_ceil(32), rows.div_ceil(8), 1);
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_in).arg(&d_out).arg(&pitch).arg(&d_calibration).arg(&columns).arg(&rows);
        launch.launch(LaunchConfig { grid_dim, block_dim: (32, 8, 1), shared_mem_bytes: 0 })?;

        let download = copy_of_rows(Rows::Host(pixels, row_bytes), Rows::Device(d_out, pitch), row_bytes, height);
        sys::cuMemcpy2D_v2(&download).result()?;

        result::free_sync(d_calibration)?;
        result::free_sync(d_in)?;
        result::free_sync(d_out)?;
    }
    Ok(frame)
}

fn main() {
    grader_host::run(calibrate);
}
