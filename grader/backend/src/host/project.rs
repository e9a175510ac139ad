//! What an editor needs for a lab's hosts: a cargo project that holds those in Rust, and the header of those in C++.

use crate::bundle;
use anyhow::Result;
use grader_model::{CPP_HOST, HOST, REFERENCE};
use grader_sys::files;
use std::{fs, path::Path};

/// The project's manifest, from the lab's root.
pub const PROJECT: &str = ".grader/hosts/Cargo.toml";

pub fn write_project(root: &Path, exercises: &[String]) -> Result<()> {
    let any_has = |file: &str| exercises.iter().any(|name| root.join("exercises").join(name).join(file).exists());
    for (path, contents) in bundle::CUDA.iter().filter(|_| any_has(CPP_HOST)) {
        if let Ok(name) = Path::new(path.trim_start_matches("./")).strip_prefix("host") {
            write_if_changed(&root.join(".grader/include").join(name), contents)?;
        }
    }
    if !any_has(HOST) {
        return Ok(());
    }
    let manifest = root.join(PROJECT);
    let crates = manifest.with_file_name("crates");
    for (path, contents) in bundle::HOST_CRATE {
        write_if_changed(&crates.join(path), contents)?;
    }
    if !manifest.with_extension("lock").exists() {
        fs::copy(crates.join("host/Cargo.lock"), manifest.with_extension("lock"))?;
    }
    let own = files::read_text(&crates.join("host/Cargo.toml"))?;
    let cudarc = own.lines().find(|line| line.starts_with("cudarc")).unwrap_or_default();
    let mut text = format!(
        "[package]\nname = \"hosts\"\nedition = \"2024\"\n\n\
         [dependencies]\n{cudarc}\ngrader-host = {{ path = \"crates/host\" }}\n\n\
         [workspace]\nexclude = [\"crates\"]\n"
    );
    for name in exercises {
        for (folder, file) in [("exercises", HOST), ("exercises", REFERENCE), ("solutions", HOST)] {
            if root.join(folder).join(name).join(file).exists() {
                let target = format!("{folder}-{name}-{}", file.trim_end_matches(".rs"));
                let target = toml::Value::String(target.replace(|letter: char| !letter.is_alphanumeric(), "-"));
                let path = toml::Value::String(format!("../../{folder}/{name}/{file}"));
                text += &format!("\n[[bin]]\nname = {target}\npath = {path}\n");
            }
        }
    }
    write_if_changed(&manifest, text.as_bytes())
}

/// An editor reloads the project whenever one of its files is written.
fn write_if_changed(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|there| there == contents) { Ok(()) } else { files::write(path, contents) }
}
