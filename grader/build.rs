//! Puts the course into the binary, with a fingerprint of the grader's own code.

use std::{
    env,
    error::Error,
    fs,
    hash::{DefaultHasher, Hasher},
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COURSE: [&str; 4] = ["exercises", "inputs", "output_examples", "solutions"];
/// Every folder whose files can change a verdict or its words.
const CODE: &str = "src cuda backend/src checkers/src device/src edits/src host/src judge/src lab/src model/src protocol/src \
    report/locales report/src report/templates sys/src trace/src";

fn main() -> Result<()> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let repository = package.parent().ok_or("the package is not inside the repository")?;
    let mut code = format!("pub static COURSE: Files = &[\n{}];\n", entries(repository, &COURSE)?);
    code += &format!("pub static IN_CPP: Files = &[\n{}];\n", entries(&package.join("templates"), &["cpp"])?);
    code += &format!("pub const FINGERPRINT: &str = \"{:016x}\";\n", fingerprint(&package)?);
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("bundle.rs"), code)?)
}

/// The entries of a static list of the files under `parts`, by their paths from `root`.
fn entries(root: &Path, parts: &[&str]) -> Result<String> {
    let mut entries = Vec::new();
    for part in parts {
        println!("cargo::rerun-if-changed={}", root.join(part).display());
        for entry in WalkDir::new(root.join(part)) {
            let path = entry?.into_path();
            let name = path.strip_prefix(root)?;
            let is_hidden = name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
            if path.is_file() && !is_hidden && path.extension().is_none_or(|extension| extension != "cubin") {
                entries.push(format!("({name:?}, include_bytes!({path:?})),\n"));
            }
        }
    }
    entries.sort();
    Ok(entries.concat())
}

/// Tells one build of the grader's code from another, so that a stored result shows which one it came from.
fn fingerprint(package: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for part in CODE.split_whitespace() {
        println!("cargo::rerun-if-changed={part}");
        for entry in WalkDir::new(package.join(part)).sort_by_file_name() {
            hasher.write(&fs::read(entry?.path()).unwrap_or_default());
        }
    }
    Ok(hasher.finish())
}
