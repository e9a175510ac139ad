//! The class's page, JUnit XML and Gradescope's results.

use super::reports::{manifest, report, verdict};
use crate::{
    class::{self, Grade, GradeStatus, Summary},
    export::{StoredReport, gradescope, junit},
    html,
};

fn grade(status: GradeStatus, score: Option<f64>) -> Grade {
    let stage = (status == GradeStatus::Fail).then(|| "guard".into());
    Grade { student: "<Ann>".into(), exercise: "blur".into(), status, score, max_score: 3.0, stage, ..Grade::default() }
}

/// The report as `grader grade` leaves it.
fn stored(grade: &Grade) -> StoredReport {
    let report = if grade.status == GradeStatus::Fail {
        report(&verdict("a<b\u{ffff}"))
    } else {
        grade.empty_report(&manifest())
    };
    serde_json::from_str(&grade.in_report(serde_json::to_value(report).unwrap()).unwrap()).unwrap()
}

#[test]
fn junit_fails_the_stage_that_shows_and_tells_missing_work_from_an_error() {
    for (status, counts) in [
        (GradeStatus::Fail, r#"tests="4" skipped="1" errors="0" failures="2""#),
        (GradeStatus::Missing, r#"tests="4" skipped="3" errors="0" failures="1""#),
        (GradeStatus::Error, r#"tests="4" skipped="3" errors="1" failures="0""#),
    ] {
        let xml = junit::render(&[("<Ann>".into(), stored(&grade(status, None)))]).unwrap();
        assert!(xml.contains(&format!(r#"<testsuite name="&lt;Ann&gt;" {counts}>"#)), "{xml}");
    }
}

#[test]
fn a_junit_failure_holds_the_findings_and_the_hint() {
    let xml = junit::render(&[("blur".into(), stored(&grade(GradeStatus::Fail, None)))]).unwrap();
    assert!(
        xml.contains(r#"<failure message="kernel.cu:2: Thread 2 of block 1 fails the assertion `a&lt;b`.">"#),
        "{xml}"
    );
    assert!(xml.contains("by zero.\nHint: Count.</failure>") && xml.ends_with('\n'), "{xml}");
}

#[test]
fn gradescope_always_gets_a_score_and_an_error_takes_no_other_away() {
    let graded = [grade(GradeStatus::Fail, Some(1.0)), grade(GradeStatus::Error, None)]
        .map(|grade| (grade.clone(), stored(&grade)));
    let scored = gradescope::results(&graded[..1]);
    assert!(scored["score"] == 1.0 && scored["tests"][0]["name"] == "blur: stopped at the stage guard", "{scored}");
    let unscored = gradescope::results(&graded);
    assert!(unscored["score"] == 1.0 && unscored["tests"][0]["score"] == 1.0, "{unscored}");
    assert!(unscored["tests"][1]["score"] == 0.0 && unscored["output"].as_str().unwrap().contains("no verdict"));
}

#[test]
fn the_mean_of_a_class_leaves_out_what_was_not_graded() {
    let grades =
        [grade(GradeStatus::Pass, Some(3.0)), grade(GradeStatus::Fail, Some(0.0)), grade(GradeStatus::Error, None)];
    let manifest = manifest();
    let summary = Summary::new("blur", &manifest, 3.0, &grades);
    assert_eq!(summary.standings[1], ("stuck at guard".into(), 1));
    let page = class::render(&class::Page { grades: &grades, summaries: &[summary], ..Default::default() }).unwrap();
    assert!(page.contains("3 submissions, with a mean of 1.5 of 3.") && page.contains("not confined"), "{page}");
    assert!(!page.contains("<Ann>"));
}

#[test]
fn a_page_of_feedback_opens_with_the_score() {
    let grade = Grade { overridden: true, ..grade(GradeStatus::Missing, Some(2.0)) };
    let page = grade.in_page(&html::render(&grade.empty_report(&manifest())).unwrap()).unwrap();
    assert!(
        page.contains("&#60;Ann&#62;: 2 of 3, set by your instructor") && page.contains("There was nothing to grade.")
    );
}
