//! `OUT/overrides.csv`: the instructor's own word on a score, or on which file to grade. No run undoes it.

use super::{credit, grades, intake::Entry, store::Store, worksheet::edits::Written};
use crate::sheet::{self, Row, Table, is_same_name};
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
    pub paths: String,
    /// Whether some student has exactly this name.
    is_exact: bool,
}

/// A score that the instructor has changed in one of the sheets that a run writes.
pub struct Edit {
    pub student: String,
    pub exercise: String,
    pub score: String,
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
        !self.is_exact && is_same_name(&entry.label, &self.student)
    }
}

pub struct Overrides {
    name: String,
    all: Vec<Override>,
    pub warnings: Vec<String>,
}

/// Also returns the warnings about it.
fn table(path: &Path) -> Result<(Table, Vec<String>)> {
    let is_header = |row: &Row| COLUMNS[..3].iter().all(|(_, names)| row.column(names).is_some());
    let missing = || text!("override-no-header", path = files::shown(path));
    let mut table = Table::read(path, is_header)?.with_context(missing)?;
    let warnings = sheet::drop_totals(&mut table.rows, &files::shown(path));
    Ok((table, warnings))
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

/// The scores that were changed in `grades.csv`. `written` is that sheet as the last run left it.
fn edits_of_grades(store: &Store, written: &Table) -> Result<Vec<Edit>> {
    let shown = store.out.join(grades::SHEET);
    if !shown.exists() || files::read(&shown)? == files::read(&store.path(grades::SHEET))? {
        return Ok(Vec::new());
    }
    let ((edited, _), mut edits) = (table(&shown)?, Vec::new());
    for (line, [student, exercise, score, ..]) in cells(&edited) {
        let is_same = |cells: &[&str; 5]| cells[0] == student && cells[1] == exercise;
        let before = cells(written).map(|(_, cells)| cells).find(is_same).map(|cells| sheet::number(cells[2]));
        if score.is_empty() || before == Some(sheet::number(score)) && before != Some(None) {
            continue;
        }
        let name = files::shown(&shown);
        ensure!(!sheet::is_rounded(student), text!("sheet-rounded", name, line, id = student, count = 1));
        ensure!(before.is_some(), text!("override-new-row", path = name, line, file = FILE));
        edits.push(Edit { student: student.into(), exercise: exercise.into(), score: score.into() });
    }
    Ok(edits)
}

/// `is_known` says whether a name is exactly some student's.
fn adopt(overrides: &mut Table, Edit { student, exercise, score }: &Edit, is_known: impl Fn(&str) -> bool) {
    let columns = COLUMNS.map(|(_, names)| overrides.rows[0].column(names).unwrap_or(0));
    let is_same = |[name, of, ..]: [&str; 5]| {
        of.eq_ignore_ascii_case(exercise) && (name == student || !is_known(name) && is_same_name(name, student))
    };
    let present = cells(overrides).position(|(_, cells)| is_same(cells)).map(|index| index + 1);
    overrides.rows.extend(present.is_none().then(|| Row { line: overrides.rows.len() as u64 + 1, cells: Vec::new() }));
    let row = present.unwrap_or(overrides.rows.len() - 1);
    for (column, text) in columns.into_iter().zip([student, exercise, score]) {
        overrides.rows[row].set(column, text.clone());
    }
}

/// A score that was changed in `grades.csv` or in `worksheet.csv` is meant too, and the next run would write over it.
fn adopt_edits(store: &Store, overrides: &mut Table) -> Result<()> {
    let written = store.path(grades::SHEET);
    let written = written.exists().then(|| table(&written)).transpose()?.map(|(table, _)| table);
    let in_grades = written.as_ref().map_or(Ok(Vec::new()), |written| edits_of_grades(store, written))?;
    let (in_worksheet, worksheet) = Written::with_edits(store)?;
    for (one, other) in in_grades.iter().flat_map(|one| in_worksheet.iter().map(move |other| (one, other))) {
        let [first, second] = [one, other].map(|edit| sheet::number(&edit.score).unwrap_or(-1.0));
        let is_at_odds =
            (&one.student, &one.exercise) == (&other.student, &other.exercise) && (first - second).abs() > 0.01;
        ensure!(!is_at_odds, text!("override-at-odds", student = one.student));
    }
    let is_known = |name: &str| written.iter().flat_map(cells).any(|(_, [student, ..])| student == name);
    in_grades.iter().chain(&in_worksheet).for_each(|edit| adopt(overrides, edit, is_known));
    let path = store.out.join(FILE);
    if !in_grades.is_empty() || !in_worksheet.is_empty() {
        files::write(&files::unused(&store.path("earlier").join(FILE)), files::read(&path)?)?;
        files::write(&path, sheet::encode(overrides.rows.iter().map(|row| &row.cells), overrides.separator)?)?;
    }
    if !in_grades.is_empty() {
        std::fs::copy(store.out.join(grades::SHEET), store.path(grades::SHEET))?;
    }
    worksheet.iter().try_for_each(|worksheet| worksheet.save(store))?;
    for (sheet, edits) in [(grades::SHEET, in_grades), (super::worksheet::FILE, in_worksheet)] {
        if !edits.is_empty() {
            eprintln!("{}", text!("override-adopted", sheet, name = files::shown(&path)));
        }
    }
    Ok(())
}

impl Overrides {
    pub fn read(store: &Store, lab: &Lab) -> Result<Self> {
        let (path, mut all) = (store.out.join(FILE), Vec::new());
        if !path.exists() {
            files::write(&path, sheet::encode([COLUMNS.map(|(header, _)| header)], b',')?)?;
        }
        let (name, (mut table, warnings)) = (files::shown(&path), table(&path)?);
        adopt_edits(store, &mut table)?;
        for (line, [student, exercise, score, comment, paths]) in cells(&table) {
            ensure!(!sheet::is_rounded(student), text!("sheet-rounded", name, line, id = student, count = 1));
            let read = || {
                let exercise = lab.exercise(
                    &lab.names()?
                        .into_iter()
                        .find(|known| known.eq_ignore_ascii_case(exercise))
                        .unwrap_or(exercise.into()),
                )?;
                let most = credit::maximum(&exercise);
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
                    is_exact: false,
                })
            };
            all.push(read().with_context(|| format!("{name}:{line}"))?);
        }
        Ok(Self { name, all, warnings })
    }

    /// A name that is exactly one student's is nobody else's, however like theirs it is.
    pub fn learn_names(&mut self, labels: &[String]) {
        self.all.iter_mut().for_each(|own| own.is_exact = labels.contains(&own.student));
    }

    /// The rows that are about other exercises than these.
    pub fn rows_beside(&self, exercises: &[ExerciseFolder]) -> Vec<[String; 5]> {
        let others = self.all.iter().filter(|own| exercises.iter().all(|exercise| exercise.name != own.exercise));
        let row = |Override { student, exercise, score, comment, paths, .. }: &Override| {
            let score = score.map(|score| score.to_string()).unwrap_or_default();
            [student.clone(), exercise.clone(), score, comment.clone(), paths.clone()]
        };
        others.map(row).collect()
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
