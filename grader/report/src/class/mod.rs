//! A student's grade, and the feedback that goes with it.

mod page;

pub use page::{Summary, render};

use crate::{Report, text, words};
use anyhow::Result;
use askama::Template;
use grader_model::manifest::Manifest;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GradeStatus {
    Pass,
    Fail,
    Missing,
    #[default]
    Error,
}

impl std::fmt::Display for GradeStatus {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grade {
    pub student: String,
    pub id: Option<String>,
    pub exercise: String,
    pub status: GradeStatus,
    /// An error has no score.
    pub score: Option<f64>,
    pub max_score: f64,
    pub stage: Option<String>,
    pub overridden: bool,
    /// Why the instructor should look at it.
    pub review: Vec<String>,
    /// What the student is told beside the report.
    pub remarks: Vec<String>,
    /// The first finding's kind.
    pub finding: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<ClassMistake>,
    pub device: Option<String>,
    /// The report's path from the output's folder, without `.json` or `.html`.
    pub report: String,
}

/// The line and the kind of a student's mistake.
#[derive(Clone, Serialize, Deserialize)]
pub struct ClassMistake {
    pub file: String,
    /// In the student's own file.
    pub line: u32,
    /// The line of the solution that corresponds to it, unless the student has rewritten that part.
    pub in_solution: Option<u32>,
    /// The text of the solution's line, or else of the student's.
    pub code: String,
    /// In words.
    pub kind: String,
}

#[derive(Template)]
#[template(path = "grade.html")]
struct Banner<'a> {
    heading: String,
    remarks: &'a [String],
}

/// `4 of 6`.
fn out_of(score: f64, maximum: f64) -> String {
    text!("score", score = words::points(score), maximum = words::points(maximum))
}

impl Grade {
    pub fn shown_score(&self) -> String {
        self.score.map_or_else(|| text!("score-missing"), |score| out_of(score, self.max_score))
    }

    pub fn needs_review(&self) -> bool {
        !self.review.is_empty() && !self.overridden
    }

    /// Tells the instructor why there is no score, or else to try again.
    pub fn add_error(&mut self, error: Option<String>) {
        self.review.push(error.unwrap_or_else(|| text!("review-not-graded")));
    }

    pub fn add_comment(&mut self, comment: &str) {
        self.remarks.push(text!("feedback-comment", comment));
    }

    /// The report for work that has no verdict. It leaves the reason out, as that may name the instructor's folders.
    pub fn empty_report(&self, manifest: &Manifest) -> Report {
        let is_missing = self.status == GradeStatus::Missing;
        let error = if is_missing { text!("feedback-nothing-to-grade") } else { text!("feedback-not-graded") };
        Report { error: Some(error), ..Report::new(Some((&self.exercise, manifest)), None) }
    }

    /// A JSON report with this grade in it.
    pub fn in_report(&self, mut report: Value) -> Result<String> {
        let Self { status, score, max_score, remarks, .. } = self;
        report["grade"] = json!({ "status": status, "score": score, "max_score": max_score, "remarks": remarks });
        Ok(serde_json::to_string_pretty(&report)?)
    }

    /// An HTML report with this grade at its head.
    pub fn in_page(&self, page: &str) -> Result<String> {
        let Self { student, overridden, remarks, .. } = self;
        let heading = text!("feedback-banner", student, overridden, score = self.shown_score());
        Ok(page.replacen("<!--grade-->", &Banner { heading, remarks }.render()?, 1))
    }
}
