//! The students' ids, from a class list as a spreadsheet or a course platform saves it.

use crate::sheet::{self, Row, Table, folded};
use anyhow::{Context, Result, bail, ensure};
use grader_lab::suggestion;
use grader_report::text;
use std::{collections::BTreeMap, path::Path};

/// Headers of a column that tells students apart. The earlier is preferred.
const HEADERS: &str = "id studentid identifier identifiant idnumber numérodidentification numéroétudiant numérodétudiant \
    nétudiant matricule sisuserid sisloginid userid username nomdutilisateur login email emailaddress adressedecourriel \
    courriel mail student étudiant etudiant name fullname nomcomplet nom";
pub struct Roster {
    /// The header of the column that was read.
    pub column: Option<String>,
    /// Each id, with the name of its folder.
    pub students: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

/// The best header's row and column.
fn header(table: &Table, wanted: &[String]) -> Option<(usize, usize)> {
    let cells = table.top().flat_map(|(row, Row { cells, .. })| {
        cells.iter().enumerate().filter_map(move |(column, cell)| {
            Some((wanted.iter().position(|name| *name == folded(cell))?, row, column))
        })
    });
    // Moodle exports an ID number even where the site uses none.
    let is_used = |row: usize, column: usize| table.rows[row + 1..].iter().any(|row| !row.get(column).is_empty());
    cells.min_by_key(|&(rank, row, column)| (!is_used(row, column), rank, row)).map(|(_, row, column)| (row, column))
}

/// With nothing that a shell or a path would obey.
pub fn folder_name(id: &str) -> String {
    let kept = |letter: char| if letter.is_alphanumeric() || "-_.@".contains(letter) { letter } else { '_' };
    id.chars().map(kept).take(60).collect::<String>().trim_start_matches(['.', '-']).into()
}

pub fn read(path: &Path, column: Option<&str>) -> Result<Roster> {
    let name = path.display().to_string();
    let wanted: Vec<_> = column.map_or(HEADERS.split_whitespace().map(folded).collect(), |column| vec![folded(column)]);
    let tables = Table::candidates(path)?;
    let (headed, widest) =
        (tables.iter().find_map(|table| Some((&table.rows, header(table, &wanted)?))), &tables[0].rows);
    let filled = |row: &Row| (0..row.cells.len()).filter(|&column| !row.get(column).is_empty()).collect::<Vec<_>>();
    let is_list = widest.iter().all(|row| filled(row) == [0]);
    let (title, body, index) = match headed {
        Some((rows, (row, index))) => (Some(rows[row].get(index).into()), &rows[row + 1..], index),
        None if is_list && column.is_none() => (None, &widest[..], 0),
        None => {
            let headers = widest.iter().find(|row| filled(row).len() > 1).or(widest.first());
            let headers = headers.iter().flat_map(|row| filled(row).into_iter().map(|column| row.get(column)));
            let suggestion = suggestion(column.unwrap_or_default(), headers);
            bail!(text!("roster-no-column", name, column, suggestion));
        }
    };

    let mut body = body.to_vec();
    let mut warnings = sheet::drop_totals(&mut body, &name);
    let rounded = sheet::rounded_ids(&body, &[index], &name);
    let (mut students, mut lines) = (Vec::new(), BTreeMap::new());
    // Canvas puts rows about the assignments among the students.
    let is_student = |cells: &[String]| {
        !["pointspossible", "manualposting"].iter().any(|label| folded(&cells.concat()).starts_with(label))
    };
    for row @ Row { line, .. } in body.iter().filter(|row| is_student(&row.cells)) {
        let id = Some(row.get(index)).filter(|id| !folder_name(id).is_empty());
        let id = id.with_context(|| text!("roster-no-id", name, line))?;
        if let Some(earlier) = lines.insert(folder_name(id).to_lowercase(), line) {
            let rounded = rounded.filter(|_| sheet::is_rounded(id));
            bail!(rounded.unwrap_or_else(|| text!("roster-shared-folder", name, line, id, earlier)));
        }
        students.push((id.into(), folder_name(id)));
    }
    ensure!(!students.is_empty(), text!("roster-empty", name));
    warnings.extend(rounded);
    Ok(Roster { column: title, students, warnings })
}
