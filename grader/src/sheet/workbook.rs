//! The sheets of an `.xlsx` file.

use super::{Row, Table};
use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Reader, Xlsx};
use grader_report::text;
use std::{
    collections::BTreeMap,
    io::{self, Cursor, Read},
};

const MOST_UNPACKED: u64 = 64 << 20;
/// Counted from the first column to each row's last value.
const MOST_CELLS: usize = 2_000_000;
/// A spreadsheet keeps 15 digits of a number.
const LARGEST_EXACT: f64 = 1e15;

/// A cell as a CSV file would have it, but for the spreadsheet's rounding.
fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Float(number) if number.abs() >= LARGEST_EXACT => format!("{number:E}").replace('E', "E+"),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

fn unpacked_size(bytes: &[u8]) -> Result<u64> {
    let (mut zip, mut size) = (zip::ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..zip.len() {
        size += io::copy(&mut zip.by_index(index)?.take(MOST_UNPACKED + 1 - size), &mut io::sink())?;
    }
    Ok(size)
}

/// There is at least one.
pub fn tables(bytes: &[u8], name: &str) -> Result<Vec<Table>> {
    let unreadable = || text!("sheet-not-a-workbook", name);
    ensure!(unpacked_size(bytes).ok().with_context(unreadable)? <= MOST_UNPACKED, text!("sheet-large-workbook", name));
    let mut workbook = Xlsx::new(Cursor::new(bytes)).ok().with_context(unreadable)?;
    let (mut tables, mut cells) = (Vec::new(), 0);
    for sheet in workbook.sheet_names() {
        // A sheet that holds a chart has no cells.
        let Ok(mut reader) = workbook.worksheet_cells_reader(&sheet) else { continue };
        let mut rows = BTreeMap::new();
        while let Some(cell) = reader.next_cell().ok().with_context(unreadable)? {
            let ((index, column), text) = (cell.get_position(), text_of(cell.get_value()));
            if !text.trim().is_empty() {
                let row = rows.entry(index).or_insert(Row { line: u64::from(index) + 1, cells: Vec::new() });
                cells += (column as usize + 1).saturating_sub(row.cells.len());
                ensure!(cells <= MOST_CELLS, text!("sheet-large-workbook", name));
                row.set(column as usize, text);
            }
        }
        tables.extend((!rows.is_empty()).then(|| Table { rows: rows.into_values().collect(), separator: b',' }));
    }
    ensure!(!tables.is_empty(), unreadable());
    Ok(tables)
}
