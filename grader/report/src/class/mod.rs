//! A student's grade, and the feedback that goes with it.

pub mod dossier;
mod page;

pub use page::{Page, Summary, render};

use crate::{Report, text, words};
use anyhow::Result;
use askama::Template;
use grader_model::{Place, manifest::Manifest};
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
    /// Their points add up to the score. A mark that an earlier grader gave has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
    /// How late the work is, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<String>,
    /// What `max_score` is worth in the platform's sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet_max_score: Option<f64>,
    pub overridden: bool,
    /// The instructor's, from an override.
    #[serde(skip)]
    pub comment: Option<String>,
    /// The score that an override has replaced.
    #[serde(skip)]
    pub replaced: Option<f64>,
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

/// One line of the account of a mark.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reason {
    pub stage: Option<String>,
    #[serde(rename = "earned")]
    pub is_earned: bool,
    /// A deduction is negative.
    pub points: f64,
    pub out_of: Option<f64>,
    pub why: String,
    /// The student's line that it is about. Students are not shown it, as it would give a hint away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// A row of the platform's sheet that no submission fits.
#[derive(Serialize, Deserialize)]
pub struct Absent {
    pub name: String,
    pub id: String,
}

impl Reason {
    pub fn new(points: f64, why: String) -> Self {
        Self { stage: None, is_earned: points > 0.0, points, out_of: None, why, place: None }
    }

    /// `1 of 1`, or `-0.5`.
    pub fn shown_points(&self) -> String {
        self.out_of.map_or_else(|| words::points(self.points), |maximum| out_of(self.points, maximum))
    }

    pub fn in_a_line(&self) -> String {
        let (has_stage, stage) = (self.stage.is_some(), self.stage.as_deref().unwrap_or_default());
        text!("reason-line", has_stage, stage, points = self.shown_points(), why = self.why)
    }

    fn for_student(&self, scale: f64) -> Self {
        Self { points: self.points * scale, out_of: self.out_of.map(|it| it * scale), place: None, ..self.clone() }
    }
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
    reasons: Vec<Reason>,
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

    /// What a point is worth in the platform's sheet.
    fn scale(&self) -> f64 {
        self.sheet_max_score.map_or(1.0, |maximum| maximum / self.max_score.max(f64::MIN_POSITIVE))
    }

    /// The score as the student sees it on the platform.
    pub fn scaled_score(&self) -> String {
        let scaled = |score| out_of(score * self.scale(), self.max_score * self.scale());
        self.score.map_or_else(|| text!("score-missing"), scaled)
    }

    /// For the platform's comment, which is HTML. Names and ids of exercises and stages are letters and digits.
    pub fn in_a_sentence(&self) -> String {
        let lost = self.reasons.iter().filter(|reason| !reason.is_earned && !self.overridden);
        let (stages, others): (Vec<_>, Vec<_>) = lost.partition(|reason| reason.stage.is_some());
        let stages: Vec<_> = stages.iter().filter_map(|reason| reason.stage.as_deref()).collect();
        let stages = (!stages.is_empty()).then(|| text!("worksheet-lost-stages", stages));
        let parts = stages.into_iter().chain(others.iter().map(|reason| reason.why.clone()));
        let head = text!("worksheet-comment", exercise = self.exercise, score = self.scaled_score());
        [head].into_iter().chain(parts).collect::<Vec<_>>().join("; ") + "."
    }

    pub fn override_with(&mut self, score: f64) {
        let before = self.score.unwrap_or(0.0);
        if !self.reasons.is_empty() && score != before {
            self.reasons.push(Reason::new(score - before, text!("credit-overridden")));
        }
        (self.replaced, self.score, self.overridden) = (self.score, Some(score), true);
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
        self.comment = Some(comment.into());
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
        report["grade"]["reasons"] = json!(Vec::from_iter(self.reasons.iter().map(|reason| reason.for_student(1.0))));
        Ok(serde_json::to_string_pretty(&report)?)
    }

    /// An HTML report with this grade at its head.
    pub fn in_page(&self, page: &str) -> Result<String> {
        let Self { student, overridden, remarks, .. } = self;
        let heading = text!("feedback-banner", student, overridden, score = self.scaled_score());
        let reasons = self.reasons.iter().map(|reason| reason.for_student(self.scale())).collect();
        Ok(page.replacen("<!--grade-->", &Banner { heading, reasons, remarks }.render()?, 1))
    }
}
