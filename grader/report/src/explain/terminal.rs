//! The story on one screen.

use super::Account;
use crate::{
    FindingReport,
    terminal::{Page, Screen},
    text, words,
};
use colored::Colorize;
use grader_model::{Finding, Refusal};
use grader_trace::story::Sketch;
use std::ops::Range;

/// The most cells that the sketches have: across, and down all of them together.
const COLUMNS: usize = 24;
const ROWS: usize = 8;
const MOST_SKETCHES: usize = 2;

/// For a cell that is read, missing, extra, or both of the last two; and for any other.
const GLYPHS: [char; 5] = ['●', '○', '✗', '◐', '·'];

pub fn unbuilt(heading: &str, refusals: Vec<Refusal>, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.heading(heading);
    for refusal in refusals {
        page.finding(&FindingReport::new(&Finding::CompileError(refusal).into(), &|_| None), None);
    }
    page.finish()
}

pub fn render(account: &Account, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.heading(&account.heading);
    match account.incident() {
        // The passages quote the lines of a race.
        Some(finding) if account.story.race.is_some() => {
            page.paragraph(2, &words::sentence(&finding.message), |line| line.bold())
        }
        Some(finding) => {
            page.finding(&FindingReport { advice: None, clues: Vec::new(), detail: None, ..finding.clone() }, None)
        }
        None => {}
    }
    let starts_story = |index: usize| index == 0 && account.incident().is_none();
    for (index, passage) in account.passages.iter().enumerate() {
        if passage.starts_paragraph {
            page.gap();
        }
        page.paragraph(2, &passage.text, |line| if starts_story(index) { line.bold() } else { line.normal() });
        passage.places.iter().for_each(|place| page.quote("", place));
    }
    if account.tells_of_inputs {
        sketches(&mut page, &account.story.sketches);
    }
    page.gap();
    page.plain(&text!("explain-offer-debug", command = account.debug));
    page.finish()
}

fn sketches(page: &mut Page, all: &[Sketch]) {
    let mut chosen: Vec<_> = all.iter().filter(|it| it.marks.iter().map(Vec::len).sum::<usize>() > 1).collect();
    chosen.sort_by_key(|it| it.marks[1].is_empty() && it.marks[2].is_empty());
    chosen.truncate(MOST_SKETCHES);
    let drawn: String = chosen.iter().map(|sketch| draw(sketch, ROWS / chosen.len())).collect();
    if drawn.is_empty() {
        return;
    }
    page.gap();
    page.verbatim(&drawn);
    let meanings = [
        text!("explain-key-read"),
        text!("explain-key-missing"),
        text!("explain-key-extra"),
        text!("explain-key-both"),
    ];
    let used = GLYPHS.into_iter().zip(meanings).filter(|(glyph, _)| drawn.contains(*glyph));
    page.verbatim(&Vec::from_iter(used.map(|(glyph, meaning)| format!("{glyph} {meaning}"))).join("   "));
}

/// At most `most` of `whole` places: all that are marked and one more on each side, or else those around `centre`.
fn stretch(marked: impl Iterator<Item = usize> + Clone, centre: usize, most: usize, whole: usize) -> Range<usize> {
    let start = marked.clone().min().unwrap_or(0).saturating_sub(1);
    let end = (marked.max().unwrap_or(0) + 2).min(whole);
    let start = start.max(centre.saturating_sub(most / 2).min(end.saturating_sub(most)));
    start..end.min(start + most)
}

fn draw(Sketch { name, width, height, marks }: &Sketch, most_rows: usize) -> String {
    let all = marks.iter().flatten().copied();
    let centre = marks[1..].iter().chain(marks).find_map(|cells| cells.first().copied()).unwrap_or(0);
    let most_columns = if *height == 1 { 3 * COLUMNS / 2 } else { COLUMNS };
    let columns = stretch(all.clone().map(|cell| cell % width), centre % width, most_columns, *width);
    let rows = stretch(all.clone().map(|cell| cell / width), centre / width, most_rows, *height);
    let glyph = |cell: usize| match marks.each_ref().map(|cells| cells.binary_search(&cell).is_ok()) {
        [_, true, true] => GLYPHS[3],
        [_, _, true] => GLYPHS[2],
        [_, true, _] => GLYPHS[1],
        [true, ..] => GLYPHS[0],
        _ => GLYPHS[4],
    };
    let is_cut = all.into_iter().any(|cell| !columns.contains(&(cell % width)) || !rows.contains(&(cell / width)));
    let [left, right, top, bottom] = [columns.start, columns.end - 1, rows.start, rows.end - 1];
    let mut text = match height {
        1 => text!("explain-sketch-row", name, left, right, is_cut),
        _ => text!("explain-sketch", name, left, right, top, bottom, is_cut),
    };
    for y in rows {
        text += "\n ";
        text.extend(columns.clone().flat_map(|x| [' ', glyph(y * width + x)]));
    }
    text + "\n"
}
