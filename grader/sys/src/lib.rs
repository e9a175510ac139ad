//! Processes, limits, confinement and atomic files. This crate knows nothing of CUDA or of exercises.

pub mod files;
pub mod process;

/// Compiles a regular expression that is written in the source code.
pub fn pattern(text: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(text).expect("the pattern is a tested literal")
}
