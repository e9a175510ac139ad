//! Reports for other systems: JUnit XML, and Gradescope's results.

pub mod gradescope;
pub mod junit;

use crate::{
    Report, Status,
    class::{GradeStatus, Reason},
    text, words,
};
use serde::Deserialize;

const FINDINGS_LISTED: usize = 3;

/// The part of a JSON report that an export needs. Every report of format 1 has it, whichever release wrote it.
#[derive(Deserialize)]
pub struct StoredReport {
    pub verdict: Status,
    pub error: Option<String>,
    stage: Option<StoredStage>,
    stages: Vec<String>,
    pub(crate) findings: Vec<StoredFinding>,
    /// Only the reports of a graded class have one.
    grade: Option<StoredGrade>,
}

#[derive(Deserialize)]
struct StoredStage {
    number: usize,
    hint: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct StoredFinding {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Deserialize)]
struct StoredGrade {
    status: GradeStatus,
    remarks: Vec<String>,
    #[serde(default)]
    reasons: Vec<Reason>,
}

impl StoredReport {
    pub fn of(report: &Report) -> serde_json::Result<Self> {
        serde_json::to_value(report).and_then(serde_json::from_value)
    }

    /// The report in a few lines of plain text.
    fn plain(&self) -> String {
        let finding = |finding: &StoredFinding| match finding.file.as_ref().zip(finding.line) {
            Some((file, line)) => format!("{file}:{line}: {}", words::sentence(&finding.message)),
            None => words::sentence(&finding.message),
        };
        let mut lines: Vec<_> = self.findings.iter().take(FINDINGS_LISTED).map(finding).collect();
        let hint = self.stage.as_ref().and_then(|stage| stage.hint.as_ref());
        lines.extend(hint.map(|hint| text!("export-hint", hint)));
        let remarks = self.grade.iter().flat_map(|grade| &grade.remarks);
        lines.extend(self.error.iter().chain(remarks).map(|aside| words::sentence(aside)));
        words::printable(&lines.join("\n"))
    }
}
