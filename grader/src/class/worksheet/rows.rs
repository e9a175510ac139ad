//! Which rows of the sheet are whose. Where that is in doubt, none is.

use super::{CANVAS_FIRST_NAME, MOODLE_GROUP, MOODLE_STATUS, OTHER_IDS, Worksheet};
use crate::{
    class::{
        intake::{Entry, Platform, Student},
        late::Late,
    },
    sheet::{folded, is_same_name},
};
use grader_report::text;
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// A student's place in the sheet.
#[derive(Default)]
pub struct Seat {
    /// A group has several.
    pub(super) rows: Vec<usize>,
    /// Why there are none, where it is more than that no row fits.
    pub doubt: Option<String>,
    /// What full marks for all the exercises are worth.
    pub maximum: Option<f64>,
    pub late: Option<Late>,
}

#[derive(Default)]
pub struct Placement {
    pub seats: BTreeMap<Student, Seat>,
    /// The name and the id of each row that no submission fits or could fit.
    pub absent: Vec<(String, String)>,
}

/// The rows that could be a student's, and why none is taken.
struct Doubt(Vec<usize>, String);

/// A group's name as far as it survives in the name of Moodle's folder.
fn in_a_folder(name: &str) -> String {
    let plain = ["&amp;", "amp;", "lt;", "gt;"].iter().fold(name.to_owned(), |name, entity| name.replace(entity, ""));
    let kept: String = plain.replace('_', " ").nfc().filter(|letter| !"&<>\"`|':\\/".contains(*letter)).collect();
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether all words of one name are in the other. Sites add a user name, or leave a middle name out.
fn names_agree(one: &str, other: &str) -> bool {
    let words = |name: &str| -> BTreeSet<_> {
        name.split([' ', '_', ',']).map(folded).filter(|word| !word.is_empty()).collect()
    };
    words(one).is_subset(&words(other)) || words(other).is_subset(&words(one)) || is_same_name(one, other)
}

impl Worksheet {
    fn rows_where(&self, fits: impl Fn(usize) -> bool) -> Vec<usize> {
        self.students().filter(|&row| fits(row)).collect()
    }

    fn lines(&self, rows: &[usize]) -> Vec<String> {
        rows.iter().map(|&row| self.table.rows[row].line.to_string()).collect()
    }

    fn members_of(&self, student: &Student) -> Result<Vec<usize>, Doubt> {
        let group = |row: usize| self.cell(row, MOODLE_GROUP).unwrap_or_default();
        let name = in_a_folder(&student.name);
        let mut members = self.rows_where(|row| !name.is_empty() && in_a_folder(group(row)) == name);
        // A folder of one's own may have been typed from memory.
        if members.is_empty() && student.platform.is_none() {
            members = self.rows_where(|row| is_same_name(group(row), &student.name));
        }
        let groups = Vec::from_iter(BTreeSet::from_iter(members.iter().map(|&row| group(row))));
        if groups.len() > 1 { Err(Doubt(members.clone(), text!("doubt-groups", groups))) } else { Ok(members) }
    }

    fn by_name(&self, name: &str) -> Vec<usize> {
        let first_name_first = |row: usize| {
            let (whole, first) = (self.name_of(row), self.cell(row, CANVAS_FIRST_NAME));
            let (last, rest) = whole.split_once(", ")?;
            Some(format!("{} {last}", first.unwrap_or(rest)))
        };
        let columns: Vec<_> = OTHER_IDS.iter().filter_map(|names| self.header().column(names)).collect();
        let names = |row: usize| {
            let ids = columns.iter().map(move |&column| self.table.rows[row].get(column).to_owned());
            ids.chain([self.id_of(row).into(), self.name_of(row)]).chain(first_name_first(row))
        };
        let exact = self.rows_where(|row| names(row).any(|own| own == name));
        if exact.is_empty() { self.rows_where(|row| names(row).any(|own| is_same_name(&own, name))) } else { exact }
    }

    /// A folder may have a group's number, which may be some participant's as well.
    fn by_moodle_id(&self, student: &Student, id: &str) -> Result<Vec<usize>, Doubt> {
        let rows = self.rows_where(|row| self.id_of(row) == id);
        let is_another = |row: &&usize| match self.name_of(**row) {
            name if name.is_empty() => {
                let has_groups = self.header().column(MOODLE_GROUP).is_some();
                has_groups && !folded(self.table.rows[**row].get(self.id)).starts_with(&folded(&student.name))
            }
            name => !names_agree(&name, &student.name),
        };
        match rows.iter().find(is_another) {
            Some(&row) => {
                Err(Doubt(Vec::new(), text!("doubt-name", id, name = self.name_of(row), line = self.lines(&[row]))))
            }
            None => Ok(rows),
        }
    }

    fn by_canvas_id(&self, student: &Student, id: &str) -> Result<Vec<usize>, Doubt> {
        let own = self.rows_where(|row| self.id_of(row) == id);
        let Some(other) = &student.alternative else { return Ok(own) };
        let others = self.rows_where(|row| self.id_of(row) == other.id);
        let is_named = |rows: &[usize], name: &str| rows.iter().any(|&row| self.has_canvas_name(row, name));
        if is_named(&others, &other.name) && !is_named(&own, &student.name) {
            Ok(others)
        } else if is_named(&own, &student.name) || others.is_empty() || other.is_unlikely && !own.is_empty() {
            Ok(own)
        } else {
            Err(Doubt([own, others].concat(), text!("doubt-number", id, other = other.id)))
        }
    }

    fn rows_of(&self, student: &Student) -> Result<Vec<usize>, Doubt> {
        let members = self.members_of(student)?;
        let rows = match (student.platform, &student.id) {
            _ if !members.is_empty() => return Ok(members),
            (Some(platform), _) if platform != self.platform => self.by_name(&student.name),
            (Some(Platform::Moodle), Some(id)) => self.by_moodle_id(student, id)?,
            (Some(Platform::Canvas), Some(id)) => self.by_canvas_id(student, id)?,
            (Some(Platform::Canvas), None) => return Err(Doubt(self.students().collect(), text!("doubt-anonymous"))),
            _ => self.by_name(&student.name),
        };
        if rows.len() > 1 { Err(Doubt(rows.clone(), text!("doubt-rows", lines = self.lines(&rows)))) } else { Ok(rows) }
    }

    pub fn place(&self, entries: &[Entry]) -> Placement {
        let labels: BTreeMap<_, _> = entries.iter().map(|entry| (&entry.student, &entry.label)).collect();
        let found: Vec<_> = labels.keys().map(|student| (*student, self.rows_of(student))).collect();
        let (mut placement, mut unclaimed) = (Placement::default(), BTreeSet::from_iter(self.students()));
        for (student, rows) in &found {
            let (Ok(claimed) | Err(Doubt(claimed, _))) = rows;
            claimed.iter().for_each(|row| _ = unclaimed.remove(row));
            let is_rival = |(other, theirs): &&(&Student, Result<Vec<usize>, Doubt>)| {
                other != student && theirs.as_ref().is_ok_and(|theirs| theirs.iter().any(|row| claimed.contains(row)))
            };
            let doubt = match rows {
                Err(Doubt(_, why)) => Some(why.clone()),
                Ok(_) => found.iter().find(is_rival).map(|(other, _)| text!("doubt-rival", other = labels[other])),
            };
            let rows = if doubt.is_some() { Vec::new() } else { claimed.clone() };
            // A group is late only if it is for each of its members, as one may have an extension for all.
            let lateness: Option<Vec<_>> =
                rows.iter().map(|&row| Late::in_status(self.cell(row, MOODLE_STATUS)?)).collect();
            let late = lateness.and_then(|all| all.into_iter().min_by_key(|late| late.seconds));
            let maximum = rows.first().and_then(|&row| self.maxima[row]).map(|(most, _)| most);
            placement.seats.insert((*student).clone(), Seat { rows, doubt, maximum, late });
        }
        placement.absent = unclaimed.into_iter().map(|row| (self.name_of(row), self.id_of(row).into())).collect();
        placement
    }
}
