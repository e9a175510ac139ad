//! Loading a kernel file, and finding its kernels and variables. A module's handle is its index, counted from 1.

use super::{Error, Out, Text, api, call};
use crate::{
    module::{Kernel, Module},
    state::Device,
};
use grader_protocol::{History, Problem, Reason};
use std::{
    ffi::{CStr, OsStr},
    os::unix::ffi::OsStrExt,
    sync::atomic::Ordering::Relaxed,
};

fn module(device: &Device, handle: usize) -> Result<&'static Module, Error> {
    device.modules.get(handle.wrapping_sub(1)).copied().ok_or(Error::InvalidHandle)
}

/// Returns the module's handle.
///
/// # Safety
/// If `path` is a library, it must be a kernel file that the grader has built.
unsafe fn load(device: &mut Device, path: &CStr) -> Result<usize, Error> {
    let file = std::fs::read(OsStr::from_bytes(path.to_bytes())).map_err(|_| Error::FileNotFound)?;
    // SAFETY: the contract covers the file, and no kernel runs while the device is locked.
    let opened = unsafe { Module::open(path, &file) }.ok_or(Error::InvalidImage)?;
    if let Some(index) = device.modules.iter().position(|known| known.locals as usize == opened.locals as usize) {
        // SAFETY: no kernel runs while the device is locked.
        unsafe { device.modules[index].reset() };
        return Ok(index + 1);
    }
    device.modules.push(Box::leak(Box::new(opened)));
    Ok(device.modules.len())
}

fn missing_kernel(module: &Module, wanted: &str) -> Problem {
    let describe = |kernel: &Kernel| Some((kernel.name.clone(), module.site(kernel.function)?));
    Problem::MissingKernel { wanted: wanted.into(), present: module.kernels.iter().filter_map(describe).collect() }
}

api! {
    fn cuModuleLoad(handle: Out<usize>, path: Text) {
        call(|device| {
            // SAFETY: the API asks the caller for a module that was built for this device.
            let loaded = unsafe { load(device, path.get()?) }?;
            handle.put(loaded)
        })
    }
    fn cuModuleUnload(_: usize) { call(|_| Ok(())) }
    fn cuModuleGetFunction(function: Out<*const Kernel>, handle: usize, name: Text) {
        call(|device| {
            let name = name.get()?.to_string_lossy();
            let module = module(device, handle)?;
            let Some(kernel) = module.kernels.iter().find(|kernel| kernel.name == name) else {
                device.report(missing_kernel(module, &name), Vec::new(), History::default());
                return Err(Error::NotFound);
            };
            function.put(kernel)
        })
    }
    fn cuModuleGetGlobal_v2(pointer: Out<usize>, len: Out<usize>, handle: usize, name: Text) {
        call(|device| {
            let name = name.get()?.to_string_lossy();
            let Some(variable) = module(device, handle)?.globals.iter().find(|variable| variable.symbol == name) else {
                return Err(device.refuse(Error::NotFound, Reason::NoSuchVariable { name: name.into() }));
            };
            variable.is_exposed.store(true, Relaxed);
            // Either result may be declined with a null pointer.
            pointer.put(variable.range().start).or(len.put(variable.range().len()))
        })
    }
}
