//! The students' ids, from a class list as a spreadsheet or a course platform saves it.

use crate::{files, words};
use anyhow::{Context, Result, bail, ensure};
use std::{collections::BTreeMap, path::Path};

const MAX_BYTES: u64 = 4 << 20;
/// Headers of a column that tells students apart, in lower case and with letters only. The earlier is preferred.
const HEADERS: &str = "id studentid identifier identifiant idnumber numérodidentification numéroétudiant numérodétudiant \
    nétudiant matricule sisuserid sisloginid userid username nomdutilisateur login email emailaddress adressedecourriel \
    courriel mail student étudiant etudiant name fullname nomcomplet nom";
/// How many rows may stand above the header.
const TITLE_ROWS: usize = 20;

pub struct Roster {
    /// The header of the column that was read.
    pub column: Option<String>,
    /// Each id, with the name of its folder.
    pub students: Vec<(String, String)>,
}

type Rows = Vec<(u64, Vec<String>)>;

fn folded(header: &str) -> String {
    header.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The rows that are not empty, with their lines.
fn rows(text: &str, delimiter: u8) -> Rows {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        (
            record.position().map_or(0, csv::Position::line),
            record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>(),
        )
    };
    reader.records().flatten().map(row).filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
}

/// The best header's rank, row and column.
fn header(rows: &Rows, wanted: &[String]) -> Option<(usize, usize, usize)> {
    let cells = rows.iter().take(TITLE_ROWS).enumerate().flat_map(|(row, (_, cells))| {
        cells.iter().enumerate().filter_map(move |(column, cell)| {
            Some((wanted.iter().position(|name| *name == folded(cell))?, row, column))
        })
    });
    // Moodle exports an ID number even where the site uses none.
    let is_used = |row: usize, column: usize| {
        rows[row + 1..].iter().any(|(_, cells)| cells.get(column).is_some_and(|cell| !cell.is_empty()))
    };
    cells.min_by_key(|&(rank, row, column)| (!is_used(row, column), rank, row))
}

fn folder_name(id: &str) -> String {
    let kept = |letter: char| if letter.is_alphanumeric() || "-_.@".contains(letter) { letter } else { '_' };
    id.chars().map(kept).take(60).collect::<String>().trim_start_matches(['.', '-']).into()
}

pub fn read(path: &Path, column: Option<&str>) -> Result<Roster> {
    let name = path.display();
    ensure!(
        path.metadata().map_or(0, |file| file.len()) <= MAX_BYTES,
        "{name} is past the limit of 4 MiB; keep only the students' rows"
    );
    let text = files::read_text(path)?;
    ensure!(!text.contains('\0'), "{name} is not text; save the sheet as CSV");
    let wanted: Vec<_> =
        column.map_or(HEADERS.split_whitespace().map(String::from).collect(), |column| vec![folded(column)]);
    let tables = b",;\t|".map(|delimiter| rows(&text, delimiter));
    let cells = |rows: &&Rows| rows.iter().map(|(_, cells)| cells.len()).sum::<usize>();
    let headed =
        tables.iter().filter_map(|rows| Some((rows, header(rows, &wanted)?))).max_by_key(|(rows, _)| cells(rows));
    let widest = tables.iter().max_by_key(cells).unwrap_or(&tables[0]);
    let is_list = widest.iter().all(|(_, cells)| cells[1..].iter().all(String::is_empty));
    let (title, body, index) = match headed {
        Some((rows, (_, row, index))) => (Some(rows[row].1[index].clone()), &rows[row + 1..], index),
        None if is_list && column.is_none() => (None, &widest[..], 0),
        None => {
            let headers = widest
                .iter()
                .find(|(_, cells)| cells.iter().filter(|cell| !cell.is_empty()).count() > 1)
                .or(widest.first());
            let headers =
                headers.iter().flat_map(|(_, cells)| cells).map(String::as_str).filter(|cell| !cell.is_empty());
            let missing = column.map_or("no column of ids".into(), |column| format!("no column `{column}`"));
            bail!(
                "{name} has {missing}; name one with --column: {}",
                words::suggestion(column.unwrap_or_default(), headers)
            );
        }
    };

    let (mut students, mut lines) = (Vec::new(), BTreeMap::new());
    // Canvas puts rows about the assignments among the students.
    let is_student = |cells: &[String]| {
        !["pointspossible", "manualposting"].iter().any(|label| folded(&cells.concat()).starts_with(label))
    };
    for (line, cells) in body.iter().filter(|(_, cells)| is_student(cells)) {
        let id = cells.get(index).filter(|id| !folder_name(id).is_empty());
        let id = id.with_context(|| {
            format!("{name}:{line}: this row has no id; fill it in, delete the row, or choose another --column")
        })?;
        if let Some(earlier) = lines.insert(folder_name(id).to_lowercase(), line) {
            bail!(
                "{name}:{line}: `{id}` would share a folder with the id on line {earlier}; change one, or choose another --column"
            );
        }
        students.push((id.clone(), folder_name(id)));
    }
    ensure!(!students.is_empty(), "{name} lists no students; give one id a line");
    Ok(Roster { column: title, students })
}
