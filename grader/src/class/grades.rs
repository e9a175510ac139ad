//! Writes what the instructor and the students get, from the stored results.

use super::{
    copies, credit,
    intake::{Entry, Intake, Platform, Work},
    late::Late,
    overrides::Overrides,
    page,
    plan::Plan,
    store::Store,
    worksheet::{Placement, Worksheet},
};
use crate::{bundle, sheet};
use anyhow::{Context, Result};
use grader_edits::copies::Pair;
use grader_lab::{ExerciseFolder, LateRule};
use grader_report::{
    class::Reason,
    html, text,
    words::{percent, points, printable},
};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::io::{BufWriter, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

pub use grader_report::class::{Absent, Grade, GradeStatus as Status};

pub const SHEET: &str = "grades.csv";
pub const DOCUMENT: &str = "grades.json";
pub const PAGE: &str = "index.html";
pub const FEEDBACK: &str = "feedback.zip";
const STUDENTS: &str = "students";
/// A flag names at most this many students whose work is like one's own.
const PARTNERS_NAMED: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Grades {
    pub format: u32,
    pub seed: String,
    pub confined: bool,
    pub grades: Vec<Grade>,
    /// The rows of the platform's sheet that no submission fits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<Absent>,
    pub notes: Vec<String>,
}

/// All that the grades are made from.
pub struct Class<'a> {
    pub intake: &'a Intake,
    pub plan: &'a Plan,
    pub store: &'a Store,
    pub overrides: &'a Overrides,
    pub late_rule: Option<LateRule>,
}

fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0
}

impl Class<'_> {
    pub fn exercise_of(&self, entry: &Entry) -> Result<&ExerciseFolder> {
        self.intake.exercises.iter().find(|exercise| exercise.name == entry.exercise).context("an exercise is gone")
    }

    /// The grade as the checks give it.
    fn checked(&self, entry: &Entry) -> Result<Grade> {
        let mut grade = Grade {
            student: entry.label.clone(),
            id: entry.student.id.clone(),
            exercise: entry.exercise.clone(),
            max_score: credit::maximum(self.exercise_of(entry)?),
            review: entry.notes.clone(),
            remarks: entry.notes.clone(),
            report: format!("{STUDENTS}/{}/{}", entry.student.folder(), entry.exercise),
            ..Grade::default()
        };
        match &entry.work {
            Work::Missing => (grade.status, grade.score) = (Status::Missing, Some(0.0)),
            Work::Unclear(why) => grade.review.push(why.clone()),
            Work::Job(job) => match job.result(self.plan, self.store).filter(|judged| judged.is_settled()) {
                None => grade.add_error(job.error(self.plan, self.store)),
                Some(judged) => {
                    if !judged.is_unmarked {
                        grade.status = if judged.passed { Status::Pass } else { Status::Fail };
                    }
                    (grade.score, grade.stage) = (judged.score.map(rounded), judged.stage);
                    (grade.finding, grade.device) = (judged.finding.map(|(kind, _)| kind), Some(judged.device));
                    (grade.mistake, grade.reasons) = (judged.mistake, judged.reasons);
                    grade.review.extend(judged.review);
                    grade.remarks.extend(judged.remarks);
                }
            },
        }
        Ok(grade)
    }

    fn count_lateness(&self, late: Late, grade: &mut Grade) {
        grade.late = Some(late.words());
        let Some((rule, score)) = self.late_rule.zip(grade.score) else { return };
        if let Some(penalty) = late.penalty(&rule, score, grade.max_score) {
            grade.score = Some(rounded(score + penalty.points));
            // A mark that an earlier grader gave has no reasons, and they must add up.
            grade.reasons.extend(grade.reasons.is_empty().then(|| Reason::new(score, text!("credit-earlier-grader"))));
            grade.reasons.push(penalty);
            grade.review.extend(late.is_guessed(&rule).then(|| text!("grade-lateness-unknown")));
        }
    }

    fn grade(&self, index: usize, placement: &Placement, pairs: &[Pair]) -> Result<Grade> {
        let (entry, Intake { entries, exercises, .. }) = (&self.intake.entries[index], self.intake);
        let (mut grade, seat) = (self.checked(entry)?, placement.seats.get(&entry.student));
        let late = seat.and_then(|seat| seat.late).or(entry.student.is_late.then_some(Late { seconds: None }));
        if let Some(late) = late.filter(|_| grade.status != Status::Missing) {
            self.count_lateness(late, &mut grade);
        }
        let share = grade.max_score / exercises.iter().map(credit::maximum).sum::<f64>().max(f64::MIN_POSITIVE);
        grade.sheet_max_score = seat.and_then(|seat| seat.maximum).map(|maximum| maximum * share);
        grade.review.extend(seat.and_then(|seat| seat.doubt.as_ref()).map(|why| text!("grade-not-in-sheet", why)));
        for (other, pair) in page::partners(pairs, index).take(PARTNERS_NAMED) {
            let (other, is_identical) = (&entries[other].label, pair.is_identical);
            grade.review.push(text!("grade-copy", other, is_identical, share = percent(pair.share)));
        }
        if let Some(own) = self.overrides.of(entry) {
            own.score.into_iter().for_each(|score| grade.override_with(score));
            if !own.comment.is_empty() {
                grade.add_comment(&own.comment);
            }
        }
        grade.review = grade.review.iter().map(|reason| printable(reason).replace('\n', " ")).collect();
        Ok(grade)
    }

    /// About the marks that another build of the grader gave.
    fn note_on_kept_marks(&self) -> Option<String> {
        let is_kept = |entry: &&Entry| match &entry.work {
            Work::Job(job) => job.result(self.plan, self.store).is_some_and(|it| it.grader != bundle::FINGERPRINT),
            Work::Missing | Work::Unclear(_) => false,
        };
        let count = self.intake.entries.iter().filter(is_kept).count();
        (count > 0).then(|| text!("grade-kept-marks", count))
    }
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
        grade.late.iter().chain(&grade.review).cloned().collect::<Vec<_>>().join("; "),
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

    /// Writes every file of the output. The outer error leaves them unfinished, and the inner one only the worksheet.
    pub fn write(class: &Class, worksheet: Option<Worksheet>) -> Result<(Self, Result<()>)> {
        let &Class { intake, plan, store, overrides, .. } = class;
        let placement = worksheet.as_ref().map(|sheet| sheet.place(&intake.entries)).unwrap_or_default();
        let pairs = copies::find(intake, store)?;
        let cannot_write = || text!("cannot-write-in", path = files::shown(&store.out));
        let draft = store.path(FEEDBACK);
        let mut zip = ZipWriter::new(BufWriter::new(std::fs::File::create(&draft).with_context(cannot_write)?));
        let (mut grades, mut dossiers) = (Vec::new(), Vec::new());
        for (index, entry) in intake.entries.iter().enumerate() {
            let grade = class.grade(index, &placement, &pairs)?;
            let (report, page) = feedback(&grade, entry, class.exercise_of(entry)?, plan, store)?;
            dossiers.push(page::dossier(class, index, &grade, (&report, &page), &pairs)?);
            files::write(&store.out.join(format!("{}.json", grade.report)), report)?;
            files::write(&store.out.join(format!("{}.html", grade.report)), &page)?;
            zip.start_file(name_in_zip(entry), SimpleFileOptions::default().compression_level(Some(1)))
                .with_context(cannot_write)?;
            zip.write_all(page.as_bytes()).with_context(cannot_write)?;
            grades.push(grade);
        }
        zip.finish().with_context(cannot_write)?.flush().with_context(cannot_write)?;
        std::fs::rename(draft, store.out.join(FEEDBACK)).with_context(cannot_write)?;

        let mut notes = [&intake.notes[..], &overrides.warnings].concat();
        notes.extend(class.note_on_kept_marks());
        let filled = worksheet.map(|sheet| sheet.fill(store, &placement, &intake.entries, &grades)).transpose();
        let filled = filled.map(|more| notes.extend(more.into_iter().flatten()));
        let absent = placement.absent.into_iter().filter(|_| filled.is_ok());
        let absent = absent.map(|(name, id)| Absent { name, id }).collect();
        let (format, seed, confined) = (grader_report::FORMAT, plan.seed.clone(), plan.confined);
        let grades = Self { format, seed, confined, grades, absent, notes };
        files::write(&store.out.join(PAGE), page::render(class, &grades, &dossiers, &pairs)?)?;
        files::write(&store.out.join(DOCUMENT), serde_json::to_string_pretty(&grades)?)?;
        let header =
            ["student", "exercise", "status", "score", "max_score", "stage", "id", "review", "note"].map(String::from);
        let sheet = sheet::encode([header].into_iter().chain(grades.grades.iter().map(row)), b',')?;
        // The copy tells the instructor's edits from ours. Between the two writes there is none, so that none is imagined.
        let _ = std::fs::remove_file(store.path(SHEET));
        files::write(&store.out.join(SHEET), &sheet)?;
        files::write(&store.path(SHEET), &sheet).map(|()| (grades, filled))
    }
}
