//! Pictures in a terminal: two pixels to a character, or a map in plain text where there is no colour.

use crate::{comparison::Pictures, difference::UNWRITTEN, text};
use grader_model::Data;
use std::{fmt::Write, ops::Range};

const GAP: usize = 2;
const NARROWEST_PANEL: usize = 10;
const WIDEST_PANEL: usize = 48;
/// A change of this much in a channel can be seen at a glance.
const VISIBLE: u8 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colours {
    None,
    /// The 256 that every terminal has.
    Palette,
    True,
}

/// A part of the picture, and the size in cells that it is drawn at. A cell is half a character.
struct Frame {
    columns: Range<usize>,
    rows: Range<usize>,
    width: usize,
    height: usize,
    image_width: usize,
}

impl Frame {
    fn pixels(&self, x: usize, y: usize) -> impl Iterator<Item = usize> + Clone {
        let part = |range: &Range<usize>, at: usize, of: usize| {
            let first = range.start + at * range.len() / of;
            first..(range.start + (at + 1) * range.len() / of).max(first + 1)
        };
        let (columns, width) = (part(&self.columns, x, self.width), self.image_width);
        part(&self.rows, y, self.height).flat_map(move |row| columns.clone().map(move |column| row * width + column))
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)))
    }
}

fn average(picture: &Data, pixels: impl Iterator<Item = usize>) -> Option<[u8; 3]> {
    let (sum, count) = pixels.fold(([0; 3], 0), |(sum, count), pixel| {
        (std::array::from_fn(|channel| sum[channel] + usize::from(picture.bytes[3 * pixel + channel])), count + 1)
    });
    (count > 0).then(|| sum.map(|total| (total / count) as u8))
}

/// One cell of yours, of the expected picture and of the difference.
fn colours(pictures: &Pictures, pixels: impl Iterator<Item = usize> + Clone) -> [[u8; 3]; 3] {
    let (unwritten, written): (Vec<_>, Vec<_>) = pixels.clone().partition(|&pixel| pictures.unwritten[pixel]);
    let yours = average(&pictures.yours, written.iter().copied()).filter(|_| written.len() > unwritten.len());
    // One wrong pixel marks its whole cell, or a thin line would fade away; more make it brighter.
    let wrong = written.iter().copied().filter(|&pixel| pictures.wrong[pixel]);
    let strength = 0.5 + 0.5 * wrong.clone().count() as f64 / written.len().max(1) as f64;
    let wrong =
        average(&pictures.difference, wrong).map(|colour| colour.map(|value| (f64::from(value) * strength) as u8));
    let difference = wrong.or_else(|| average(&pictures.difference, pixels.clone()).filter(|_| unwritten.is_empty()));
    [yours, average(&pictures.expected, pixels), difference].map(|colour| colour.unwrap_or(UNWRITTEN))
}

/// Whether the overview hides the error, or the shape of it.
fn is_too_fine(pictures: &Pictures, frame: &Frame) -> bool {
    let (mut touched, mut plain) = (0, 0);
    for pixels in frame.cells().map(|(x, y)| frame.pixels(x, y)) {
        let wrong = pixels.clone().filter(|&pixel| pictures.wrong[pixel]).count();
        let [yours, expected, _] = colours(pictures, pixels.clone());
        let visible = yours.iter().zip(expected).any(|(a, b)| a.abs_diff(b) >= VISIBLE);
        touched += usize::from(wrong > 0);
        plain += usize::from(visible && 10 * wrong > 8 * pixels.count());
    }
    frame.width < frame.columns.len() && 3 * plain < touched
}

fn code(colour: [u8; 3], colours: Colours) -> String {
    let [red, green, blue] = colour.map(u16::from);
    let level = |value: u16| if value < 48 { 0 } else { value.saturating_sub(35).max(40) / 40 };
    match colours {
        Colours::True => format!("2;{red};{green};{blue}"),
        _ if red.abs_diff(green).max(green.abs_diff(blue)) < 10 && green < 244 => {
            format!("5;{}", 232 + (green.saturating_sub(3) / 10).min(23))
        }
        _ => format!("5;{}", 16 + 36 * level(red) + 6 * level(green) + level(blue)),
    }
}

fn paint(pictures: &Pictures, frame: &Frame, panels: Range<usize>, depth: Colours) -> Vec<String> {
    let padding = " ".repeat(NARROWEST_PANEL.saturating_sub(frame.width) + GAP);
    let line = |y: usize| {
        let mut line = String::new();
        for panel in panels.clone() {
            for x in 0..frame.width {
                let cell = |y| code(colours(pictures, frame.pixels(x, y))[panel], depth);
                let lower = if y + 1 < frame.height { format!("48;{}", cell(y + 1)) } else { "49".into() };
                let _ = write!(line, "\x1b[38;{};{lower}m▀", cell(y));
            }
            line += &format!("\x1b[0m{padding}");
        }
        line.trim_end().to_owned()
    };
    (0..frame.height).step_by(2).map(line).collect()
}

fn map(pictures: &Pictures, frame: &Frame) -> Vec<String> {
    let mark = |x: usize, y: usize| {
        let pixels = || frame.pixels(x, y).chain(frame.pixels(x, (y + 1).min(frame.height - 1)));
        match (
            pixels().any(|pixel| pictures.wrong[pixel] && !pictures.unwritten[pixel]),
            pixels().any(|pixel| pictures.unwritten[pixel]),
        ) {
            (true, _) => '#',
            (_, true) => '?',
            _ => '.',
        }
    };
    (0..frame.height).step_by(2).map(|y| (0..frame.width).map(|x| mark(x, y)).collect()).collect()
}

/// A frame with one cell for each pixel, around a wrong one.
fn close_up(pictures: &Pictures, most_columns: usize, most_rows: usize) -> Frame {
    let (width, height) = (pictures.expected.shape.width, pictures.expected.shape.height);
    let mut wrong = (0..pictures.wrong.len()).filter(|&pixel| pictures.wrong[pixel]);
    // A wrong pixel away from the top edge shows more of a pattern.
    let inner = wrong.clone().find(|pixel| pixel / width >= height / 2 && pixel % width >= width / 2);
    let focus = inner.or(wrong.next()).unwrap_or(0);
    let around = |at: usize, len: usize, most: usize| {
        let start = at.saturating_sub(most / 2).min(len.saturating_sub(most));
        start..len.min(start + most)
    };
    let (columns, rows) = (around(focus % width, width, most_columns), around(focus / width, height, most_rows));
    Frame { width: columns.len(), height: rows.len(), columns, rows, image_width: width }
}

/// Lines of at most `columns` characters, with about `rows` of them for each picture.
pub fn draw(pictures: &Pictures, columns: usize, rows: usize, depth: Colours) -> Vec<String> {
    let (width, height) = (pictures.expected.shape.width, pictures.expected.shape.height);
    // Where three do not fit, the difference says most.
    let panels = if depth != Colours::None && columns >= 3 * NARROWEST_PANEL + 2 * GAP { 0..3 } else { 2..3 };
    let room = ((columns + GAP) / panels.len()).saturating_sub(GAP).min(WIDEST_PANEL);
    if room < NARROWEST_PANEL {
        return Vec::new();
    }
    let scale = (room as f64 / width as f64).min(2.0 * rows as f64 / height as f64).min(4.0);
    let cells = |len: usize| ((len as f64 * if scale > 1.0 { scale.floor() } else { scale }) as usize).max(len.min(4));
    let whole =
        Frame { columns: 0..width, rows: 0..height, width: cells(width), height: cells(height), image_width: width };
    let render = |frame: &Frame| {
        if depth == Colours::None { map(pictures, frame) } else { paint(pictures, frame, panels.clone(), depth) }
    };
    let step = whole.width.max(NARROWEST_PANEL) + GAP;
    let labels = [text!("label-yours"), text!("label-expected"), text!("label-difference")];
    let labels: String = labels[panels.clone()].iter().map(|label| format!("{label:step$}")).collect();
    let mut lines = vec![labels.trim_end().to_owned()];
    lines.extend(render(&whole));
    if is_too_fine(pictures, &whole) {
        let frame = close_up(pictures, step - GAP, rows.max(8));
        let Frame { columns, rows, .. } = &frame;
        lines.push(text!(
            "zoom",
            left = columns.start,
            right = columns.end - 1,
            top = rows.start,
            bottom = rows.end - 1
        ));
        lines.extend(render(&frame));
    }
    let in_colour = depth != Colours::None;
    if pictures.wrong != pictures.unwritten {
        lines.push(text!("legend-wrong", in_colour));
    }
    if pictures.unwritten.contains(&true) {
        lines.push(text!("legend-unwritten", in_colour));
    }
    lines.retain(|line: &String| line.contains('\x1b') || line.chars().count() <= columns);
    lines
}
