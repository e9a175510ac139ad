//! The CUDA headers, precompiled for g++'s checked build. Reading them is most of the work of compiling a kernel.

use super::{
    Cache, Cxx,
    cache::Key,
    cpu::{CUDA_MACROS, Flavour, STANDARD},
};
use crate::{files, process};
use anyhow::Result;
use std::{
    path::{Path, PathBuf},
    process::Command,
};

const HEADER: &str = "prelude.h";
/// Without C++'s special mathematical functions, whose templates every compilation would instantiate anew.
const TEXT: &str = "#define _GLIBCXX_BITS_SPECFUN_H\n#include <cuda_runtime.h>\n";

/// g++ takes a precompiled header only under the flags that made it. The macro would make C++'s library call libtsan.
fn flags(cxx: &Cxx) -> Vec<&'static str> {
    cxx.always().chain(cxx.flags(Flavour::Checked)).chain(["-U__SANITIZE_THREAD__"]).collect()
}

/// Where precompiling fails, the folder has only the plain header, which does as well.
pub fn build(cache: &Cache, cxx: &Cxx, support: &Path) -> Result<Option<PathBuf>> {
    let key = Key::new("prelude").with(support.as_os_str().as_encoded_bytes()).with(flags(cxx).join(" "));
    let fill = |folder: &Path| {
        files::write(&folder.join(HEADER), TEXT)?;
        let mut command = cxx.command();
        command
            .args(["-w", "-U_FORTIFY_SOURCE", "-ftrack-macro-expansion=0", STANDARD])
            .args(CUDA_MACROS)
            .args(flags(cxx));
        command.arg("-isystem").arg(support.join("include")).args(["-x", "c++-header", HEADER]);
        process::tool(command.current_dir(folder)).map(drop)
    };
    (!cxx.clang).then(|| cache.fixture(&key.with(CUDA_MACROS.concat()).with(TEXT), fill)).transpose()
}

/// Has the preprocessor take the headers' macros from the folder, and leave their code to the compiler.
pub fn include<'a>(cxx: &Cxx, folder: &Path, command: &'a mut Command) -> &'a mut Command {
    command.args(flags(cxx)).args(["-fpch-preprocess", "-include"]).arg(folder.join(HEADER))
}
