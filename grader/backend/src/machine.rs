//! The tools and the device that this machine offers.

use crate::{
    build::{Cxx, Nvcc, Options, Support},
    cache::Cache,
    driver::{Gpu, LastGpu},
};
use anyhow::{Result, bail};
use grader_model::{Absence, MachineFault, Note, Target, protocol::CPU_DEVICE_NAME};
use grader_sys::{files::Scratch, process::joined};
use std::thread;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Device {
    /// The GPU if there is one, and nvcc to build for it
    #[default]
    Auto,
    Gpu,
    /// The CPU device, which runs your kernel without a GPU
    Cpu,
}

pub struct Machine {
    pub cache: Cache,
    pub support: Support,
    /// It is always there with a GPU.
    pub nvcc: Option<Nvcc>,
    pub gpu: Option<Gpu>,
    pub notes: Vec<Note>,
    /// How to build the kernel, in place of what its Makefile says.
    pub recipe: Option<Options>,
}

impl Machine {
    pub fn find(cache: Cache, device: Device) -> Result<Self> {
        Self::with_probe(cache, device, Gpu::find)
    }

    /// A driver is slow to answer, so the work starts on the GPU that was here last, and is done again if that has changed.
    pub fn while_finding<T>(cache: Cache, device: Device, work: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let last = LastGpu::of_this_machine(&cache);
        let Some(known) = last.read().filter(|_| device != Device::Cpu) else {
            return work(&Self::with_probe(cache, device, || Gpu::find().inspect(|found| last.write(found)))?);
        };
        let (found, result) = thread::scope(|scope| {
            let found = scope.spawn(Gpu::find);
            let machine = Self::with_probe(cache.clone(), device, || Ok(Ok(known.clone())));
            let result = machine.and_then(|machine| work(&machine));
            (joined(found), result)
        });
        let found = found?;
        if found.as_ref() == Ok(&known) {
            return result;
        }
        last.write(&found);
        work(&Self::with_probe(cache, device, || Ok(found))?)
    }

    fn with_probe(
        cache: Cache,
        device: Device,
        probe: impl FnOnce() -> Result<Result<Gpu, Absence>> + Send,
    ) -> Result<Self> {
        let (probed, support, nvcc) = thread::scope(|scope| {
            let probe = (device != Device::Cpu).then(|| scope.spawn(probe));
            let support = scope.spawn(|| Support::build(&cache, Cxx::find_again(&cache)?));
            let nvcc = Nvcc::find();
            (probe.map(joined).transpose(), joined(support), nvcc)
        });
        let mut machine = Self { support: support?, nvcc: nvcc?, cache, gpu: None, notes: Vec::new(), recipe: None };
        match probed? {
            Some(Ok(gpu)) => machine.take_if_usable(gpu, device == Device::Gpu)?,
            Some(Err(absence)) if device == Device::Gpu => bail!(MachineFault::NoGpu { absence }),
            // Nobody expects a GPU on a machine without a driver.
            Some(Err(Absence::NoDriver)) | None => {}
            Some(Err(absence)) => machine.notes.push(Note::NoGpu { absence }),
        }
        machine.notes.extend(machine.nvcc.is_none().then_some(Note::NoNvcc));
        Ok(machine)
    }

    /// A GPU is usable if nvcc can build for it. If not, that is an error when it is required, and otherwise a note.
    fn take_if_usable(&mut self, gpu: Gpu, is_required: bool) -> Result<()> {
        let Some(nvcc) = &self.nvcc else {
            anyhow::ensure!(!is_required, MachineFault::GpuNeedsNvcc { gpu: gpu.name });
            self.notes.push(Note::GpuWithoutNvcc { gpu: gpu.name });
            return Ok(());
        };
        match gpu.accept(nvcc).and_then(|()| nvcc.prove_once(&self.cache, &self.support.cxx.name, &gpu.architecture)) {
            Ok(()) => self.gpu = Some(gpu),
            Err(error) if is_required => return Err(error),
            Err(error) => self.notes.push(Note::GpuUnusable { gpu: gpu.name, fault: fault_of(error) }),
        }
        Ok(())
    }

    /// The CPU device alone, for trials of edits. What they build goes with the folder.
    pub fn for_trials(cache: &Cache, recipe: Option<Options>) -> Result<(Self, Scratch)> {
        let support = Support::build(cache, Cxx::find_again(cache)?)?;
        let (cache, folder) = cache.with_a_throwaway()?;
        Ok((Self { cache, support, nvcc: None, gpu: None, notes: Vec::new(), recipe }, folder))
    }

    pub fn target(&self) -> Target {
        self.gpu.as_ref().map_or_else(|| Target::cpu(CPU_DEVICE_NAME), |gpu| Target::gpu(&gpu.name))
    }

    /// The value of `--device` that chooses the same target again.
    pub fn device(&self) -> Device {
        if self.gpu.is_some() { Device::Gpu } else { Device::Cpu }
    }

    pub(crate) fn architecture(&self) -> Option<&str> {
        self.gpu.as_ref().map(|gpu| gpu.architecture.as_str())
    }

    /// nvcc, if it is what builds for the target.
    pub(crate) fn nvcc_for_gpu(&self) -> Option<&Nvcc> {
        self.nvcc.as_ref().filter(|_| self.gpu.is_some())
    }
}

/// An error as data that evidence can hold.
pub(crate) fn fault_of(error: anyhow::Error) -> MachineFault {
    error.downcast().unwrap_or_else(|error| MachineFault::System { cause: format!("{error:#}") })
}
