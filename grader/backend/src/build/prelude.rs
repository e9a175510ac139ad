//! The CUDA headers, precompiled for g++'s checked build. Reading them is most of the work of compiling a kernel.

use super::{
    Cxx, Support,
    cpu::{CUDA_MACROS, Flavour, STANDARD},
};
use crate::cache::{Entry, Key};
use anyhow::Result;
use grader_sys::{files, process};
use std::{path::Path, process::Command};

const HEADER: &str = "prelude.h";
/// Without C++'s special mathematical functions, whose templates every compilation would instantiate anew.
const TEXT: &str = "#define _GLIBCXX_BITS_SPECFUN_H\n#include <cuda_runtime.h>\n";

/// g++ takes a precompiled header only under the flags that made it. The macro would make C++'s library call libtsan.
/// Without the call graph's flag, g++ crashes on any function of the header that it has to emit.
fn flags(cxx: &Cxx) -> Vec<&'static str> {
    cxx.always().chain(cxx.flags(Flavour::Checked)).chain(["-U__SANITIZE_THREAD__", "-fcallgraph-info"]).collect()
}

fn key(Support { cxx, folder, .. }: &Support) -> Key {
    let key = Key::new("prelude").with(folder.as_os_str().as_encoded_bytes()).with(flags(cxx).join(" "));
    key.with(CUDA_MACROS.concat()).with(TEXT)
}

/// Where precompiling fails, the folder has only the plain header, which does as well.
fn fill(support: &Support, folder: &Path) -> Result<()> {
    files::write(&folder.join(HEADER), TEXT)?;
    let mut command = support.cxx.command();
    command.args(["-w", "-U_FORTIFY_SOURCE", "-ftrack-macro-expansion=0", STANDARD]);
    command.args(CUDA_MACROS).args(flags(&support.cxx));
    command.arg("-isystem").arg(support.folder.join("include")).args(["-x", "c++-header", HEADER]);
    if !process::compiler(command.current_dir(folder))?.succeeded() {
        let _ = std::fs::remove_file(folder.join(HEADER).with_extension("h.gch"));
    }
    Ok(())
}

pub fn build(support: &Support) -> Result<Entry> {
    support.cache.fixture(&key(support), |folder| fill(support, folder))
}

/// Does `work` with the folder of the precompiled headers.
pub fn with<T>(support: &Support, work: impl Fn(&Path) -> Result<T>) -> Result<T> {
    support.cache.with_fixture(&key(support), |folder| fill(support, folder), work)
}

/// Has the preprocessor take the headers' macros from the folder, and leave their code to the compiler.
pub fn include<'a>(cxx: &Cxx, folder: &Path, command: &'a mut Command) -> &'a mut Command {
    command.args(flags(cxx)).args(["-fpch-preprocess", "-include"]).arg(folder.join(HEADER))
}
