//! Puts every language's messages into the binary, so that a new folder in `locales/` needs no code.

use std::{env, error::Error, fs, path::Path};
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=locales");
    let locales = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("locales");
    let mut entries = String::new();
    for entry in WalkDir::new(&locales).min_depth(2).max_depth(2).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "ftl") {
            let language = path.strip_prefix(&locales)?.parent().ok_or("a file has no folder")?;
            entries += &format!("({language:?}, include_str!({path:?})),\n");
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("locales.rs"), format!("&[\n{entries}]\n"))?)
}
