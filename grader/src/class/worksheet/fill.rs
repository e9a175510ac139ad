//! Writes the marks into the sheet, and keeps every other cell.

use super::{
    CANVAS_FIRST_NAME, CANVAS_STUDENT, FILE, MOODLE_COMMENTS, Placement, Worksheet,
    edits::{Cell, Owner, Written, WrittenRow},
};
use crate::{
    class::{
        grades::Grade,
        intake::{Entry, Platform},
        store::Store,
    },
    sheet,
};
use anyhow::{Result, ensure};
use grader_report::{text, words};
use grader_sys::{files, pattern};
use std::collections::BTreeMap;

/// Canvas's mark for a student who is excused.
const EXCUSED: &str = "EX";
const NAMES_LISTED: usize = 10;

/// Moodle shows a comment as HTML.
fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The instructor's own words stay, and gain only the comments of overrides. Those of an earlier run are replaced.
fn comment(present: &str, grades: &[&Grade]) -> String {
    let earlier = pattern(r"^([\w-]+): [\d.,]+ of [\d.,]+[.,;]");
    let is_ours = earlier.captures(present).is_some_and(|parts| grades.iter().any(|grade| grade.exercise == parts[1]));
    let mut parts = match present.is_empty() || is_ours {
        true => grades.iter().map(|grade| grade.in_a_sentence()).collect(),
        false => vec![present.to_owned()],
    };
    let overrides = grades.iter().filter_map(|grade| grade.comment.as_deref()).map(as_html);
    parts.extend(overrides.filter(|comment| is_ours || !present.contains(comment)));
    parts.join(" ")
}

impl Worksheet {
    /// Returns whose grade the row then holds, if that is a single one.
    fn mark(&mut self, index: usize, grades: &[&Grade], score: f64) -> Option<Owner> {
        let out_of = grades.iter().map(|grade| grade.max_score).sum::<f64>();
        let (most, comma) = self.maxima[index].unwrap_or((out_of, false));
        let scaled = words::points(score / out_of.max(f64::MIN_POSITIVE) * most);
        let comments = self.header().column(MOODLE_COMMENTS);
        let row = &mut self.table.rows[index];
        row.set(self.grade, scaled.replace('.', if comma { "," } else { "." }));
        comments.into_iter().for_each(|column| row.set(column, comment(row.get(column), grades)));
        self.owner(index, grades)
    }

    fn owner(&self, index: usize, grades: &[&Grade]) -> Option<Owner> {
        let [Grade { student, exercise, max_score, .. }] = grades else { return None };
        let in_sheet = self.maxima[index].map_or(*max_score, |(most, _)| most);
        Some(Owner { student: student.clone(), exercise: exercise.clone(), max_score: *max_score, in_sheet })
    }

    /// Puts back what was pinned, and returns the record of the sheet.
    fn record(&mut self, earlier: Option<Written>, mut owners: BTreeMap<usize, Owner>) -> Written {
        let column = self.header().get(self.grade).to_owned();
        let earlier = earlier.filter(|earlier| earlier.column == column).unwrap_or_default();
        let (comments, mut rows) = (self.header().column(MOODLE_COMMENTS), BTreeMap::new());
        for index in Vec::from_iter(self.students()) {
            let id = self.id_of(index).to_owned();
            let WrittenRow { grade, comment, .. } = earlier.rows.get(&id).cloned().unwrap_or_default();
            let row = &mut self.table.rows[index];
            let mut settle = |column: usize, cell: Cell| {
                if cell.is_pinned {
                    row.set(column, cell.text);
                }
                Cell { text: row.get(column).into(), is_pinned: cell.is_pinned }
            };
            let (grade, comment) = (settle(self.grade, grade), comments.map(|column| settle(column, comment)));
            rows.insert(id, WrittenRow { grade, comment: comment.unwrap_or_default(), owner: owners.remove(&index) });
        }
        Written { column, rows }
    }

    /// A platform would take an apostrophe in a cell that it reads back for a change. All other cells get theirs.
    fn encode(&self) -> Result<Vec<u8>> {
        let header = self.header();
        let of_names = [CANVAS_STUDENT, CANVAS_FIRST_NAME, "Section"].map(|names| header.column(names));
        let read_back = [Some(self.grade), header.column(MOODLE_COMMENTS)];
        let cell = |(column, text): (usize, &String)| match self.platform {
            Platform::Moodle if read_back.contains(&Some(column)) => text.clone(),
            Platform::Canvas if !of_names.contains(&Some(column)) => text.clone(),
            _ => sheet::inert(text),
        };
        // A workbook has no cells after a row's last value.
        let padding = |row: &sheet::Row| vec![String::new(); header.cells.len().saturating_sub(row.cells.len())];
        let rows = self.table.rows.iter().map(|row| row.cells.iter().enumerate().map(cell).chain(padding(row)));
        let mark = if self.has_mark { "\u{feff}".as_bytes() } else { &[] };
        Ok([mark, &sheet::encode_as_is(rows, b',')?].concat())
    }

    /// Writes the sheet as both platforms take it by default. Returns what the instructor must see to by hand.
    pub fn fill(
        mut self,
        store: &Store,
        placement: &Placement,
        entries: &[Entry],
        grades: &[Grade],
    ) -> Result<Vec<String>> {
        let mut by_student = BTreeMap::<_, Vec<_>>::new();
        entries.iter().zip(grades).for_each(|(entry, grade)| by_student.entry(&entry.student).or_default().push(grade));
        let (mut owners, mut doubts) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        let (mut unplaced, mut unmarked, mut excused, mut groups) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (student, own) in &by_student {
            let (seat, label) = (&placement.seats[student], own[0].student.as_str());
            match &seat.doubt {
                Some(why) => doubts.entry(why).or_default().push(label),
                None => unplaced.extend(seat.rows.is_empty().then_some(label)),
            }
            for &row in &seat.rows {
                let is_excused = self.table.rows[row].get(self.grade).eq_ignore_ascii_case(EXCUSED);
                let owner = match own.iter().map(|grade| grade.score).sum::<Option<f64>>() {
                    Some(score) if !is_excused => self.mark(row, own, score),
                    // Canvas would take an empty cell for an order to erase the grade that it has.
                    _ => {
                        if is_excused { &mut excused } else { &mut unmarked }.push(label);
                        self.owner(row, own).filter(|_| !is_excused)
                    }
                };
                owners.extend(owner.filter(|_| seat.rows.len() == 1).map(|owner| (row, owner)));
                let is_group = !self.has_canvas_name(row, &student.name);
                groups.extend((student.platform == Some(Platform::Canvas) && is_group).then_some(label));
            }
        }
        ensure!(unplaced.len() < by_student.len(), text!("worksheet-no-row-fits", name = self.name));
        let written = self.record(Written::read(store), owners);
        let (path, contents) = (store.out.join(FILE), self.encode()?);
        if let Some(earlier) = files::read(&path).ok().filter(|earlier| *earlier != contents) {
            files::write(&files::unused(&store.path("earlier").join(FILE)), earlier)?;
        }
        Written::set_aside(store);
        files::write(&path, contents)?;
        written.save(store)?;

        let listed = |names: &[&str]| {
            let more =
                (names.len() > NAMES_LISTED).then(|| text!("worksheet-more", count = names.len() - NAMES_LISTED));
            Vec::from_iter(names.iter().take(NAMES_LISTED).map(|name| name.to_string()).chain(more))
        };
        let pinned: Vec<_> = written.rows.iter().filter(|(_, row)| row.grade.is_pinned).map(|(id, _)| &**id).collect();
        unmarked.dedup();
        let mut notes = self.warnings;
        notes.extend(doubts.iter().map(|(why, students)| text!("worksheet-doubt", students = listed(students), why)));
        notes.extend((!unplaced.is_empty()).then(|| text!("worksheet-unplaced", students = unplaced)));
        notes.extend((!unmarked.is_empty()).then(|| text!("worksheet-unmarked", students = listed(&unmarked))));
        notes.extend((!excused.is_empty()).then(|| text!("worksheet-excused", students = listed(&excused))));
        notes.extend((!groups.is_empty()).then(|| text!("worksheet-canvas-groups", students = listed(&groups))));
        notes.extend((!pinned.is_empty()).then(|| text!("worksheet-pinned", ids = listed(&pinned))));
        notes.extend(self.maxima.iter().all(Option::is_none).then(|| text!("worksheet-unscaled")));
        notes.extend((self.platform == Platform::Moodle).then(|| text!("worksheet-upload-first")));
        Ok(notes)
    }
}
