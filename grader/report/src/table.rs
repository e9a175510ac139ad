//! Rows as aligned text.

/// The first `left` columns are set to the left, and the rest, which hold figures, to the right.
pub fn table(header: &[impl ToString], left: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = [header.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..header.len()).map(widest).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column < left { format!("{text:width$}") } else { format!("{text:>width$}") }
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect()
}
