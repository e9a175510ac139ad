//! The command line and its workflows: check, author, class, debug and bench. `docs/architecture.md` is the map.
//!
//! This library exists for the `grader` binary and its tests, and promises no stable interface.

pub mod author;
pub mod bench;
pub mod bundle;
pub mod check;
pub mod class;
pub mod cli;
pub mod debug;
pub mod doctor;
pub mod explain;
pub mod hint;
pub mod lsp;
pub mod sheet;

use grader_backend::Cache;
use grader_lab::Lab;
use grader_report::text;

fn announce_long_build() {
    eprintln!("{}", text!("cli-long-build"));
}

pub fn cache_of(lab: &Lab) -> anyhow::Result<Cache> {
    Ok(Cache::open(&lab.private())?.announcing(announce_long_build))
}
