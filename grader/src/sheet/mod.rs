//! Sheets as spreadsheets and course platforms save them: `.xlsx`, or CSV with any separator and encoding, with titles
//! and empty rows.

mod workbook;

use anyhow::{Result, ensure};
use grader_report::text;
use grader_sys::{files, pattern};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const MAX_BYTES: u64 = 4 << 20;
/// How many rows may stand above the header.
const TITLE_ROWS: usize = 20;
/// What people call a row that sums up the others, folded.
const TOTALS: &str =
    "total totals totaux totale grandtotal totalgeneral sum somme summe gesamt suma average mean moyenne";

#[derive(Clone)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, column: usize, text: String) {
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
    }

    /// A person's row has another word in it, even if their name is Sum.
    fn is_total(&self) -> bool {
        let words: Vec<_> = self.cells.iter().filter(|cell| cell.trim().starts_with(char::is_alphabetic)).collect();
        let [label] = words[..] else { return false };
        let label = folded(&pattern(r"[\s:]+\d+\s*$").replace(label, ""));
        TOTALS.split(' ').any(|total| total == label)
    }

    /// The column of the first of these headers that this row has.
    pub fn column(&self, names: &str) -> Option<usize> {
        names.split(", ").find_map(|name| self.cells.iter().position(|cell| folded(cell) == folded(name)))
    }
}

/// The rows that are not empty, as one separator splits them.
#[derive(Clone)]
pub struct Table {
    pub rows: Vec<Row>,
    pub separator: u8,
}

/// Letters and digits only, in lower case and without accents.
pub fn folded(text: &str) -> String {
    text.nfd().flat_map(char::to_lowercase).filter(|letter| letter.is_alphanumeric()).collect()
}

/// Whether two names differ only as typing one from memory would make them. `1.12` and `11.2` do not.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let numbers = |name: &str| -> Vec<_> {
        name.split(|letter: char| !letter.is_numeric()).filter(|it| !it.is_empty()).map(String::from).collect()
    };
    folded(one) == folded(other) && !folded(one).is_empty() && numbers(one) == numbers(other)
}

/// Whether it is a long number that a spreadsheet has shortened, as in `2.20123E+11`.
pub fn is_rounded(cell: &str) -> bool {
    cell.contains('+') && pattern(r"^\d(?:[.,]\d+)?[Ee]\+\d+$").is_match(cell)
}

/// Takes the rows that sum up the others off the end, and returns a warning for each. `name` is the file's.
pub fn drop_totals(rows: &mut Vec<Row>, name: &str) -> Vec<String> {
    let totals = std::iter::from_fn(|| rows.pop_if(|row| row.is_total()));
    totals.map(|row| text!("sheet-total", name, line = row.line)).collect()
}

/// A warning if any of these rows has a rounded id in one of these columns.
pub fn rounded_ids(rows: &[Row], columns: &[usize], name: &str) -> Option<String> {
    let in_row =
        |row: &'_ Row| columns.iter().map(|&column| row.get(column)).find(|id| is_rounded(id)).map(String::from);
    let rounded: Vec<_> = rows.iter().filter_map(|row| Some((row.line, in_row(row)?))).collect();
    rounded.first().map(|(line, id)| text!("sheet-rounded", name, line, id, count = rounded.len()))
}

impl Table {
    /// Each sheet of a workbook. Or a text file under each separator, the one that gives the most cells first.
    pub fn candidates(path: &Path) -> Result<Vec<Self>> {
        let name = path.display().to_string();
        ensure!(path.metadata().map_or(0, |file| file.len()) <= MAX_BYTES, text!("sheet-too-large", name));
        let bytes = files::read(path)?;
        if bytes.starts_with(b"PK\x03\x04") {
            return workbook::tables(&bytes, &name);
        }
        let text = files::decode(&bytes);
        ensure!(!text.contains('\0'), text!("sheet-not-text", name));
        let split = |separator: u8| {
            let mut reader = csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(separator)
                .from_reader(text.as_bytes());
            let row = |record: csv::StringRecord| Row {
                line: record.position().map_or(0, csv::Position::line),
                cells: record.iter().map(String::from).collect(),
            };
            Self {
                rows: reader
                    .records()
                    .flatten()
                    .map(row)
                    .filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
                    .collect(),
                separator,
            }
        };
        let mut tables = Vec::from(b",;\t|".map(split));
        tables.sort_by_key(|table| std::cmp::Reverse(table.rows.iter().map(|row| row.cells.len()).sum::<usize>()));
        Ok(tables)
    }

    /// The rows that may be the header, with their indices.
    pub fn top(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.rows.iter().take(TITLE_ROWS).enumerate()
    }

    /// The table from its header on, if `is_header` finds one.
    pub fn read(path: &Path, is_header: impl Fn(&Row) -> bool) -> Result<Option<Self>> {
        Ok(Self::candidates(path)?.into_iter().find_map(|mut table| {
            let header = table.top().position(|(_, row)| is_header(row))?;
            table.rows.drain(..header);
            Some(table)
        }))
    }
}

/// With a point or a comma before the fraction. `1,000` could be either, and is refused.
pub fn number(text: &str) -> Option<f64> {
    let digits: String = text.chars().filter(|letter| !letter.is_whitespace()).collect();
    let plain = match (digits.rfind(','), digits.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => digits.replace(',', ""),
        (Some(comma), None) if digits.len() - comma == 4 && !digits.starts_with('0') => return None,
        (Some(_), _) => digits.replace('.', "").replace(',', "."),
        _ => digits,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Text that a spreadsheet would take for a formula gets an apostrophe.
pub fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text != "-" && number(text).is_none();
    format!("{}{text}", if is_formula { "'" } else { "" })
}

pub fn encode(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    separator: u8,
) -> Result<Vec<u8>> {
    encode_as_is(rows.into_iter().map(|row| row.into_iter().map(|cell| inert(cell.as_ref()))), separator)
}

/// For cells that are [`inert`] already, or that must not change.
pub fn encode_as_is(rows: impl Iterator<Item = impl IntoIterator<Item = String>>, separator: u8) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().flexible(true).delimiter(separator).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_either_convention_or_refused() {
        for (text, value) in [
            ("12,5", 12.5),
            (" 100.00", 100.0),
            ("1 000,25", 1000.25),
            ("1,000.5", 1000.5),
            ("1.000,5", 1000.5),
            ("0,125", 0.125),
        ] {
            assert_eq!(number(text), Some(value), "{text}");
        }
        assert_eq!(["1,000", "5/6", "", "NaN", "inf"].map(number), [None; 5]);
    }

    #[test]
    fn a_person_is_not_taken_for_a_total() {
        let is_total = |row: &str| Row { line: 1, cells: row.split(',').map(String::from).collect() }.is_total();
        assert_eq!(["Total,,76", ",Moyenne :,4.5", "TOTAL: 30", "Total,30 students"].map(is_total), [true; 4]);
        assert_eq!(["Sum,Test,220123", "sum01", "total,tp0,4", "Total Test,3"].map(is_total), [false; 4]);
    }

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        assert_eq!(
            ["=1+1", " @x", "-2+3", "+a", "-2", "-", "a=b"].map(inert),
            ["'=1+1", "' @x", "'-2+3", "'+a", "-2", "-", "a=b"]
        );
    }
}
