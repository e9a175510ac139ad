//! Fills in Moodle's grading worksheet or Canvas's gradebook, and keeps every other cell.

use super::{
    grades::Grade,
    intake::{Entry, Student},
};
use crate::sheet::{self, Row, Table, folded};
use anyhow::{Context, Result, bail, ensure};
use grader_report::{text, words};
use grader_sys::files;
use std::{collections::BTreeMap, path::Path};

pub const FILE: &str = "worksheet.csv";
const MOODLE_ID: &str = "Identifier, Identifiant, Identificador, Kennung";
const MOODLE_GRADE: &str = "Grade, Note, Calificación, Bewertung";
const MOODLE_MAXIMUM: &str = "Maximum Grade, Note maximale, Calificación máxima, Bestwertung";
const MOODLE_COMMENTS: &str = "Feedback comments, Feedback par commentaires";
const MOODLE_GROUP: &str = "Group, Groupe, Grupo, Gruppe";
const CANVAS_STUDENT: &str = "Student, Étudiant";
/// What a folder of one's own may be named after.
const NAMES: [&str; 6] = [
    "Full name, Nom complet, Student, Étudiant",
    "Email address, Adresse de courriel",
    "ID number, Numéro d'identification",
    "Username, Nom d'utilisateur",
    "SIS User ID",
    "SIS Login ID",
];

pub struct Worksheet {
    name: String,
    table: Table,
    has_mark: bool,
    id: usize,
    grade: usize,
    /// For each row, what a full score is worth there, and whether that was written with a decimal comma.
    maxima: Vec<Option<(f64, bool)>>,
}

fn is_moodle(header: &Row) -> bool {
    header.column(MOODLE_ID).is_some()
}

/// Of Canvas's columns, those named `Title (id)` are assignments.
fn assignment(header: &Row, wanted: Option<&str>, exercises: &[&str]) -> Result<usize> {
    let title = |column: usize| {
        header
            .get(column)
            .strip_suffix(')')?
            .rsplit_once('(')
            .filter(|(_, id)| id.parse::<u64>().is_ok())
            .map(|(title, _)| title)
    };
    let all: Vec<_> = (0..header.cells.len()).filter(|&column| title(column).is_some()).collect();
    let fits = |column: &usize| match wanted {
        Some(wanted) => [title(*column).unwrap_or_default(), header.get(*column)].map(folded).contains(&folded(wanted)),
        None => {
            all.len() == 1
                || matches!(exercises, [only] if super::intake::exercise_in(title(*column).unwrap_or_default(), [*only].into_iter()).is_some())
        }
    };
    match all.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
        [column] => Ok(column),
        _ if all.is_empty() => {
            bail!(text!("worksheet-no-assignment"))
        }
        _ => bail!(text!(
            "worksheet-unclear-column",
            columns = all.iter().map(|&column| header.get(column)).collect::<Vec<_>>().join(", ")
        )),
    }
}

impl Worksheet {
    /// Before any grading, so that a mistake in it costs no time.
    pub fn read(path: &Path, column: Option<&str>, exercises: &[&str]) -> Result<Self> {
        let name = files::shown(path);
        let is_header = |row: &Row| {
            row.cells.len() > 2
                && (is_moodle(row) || row.column(CANVAS_STUDENT).is_some() && row.column("ID").is_some())
        };
        let table = Table::read(path, is_header)?.with_context(|| text!("worksheet-no-header", name))?;
        let header = &table.rows[0];
        let maximum = |row: &Row, column: usize| {
            let number = sheet::number(row.get(column)).filter(|most| *most > 0.0);
            let wrong = || text!("worksheet-bad-maximum", line = row.line, maximum = row.get(column), name);
            number
                .map(|most| {
                    (most, row.get(column).trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with(','))
                })
                .with_context(wrong)
        };
        let (id, grade, maxima) = if let Some(id) = header.column(MOODLE_ID) {
            let grade = header
                .column(column.unwrap_or(MOODLE_GRADE))
                .with_context(|| text!("worksheet-no-column", column = column.unwrap_or("Grade"), name))?;
            let most = header.column(MOODLE_MAXIMUM).with_context(|| text!("worksheet-no-maximum", name))?;
            let of_row = |(index, row): (usize, &Row)| {
                (index > 0 && !row.get(id).is_empty()).then(|| maximum(row, most)).transpose()
            };
            (id, grade, table.rows.iter().enumerate().map(of_row).collect::<Result<_>>()?)
        } else {
            let (id, grade) = (
                header.column("ID").unwrap_or(0),
                assignment(header, column, exercises).with_context(|| name.clone())?,
            );
            let label = header.column(CANVAS_STUDENT).unwrap_or(0);
            let points = table
                .rows
                .iter()
                .find(|row| row.get(id).is_empty() && folded(row.get(label)).starts_with("pointspossible"));
            let most = points.map(|row| maximum(row, grade)).transpose()?;
            (id, grade, vec![most; table.rows.len()])
        };
        let has_mark = matches!(files::read(path)?[..], [0xef, 0xbb, 0xbf, ..]);
        Ok(Self { name, table, has_mark, id, grade, maxima })
    }

    /// Moodle's identifier is a word in the instructor's language, and then the number.
    fn id_of<'a>(&self, row: &'a Row) -> &'a str {
        let cell = row.get(self.id);
        &cell[cell.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..]
    }

    fn rows_of(&self, student: &Student) -> Vec<usize> {
        let header = &self.table.rows[0];
        let rows = |fits: &dyn Fn(&Row) -> bool| {
            (1..self.table.rows.len())
                .filter(|&row| !self.id_of(&self.table.rows[row]).is_empty() && fits(&self.table.rows[row]))
                .collect::<Vec<_>>()
        };
        let has_name = |row: &Row, column: Option<usize>| {
            column.is_some_and(|column| {
                !folded(&student.name).is_empty() && folded(row.get(column)) == folded(&student.name)
            })
        };
        // A group's number may be some participant's as well.
        let members = rows(&|row| has_name(row, header.column(MOODLE_GROUP)));
        match &student.id {
            _ if !members.is_empty() => members,
            Some(id) => rows(&|row| self.id_of(row) == id),
            None => rows(&|row| {
                self.id_of(row) == student.name || NAMES.iter().any(|names| has_name(row, header.column(names)))
            }),
        }
    }

    /// The sheet as both platforms take it by default, and what the instructor must see to by hand.
    pub fn fill(mut self, entries: &[Entry], grades: &[Grade]) -> Result<(Vec<u8>, Vec<String>)> {
        let mut by_student = BTreeMap::<_, Vec<_>>::new();
        entries.iter().zip(grades).for_each(|(entry, grade)| by_student.entry(&entry.student).or_default().push(grade));
        let (header, mut taken, mut unplaced, mut notes) =
            (self.table.rows[0].clone(), BTreeMap::new(), Vec::new(), Vec::new());
        for (student, own) in &by_student {
            let rows = self.rows_of(student);
            let is_group = rows.iter().all(|&row| {
                header
                    .column(MOODLE_GROUP)
                    .is_some_and(|group| folded(self.table.rows[row].get(group)) == folded(&student.name))
            });
            if rows.is_empty() || rows.len() > 1 && !is_group {
                unplaced.push(own[0].student.as_str());
                continue;
            }
            for row in rows {
                if let Some(other) = taken.insert(row, &own[0].student) {
                    bail!(text!(
                        "worksheet-row-taken",
                        name = self.name,
                        line = self.table.rows[row].line,
                        student = own[0].student,
                        other
                    ));
                }
                let (score, out_of) = (
                    own.iter().map(|grade| grade.score).sum::<Option<f64>>(),
                    own.iter().map(|grade| grade.max_score).sum::<f64>(),
                );
                let (most, comma) = self.maxima[row].unwrap_or((out_of, false));
                let scaled = score.map(|score| {
                    words::points(score / out_of.max(f64::MIN_POSITIVE) * most)
                        .replace('.', if comma { "," } else { "." })
                });
                let row = &mut self.table.rows[row];
                row.set(self.grade, scaled.unwrap_or_default());
                if let Some(column) =
                    header.column(MOODLE_COMMENTS).filter(|&column| row.get(column).is_empty() && score.is_some())
                {
                    row.set(column, own.iter().map(|grade| comment(grade)).collect::<Vec<_>>().join(" "));
                }
            }
        }
        ensure!(!taken.is_empty(), text!("worksheet-no-row-fits", name = self.name));
        notes.extend((!unplaced.is_empty()).then(|| text!("worksheet-unplaced", students = unplaced)));
        notes.extend(self.maxima.iter().all(Option::is_none).then(|| text!("worksheet-unscaled")));
        let mark = if self.has_mark { "\u{feff}".as_bytes() } else { &[] };
        Ok(([mark, &sheet::encode(self.table.rows.iter().map(|row| &row.cells), b',')?].concat(), notes))
    }
}

/// Moodle shows this as HTML. Names and ids of exercises and stages are letters and digits.
fn comment(grade: &Grade) -> String {
    text!("worksheet-comment", exercise = grade.exercise, score = grade.shown_score(), stage = grade.stage)
}
