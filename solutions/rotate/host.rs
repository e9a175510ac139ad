//! Turns a picture on the GPU, through a texture. cudarc has no safe types for those, so this calls the driver itself.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg, sys::*};
use grader_host::{Case, Image, Result};
use std::ptr::{null, null_mut};

/// Puts the picture in a CUDA array. A texel cannot have three channels, so each gets a fourth.
fn upload(image: &Image) -> Result<CUarray> {
    let texels: Vec<[u8; 4]> = image.bytes.chunks(3).map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
    let row_bytes = image.width * size_of::<[u8; 4]>();

    let format = CUarray_format::CU_AD_FORMAT_UNSIGNED_INT8;
    let shape = CUDA_ARRAY_DESCRIPTOR { Width: image.width, Height: image.height, Format: format, NumChannels: 4 };
    let mut array = null_mut();
    // SAFETY: both pointers are to local variables.
    unsafe { cuArrayCreate_v2(&mut array, &shape) }.result()?;

    let copy = CUDA_MEMCPY2D {
        srcXInBytes: 0,
        srcY: 0,
        srcMemoryType: CUmemorytype::CU_MEMORYTYPE_HOST,
        srcHost: texels.as_ptr().cast(),
        srcDevice: 0,
        srcArray: null_mut(),
        srcPitch: row_bytes,
        dstXInBytes: 0,
        dstY: 0,
        dstMemoryType: CUmemorytype::CU_MEMORYTYPE_ARRAY,
        dstHost: null_mut(),
        dstDevice: 0,
        dstArray: array,
        dstPitch: 0,
        WidthInBytes: row_bytes,
        Height: image.height,
    };
    // SAFETY: `texels` holds that many rows of that length.
    unsafe { cuMemcpy2D_v2(&copy) }.result()?;
    Ok(array)
}

/// A texture object is the array, together with the way in which it is read.
fn texture_of(array: CUarray) -> Result<CUtexObject> {
    // SAFETY: zeros are a valid value of each field of both.
    let (mut resource, mut reading): (CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC) = unsafe { std::mem::zeroed() };
    resource.resType = CUresourcetype::CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;

    reading.flags = CU_TRSF_NORMALIZED_COORDINATES;
    reading.addressMode = [CUaddress_mode::CU_TR_ADDRESS_MODE_MIRROR; 3];
    reading.filterMode = CUfilter_mode::CU_TR_FILTER_MODE_LINEAR;

    let mut texture = 0;
    // SAFETY: the pointers are to local variables, and the last may be null.
    unsafe { cuTexObjectCreate(&mut texture, &resource, &reading, null()) }.result()?;
    Ok(texture)
}

fn rotate(case: &Case) -> Result<Image> {
    let image = case.image()?;
    let (width, height) = (image.width as u32, image.height as u32);
    let radians = case.number("degrees")?.to_radians() as f32;

    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("rotatePicture")?;

    let array = upload(&image)?;
    let texture = texture_of(array)?;
    // SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut output = unsafe { stream.alloc::<u8>(image.bytes.len()) }?;

    let grid_dim = (width.div_ceil(16), height.div_ceil(16), 1);
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&texture).arg(&mut output).arg(&width).arg(&height).arg(&radians);
    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe { launch.launch(LaunchConfig { grid_dim, block_dim: (16, 16, 1), shared_mem_bytes: 0 }) }?;
    let bytes = stream.clone_dtoh(&output)?;

    // SAFETY: the download has waited for the kernel, so nothing uses these any more.
    unsafe {
        cuTexObjectDestroy(texture).result()?;
        cuArrayDestroy(array).result()?;
    }
    Ok(image.with_bytes(bytes))
}

fn main() {
    grader_host::run(rotate);
}
