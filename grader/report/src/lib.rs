//! All the wording, and the reports that show it: in a terminal, as JSON, as HTML and as exports.
//!
//! The sentences are in the Fluent files under `locales/`. This crate decides nothing about the student's work, and
//! reads and writes no file.

#![forbid(unsafe_code)]

mod catalogue;
pub mod class;
mod comparison;
mod counts;
pub mod difference;
pub mod explain;
pub mod export;
mod finding;
pub mod hints;
pub mod html;
pub mod notebook;
pub mod plot;
mod report;
pub mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
mod wording;
pub mod words;

pub use catalogue::{add_messages, languages};
pub use comparison::{FilesToSave, files_to_save};
pub use finding::{FindingReport, QuotedPlace, role_label};
pub use report::{CaseReport, DeviceReport, FORMAT, Report, Saved, StageReport, Status};
pub use table::table;
pub use wording::{Worded, describe, describe_error, say, summary};
