//! `OUT/overrides.csv`: the instructor's own word on a score, or on which file to grade. No run undoes it.

use super::{grades, intake::Entry, score, store::Store};
use crate::sheet::{self, Row, Table, folded};
use anyhow::{Context, Result, bail, ensure};
use grader_lab::{ExerciseFolder, Lab, is_near};
use grader_report::text;
use grader_sys::files;
use std::path::Path;

pub const FILE: &str = "overrides.csv";
const COLUMNS: [(&str, &str); 5] = [
    ("student", "student, étudiant"),
    ("exercise", "exercise, exercice"),
    ("score", "score, grade, note"),
    ("comment", "comment, commentaire"),
    ("use", "use, fichier"),
];

pub struct Override {
    line: u64,
    student: String,
    exercise: String,
    pub score: Option<f64>,
    pub comment: String,
    paths: String,
}

impl Override {
    pub fn paths(&self) -> Vec<&str> {
        self.paths.split(['|', '\n']).map(str::trim).filter(|path| !path.is_empty()).collect()
    }

    fn is_of(&self, Entry { student, label, .. }: &Entry) -> bool {
        let with_id = student.id.iter().flat_map(|id| [id.clone(), format!("{} ({id})", student.name)]);
        with_id.chain([label.clone()]).any(|name| name == self.student)
    }

    /// As typed from memory.
    fn is_nearly_of(&self, entry: &Entry) -> bool {
        folded(&entry.label) == folded(&self.student) && !folded(&self.student).is_empty()
    }
}

pub struct Overrides {
    name: String,
    all: Vec<Override>,
}

fn table(path: &Path) -> Result<Table> {
    let is_header = |row: &Row| COLUMNS[..3].iter().all(|(_, names)| row.column(names).is_some());
    let missing = || text!("override-no-header", path = files::shown(path));
    Table::read(path, is_header)?.with_context(missing)
}

/// The first three columns, and the two others, without the apostrophe that kept a name from being a formula.
fn cells(table: &Table) -> impl Iterator<Item = (u64, [&str; 5])> {
    let columns = COLUMNS.map(|(_, names)| table.rows[0].column(names).unwrap_or(usize::MAX));
    table.rows[1..].iter().map(move |row| {
        let plain = |column: usize| {
            row.get(column).strip_prefix('\'').filter(|rest| sheet::inert(rest) != *rest).unwrap_or(row.get(column))
        };
        (row.line, columns.map(plain))
    })
}

/// A score that was changed in `grades.csv` is meant too, and the next run would write over it.
fn adopt_edits(store: &Store, overrides: &mut Table) -> Result<bool> {
    let (shown, written) = (store.out.join(grades::SHEET), store.path(grades::SHEET));
    if !shown.exists() || !written.exists() || files::read(&shown)? == files::read(&written)? {
        return Ok(false);
    }
    let (edited, written, mut any) = (table(&shown)?, table(&written)?, false);
    let columns = COLUMNS.map(|(_, names)| overrides.rows[0].column(names).unwrap_or(0));
    for (line, [student, exercise, score, ..]) in cells(&edited) {
        let is_same = |cells: &[&str; 5]| cells[0] == student && cells[1] == exercise;
        let before = cells(&written).map(|(_, cells)| cells).find(is_same).map(|cells| sheet::number(cells[2]));
        if score.is_empty() || before == Some(sheet::number(score)) && before != Some(None) {
            continue;
        }
        ensure!(before.is_some(), text!("override-new-row", path = files::shown(&shown), line, file = FILE));
        let present = cells(overrides).position(|(_, cells)| is_same(&cells)).map(|index| index + 1);
        overrides
            .rows
            .extend(present.is_none().then(|| Row { line: overrides.rows.len() as u64 + 1, cells: Vec::new() }));
        let row = present.unwrap_or(overrides.rows.len() - 1);
        columns
            .into_iter()
            .zip([student, exercise, score])
            .for_each(|(column, text)| overrides.rows[row].set(column, text.into()));
        any = true;
    }
    Ok(any)
}

impl Overrides {
    pub fn read(store: &Store, lab: &Lab) -> Result<Self> {
        let (path, mut all) = (store.out.join(FILE), Vec::new());
        if !path.exists() {
            files::write(&path, sheet::encode([COLUMNS.map(|(header, _)| header)], b',')?)?;
        }
        let (name, mut table) = (files::shown(&path), table(&path)?);
        if adopt_edits(store, &mut table)? {
            files::write(&files::unused(&store.path("earlier").join(FILE)), files::read(&path)?)?;
            files::write(&path, sheet::encode(table.rows.iter().map(|row| &row.cells), table.separator)?)?;
            std::fs::copy(store.out.join(grades::SHEET), store.path(grades::SHEET))?;
            eprintln!("{}", text!("override-adopted", sheet = grades::SHEET, name));
        }
        for (line, [student, exercise, score, comment, paths]) in cells(&table) {
            let read = || {
                let exercise = lab.exercise(
                    &lab.names()?
                        .into_iter()
                        .find(|known| known.eq_ignore_ascii_case(exercise))
                        .unwrap_or(exercise.into()),
                )?;
                let most = score::maximum(&exercise);
                let number = || sheet::number(score).filter(|score| (0.0..=most).contains(score));
                let wrong = || text!("override-bad-score", score, most);
                let score = (!score.is_empty()).then(|| number().with_context(wrong)).transpose()?;
                anyhow::Ok(Override {
                    line,
                    student: student.into(),
                    exercise: exercise.name,
                    score,
                    comment: comment.into(),
                    paths: paths.into(),
                })
            };
            all.push(read().with_context(|| format!("{name}:{line}"))?);
        }
        Ok(Self { name, all })
    }

    fn all_of<'a>(&'a self, entry: &Entry) -> impl Iterator<Item = &'a Override> {
        self.all.iter().filter(|own| own.exercise == entry.exercise && (own.is_of(entry) || own.is_nearly_of(entry)))
    }

    pub fn of(&self, entry: &Entry) -> Option<&Override> {
        self.all_of(entry).next()
    }

    /// One that fits nobody, or two students, would be lost or misapplied without a word.
    pub fn check(&self, entries: &[Entry], exercises: &[ExerciseFolder]) -> Result<()> {
        for own in self.all.iter().filter(|own| exercises.iter().any(|exercise| exercise.name == own.exercise)) {
            let fitting: Vec<_> =
                entries.iter().filter(|entry| self.all_of(entry).any(|other| other.line == own.line)).collect();
            let place = format!("{}:{}", self.name, own.line);
            match fitting[..] {
                [entry] if self.all_of(entry).count() == 1 => {}
                [entry] => bail!(text!("override-two-rows", student = entry.label, exercise = own.exercise, place)),
                [] => {
                    let nearest = entries
                        .iter()
                        .map(|entry| &entry.label)
                        .min_by_key(|label| strsim::damerau_levenshtein(label, &own.student));
                    let (student, is_near) =
                        (&own.student, nearest.is_some_and(|nearest| is_near(&own.student, nearest)));
                    bail!(text!("override-unknown-student", place, student, nearest, is_near))
                }
                _ => bail!(text!(
                    "override-ambiguous",
                    student = own.student,
                    first = fitting[0].label,
                    second = fitting[1].label,
                    place
                )),
            }
        }
        Ok(())
    }
}
