//! Writes what the instructor and the students get, from the stored results.

use super::{
    intake::{Entry, Intake, Platform, Work},
    overrides::Overrides,
    page,
    plan::Plan,
    score,
    store::Store,
};
use crate::sheet;
use anyhow::{Context, Result};
use grader_lab::ExerciseFolder;
use grader_report::{
    html, text,
    words::{points, printable},
};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::io::{BufWriter, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

pub use grader_report::class::{Grade, GradeStatus as Status};

pub const SHEET: &str = "grades.csv";
pub const DOCUMENT: &str = "grades.json";
pub const PAGE: &str = "index.html";
pub const FEEDBACK: &str = "feedback.zip";
const STUDENTS: &str = "students";

#[derive(Serialize, Deserialize)]
pub struct Grades {
    pub format: u32,
    pub seed: String,
    pub confined: bool,
    pub grades: Vec<Grade>,
    pub notes: Vec<String>,
}

fn grade(entry: &Entry, exercise: &ExerciseFolder, plan: &Plan, store: &Store, overrides: &Overrides) -> Grade {
    let mut grade = Grade {
        student: entry.label.clone(),
        id: entry.student.id.clone(),
        exercise: entry.exercise.clone(),
        max_score: score::maximum(exercise),
        review: entry.notes.clone(),
        remarks: entry.notes.clone(),
        report: format!("{STUDENTS}/{}/{}", entry.student.folder(), entry.exercise),
        ..Grade::default()
    };
    match &entry.work {
        Work::Missing => (grade.status, grade.score) = (Status::Missing, Some(0.0)),
        Work::Unclear(why) => grade.review.push(why.clone()),
        Work::Job(job) => match job.result(plan, store).filter(|judged| judged.score.is_some()) {
            None => grade.add_error(job.error(plan, store)),
            Some(judged) => {
                grade.status = if judged.passed { Status::Pass } else { Status::Fail };
                (grade.score, grade.stage) = (judged.score.map(|score| (score * 100.0).round() / 100.0), judged.stage);
                (grade.finding, grade.device) = (judged.finding.map(|(kind, _)| kind), Some(judged.device));
                grade.mistake = judged.mistake;
                grade.review.extend(judged.review);
                grade.remarks.extend(judged.remarks);
            }
        },
    }
    if let Some(own) = overrides.of(entry) {
        (grade.score, grade.overridden) = (own.score.or(grade.score), own.score.is_some());
        if !own.comment.is_empty() {
            grade.add_comment(&own.comment);
        }
    }
    grade.review = grade.review.iter().map(|reason| printable(reason).replace('\n', " ")).collect();
    grade
}

/// A grade's JSON report and its page, each with the score.
fn feedback(
    grade: &Grade,
    entry: &Entry,
    exercise: &ExerciseFolder,
    plan: &Plan,
    store: &Store,
) -> Result<(String, String)> {
    let (report, page) = match &entry.work {
        Work::Job(job) if grade.status != Status::Error => {
            let report = store.read(&job.file(plan, "report.json")).with_context(|| text!("grade-report-damaged"))?;
            (report, files::read_text(&store.path(job.file(plan, "page.html")))?)
        }
        _ => {
            let report = grade.empty_report(&exercise.manifest);
            (serde_json::to_value(&report)?, html::render(&report)?)
        }
    };
    Ok((grade.in_report(report)?, grade.in_page(&page)?))
}

fn row(grade: &Grade) -> [String; 9] {
    let review = match (grade.overridden, grade.needs_review()) {
        (true, _) => "overridden",
        (false, true) => "yes",
        (false, false) => "",
    };
    [
        grade.student.clone(),
        grade.exercise.clone(),
        grade.status.to_string(),
        grade.score.map(points).unwrap_or_default(),
        points(grade.max_score),
        grade.stage.clone().unwrap_or_default(),
        grade.id.clone().unwrap_or_default(),
        review.into(),
        grade.review.join("; "),
    ]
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
        let text = files::read_text(&out.join(DOCUMENT)).with_context(|| text!("grade-not-finished"))?;
        serde_json::from_str(&text).with_context(|| text!("grade-file-damaged", name = DOCUMENT))
    }

    pub fn write(intake: &Intake, plan: &Plan, store: &Store, overrides: &Overrides) -> Result<Self> {
        let cannot_write = || text!("cannot-write-in", path = files::shown(&store.out));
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
            let (report, page) = feedback(&grade, entry, exercise, plan, store)?;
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
            format: grader_report::FORMAT,
            seed: plan.seed.clone(),
            confined: plan.confined,
            grades,
            notes: intake.notes.clone(),
        };
        files::write(&store.out.join(PAGE), page::render(&grades, &intake.exercises)?)?;
        files::write(&store.out.join(DOCUMENT), serde_json::to_string_pretty(&grades)?)?;
        let header =
            ["student", "exercise", "status", "score", "max_score", "stage", "id", "review", "note"].map(String::from);
        let sheet = sheet::encode([header].into_iter().chain(grades.grades.iter().map(row)), b',')?;
        // The copy tells the instructor's edits from ours. Between the two writes there is none, so that none is imagined.
        let _ = std::fs::remove_file(store.path(SHEET));
        files::write(&store.out.join(SHEET), &sheet)?;
        files::write(&store.path(SHEET), &sheet).map(|()| grades)
    }
}
