//! Moodle's grading worksheet, or Canvas's gradebook.

pub mod edits;
mod fill;
mod rows;

pub use rows::{Placement, Seat};

use super::{intake::Platform, store::Store};
use crate::sheet::{self, Row, Table, folded};
use anyhow::{Context, Result, bail};
use grader_report::text;
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::path::Path;

pub const FILE: &str = "worksheet.csv";
/// The names in the store of the last sheet that was given, and of what it was given for.
const KEPT: [&str; 2] = ["given-sheet", "given-sheet.json"];

const MOODLE_ID: &str = "Identifier, Identifiant, Identificador, Kennung";
const MOODLE_GRADE: &str = "Grade, Note, Calificación, Bewertung";
const MOODLE_MAXIMUM: &str = "Maximum Grade, Note maximale, Calificación máxima, Bestwertung";
const MOODLE_COMMENTS: &str =
    "Feedback comments, Feedback par commentaires, Comentarios de retroalimentación, Feedback als Kommentar";
const MOODLE_GROUP: &str = "Group, Groupe, Grupo, Gruppe";
const MOODLE_STATUS: &str = "Status, Statut, Estado";
const CANVAS_STUDENT: &str = "Student, Étudiant, LastName";
const CANVAS_FIRST_NAME: &str = "FirstName";
const FULL_NAME: &str = "Full name, Nom complet, Nombre completo, Vollständiger Name, Student, Étudiant";
/// What else a folder of one's own may be named after.
const OTHER_IDS: [&str; 5] = [
    "Email address, Adresse de courriel, Dirección de correo, E-Mail-Adresse",
    "ID number, Numéro d'identification, Número de ID, ID-Nummer, Matrikelnummer",
    "Username, Nom d'utilisateur, Nombre de usuario, Anmeldename",
    "SIS User ID",
    "SIS Login ID",
];

pub struct Worksheet {
    name: String,
    pub platform: Platform,
    table: Table,
    has_mark: bool,
    id: usize,
    grade: usize,
    /// For each row, what a full score is worth there, and whether that was written with a decimal comma.
    maxima: Vec<Option<(f64, bool)>>,
    warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Given {
    name: String,
    column: Option<String>,
    exercises: Vec<String>,
}

/// The platform whose header this is, and the column of its ids.
fn platform_of(header: &Row) -> Option<(Platform, usize)> {
    // Moodle in German heads its identifier as Canvas does.
    let in_german = header.column("ID").filter(|_| header.column("Bestwertung, Bewertung").is_some());
    let of_canvas = header.column("ID").filter(|_| header.column(CANVAS_STUDENT).is_some());
    let of_moodle = header.column(MOODLE_ID).or(in_german).map(|id| (Platform::Moodle, id));
    of_moodle.or(of_canvas.map(|id| (Platform::Canvas, id))).filter(|_| header.cells.len() > 2)
}

/// Of Canvas's columns, those named `Title (id)` are assignments.
fn assignment(header: &Row, wanted: Option<&str>, exercises: &[&str]) -> Result<usize> {
    let title = |column: usize| {
        let (title, id) = header.get(column).strip_suffix(')')?.rsplit_once('(')?;
        id.parse::<u64>().is_ok().then_some(title)
    };
    let all: Vec<_> = (0..header.cells.len()).filter_map(|column| Some((column, title(column)?))).collect();
    let fits = |(column, title): &&(usize, &str)| match (wanted, exercises) {
        (Some(wanted), _) => [*title, header.get(*column)].map(folded).contains(&folded(wanted)),
        _ if all.len() == 1 => true,
        (None, [only]) => super::intake::exercise_in(title, [*only].into_iter()).is_some(),
        (None, _) => false,
    };
    match all.iter().filter(fits).collect::<Vec<_>>()[..] {
        [(column, _)] => Ok(*column),
        _ if all.is_empty() => bail!(text!("worksheet-no-assignment")),
        _ => {
            let columns: Vec<_> = all.iter().map(|(column, _)| header.get(*column)).collect();
            bail!(text!("worksheet-unclear-column", columns = columns.join(", ")))
        }
    }
}

impl Worksheet {
    /// The sheet that is given, else the last one given for these exercises, as lateness and the scale come from it.
    /// It is read before any grading, so that a mistake in it costs no time.
    pub fn open(store: &Store, path: Option<&Path>, column: Option<&str>, exercises: &[&str]) -> Result<Option<Self>> {
        let Some(path) = path else {
            let given = store.read::<Given>(KEPT[1]).filter(|given| given.exercises == exercises);
            let read = |given: Given| Self::read(&store.path(KEPT[0]), given.name, given.column.as_deref(), exercises);
            return given.map(read).transpose();
        };
        Self::read(path, files::shown(path), column, exercises).map(Some)
    }

    /// Keeps a sheet that has proved to be this class's, for later runs.
    pub fn remember(store: &Store, path: &Path, column: Option<&str>, exercises: &[&str]) -> Result<()> {
        let exercises = exercises.iter().map(|name| name.to_string()).collect();
        files::write(&store.path(KEPT[0]), files::read(path)?)?;
        store.write(KEPT[1], &Given { name: files::shown(path), column: column.map(String::from), exercises })
    }

    fn read(path: &Path, name: String, column: Option<&str>, exercises: &[&str]) -> Result<Self> {
        let table = Table::read(path, |row| platform_of(row).is_some())?;
        let found = table.and_then(|table| Some((platform_of(&table.rows[0])?, table)));
        let ((platform, id), mut table) = found.with_context(|| text!("worksheet-no-header", name))?;
        let has_id = |row: &Row| row.get(id).ends_with(|letter: char| letter.is_ascii_digit());
        let mut warnings = sheet::drop_totals(&mut table.rows, &name);
        let header = &table.rows[0];
        let ids: Vec<_> = OTHER_IDS.iter().filter_map(|names| header.column(names)).chain([id]).collect();
        warnings.extend(sheet::rounded_ids(&table.rows, &ids, &name));

        let maximum = |row: &Row, column: usize| {
            let most = sheet::number(row.get(column)).filter(|most| *most > 0.0);
            let wrong = || text!("worksheet-bad-maximum", line = row.line, maximum = row.get(column), name);
            let has_comma = row.get(column).trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with(',');
            most.map(|most| (most, has_comma)).with_context(wrong)
        };
        let (grade, maxima) = if platform == Platform::Moodle {
            let grade = header.column(column.unwrap_or(MOODLE_GRADE));
            let grade =
                grade.with_context(|| text!("worksheet-no-column", column = column.unwrap_or("Grade"), name))?;
            let most = header.column(MOODLE_MAXIMUM).with_context(|| text!("worksheet-no-maximum", name))?;
            let of_row =
                |(index, row): (usize, &Row)| (index > 0 && has_id(row)).then(|| maximum(row, most)).transpose();
            (grade, table.rows.iter().enumerate().map(of_row).collect::<Result<_>>()?)
        } else {
            let grade = assignment(header, column, exercises).with_context(|| name.clone())?;
            let has_label = |row: &Row| row.cells.iter().any(|cell| folded(cell).starts_with("pointspossible"));
            let points = table.rows.iter().find(|row| row.get(id).is_empty() && has_label(row));
            (grade, vec![points.map(|row| maximum(row, grade)).transpose()?; table.rows.len()])
        };
        let has_mark = matches!(files::read(path)?[..], [0xef, 0xbb, 0xbf, ..]);
        Ok(Self { name, platform, table, has_mark, id, grade, maxima, warnings })
    }

    fn header(&self) -> &Row {
        &self.table.rows[0]
    }

    /// The cell under the first of these headers that the sheet has.
    fn cell(&self, row: usize, names: &str) -> Option<&str> {
        Some(self.table.rows[row].get(self.header().column(names)?))
    }

    /// Moodle's identifier is a word in the instructor's language, and then the number. A rounded one is nobody's.
    fn id_of(&self, row: usize) -> &str {
        let cell = Some(self.table.rows[row].get(self.id)).filter(|cell| !sheet::is_rounded(cell)).unwrap_or_default();
        &cell[cell.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..]
    }

    /// The indices of the rows that are students'.
    fn students(&self) -> impl Iterator<Item = usize> {
        (1..self.table.rows.len()).filter(|&row| !self.id_of(row).is_empty())
    }

    /// It is empty if the sheet is anonymous.
    fn name_of(&self, row: usize) -> String {
        match self.cell(row, CANVAS_FIRST_NAME) {
            Some(first) => format!("{}, {first}", self.cell(row, CANVAS_STUDENT).unwrap_or_default()),
            None => self.cell(row, FULL_NAME).unwrap_or_default().into(),
        }
    }

    /// Canvas's files have a name in lower case with nothing between its words. Either name may come first.
    fn has_canvas_name(&self, row: usize, name: &str) -> bool {
        let (own, name) = (sheet::folded(&self.name_of(row)), sheet::folded(name));
        own.len() == name.len() && own.repeat(2).contains(&name)
    }
}
