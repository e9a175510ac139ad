//! Gathers what the exports are made from.

pub mod gradescope;

use super::grades::{Grade, Grades};
use anyhow::{Context, Result};
use grader_report::{export::StoredReport, text};
use grader_sys::files;
use std::path::Path;

/// Each grade in a folder that `grader grade` wrote, with its report.
pub fn graded(out: &Path) -> Result<Vec<(Grade, StoredReport)>> {
    let with_report = |grade: Grade| {
        let name = format!("{}.json", grade.report);
        let text = files::read_text(&out.join(&name))?;
        let report = serde_json::from_str(&text).with_context(|| text!("grade-file-damaged", name))?;
        Ok((grade, report))
    };
    Grades::read(out)?.grades.into_iter().map(with_report).collect()
}
