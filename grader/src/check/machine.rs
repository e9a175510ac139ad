//! The tools and the device that this machine offers, and an exercise's artifacts for them.

use crate::{
    build::{Cache, Cxx, Nvcc, Options, Refusal, cpu, host, make, nvcc::Unusable, support::Support},
    lab::{HOST, Sources},
    process::joined,
    report::DeviceReport,
    run::{Gpu, gpu},
};
use anyhow::{Result, anyhow, bail};
use grader_protocol::CPU_DEVICE_NAME;
use std::{path::PathBuf, thread};

pub const WITHOUT_NVCC: &str = "nvcc did not run, as none was found; it refuses some code that passes here";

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
    /// Always there with a GPU.
    pub nvcc: Option<Nvcc>,
    pub gpu: Option<Gpu>,
    pub notes: Vec<String>,
    /// How to build the kernel, in place of what its Makefile says.
    pub recipe: Option<Options>,
}

pub struct Artifacts {
    pub options: Options,
    pub host: PathBuf,
    /// Missing only on a GPU, when the CPU device lacks a feature.
    pub for_cpu: Option<PathBuf>,
    /// Missing only on the CPU device, when nvcc did not run.
    pub cubin: Option<PathBuf>,
    pub notes: Vec<String>,
}

impl Machine {
    pub fn find(cache: Cache, device: Device) -> Result<Self> {
        Self::around(cache, device, gpu::find)
    }

    /// A driver is slow to answer, so the work starts on the GPU that was here last, and is done again if that has changed.
    pub fn while_finding<T>(cache: Cache, device: Device, work: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let note = gpu::Note::of_this_machine(&cache);
        let Some(known) = note.read().filter(|_| device != Device::Cpu) else {
            return work(&Self::around(cache, device, || gpu::find().inspect(|found| note.write(found)))?);
        };
        let (found, result) = thread::scope(|scope| {
            let found = scope.spawn(gpu::find);
            let result =
                Self::around(cache.clone(), device, || Ok(Ok(known.clone()))).and_then(|machine| work(&machine));
            (joined(found), result)
        });
        let found = found?;
        if found.as_ref().ok() == Some(&known) {
            return result;
        }
        note.write(&found);
        work(&Self::around(cache, device, || Ok(found))?)
    }

    fn around(
        cache: Cache,
        device: Device,
        probe: impl FnOnce() -> Result<Result<Gpu, gpu::Absence>> + Send,
    ) -> Result<Self> {
        let (probed, tools) = thread::scope(|scope| {
            let probe = (device != Device::Cpu).then(|| scope.spawn(probe));
            let tools = (Cxx::find_again(&cache), Nvcc::find());
            (probe.map(joined).transpose(), tools)
        });
        let (cxx, nvcc, mut notes) = (tools.0?, tools.1?, Vec::new());
        let gpu = match (probed?, &nvcc, device) {
            (Some(Ok(gpu)), Some(nvcc), _) => {
                let proof = || nvcc.prove_once(&cache, &cxx.name, &gpu.architecture);
                match gpu.objection_to(nvcc).map_or_else(proof, |objection| Err(anyhow!(objection))) {
                    Ok(()) => Some(gpu),
                    Err(error) if device == Device::Gpu => return Err(error),
                    Err(error) => {
                        notes.push(format!("the {} was not used, as {error}", gpu.name));
                        None
                    }
                }
            }
            (Some(Ok(gpu)), None, Device::Gpu) => bail!(
                "building for the {} needs nvcc; put the CUDA toolkit's bin folder on PATH, or use --device cpu",
                gpu.name
            ),
            (Some(Err(absence)), _, Device::Gpu) => return Err(absence.error()),
            (Some(Ok(gpu)), None, _) => {
                notes.push(format!(
                    "the {} was not used, as no nvcc was found; put the CUDA toolkit's bin folder on PATH",
                    gpu.name
                ));
                None
            }
            (Some(Err(absence)), ..) => {
                notes.extend(absence.has_driver.then(|| format!("no GPU was used, as {}", absence.reason)));
                None
            }
            (None, ..) => None,
        };
        notes.extend(nvcc.is_none().then(|| WITHOUT_NVCC.into()));
        Ok(Self { support: Support::build(&cache, cxx)?, cache, nvcc, gpu, notes, recipe: None })
    }

    pub fn describe(&self) -> DeviceReport {
        self.gpu.as_ref().map_or(DeviceReport { kind: "cpu", name: CPU_DEVICE_NAME.into() }, |gpu| DeviceReport {
            kind: "gpu",
            name: gpu.name.clone(),
        })
    }

    pub fn architecture(&self) -> Option<&str> {
        self.gpu.as_ref().map(|gpu| gpu.architecture.as_str())
    }

    /// The compilers that ran, as in `nvcc 13.0.88 -g -G`.
    pub fn compilers(&self, nvcc_ran: bool, flags: &str) -> String {
        let nvcc = self.nvcc.iter().filter(|_| nvcc_ran).map(|nvcc| format!("nvcc {}{flags}", nvcc.version));
        self.gpu
            .is_none()
            .then(|| self.support.cxx.name.clone())
            .into_iter()
            .chain(nvcc)
            .collect::<Vec<_>>()
            .join(" and ")
    }

    pub fn built_with(&self, artifacts: &Artifacts) -> String {
        self.compilers(artifacts.cubin.is_some(), &artifacts.options.summary())
    }

    /// Everything that a check runs, or each refusal. The three compilers work side by side.
    pub fn build(&self, sources: &Sources) -> Result<Result<Artifacts, Vec<Refusal>>> {
        let mut notes = Vec::new();
        let recipe =
            |nvcc| self.recipe.clone().map_or_else(|| make::recipe(&self.cache, sources, nvcc), |given| Ok(Ok(given)));
        let options =
            match self.forgive(recipe(self.nvcc.as_ref()).map(Some), &mut notes)?.map_or_else(|| recipe(None), Ok)? {
                Ok(options) => options,
                Err(refusal) => return Ok(Err(vec![refusal])),
            };
        let (cubin, for_cpu, host) = thread::scope(|scope| {
            let cubin = self
                .nvcc
                .as_ref()
                .map(|nvcc| scope.spawn(|| nvcc.kernel(&self.cache, sources, &options, self.architecture())));
            let host = scope.spawn(|| host::build(&self.cache, sources, HOST));
            let for_cpu = cpu::kernel(&self.cache, &self.support, sources, &options, cpu::Flavour::Checked);
            (cubin.map(joined).transpose(), for_cpu, joined(host))
        });
        let (cubin, host) = (self.forgive(cubin, &mut notes)?, host?);
        let kernels = self.reconcile(cubin, for_cpu?, &mut notes)?;
        notes.dedup();
        Ok(match (kernels, host) {
            (Ok((cubin, for_cpu)), Ok(host)) => Ok(Artifacts { options, host, for_cpu, cubin, notes }),
            (kernels, host) => Err(kernels.err().into_iter().chain(host.err()).collect()),
        })
    }

    /// Without a GPU, an nvcc that compiles nothing is only worth a note.
    pub fn forgive<T>(&self, result: Result<Option<T>>, notes: &mut Vec<String>) -> Result<Option<T>> {
        match result {
            Err(error) if self.gpu.is_none() && error.is::<Unusable>() => {
                notes.push(format!("nvcc did not run: {error}"));
                Ok(None)
            }
            other => other,
        }
    }

    /// What nvcc and the CPU device's compiler made of the same code. Where nvcc ran, its word rules.
    pub fn reconcile<N, C>(
        &self,
        by_nvcc: Option<Result<N, Refusal>>,
        for_cpu: Result<C, Refusal>,
        notes: &mut Vec<String>,
    ) -> crate::build::Built<(Option<N>, Option<C>)> {
        Ok(match (by_nvcc.transpose(), for_cpu) {
            (Err(refusal), _) => Err(refusal),
            (Ok(by_nvcc), Ok(for_cpu)) => Ok((by_nvcc, Some(for_cpu))),
            (Ok(None), Err(refusal)) if refusal.unsupported.is_none() => Err(refusal),
            (Ok(by_nvcc), Err(refusal)) => {
                let place = refusal
                    .file
                    .iter()
                    .zip(refusal.line)
                    .map(|(file, line)| format!(" ({file}:{line})"))
                    .collect::<String>();
                let feature = refusal.unsupported.unwrap_or_else(|| {
                    format!("this code, which nvcc accepts and {} does not: {}", refusal.tool, refusal.message)
                });
                self.lacks(&format!("{feature}{place}"), notes)?;
                Ok((by_nvcc, None))
            }
        })
    }

    /// The CPU device lacks a feature. With a GPU that costs its checkers; without, the verdict.
    pub fn lacks(&self, feature: &str, notes: &mut Vec<String>) -> Result<()> {
        notes.push(format!("the CPU device's checkers were skipped, as it does not support {feature}"));
        let error = || {
            anyhow!(
                "the CPU device does not support {feature}; that is no mistake of yours, so run this on a GPU or do without that feature"
            )
        };
        self.gpu.as_ref().map(drop).ok_or_else(error)
    }
}
