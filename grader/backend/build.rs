//! Puts the host crate, the C++ support files and the built CPU device into the binary.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let crates = package.parent().ok_or("the package is not inside the repository")?;
    let host = ["host/Cargo.toml", "host/Cargo.lock", "host/src", "protocol/Cargo.toml", "protocol/src"];
    let mut code = table("HOST_CRATE", crates, &host)?;
    code += &table("CUDA", &crates.join("cuda"), &["."])?;
    // What a grader with other flags or another translator built must not be taken from the cache.
    code += &table(
        "BUILD_RULES",
        &package.join("src/build"),
        &["cccl.rs", "libraries.rs", "cpu.rs", "cxx.rs", "executable.rs", "prelude.rs", "review", "translate"],
    )?;
    let device = build_device(crates, &out)?;
    writeln!(code, "pub static CPU_DEVICE: &[u8] = include_bytes!({device:?});")?;
    Ok(fs::write(out.join("bundle.rs"), code)?)
}

/// A static list of the files under `parts`, by their paths from `root`.
fn table(name: &str, root: &Path, parts: &[&str]) -> Result<String> {
    let mut files = Vec::new();
    for part in parts {
        println!("cargo::rerun-if-changed={}", root.join(part).display());
        for entry in WalkDir::new(root.join(part)) {
            let path = entry?.into_path();
            let relative = path.strip_prefix(root)?;
            let hidden = relative.iter().any(|name| name.len() > 1 && name.as_encoded_bytes().starts_with(b"."));
            if path.is_file() && !hidden {
                files.push(format!("({relative:?}, include_bytes!({path:?})),\n"));
            }
        }
    }
    files.sort();
    Ok(format!("pub static {name}: Files = &[\n{}];\n", files.concat()))
}

/// Cargo cannot depend on a shared library yet, so a second cargo builds it, always optimised.
fn build_device(crates: &Path, out: &Path) -> Result<PathBuf> {
    let inputs = ["device", "checkers", "protocol/src", "../Cargo.lock"].map(|input| crates.join(input));
    // Cargo would run this script on every build for the sake of a path that does not exist.
    for input in inputs.iter().filter(|input| input.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    // It lies beside the profiles' folders, so that they all share one build.
    let target = out.ancestors().nth(4).unwrap_or(out).join("cpu-device");
    let triple = env::var("TARGET")?;
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--package", "grader-device", "--profile", "device", "--target", &triple])
        .arg("--target-dir")
        .arg(&target)
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .current_dir(crates)
        .status()?;
    if !status.success() {
        return Err("the CPU device did not build".into());
    }
    let library = out.join("libcuda.so");
    fs::copy(target.join(triple).join("device/libgrader_device.so"), &library)?;
    Ok(library)
}
