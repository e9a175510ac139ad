//! The folders that a confined build or run must be able to read.

use crate::{
    Machine,
    build::{make, prelude},
    host::Toolchain,
};
use anyhow::Result;
use grader_model::Form;
use grader_sys::process;
use std::{
    env,
    path::{Path, PathBuf},
};

/// A tool keeps its parts in these folders beside its `bin`.
const PARTS: [&str; 6] = ["lib", "lib64", "libexec", "include", "nvvm", "targets"];
const SEARCH_PATHS: [&str; 4] = ["LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH"];

pub struct ToolPaths {
    /// The folders of the compilers, and those that they search.
    pub tools: Vec<PathBuf>,
    /// The cache's entries that all submissions share.
    pub public: Vec<PathBuf>,
}

impl Machine {
    /// This also builds what all submissions share, which a confined tool could not do.
    pub fn tool_paths(&self, form: Form) -> Result<ToolPaths> {
        let rust = if form == Form::RustHost { Toolchain::find()? } else { None };
        let mut programs = vec![self.support.cxx.path.clone()];
        programs.extend(self.nvcc.as_ref().map(|nvcc| nvcc.path.clone()));
        programs.extend(rust.map(|rust| rust.rustc.clone()));
        programs.extend(["make", "cc", "gcc", "as", "ld"].into_iter().filter_map(process::find));

        let mut tools = Vec::new();
        for program in programs {
            tools.extend(program.canonicalize().iter().chain([&program]).flat_map(|path| installation(path)));
        }
        for list in SEARCH_PATHS.into_iter().filter_map(env::var_os) {
            tools.extend(env::split_paths(&list).filter(|folder| folder.is_absolute()));
        }

        let mut public = vec![self.support.folder.clone(), make::recorder(&self.cache)?];
        public.extend(rust.map(|rust| rust.crates(&self.cache)).transpose()?);
        public.extend((form != Form::RustHost).then(|| self.support.parts()).transpose()?);
        public.extend((!self.support.cxx.clang).then(|| prelude::build(&self.support)).transpose()?);
        Ok(ToolPaths { tools, public: public.iter().map(|entry| entry.to_path_buf()).collect() })
    }
}

/// A program's own folder, and those of its parts. The folders beside `~/bin` are the user's, and stay closed.
fn installation(program: &Path) -> Vec<PathBuf> {
    let Some(bin) = program.parent() else { return Vec::new() };
    let home = env::var_os("HOME").map(PathBuf::from);
    let prefix = bin.parent().filter(|prefix| Some(*prefix) != home.as_deref());
    let beside = prefix.into_iter().flat_map(Path::read_dir).flatten().flatten().map(|entry| entry.path());
    let is_part = |path: &PathBuf| {
        PARTS.iter().any(|part| path.ends_with(part)) || path.to_string_lossy().ends_with("-linux-gnu")
    };
    beside.filter(is_part).chain([bin.to_owned()]).collect()
}
