//! An instructor's work: making an exercise, proving it, and handing it out.

pub mod code;
pub mod container;
pub mod course;
pub mod handout;
pub mod mixes;
pub mod new;
pub mod notebook;
pub mod repair;
pub mod roster;
mod rules;
pub mod schema;
pub mod verify;

/// A TOML array of strings.
fn quoted_list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", texts.into_iter().map(|text| quoted(text.as_ref())).collect::<Vec<_>>().join(", "))
}

/// Any text as a TOML string.
fn quoted(text: &str) -> String {
    toml::Value::String(text.into()).to_string()
}
