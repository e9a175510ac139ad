//! NVIDIA's own headers of Thrust and libcu++ (CCCL), made fit for the CPU device.
//!
//! They are read as a host compiler would read them. Thrust then has its containers and its generic algorithms, and
//! `cuda/include/grader/thrust.h` adds the few that are kernels. So each public header gets a wrapper of the same name.

use super::Nvcc;
use anyhow::Result;
use grader_sys::{files, process};
use std::{
    env,
    path::{Path, PathBuf},
};

/// `messages::is_foreign` knows this name.
const FOLDER: &str = "grader-cccl";
const PUBLIC_FOLDERS: [&str; 9] = [
    "thrust",
    "thrust/async",
    "thrust/iterator",
    "thrust/mr",
    "thrust/random",
    "thrust/system/cpp",
    "thrust/system/cuda",
    "cuda",
    "cuda/std",
];
/// These need a GPU's own instructions, or would wait for another thread without letting it run.
const LACKING: [&str; 8] = ["async", "barrier", "latch", "semaphore", "pipeline", "ptx", "annotated", "future"];
/// The CUDA system's headers are emptied where the sequential system has their like, but for these, which launch nothing.
const KEPT: [&str; 4] = ["execution_policy.h", "malloc_and_free.h", "temporary_buffer.h", "per_device_resource.h"];
/// Every header includes one of these. The CPU device's own files of these names fail, so that a copy of CCCL in the
/// compiler's usual folders is never read without the wrappers.
pub const TRIPWIRES: [&str; 2] = ["thrust/detail/config.h", "cuda/std/detail/__config"];

pub struct Cccl {
    /// It holds the folder `thrust`.
    pub folder: PathBuf,
}

/// An error that `unsupported::feature` takes for a missing header.
pub fn missing(header: &str) -> String {
    format!("#error {header}: No such file or directory\n")
}

pub fn has_header(name: &str) -> bool {
    ["thrust/", "cuda/", "nv/"].iter().any(|folder| name.starts_with(folder))
}

fn file_names(folder: &Path) -> impl Iterator<Item = String> {
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

fn wrapper(header: &str) -> String {
    let mut text = String::from("#pragma GCC system_header\n");
    if LACKING.iter().any(|part| header.contains(part)) {
        text += &format!("#ifndef GRADER_IS_OUTERMOST\n{}#endif\n", missing(header));
    }
    text += &format!("#include <grader/cccl_enter.h>\n#include_next <{header}>\n");
    if header.starts_with("thrust/") {
        text += "#if GRADER_IS_OUTERMOST && defined(GRADER_HAS_KERNELS)\n#include <grader/thrust.h>\n#endif\n";
    }
    text + "#include <grader/cccl_leave.h>\n"
}

impl Cccl {
    /// `GRADER_CCCL` if it is set, else the copy of a toolkit, of a conda environment or of the system.
    pub fn find() -> Option<Self> {
        let compilers = process::find("nvcc").into_iter().chain(Nvcc::installed());
        let toolkits = compilers.filter_map(|nvcc| Some(nvcc.parent()?.parent()?.to_owned()));
        let others =
            env::var_os("CONDA_PREFIX").map(PathBuf::from).into_iter().chain(["/usr/local".into(), "/usr".into()]);
        let homes: Vec<PathBuf> = match env::var_os("GRADER_CCCL").filter(|chosen| !chosen.is_empty()) {
            Some(chosen) => vec![std::path::absolute(chosen).ok()?],
            None => toolkits.chain(others).collect(),
        };
        let target = format!("targets/{}-linux/include", if cfg!(target_arch = "x86_64") { "x86_64" } else { "sbsa" });
        let includes = homes.iter().flat_map(|home| [home.clone(), home.join("include"), home.join(&target)]);
        let mut folders = includes.flat_map(|folder| [folder.join("cccl"), folder]);
        folders.find(|folder| folder.join("thrust/version.h").is_file()).map(|folder| Self { folder })
    }

    /// Returns the folder of the wrappers, and that of the headers, which must come after the CPU device's own.
    pub fn lay_out(&self, scratch: &Path) -> Result<[PathBuf; 2]> {
        let [wrappers, real] = ["wrappers", "real"].map(|name| scratch.join(FOLDER).join(name));
        std::fs::create_dir_all(&real)?;
        for library in ["thrust", "cub", "cuda", "nv"] {
            std::os::unix::fs::symlink(self.folder.join(library), real.join(library))?;
        }
        for folder in PUBLIC_FOLDERS {
            for header in file_names(&real.join(folder)).map(|name| format!("{folder}/{name}")) {
                files::write(&wrappers.join(&header), wrapper(&header))?;
            }
        }
        for name in
            file_names(&real.join("thrust/system/detail/sequential")).filter(|name| !KEPT.contains(&name.as_str()))
        {
            files::write(&wrappers.join("thrust/system/cuda/detail").join(name), "")?;
        }
        for header in TRIPWIRES {
            files::write(&wrappers.join(header), format!("#include \"{}\"\n", real.join(header).display()))?;
        }
        Ok([wrappers, real])
    }
}
