//! Writes what the instructor and the students get, from the stored results.

use super::{
    intake::{Entry, Intake, Platform, Work},
    overrides::Overrides,
    page,
    plan::Plan,
    score,
    store::Store,
};
use crate::{
    files,
    lab::Exercise,
    report::{self, Report, html},
    sheet::{self, figure},
    words::printable,
};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::io::{BufWriter, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

pub const SHEET: &str = "grades.csv";
pub const DOCUMENT: &str = "grades.json";
pub const PAGE: &str = "index.html";
pub const FEEDBACK: &str = "feedback.zip";
const STUDENTS: &str = "students";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Missing,
    Error,
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Grade {
    pub student: String,
    pub id: Option<String>,
    pub exercise: String,
    pub status: Status,
    /// Nothing for an error.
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
    pub device: Option<String>,
    /// From the output's folder, without `.json` or `.html`.
    pub report: String,
}

#[derive(Serialize, Deserialize)]
pub struct Grades {
    pub format: u32,
    pub seed: String,
    pub confined: bool,
    pub grades: Vec<Grade>,
    pub notes: Vec<String>,
}

fn grade(entry: &Entry, exercise: &Exercise, plan: &Plan, store: &Store, overrides: &Overrides) -> Grade {
    let mut grade = Grade {
        student: entry.label.clone(),
        id: entry.student.id.clone(),
        exercise: entry.exercise.clone(),
        status: Status::Error,
        score: None,
        max_score: score::maximum(exercise),
        stage: None,
        overridden: false,
        review: entry.notes.clone(),
        remarks: entry.notes.clone(),
        finding: None,
        device: None,
        report: format!("{STUDENTS}/{}/{}", entry.student.folder(), entry.exercise),
    };
    match &entry.work {
        Work::Missing => (grade.status, grade.score) = (Status::Missing, Some(0.0)),
        Work::Unclear(why) => grade.review.push(why.clone()),
        Work::Job(job) => match job.result(plan, store).filter(|judged| judged.score.is_some()) {
            None => grade
                .review
                .push(job.error(plan, store).unwrap_or("it was not graded; run the same command again".into())),
            Some(judged) => {
                grade.status = if judged.passed { Status::Pass } else { Status::Fail };
                (grade.score, grade.stage) = (judged.score.map(|score| (score * 100.0).round() / 100.0), judged.stage);
                (grade.finding, grade.device) = (judged.finding.map(|(kind, _)| kind), Some(judged.device));
                grade.review.extend(judged.review);
                grade.remarks.extend(judged.remarks);
            }
        },
    }
    if let Some(own) = overrides.of(entry) {
        (grade.score, grade.overridden) = (own.score.or(grade.score), own.score.is_some());
        grade.remarks.extend((!own.comment.is_empty()).then(|| format!("from your instructor: {}", own.comment)));
    }
    grade.review = grade.review.iter().map(|reason| printable(reason).replace('\n', " ")).collect();
    grade
}

impl Grade {
    /// `4 of 6`.
    pub fn shown_score(&self) -> String {
        self.score.map_or("not graded".into(), |score| format!("{} of {}", figure(score), figure(self.max_score)))
    }

    pub fn needs_review(&self) -> bool {
        !self.review.is_empty() && !self.overridden
    }

    /// Its JSON report and its page, each with the score.
    fn feedback(&self, entry: &Entry, exercise: &Exercise, plan: &Plan, store: &Store) -> Result<(String, String)> {
        let (mut report, page): (serde_json::Value, _) = match &entry.work {
            Work::Job(job) if self.status != Status::Error => {
                let (report, page) = (job.file(plan, "report.json"), job.file(plan, "page.html"));
                (
                    store.read(&report).context("a stored report is damaged; add --regrade")?,
                    files::read_text(&store.path(page))?,
                )
            }
            _ => {
                // The reason may name the instructor's own folders.
                let why = if self.status == Status::Missing {
                    "there was nothing to grade"
                } else {
                    "this could not be graded, which is no verdict on it"
                };
                let report = Report { error: Some(why.into()), ..Report::new(Some(exercise), None) };
                (serde_json::to_value(&report)?, html::render(&report)?)
            }
        };
        report["grade"] = serde_json::json!({ "status": self.status, "score": self.score, "max_score": self.max_score, "remarks": self.remarks });
        Ok((serde_json::to_string_pretty(&report)?, page.replacen("<!--grade-->", &page::banner(self)?, 1)))
    }

    fn row(&self) -> [String; 9] {
        let review = if self.overridden {
            "overridden"
        } else if self.needs_review() {
            "yes"
        } else {
            ""
        };
        [
            self.student.clone(),
            self.exercise.clone(),
            self.status.to_string(),
            self.score.map(figure).unwrap_or_default(),
            figure(self.max_score),
            self.stage.clone().unwrap_or_default(),
            self.id.clone().unwrap_or_default(),
            review.into(),
            self.review.join("; "),
        ]
    }
}

/// Moodle knows whose a file is by the name that it gave their submission.
fn name_in_zip(Entry { student, exercise, .. }: &Entry) -> String {
    match (student.platform, &student.id) {
        (Some(Platform::Moodle), Some(id)) => {
            let name = student.name.replace(|letter: char| letter == '_' || letter.is_control(), " ");
            format!("{}_{id}_assignsubmission_file_feedback-{exercise}.html", name.trim_start_matches(['.', '~']))
        }
        _ => format!("{}/feedback-{exercise}.html", student.folder()),
    }
}

impl Grades {
    pub fn read(out: &std::path::Path) -> Result<Self> {
        let text =
            files::read_text(&out.join(DOCUMENT)).context("name a folder that `grader grade` has finished writing")?;
        serde_json::from_str(&text).with_context(|| format!("{DOCUMENT} is damaged; run `grader grade` again"))
    }

    pub fn write(intake: &Intake, plan: &Plan, store: &Store, overrides: &Overrides) -> Result<Self> {
        let cannot_write = || format!("cannot write in {}", files::shown(&store.out));
        let draft = store.path(FEEDBACK);
        let (mut zip, mut grades) =
            (ZipWriter::new(BufWriter::new(std::fs::File::create(&draft).with_context(cannot_write)?)), Vec::new());
        for entry in &intake.entries {
            let exercise = intake
                .exercises
                .iter()
                .find(|exercise| exercise.name == entry.exercise)
                .context("an exercise is gone")?;
            let grade = grade(entry, exercise, plan, store, overrides);
            let (report, page) = grade.feedback(entry, exercise, plan, store)?;
            files::write(&store.out.join(format!("{}.json", grade.report)), report)?;
            files::write(&store.out.join(format!("{}.html", grade.report)), &page)?;
            zip.start_file(name_in_zip(entry), SimpleFileOptions::default().compression_level(Some(1)))
                .with_context(cannot_write)?;
            zip.write_all(page.as_bytes()).with_context(cannot_write)?;
            grades.push(grade);
        }
        zip.finish().with_context(cannot_write)?.flush().with_context(cannot_write)?;
        std::fs::rename(draft, store.out.join(FEEDBACK)).with_context(cannot_write)?;

        let grades = Self {
            format: report::FORMAT,
            seed: plan.seed.clone(),
            confined: plan.confined,
            grades,
            notes: intake.notes.clone(),
        };
        files::write(&store.out.join(PAGE), page::render(&grades, &intake.exercises)?)?;
        files::write(&store.out.join(DOCUMENT), serde_json::to_string_pretty(&grades)?)?;
        let header =
            ["student", "exercise", "status", "score", "max_score", "stage", "id", "review", "note"].map(String::from);
        let sheet = sheet::encode([header].into_iter().chain(grades.grades.iter().map(Grade::row)), b',')?;
        // The copy tells the instructor's edits from ours. Between the two writes there is none, so that none is imagined.
        let _ = std::fs::remove_file(store.path(SHEET));
        files::write(&store.out.join(SHEET), &sheet)?;
        files::write(&store.path(SHEET), &sheet).map(|()| grades)
    }
}
