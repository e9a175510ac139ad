//! What every kernel and host needs around it, built once for each compiler: headers, hooks, and the two `libcuda.so`.

use super::{Cxx, cccl, messages};
use crate::{
    bundle,
    cache::{Cache, Entry, Key},
};
use anyhow::{Result, bail};
use grader_model::MachineFault;
use grader_sys::{files, process};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

/// The toolkit's headers whose contents are all in `cuda_runtime.h`.
const ALIASES: [&str; 21] = [
    "builtin_types.h",
    "channel_descriptor.h",
    "driver_functions.h",
    "surface_indirect_functions.h",
    "surface_types.h",
    "texture_fetch_functions.h",
    "texture_indirect_functions.h",
    "texture_types.h",
    "cuda.h",
    "cuda_device_runtime_api.h",
    "cuda_profiler_api.h",
    "cuda_runtime_api.h",
    "device_atomic_functions.h",
    "device_functions.h",
    "device_launch_parameters.h",
    "device_types.h",
    "driver_types.h",
    "host_defines.h",
    "math_functions.h",
    "vector_functions.h",
    "vector_types.h",
];
/// The same for `cub/cub.cuh`.
const CUB_ALIASES: &str = "block/block_load block/block_radix_sort block/block_reduce block/block_scan block/block_store \
    device/device_histogram device/device_radix_sort device/device_reduce device/device_scan \
    device/device_segmented_reduce device/device_select util_allocator warp/warp_reduce warp/warp_scan";
const OBJECTS: [&str; 7] = ["intrinsics", "builtins", "hooks", "runtime", "program", "edits", "flow"];
/// Only exercises in C++ link these.
const PARTS: [&str; 5] = ["harness", "no_device", "on_gpu", "start", "fence"];
/// No debug information, so that a debugger steps over these.
const FLAGS: &str = "-std=gnu++17 -O2 -fPIC -fno-exceptions -fwrapv -fno-omit-frame-pointer -fno-optimize-sibling-calls -ffp-contract=off -w";

/// These two lie beside the CPU device. A measured run preloads the first, and a judged run the second.
pub const CLOCK_LIBRARY: &str = "libgrader-clock.so";
pub const SURROUNDINGS_LIBRARY: &str = "libgrader-surroundings.so";
/// Every kernel links this.
pub const RUNNING_LIBRARY: &str = "cpu/libgrader-running.so";

pub struct Support {
    pub cxx: Cxx,
    pub folder: Entry,
    /// It holds the precompiled headers, which are built when they are first needed.
    pub(super) cache: Cache,
}

impl Support {
    pub fn build(cache: &Cache, cxx: Cxx) -> Result<Self> {
        let key = Key::new("support")
            .with(&cxx.name)
            .with(FLAGS)
            .with(bundle::CPU_DEVICE)
            .with_files(bundle::CUDA.iter().copied());
        let folder = cache.fixture(&key.with(ALIASES.concat()).with(CUB_ALIASES), |folder| fill(&cxx, folder))?;
        Ok(Self { cxx, folder, cache: cache.clone() })
    }

    /// The folder of `grader_host.h`.
    pub fn host_headers(&self) -> PathBuf {
        self.folder.join("host")
    }

    /// The folder of the objects that exercises in C++ link, which are built when they are first needed.
    pub(crate) fn parts(&self) -> Result<Entry> {
        let key = Key::new("support").with(self.folder.as_os_str().as_encoded_bytes());
        self.cache.fixture(&key, |folder| {
            let sources = PARTS.map(|name| self.folder.join(format!("{name}.cpp")));
            compile(&self.cxx, folder, self.cxx.command().arg("-c").args(sources))
        })
    }

    /// The object of one of `cuda/libraries/`, which is built when it is first needed.
    pub(super) fn library(&self, name: &str) -> Result<Entry> {
        let key = Key::new("support").with(self.folder.as_os_str().as_encoded_bytes()).with(name);
        let built = self.cache.fixture(&key, |folder| {
            let mut command = self.cxx.command();
            command.args(["-c", "-fvisibility=hidden", "-ffunction-sections", "-o", "library.o", "-I"]);
            command.arg(self.folder.join("include")).arg(self.folder.join(format!("libraries/{name}.cpp")));
            compile(&self.cxx, folder, &mut command)
        })?;
        Ok(built.file("library.o"))
    }

    /// The folder whose `libcuda.so` is the CPU device.
    pub fn cpu_device(&self) -> PathBuf {
        self.folder.join("cpu")
    }

    /// The folder whose `libcuda.so` poisons memory and passes every call on to the real driver.
    pub fn before_driver(&self) -> PathBuf {
        self.folder.join("gpu")
    }
}

/// A folder with the CPU device and nothing that needs a compiler.
pub fn cpu_device_alone(cache: &Cache) -> Result<Entry> {
    cache.fixture(&Key::new("device").with(bundle::CPU_DEVICE), |folder| {
        files::write(&folder.join("libcuda.so"), bundle::CPU_DEVICE)
    })
}

fn compile(cxx: &Cxx, folder: &Path, command: &mut Command) -> Result<()> {
    let finished = process::compiler(command.args(FLAGS.split(' ')).current_dir(folder))?;
    if !finished.succeeded() {
        let message = messages::complaint(messages::refusal(cxx.tool(), &finished)?);
        bail!(MachineFault::CannotBuildDevice { compiler: cxx.name.clone(), message });
    }
    Ok(())
}

fn fill(cxx: &Cxx, folder: &Path) -> Result<()> {
    bundle::unpack(bundle::CUDA, folder)?;
    files::write(&folder.join("cpu/libcuda.so"), bundle::CPU_DEVICE)?;
    let header = |name: &str, text: &str| files::write(&folder.join("include").join(name), text);
    ALIASES.iter().try_for_each(|alias| header(alias, "#include <cuda_runtime.h>\n"))?;
    CUB_ALIASES
        .split_whitespace()
        .try_for_each(|alias| header(&format!("cub/{alias}.cuh"), "#include <cub/cub.cuh>\n"))?;
    cccl::TRIPWIRES.iter().try_for_each(|name| header(name, &cccl::missing(name)))?;
    let run = |command: &mut Command| compile(cxx, folder, command);
    let object = |name: &&str| {
        run(cxx
            .command()
            .args(["-c", "-Iinclude", "-fvisibility=hidden", "-ffunction-sections"])
            .args((*name == "builtins").then_some("-gdwarf-4"))
            .arg(format!("{name}.cpp")))
    };
    let library =
        |inputs: &str, output: &str| run(cxx.command().arg("-shared").args(inputs.split(' ')).args(["-o", output]));
    thread::scope(|scope| {
        let slowest = scope.spawn(|| object(&OBJECTS[0]));
        OBJECTS[1..].iter().try_for_each(object)?;
        // An empty library with the driver's name makes the link, with or without a driver here.
        fs::create_dir(folder.join("gpu"))?;
        library("-x c++ /dev/null -Wl,-soname,libcuda.so.1", "stub.so")?;
        library("poison.cpp -Wl,--no-as-needed,-z,nodelete stub.so -ldl", "gpu/libcuda.so")?;
        library("surroundings.cpp -Wl,--as-needed -ldl", &format!("cpu/{SURROUNDINGS_LIBRARY}"))?;
        library("running.cpp -Wl,-soname,libgrader-running.so", RUNNING_LIBRARY)?;
        library(&format!("clock.cpp -Iinclude cpu/libcuda.so {RUNNING_LIBRARY}"), &format!("cpu/{CLOCK_LIBRARY}"))?;
        process::joined(slowest)
    })
}
