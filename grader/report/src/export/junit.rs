//! JUnit XML, which every CI system shows: a suite for each report, with a test for each stage and one for the whole.

use super::StoredReport;
use crate::{Status, class::GradeStatus, text, words::printable};
use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

/// Each report comes with the name of its suite.
pub fn render(reports: &[(String, StoredReport)]) -> Result<String> {
    let mut document = quick_junit::Report::unnamed();
    document.add_test_suites(reports.iter().map(|(name, report)| suite(&for_xml(name), report)));
    Ok(document.to_string()?)
}

/// XML cannot hold these two characters at all, and quick-junit lets them through.
fn for_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "")
}

fn suite(name: &str, report: &StoredReport) -> TestSuite {
    let explanation = for_xml(&report.plain());
    let failed = |kind| {
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(explanation.lines().next().unwrap_or_default()).set_description(&explanation);
        status
    };
    let reached = report.stage.as_ref().map(|stage| stage.number);
    let mut reasons = report.grade.iter().flat_map(|grade| &grade.reasons).filter(|reason| reason.stage.is_some());
    // A graded class says which stages are earned. A check knows only how far the work has got.
    let mut of_stage = |number: usize| match (reasons.next(), reached) {
        (Some(reason), _) if reason.is_earned => TestCaseStatus::success(),
        (Some(_), _) => failed(NonSuccessKind::Failure),
        (_, Some(reached)) if number < reached => TestCaseStatus::success(),
        (_, Some(reached)) if number == reached => failed(NonSuccessKind::Failure),
        _ if report.verdict == Status::Pass => TestCaseStatus::success(),
        _ => TestCaseStatus::skipped(),
    };
    // Handing nothing in is the student's failure, and no error of the grader's.
    let is_missing = report.grade.as_ref().is_some_and(|grade| grade.status == GradeStatus::Missing);
    let whole = match report.verdict {
        Status::Pass => TestCaseStatus::success(),
        Status::Error if !is_missing => failed(NonSuccessKind::Error),
        _ => failed(NonSuccessKind::Failure),
    };

    let stages = report.stages.iter().zip(1..).map(|(id, number)| (id.clone(), of_stage(number)));
    let mut suite = TestSuite::new(name);
    for (test, status) in stages.chain([(text!("export-whole-exercise"), whole)]) {
        let mut case = TestCase::new(test, status);
        case.set_classname(name);
        suite.add_test_case(case);
    }
    suite
}
