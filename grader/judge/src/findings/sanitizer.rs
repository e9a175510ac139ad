//! Joins what compute-sanitizer's tools saw with what the grader's own checkers saw.

use grader_model::{Kind, Located, Note, ToolReport};

/// Confirms the findings in `known` that a tool saw too, adds the others, and returns the notes for the report.
///
/// racecheck also reports writes of one value, and initcheck the copy of a partly filled struct. The grader's checkers
/// tell those from mistakes. So if `checkers_saw_all`, the sanitizer's races and uninitialised reads become notes.
pub fn merge(known: &mut Vec<Located>, reports: &[ToolReport], checkers_saw_all: bool) -> Vec<Note> {
    let mut notes = Vec::new();
    let was_clean = known.is_empty();
    for report in reports {
        for found in &report.findings {
            let is_same = |mine: &&mut Located| {
                mine.kind() == found.kind() && (mine.shares_a_line(found) || found.line.is_none())
            };
            let may_be_false = matches!(found.kind(), Kind::Race | Kind::UninitializedRead | Kind::DriverError);
            if let Some(mine) = known.iter_mut().find(is_same) {
                mine.sanitizer = Some(report.tool);
            } else if !(checkers_saw_all && may_be_false) {
                known.push(Located { sanitizer: Some(report.tool), ..found.clone() });
            } else if was_clean {
                notes.extend(found.places().next().map(|place| Note::FalseAlarm { tool: report.tool, place }));
            }
        }
    }
    // After a fault a tool may well stop early, and then that is no news.
    if known.is_empty() {
        let skipped = |report: &ToolReport| Some(Note::ToolSkipped { tool: report.tool, skip: report.skip.clone()? });
        notes.extend(reports.iter().filter_map(skipped));
    }
    notes.dedup();
    notes
}
