//! Words for outputs that have names: a host's several ones, and a program's text and files.

use super::Wording;
use crate::{catalogue::message, text};
use grader_model::{
    POISONS, STDOUT, Shape,
    data::is_picture,
    finding::{TextFault, WrongText},
    printable,
};

pub fn name(output: Option<&str>) -> String {
    match output.unwrap_or_default() {
        STDOUT => text!("output-stdout"),
        name => text!("output-named", name = printable(name)),
    }
}

/// `variance[0]`, or `product[2][5]` for row 2 and column 5. A picture's pixel has no such name.
pub fn element(output: Option<&str>, shape: Shape, [x, y]: [usize; 2]) -> Option<String> {
    let row = if shape.height > 1 { format!("[{y}]") } else { String::new() };
    output.filter(|_| !is_picture(shape)).map(|name| format!("{}{row}[{x}]", printable(name)))
}

/// Says which output the wording is about, where there are several.
pub fn within(output: Option<&str>, wording: Wording) -> Wording {
    match output {
        Some(_) => Wording { message: text!("in-output", output = name(output), message = wording.message), ..wording },
        None => wording,
    }
}

/// Whether a printed number is what fresh device memory holds, as a number of 4 or 8 bytes.
fn is_poison(printed: &str) -> bool {
    let (word, long) = ([POISONS[0]; 4], [POISONS[0]; 8]);
    let poisons = [
        f32::from_le_bytes(word).into(),
        f64::from_le_bytes(long),
        i32::from_le_bytes(word).into(),
        u32::from_le_bytes(word).into(),
    ];
    printed.parse::<f64>().is_ok_and(|value| poisons.iter().any(|poison: &f64| (value / poison - 1.0).abs() < 1e-5))
}

pub fn wrong_text(wrong: &WrongText) -> crate::catalogue::Message {
    let first = |lines: &[(usize, String)]| lines.first().map(|(_, line)| line.trim().to_owned()).unwrap_or_default();
    let (yours, expected, count) = (first(&wrong.yours), first(&wrong.expected), wrong.wrong_lines);
    let message = match &wrong.fault {
        TextFault::Number { position, in_line, actual, expected, wrong } => {
            message!("text-number", position, in_line, actual, expected, wrong, is_unwritten = is_poison(actual))
        }
        TextFault::Words => message!("text-words", yours, expected),
        TextFault::Missing => message!("text-missing", count, expected),
        TextFault::Extra => message!("text-extra", count, yours),
    };
    message.with("line", wrong.line)
}

/// The first lines that differ. One line that the message quotes whole needs none.
pub fn diff(wrong: &WrongText) -> Option<String> {
    let marked = |mark: char, lines: &[(usize, String)]| -> String {
        lines.iter().map(|(number, line)| format!("{mark} {number:>3}  {line}\n")).collect()
    };
    let is_cut = wrong.wrong_lines > wrong.yours.len().max(wrong.expected.len());
    let more = if is_cut { text!("text-more", count = wrong.wrong_lines) + "\n" } else { String::new() };
    (wrong.wrong_lines > 1 || matches!(wrong.fault, TextFault::Number { .. })).then(|| {
        format!("{}\n{}{}{more}", text!("text-legend"), marked('-', &wrong.expected), marked('+', &wrong.yours))
    })
}
