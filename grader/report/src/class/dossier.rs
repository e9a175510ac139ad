//! All that the class's page shows of one submission. It travels in the page as JSON, which `dossier.js` reads.

use super::Grade;
use crate::{export::StoredReport, text, words};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Dossier {
    pub student: String,
    pub exercise: String,
    pub report: String,
    pub max_score: f64,
    /// The grader's own score, whatever overrides it.
    pub checked_score: Option<f64>,
    pub standing: String,
    /// Each has a stage, its points, why, and whether they are earned.
    pub reasons: Vec<(String, String, String, bool)>,
    pub review: Vec<String>,
    pub annotations: Vec<Annotation>,
    pub has_pictures: bool,
    pub files: Vec<SourceFile>,
    pub attachments: Vec<Attachment>,
    pub copies: Vec<Likeness>,
    /// What `overrides.csv` says of it.
    pub stored: Typed,
}

/// A finding, or a reason for the mark. One without a line is listed before the code.
#[derive(Serialize)]
pub struct Annotation {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub text: String,
}

#[derive(Serialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// From the starter.
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    pub sign: char,
    /// In the student's file.
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Serialize)]
pub struct Attachment {
    pub name: String,
    pub link: Option<String>,
}

#[derive(Serialize)]
pub struct Likeness {
    /// The index of the other submission.
    pub other: usize,
    pub words: String,
    /// Each is the index of a file, and a line.
    pub own_lines: Vec<(usize, u32)>,
    pub their_lines: Vec<(usize, u32)>,
}

#[derive(Default, Serialize)]
pub struct Typed {
    pub score: String,
    pub comment: String,
    pub paths: String,
}

pub fn likeness(is_identical: bool, share: f64) -> String {
    text!("class-likeness", is_identical, share = words::percent(share))
}

impl Dossier {
    /// `page` is the student's feedback.
    pub fn new(grade: &Grade, report: &StoredReport, page: &str) -> Self {
        let at = |file: &str, line: u32, text| Annotation { file: Some(file.into()), line: Some(line), text };
        let findings = report.findings.iter().map(|finding| Annotation {
            file: finding.file.clone(),
            line: finding.line,
            text: words::sentence(&finding.message),
        });
        let mut annotations: Vec<_> = findings.collect();
        for reason in &grade.reasons {
            annotations.extend(reason.place.as_ref().map(|place| at(&place.file, place.line, reason.in_a_line())));
        }
        let is_explained =
            |line: u32| grade.reasons.iter().any(|it| it.place.as_ref().is_some_and(|it| it.line == line));
        let mistake = grade.mistake.as_ref().filter(|mistake| !is_explained(mistake.line));
        annotations.extend(mistake.map(|it| at(&it.file, it.line, text!("class-mistake-here", kind = it.kind))));

        let reason = |reason: &super::Reason| {
            let place = reason.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
            let why = words::sentence(&format!("{}{place}", reason.why));
            (reason.stage.clone().unwrap_or_default(), reason.shown_points(), why, reason.is_earned)
        };
        let in_sheet =
            grade.sheet_max_score.and(grade.score).map(|_| text!("class-in-sheet", score = grade.scaled_score()));
        let standing = [grade.status.to_string(), grade.shown_score()].into_iter().chain(in_sheet);
        Self {
            student: grade.student.clone(),
            exercise: grade.exercise.clone(),
            report: grade.report.clone(),
            max_score: grade.max_score,
            checked_score: if grade.overridden { grade.replaced } else { grade.score },
            standing: standing.chain(grade.late.clone()).collect::<Vec<_>>().join(" · "),
            reasons: grade.reasons.iter().map(reason).collect(),
            review: grade.review.iter().map(|reason| words::sentence(reason)).collect(),
            annotations,
            has_pictures: page.contains("<div class=\"viewer\"") || page.contains("<table class=\"values\""),
            ..Self::default()
        }
    }
}
