//! For other systems than a course platform's gradebook.

pub mod gradescope;
pub mod junit;

use super::grades::Grade;
use crate::{files, words};
use anyhow::Result;
use serde_json::Value;
use std::path::Path;

/// A report's JSON in a few lines of plain text.
fn plain(report: &Value) -> String {
    let text = |value: &Value| value.as_str().map(String::from);
    let finding = |finding: &Value| {
        let place = text(&finding["file"]).zip(finding["line"].as_u64()).map(|(file, line)| format!("{file}:{line}: "));
        Some(place.unwrap_or_default() + &words::sentence(&text(&finding["message"])?))
    };
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let (findings, remarks) = (list(&report["findings"]), list(&report["grade"]["remarks"]));
    let lines = findings
        .iter()
        .take(3)
        .filter_map(finding)
        .chain(text(&report["stage"]["hint"]).map(|hint| format!("Hint: {hint}")));
    let asides =
        text(&report["error"]).into_iter().chain(remarks.iter().filter_map(text)).map(|aside| words::sentence(&aside));
    words::printable(&lines.chain(asides).collect::<Vec<_>>().join("\n"))
}

fn report_of(out: &Path, grade: &Grade) -> Result<Value> {
    Ok(serde_json::from_str(&files::read_text(&out.join(format!("{}.json", grade.report)))?)?)
}
