//! What the instructor has changed in `worksheet.csv` since a run wrote it.
//!
//! A changed mark becomes an override where it is one student's mark for one exercise. Any other change to a mark or to
//! a comment is pinned, and is written into each later sheet.

use super::{FILE, MOODLE_COMMENTS, Worksheet};
use crate::{
    class::{overrides::Edit, store::Store},
    sheet,
};
use anyhow::{Result, ensure};
use grader_report::text;
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const STATE: &str = "worksheet.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Written {
    /// The header of the marks' column.
    pub column: String,
    /// By their ids.
    pub rows: BTreeMap<String, WrittenRow>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WrittenRow {
    pub grade: Cell,
    pub comment: Cell,
    pub owner: Option<Owner>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub is_pinned: bool,
}

/// The one grade that a row holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Owner {
    pub student: String,
    pub exercise: String,
    pub max_score: f64,
    pub in_sheet: f64,
}

impl Cell {
    /// Emptying a cell takes a change back.
    fn change_to(&mut self, text: &str) {
        *self = Self { text: text.into(), is_pinned: !text.is_empty() };
    }
}

impl Written {
    pub fn read(store: &Store) -> Option<Self> {
        store.read(STATE)
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        store.write(STATE, self)
    }

    /// While the sheet is being replaced there is no record of it, so that no edit is imagined.
    pub fn set_aside(store: &Store) {
        if let Some(mut written) = Self::read(store) {
            written.rows.retain(|_, row| row.grade.is_pinned || row.comment.is_pinned);
            let _ = written.save(store);
        }
    }

    /// The new overrides, and the record to save once they are stored.
    pub fn with_edits(store: &Store) -> Result<(Vec<Edit>, Option<Self>)> {
        let path = store.out.join(FILE);
        let Some(mut written) = Self::read(store).filter(|_| path.exists()) else { return Ok((Vec::new(), None)) };
        let (sheet, mut edits) = (Worksheet::read(&path, files::shown(&path), Some(&written.column), &[])?, Vec::new());
        for index in sheet.students() {
            let Some(row) = written.rows.get_mut(sheet.id_of(index)) else { continue };
            if let Some(comment) = sheet.cell(index, MOODLE_COMMENTS).filter(|comment| *comment != row.comment.text) {
                row.comment.change_to(comment);
            }
            let (line, cell) = (sheet.table.rows[index].line, sheet.table.rows[index].get(sheet.grade));
            let number = sheet::number(cell);
            if cell == row.grade.text || number.is_some() && number == sheet::number(&row.grade.text) {
                continue;
            }
            row.grade.change_to(cell);
            if let Some((Owner { student, exercise, max_score, in_sheet }, number)) = row.owner.clone().zip(number) {
                let wrong = text!("worksheet-bad-edit", name = sheet.name, line, score = cell, most = in_sheet);
                ensure!((0.0..=in_sheet).contains(&number), wrong);
                // These are enough digits for the sheet to get its own figure back.
                let score = ((number / in_sheet * max_score * 1e6).round() / 1e6).min(max_score).to_string();
                edits.push(Edit { student, exercise, score });
                row.grade.is_pinned = false;
            }
        }
        Ok((edits, Some(written)))
    }
}
