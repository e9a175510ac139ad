//! An instructor's work: making an exercise, proving it, and handing it out.

mod draft;
pub mod handout;
mod hunks;
pub mod mixes;
mod prototype;
pub mod roster;
mod rules;
mod scaffold;
pub mod schema;
pub mod verify;

pub use draft::create;

/// Any text as a TOML string.
fn quoted(text: &str) -> String {
    toml::Value::String(text.into()).to_string()
}
